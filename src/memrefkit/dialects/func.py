"""The func dialect: functions, calls and returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple, Self, cast

from memrefkit.dialects.common import (
    Attributes,
    ReturnLike,
    types_of,
)
from memrefkit.dialects.messages import quoted
from memrefkit.dialects.signatures import (
    Parameter,
    Results,
    function_draft,
    show_entries,
    signature_attributes,
    verify_entry_block,
)
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import (
    ArrayAttr,
    DictionaryAttr,
    SymbolRefAttr,
    TypeAttr,
)
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.constraints import FLAT_SYMBOL_ATTR, STRING_ATTR, UNIT_ATTR, Constraint
from memrefkit.ir.core import Block, Region, Value
from memrefkit.ir.diagnostics import Note, VerifyError
from memrefkit.ir.directives import Derived
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, SymbolReference
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    Attr,
    Operand,
    OptionalAttr,
    RegionField,
    Result,
    VariadicOperand,
    VariadicResult,
)
from memrefkit.ir.symbols import SymbolTables, verify_symbol

_FUNCTION_TYPE_ATTR = Constraint(
    "type attribute of function type", TypeAttr, lambda attr: isinstance(attr.type, FunctionType)
)
DICTIONARIES = Constraint(
    "Array of dictionary attributes",
    ArrayAttr,
    lambda array: all(isinstance(item, DictionaryAttr) for item in array.items),
)


class SignatureMismatch(NamedTuple):
    """The cause of an error: a value's type is not the one that a function's signature has."""

    value: Value
    expected: Type
    function: FunctionOp


class FunctionOp(FunctionLike):
    """What the functions of all dialects share."""

    function_type = Attr(_FUNCTION_TYPE_ATTR)
    arg_attrs = OptionalAttr(DICTIONARIES)
    res_attrs = OptionalAttr(DICTIONARIES)
    body = RegionField()

    @property
    def signature(self) -> FunctionType:
        return cast("FunctionType", self.function_type.type)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 15 the signature was the attribute `type`."""
        if "function_type" in draft.attributes or "type" not in draft.attributes:
            return draft
        attributes = dict(draft.attributes)
        attributes["function_type"] = attributes.pop("type")
        return draft.replace(attributes=attributes)

    def verify_types(self) -> None:
        if self.arg_attrs is None and self.res_attrs is None:
            return
        signature = self.signature
        for noun, attributes, count in (
            ("argument", self.arg_attrs, len(signature.inputs)),
            ("result", self.res_attrs, len(signature.results)),
        ):
            if attributes is None:
                continue
            if len(attributes.items) != count:
                raise self.error(
                    f"expects {noun} attribute array to have the same number of elements as the "
                    f"number of function {noun}s, got {len(attributes.items)}, but expected {count}"
                )
            for entries in cast("Sequence[DictionaryAttr]", attributes.items):
                if any("." not in name for name, _ in entries.items()):
                    raise self.error(f"{noun}s may only have dialect attributes")

    def verify_argument_attributes(self) -> None:
        for entries in cast("Any", self.arg_attrs.items if self.arg_attrs else ()):
            for name, value in entries.items():
                registry.verify_argument_attribute(self, name, value)

    def _print_arguments(self, printer: OpPrinter) -> None:
        dictionaries = cast("Any", self.arg_attrs.items if self.arg_attrs else ())
        pairs = zip(self.arguments, self.signature.inputs, strict=False)
        for position, (value, type) in enumerate(pairs):
            printer.write(f"{', ' * bool(position)}{printer.value(value)}: {printer.show(type)}")
            if dictionaries and dictionaries[position].entries:
                printer.without_new_aliases(" {}", dictionaries[position])
            printer.write(printer.location(value))

    def print_signature(self, printer: OpPrinter) -> None:
        signature = self.signature
        printer.write(f" {SymbolRefAttr(self.symbol_name or '')}(")
        if self.is_declaration:
            printer.write(", ".join(show_entries(printer, signature.inputs, self.arg_attrs)))
        else:
            self._print_arguments(printer)
        printer.write(")")
        if results := show_entries(printer, signature.results, self.res_attrs):
            only = signature.results[0]
            is_bare = results == [printer.show(only)] and not isinstance(only, FunctionType)
            printer.write(f" -> {results[0]}" if is_bare else f" -> ({', '.join(results)})")

    def print_body(self, printer: OpPrinter, elided: Iterable[str]) -> None:
        shown = "sym_name", "function_type", "arg_attrs", "res_attrs", *elided
        if attributes := printer.attributes(self, shown):
            printer.write(f" attributes{attributes}")
        if not self.is_declaration:
            printer.write(" ")
            printer.region(self.body, arguments=False)


