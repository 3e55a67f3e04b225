"""`linalg.generic`, and the two ops that stand in the body of a structured op."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self

from memrefkit.dialects.common import Attributes, ReturnLike, types_of
from memrefkit.dialects.constraints import non_negative
from memrefkit.dialects.linalg import base
from memrefkit.dialects.linalg.attributes import (
    ITERATOR_TYPE,
    ITERATOR_TYPES,
    MAPS,
    maps_attribute,
    maps_in,
)
from memrefkit.dialects.linalg.base import LinalgOp, SegmentedOp
from memrefkit.dialects.linalg.indexing import element_of
from memrefkit.dialects.linalg.operands import (
    Items,
    Operands,
    merged,
    new_region,
    show_operands,
    show_results,
    tensor_types,
)
from memrefkit.dialects.regions import verify_optional_block
from memrefkit.ir.builtin.attributes import ArrayAttr, DictionaryAttr, IntegerAttr, StringAttr
from memrefkit.ir.builtin.types import INDEX, DialectType
from memrefkit.ir.constraints import I64_ATTR, INDEX_TYPE, STRING_ATTR
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    OptionalAttr,
    RegionField,
    Result,
    segment_sizes,
)
from memrefkit.layout.affine import AffineMap

_TRAITS = ("doc", "indexing_maps", "iterator_types", "library_call")
#: Before release 16, a reduction over the window of a convolution.
_WINDOW = StringAttr("window")
_NO_STRUCTURED_PARENT = "expected parent op with LinalgOp interface"


@lru_cache(maxsize=256)
def _as_enums(written: ArrayAttr) -> ArrayAttr:
    words = [item.value if isinstance(item, StringAttr) else str(item) for item in written.items]
    words = ["reduction" if word == _WINDOW.value else word for word in words]
    for word in words:
        if word not in ITERATOR_TYPE.words:
            raise SyntaxFault(f"unexpected iterator_type ({word})", word, in_op=True)
    return ArrayAttr(map(ITERATOR_TYPE.attribute, words))


@lru_cache(maxsize=256)
def _words(iterators: ArrayAttr) -> tuple[str, ...]:
    return tuple(map(ITERATOR_TYPE.word, iterators.items))  # type: ignore[arg-type]


@register_op
class GenericOp(SegmentedOp):
    name = "linalg.generic"

    maps = Attr(MAPS, "indexing_maps")
    iterators = Attr(ITERATOR_TYPES, "iterator_types")
    doc = OptionalAttr(STRING_ATTR)
    library_call = OptionalAttr(STRING_ATTR)
    region = RegionField()

    @classmethod
    def build(
        cls,
        inputs: Sequence[Value],
        outputs: Sequence[Value],
        indexing_maps: Iterable[AffineMap],
        iterator_types: Iterable[str],
    ) -> Self:
        """Its body is empty: fill it, and end it with a `linalg.yield`."""
        operands = [*inputs, *outputs]
        attributes = {
            "indexing_maps": maps_attribute(indexing_maps),
            "iterator_types": _as_enums(ArrayAttr(map(StringAttr, iterator_types))),
            SEGMENT_SIZES: segment_sizes(len(inputs), len(outputs)),
        }
        return cls(operands, tensor_types(outputs), attributes, [new_region(operands)])

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return maps_in(self.maps)

    @property
    def iterator_types(self) -> Sequence[str]:
        return _words(self.iterators)

    @classmethod
    def parse(
        cls,
        traits: Attributes | Attribute,
        groups: Sequence[Items | None] | None,
        others: Attributes | None,
        body: int,
        results: Sequence[Type] | None,
    ) -> Draft:
        if isinstance(traits, DictionaryAttr):
            traits = dict(traits.entries)
        elif isinstance(traits, Attribute):
            raise SyntaxFault("invalid kind of attribute specified", "#", in_op=True)
        iterators = traits.get("iterator_types")
        if not isinstance(iterators, ArrayAttr):
            raise SyntaxFault('expected "iterator_types" array attribute', "{", in_op=True)
        attributes = merged({**traits, "iterator_types": _as_enums(iterators)}, others)
        outdated = 'calls a "window" loop a "reduction"' if _WINDOW in iterators.items else ""
        return Operands(groups or ()).draft(results, attributes, regions=[body], outdated=outdated)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        written = draft.attributes.get("iterator_types")
        items = written.items if isinstance(written, ArrayAttr) else ()
        if not items or not all(isinstance(item, StringAttr) for item in items):
            return draft
        return draft.replace(
            attributes={**draft.attributes, "iterator_types": _as_enums(ArrayAttr(items))},
            outdated="has `#linalg.iterator_type<...>` in the place of each string",
        )

    def verify_context(self) -> None:
        verify_optional_block(self)

    def argument_names(self) -> Iterable[str]:
        return ["in"] * len(self.ins) + ["out"] * len(self.outs)

    def print(self, printer: OpPrinter) -> None:
        traits = {name: self.attributes[name] for name in _TRAITS if name in self.attributes}
        traits["iterator_types"] = ArrayAttr(map(StringAttr, self.iterator_types))
        printer.write(printer.dictionary(traits) + show_operands(printer, self))
        others = printer.attributes(self, _TRAITS)
        printer.write(f" attrs = {others} " if others else " ")
        printer.region(self.region)
        printer.write(show_results(printer, self))


def yield_fault(yielded: Sequence[Type], outputs: Sequence[Type]) -> str | None:
    """What is wrong with yielding values of these types for outputs of these element types."""
    if len(yielded) != len(outputs):
        return (
            f"expected number of yield values ({len(yielded)}) to match the number of inits / outs "
            f"operands of the enclosing LinalgOp ({len(outputs)})"
        )
    for number, (type, element) in enumerate(zip(yielded, outputs, strict=True), 1):
        if type != element:
            return (
                f"type of yield operand {number} ('{type}') doesn't match the element type of the "
                f"enclosing linalg.generic op ('{element}')"
            )
    return None


@register_op
class YieldOp(ReturnLike):
    name = base.YIELD
    assembly_format = "($values^)? attr-dict (`:` type($values)^)?"

    def verify_context(self) -> None:
        parent = self.parent_op
        if parent is None or isinstance(parent, OpaqueOp):
            return
        if len(parent.regions) != 1:
            raise self.error("expected single non-empty parent region")
        if not isinstance(parent, LinalgOp):
            raise self.error(_NO_STRUCTURED_PARENT)
        outputs = types_of(parent.destinations)
        fault = yield_fault(types_of(self.operands), list(map(element_of, outputs)))
        if fault and not any(isinstance(type, DialectType) for type in outputs):
            raise self.error(fault)


@register_op
class IndexOp(LoopIndex):
    name = "linalg.index"

    dim = Attr(non_negative(I64_ATTR))
    result = Result(INDEX_TYPE)
    assembly_format = "$dim attr-dict `:` type($result)"

    @classmethod
    def build(cls, loop: int) -> Self:
        return cls((), [INDEX], {"dim": IntegerAttr(loop)})

    @property
    def loop(self) -> int:
        return self.dim.value

    def verify_context(self) -> None:
        parent: Operation | None = self.parent_op
        if parent is None or isinstance(parent, OpaqueOp):
            return
        if not isinstance(parent, StructuredOp):
            raise self.error(_NO_STRUCTURED_PARENT)
        if isinstance(parent, LinalgOp) and parent.has_foreign_output:
            return
        if self.loop >= (loops := len(parent.iterator_types)):
            raise self.error(
                f"expected dim ({self.loop}) to be lower than the number of loops ({loops}) of "
                "the enclosing LinalgOp"
            )
