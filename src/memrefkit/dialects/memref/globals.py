"""Buffers that live as long as the program."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from memrefkit.dialects.common import Attributes, with_inherent
from memrefkit.dialects.constraints import STATIC_MEMREF
from memrefkit.dialects.memref.base import (
    ALIGNMENT_ATTR,
    MemRefOp,
    alignment_attributes,
    describe_mismatch,
    written_attributes,
)
from memrefkit.ir.builtin.attributes import (
    UNIT,
    DenseResourceAttr,
    DialectAttr,
    SparseElementsAttr,
    StringAttr,
    SymbolRefAttr,
    TypeAttr,
    TypedDialectAttr,
    UnitAttr,
    number_attribute,
    quote,
)
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.constraints import ANY_ATTR, FLAT_SYMBOL_ATTR, STRING_ATTR, UNIT_ATTR, Constraint
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.symbols import GlobalLike, SymbolReference
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, OptionalAttr, Result
from memrefkit.ir.symbols import SymbolTables, verify_symbol

_MEMREF_TYPE_ATTR = Constraint(
    "memref type attribute", TypeAttr, lambda attribute: isinstance(attribute.type, MemRefType)
)
_NOT_ELEMENTS = "initial value should be a unit or elements attribute"

#: The text of a word, a number or a string; an array; or a function from a type to an attribute.
_Initializer = str | Attribute | Callable[[Type], Attribute]


def _may_be_elements(attribute: Attribute) -> bool:
    if isinstance(
        attribute, (DenseResourceAttr, SparseElementsAttr, DialectAttr, TypedDialectAttr)
    ):
        return True
    from memrefkit.ir.builtin.dense import DenseElementsAttr

    return isinstance(attribute, DenseElementsAttr)


@register_op
class GlobalOp(MemRefOp, GlobalLike):
    """`initial_value` is None for a declaration, and the unit attribute for `uninitialized`."""

    name = "memref.global"

    sym_name = Attr(STRING_ATTR)
    sym_visibility = OptionalAttr(STRING_ATTR)
    type_attr = Attr(_MEMREF_TYPE_ATTR, "type")
    initial_value = OptionalAttr(ANY_ATTR)
    constant = OptionalAttr(UNIT_ATTR)
    alignment_attr = OptionalAttr(ALIGNMENT_ATTR, "alignment")

    @classmethod
    def build(
        cls,
        name: str,
        type: MemRefType,
        initial_value: Attribute | None = UNIT,
        *,
        is_constant: bool = False,
        visibility: str | None = None,
        alignment: int | None = None,
    ) -> GlobalOp:
        extra = alignment_attributes(alignment)
        return cls((), (), _attributes(extra, name, type, initial_value, is_constant, visibility))

    @property
    def type(self) -> MemRefType:
        return cast("MemRefType", self.type_attr.type)

    @property
    def is_constant(self) -> bool:
        return self.constant is not None

    @property
    def is_declaration(self) -> bool:
        return self.initial_value is None

    @property
    def is_uninitialized(self) -> bool:
        return isinstance(self.initial_value, UnitAttr)

    @property
    def alignment(self) -> int | None:
        """In bytes."""
        return None if self.alignment_attr is None else self.alignment_attr.value

    @property
    def contents(self) -> Attribute | None:
        return None if self.is_uninitialized else self.initial_value

    @classmethod
    def parse(
        cls,
        visibility: str | None,
        constant: str | None,
        name: str,
        type: Type,
        initializer: _Initializer | None,
        alignment: int | None,
        written: Attributes | None,
    ) -> Draft:
        if not isinstance(type, MemRefType) or not type.has_static_shape:
            raise SyntaxFault(_not_static(type), in_op=True, rule="verify")
        value = None if initializer is None else _initial_value(initializer, type)
        extra = written_attributes(cls, written, alignment)
        return Draft(attributes=_attributes(extra, name, type, value, bool(constant), visibility))

    def verify_types(self) -> None:
        type, value = self.type, self.initial_value
        if not type.has_static_shape:
            raise self.error(_not_static(type))
        if value is None or self.is_uninitialized:
            return
        if not _may_be_elements(value):
            raise self.error(f"{_NOT_ELEMENTS}, but got {value}")
        given: Any = getattr(value, "type", None)
        if not hasattr(given, "shape"):
            return
        if given.element_type != type.element_type:
            raise self.error(
                f"initial value element expected to be of type '{type.element_type}', but was of "
                f"type '{given.element_type}'"
            )
        if given.shape != type.shape:
            expected, found = (", ".join(map(str, each.shape)) for each in (type, given))
            raise self.error(f"initial value shape expected to be {expected} but was {found}")

    def verify_context(self) -> None:
        verify_symbol(self)

    def print(self, printer: OpPrinter) -> None:
        visibility = f" {quote(self.sym_visibility.value)}" if self.sym_visibility else ""
        printer.write(
            f"{visibility}{' constant' * self.is_constant} {SymbolRefAttr(self.sym_name.value)}"
            f" : {printer.show(self.type)}{self._show_initializer(printer)}"
            f"{printer.attributes(self, self.schema.attribute_names - {'alignment'})}"
        )

    def _show_initializer(self, printer: OpPrinter) -> str:
        value = self.initial_value
        if value is None or self.is_uninitialized:
            return "" if value is None else " = uninitialized"
        shown = printer.show(value)
        if (type := getattr(value, "type", None)) is not None:
            shown = shown.removesuffix(f" : {printer.show(type)}")
        return f" = {shown}"


def _initial_value(written: _Initializer, type: MemRefType) -> Attribute:
    if written == "uninitialized":
        return UNIT
    if not isinstance(type.element_type, BaseMemRefType):
        tensor = TensorType(type.shape, type.element_type)
        if isinstance(written, str) and not written.startswith('"'):
            number_attribute(written, tensor)  # raises, since a number is no tensor
        if callable(written) and _may_be_elements(value := written(tensor)):
            if (given := getattr(value, "type", tensor)) != tensor:
                raise VerifyError(
                    f"attribute type different than expected: expected '{tensor}', "
                    f"but got '{given}'"
                )
            return value
    raise SyntaxFault(_NOT_ELEMENTS, in_op=True, rule="verify")


def _not_static(type: Type) -> str:
    return f"type should be static shaped memref, but got '{type}'"


def _attributes(
    extra: Attributes,
    name: str,
    type: MemRefType,
    initial_value: Attribute | None,
    is_constant: bool,
    visibility: str | None,
) -> Attributes:
    return with_inherent(
        extra,
        sym_name=StringAttr(name),
        sym_visibility=None if visibility is None else StringAttr(visibility),
        type=TypeAttr(type),
        initial_value=initial_value,
        constant=UNIT if is_constant else None,
    )


@register_op
class GetGlobalOp(MemRefOp, SymbolReference):
    name = "memref.get_global"

    symbol = Attr(FLAT_SYMBOL_ATTR, "name")
    result = Result(STATIC_MEMREF)
    assembly_format = "$symbol `:` type($result) attr-dict"

    @classmethod
    def build(cls, definition: GlobalOp) -> GetGlobalOp:
        return cls((), [definition.type], {"name": SymbolRefAttr(definition.sym_name.value)})

    def definition(self, symbols: SymbolTables) -> GlobalOp | None:
        """The global that it names, if that is known."""
        found = symbols.lookup(self, self.symbol.root)
        return found if isinstance(found, GlobalOp) else None

    @property
    def reference(self) -> SymbolRefAttr:
        return self.symbol

    def verify_symbols(self, symbols: SymbolTables) -> None:
        name = self.symbol.root
        found = symbols.lookup(self, name)
        if isinstance(found, OpaqueOp):
            return
        if not isinstance(found, GlobalOp):
            raise self.error(f"'{name}' does not reference a valid global memref")
        if found.type != self.result.type:
            raise self.error(
                f"result type '{self.result.type}' does not match type '{found.type}' of the "
                f"global memref @{name}",
                cause=describe_mismatch(found.type, self.result.type),
            )