@register_op
class FuncOp(FunctionOp):
    name = "func.func"
    default_dialect = "func"

    sym_name = Attr(STRING_ATTR)
    sym_visibility = OptionalAttr(STRING_ATTR)
    no_inline = OptionalAttr(UNIT_ATTR)

    @classmethod
    def build(
        cls,
        name: str,
        inputs: Sequence[Type] = (),
        results: Sequence[Type] = (),
        *,
        visibility: str | None = None,
        declaration: bool = False,
    ) -> FuncOp:
        """A function with an empty entry block, or a declaration with none."""
        attributes = signature_attributes(name, inputs, results, visibility)
        return cls((), (), attributes, [Region([] if declaration else [Block(inputs)])])

    @classmethod
    def parse(
        cls,
        visibility: str | None,
        name: str,
        parameters: Sequence[Parameter],
        results: Results,
        written: Attributes | None,
        body: int | None,
    ) -> Draft:
        for key in ("sym_visibility", "sym_name", "function_type"):
            if written and key in written:
                raise SyntaxFault(
                    f"'{key}' is an inferred attribute and should not be specified in the "
                    "explicit attribute dictionary",
                    "attributes",
                    in_op=True,
                )
        return function_draft(visibility, name, parameters, results, written, body)

    def finish_parsing(self) -> None:
        if self.body.end and not self.body.blocks:
            raise SyntaxFault("expected non-empty function body", in_op=True)

    def verify_context(self) -> None:
        verify_symbol(self, is_declaration=self.is_declaration)
        self.verify_argument_attributes()
        if not self.is_declaration:
            verify_entry_block(self, self.signature.inputs)

    def print(self, printer: OpPrinter) -> None:
        printer.write(f" {self.sym_visibility.value}" if self.sym_visibility else "")
        self.print_signature(printer)
        self.print_body(printer, ("sym_visibility",))


class FunctionReturn(ReturnLike):
    """The return of any dialect's function. Each has its own words for the two mistakes."""

    def wrong_count(self, function: FunctionOp) -> VerifyError:
        raise NotImplementedError

    def wrong_type(self, position: int, cause: SignatureMismatch) -> VerifyError:
        raise NotImplementedError

    def verify_context(self) -> None:
        function = self.parent_op
        if not isinstance(function, FunctionOp):
            return
        expected = function.signature.results
        if len(self.operands) != len(expected):
            raise self.wrong_count(function)
        for position, (operand, type) in enumerate(zip(self.operands, expected, strict=True)):
            if operand.type != type:
                raise self.wrong_type(position, SignatureMismatch(operand, type, function))


@register_op
class ReturnOp(FunctionReturn):
    name = "func.return"
    parents = ("func.func",)

    def wrong_count(self, function: FunctionOp) -> VerifyError:
        return self.error(
            f"has {len(self.operands)} operands, but enclosing function "
            f"(@{function.symbol_name}) returns {len(function.signature.results)}"
        )

    def wrong_type(self, position: int, cause: SignatureMismatch) -> VerifyError:
        return self.error(
            f"type of return operand {position} ('{cause.value.type}') doesn't match function "
            f"result type ('{cause.expected}') in function @{cause.function.symbol_name}",
            prefixed=False,
            cause=cause,
        )


@register_op
class CallOp(CallLike):
    name = "func.call"

    callee = Attr(FLAT_SYMBOL_ATTR)
    arg_attrs = OptionalAttr(DICTIONARIES)
    res_attrs = OptionalAttr(DICTIONARIES)
    no_inline = OptionalAttr(UNIT_ATTR)
    arguments = VariadicOperand()
    outputs = VariadicResult()
    assembly_format = """
        $callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)
    """

    @classmethod
    def build(cls, function: FuncOp, arguments: Iterable[Value] = ()) -> CallOp:
        callee = SymbolRefAttr(function.sym_name.value)
        return cls(arguments, function.signature.results, {"callee": callee})

    @property
    def call_target(self) -> SymbolRefAttr:
        return self.callee

    def verify_symbols(self, symbols: SymbolTables) -> None:
        function = symbols.lookup(self, self.callee.root)
        if isinstance(function, OpaqueOp):
            return
        if not isinstance(function, FuncOp):
            raise self.error(f"'{self.callee.root}' does not reference a valid function")
        signature = function.signature
        if len(self.operands) != len(signature.inputs):
            raise self.error("incorrect number of operands for callee")
        for position, (value, type) in enumerate(zip(self.operands, signature.inputs, strict=True)):
            if value.type != type:
                raise self.error(
                    f"operand type mismatch: expected operand type '{type}', but provided "
                    f"'{value.type}' for operand number {position}",
                    cause=SignatureMismatch(value, type, function),
                )
        if len(self.results) != len(signature.results):
            raise self.error("incorrect number of results for callee")
        for position, (value, type) in enumerate(zip(self.results, signature.results, strict=True)):
            if value.type != type:
                raise self.error(
                    f"result type mismatch at index {position}",
                    Note(f"      op result types: {quoted(types_of(self.results))}", self.span),
                    Note(f"function result types: {quoted(signature.results)}", self.span),
                    cause=SignatureMismatch(value, type, function),
                )


@register_op
class CallIndirectOp(CallLike):
    name = "func.call_indirect"

    callee = Operand(Constraint("function type", FunctionType))
    arguments = VariadicOperand(type=Derived(attrgetter("inputs"), "callee"))
    arg_attrs = OptionalAttr(DICTIONARIES)
    res_attrs = OptionalAttr(DICTIONARIES)
    outputs = VariadicResult(type=Derived(attrgetter("results"), "callee"))
    assembly_format = "$callee `(` $arguments `)` attr-dict `:` type($callee)"

    @classmethod
    def build(cls, callee: Value, arguments: Iterable[Value] = ()) -> Self:
        return cls([callee, *arguments], getattr(callee.type, "results", ()))

    @property
    def call_target(self) -> Value:
        return self.callee

    @property
    def call_arguments(self) -> Sequence[Value]:
        return self.arguments

    def verify_types(self) -> None:
        signature = cast("FunctionType", self.callee.type)
        if types_of(self.arguments) != signature.inputs:
            raise self.error("failed to verify that callee input types match argument types")
        if types_of(self.results) != signature.results:
            raise self.error("failed to verify that callee result types match result types")


@register_op
class ConstantOp(SymbolReference):
    name = "func.constant"

    value = Attr(FLAT_SYMBOL_ATTR)
    result = Result()
    assembly_format = "attr-dict $value `:` type($result)"

    @classmethod
    def build(cls, function: FuncOp) -> Self:
        return cls((), [function.signature], {"value": SymbolRefAttr(function.sym_name.value)})

    @property
    def reference(self) -> SymbolRefAttr:
        return self.value

    def verify_symbols(self, symbols: SymbolTables) -> None:
        function = symbols.lookup(self, self.value.root)
        if isinstance(function, OpaqueOp):
            return
        if not isinstance(function, FuncOp):
            raise self.error(f"reference to undefined function '{self.value.root}'")
        if function.signature != self.result.type:
            raise self.error("reference to function with mismatched type")

    def result_names(self) -> Iterable[str | None]:
        return ("f",)
