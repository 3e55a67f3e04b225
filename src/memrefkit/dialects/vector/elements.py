"""Ops that take elements and rows out of a vector, and put them in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import prod
from typing import ClassVar

from memrefkit.dialects.shaped.mixed import Mixed, join_mixed, split_mixed, static_array
from memrefkit.dialects.vector.base import (
    FIXED_VECTOR,
    POISON,
    VECTOR,
    ListingOp,
    check_same_element,
    check_same_type,
    dims_of,
    not_as_inferred,
    unmet,
    vector_or_scalar,
    vector_type,
)
from memrefkit.dialects.vector.causes import PastTheEnd
from memrefkit.dialects.vector.positions import flat_index, indices_at, lane_of, zero_if_equal
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.constraints import ANY_TYPE, I64_ARRAY_ATTR, INDEX_TYPE
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Derived, same_as
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.lanes import LaneSource, Rearrangement
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result, VariadicOperand, VariadicResult
from memrefkit.layout.affine import AffineExpr, constant, symbol
from memrefkit.layout.dynamic import DYNAMIC_SENTINEL
from memrefkit.limits import RESULTS, exceeded

POSITION = "custom<DynamicIndexList>($dynamic_position, $static_position)"


class PositionedOp(ListingOp, Rearrangement):
    """An op on the row or the element at a `position` in the first dims of a vector."""

    earlier_properties = ("position",)
    static_position = Attr(I64_ARRAY_ATTR)
    dynamic_position: VariadicOperand
    #: How MLIR's message ends for a position that is out of range.
    limit_words: ClassVar[str]

    @property
    def position(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_position, self.dynamic_position)

    @property
    def lane_symbols(self) -> Sequence[Value]:
        return self.dynamic_position

    def position_exprs(self) -> list[AffineExpr]:
        symbols = map(symbol, range(1, len(self.dynamic_position) + 1))
        return [constant(one) if isinstance(one, int) else next(symbols) for one in self.position]

    def check_not_rank_0(self, part: Value, role: str) -> None:
        if isinstance(part.type, VectorType) and not part.type.shape:
            raise self.error(
                f"expected a scalar instead of a 0-d vector as the {role}", prefixed=False
            )

    def check_position(self, whole: Value) -> None:
        sizes = vector_type(whole).shape
        for dim, entry in enumerate(self.static_position.values):
            if entry != DYNAMIC_SENTINEL and not POISON <= entry < sizes[dim]:
                raise self.error(
                    f"expected position attribute #{dim + 1} to be a non-negative integer smaller "
                    f"than the corresponding {self.limit_words}",
                    cause=PastTheEnd(whole, dim, entry),
                )

    def check_value_count(self) -> None:
        if self.static_position.values.count(DYNAMIC_SENTINEL) != len(self.dynamic_position):
            raise self.error(
                "mismatch between dynamic and static positions (kDynamic marker but no "
                "corresponding dynamic position) -- this can only happen due to an incorrect "
                "fold/rewrite"
            )


def part_type(whole: VectorType, position_count: int) -> Type:
    return vector_or_scalar(dims_of(whole)[position_count:], whole.element_type)


def _is_lone(type: Type, element: Type) -> bool:
    return isinstance(type, VectorType) and type.shape == (1,) and type.element_type == element


@register_op
class ExtractOp(PositionedOp):
    name = "vector.extract"
    limit_words = "vector dimension or poison (-1)"

    source = Operand(VECTOR)
    dynamic_position = VariadicOperand(INDEX_TYPE)
    result = Result()
    assembly_format = f"$source `` {POSITION} attr-dict `:` type($result) `from` type($source)"

    @classmethod
    def build(cls, source: Value, position: Sequence[Mixed] = ()) -> ExtractOp:
        literals, values = split_mixed(position)
        type = part_type(vector_type(source), len(literals))
        return cls([source, *values], [type], {"static_position": static_array(literals)})

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        start = self.position_exprs()
        rest = vector_type(self.source).rank - len(start)
        # A scalar may stand for a vector of one lane.
        lane = [*lane_of(self.result.type), constant(0)][:rest]
        return (LaneSource(self.source, [*start, *lane]),)

    def verify_types(self) -> None:
        source, written = vector_type(self.source), self.result.type
        check_same_element(self, self.source, self.result, "operand and result")
        self.check_not_rank_0(self.result, "result type")
        self.check_value_count()
        count = len(self.static_position.values)
        if count > source.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        self.check_position(self.source)
        inferred = part_type(source, count)
        if written != inferred and not (_is_lone(written, inferred) or _is_lone(inferred, written)):
            rule = f"the result has the dims that are left after the first {count}"
            raise not_as_inferred(self, inferred, rule)


@register_op
class InsertOp(PositionedOp):
    name = "vector.insert"
    limit_words = "dest vector dimension"

    value = Operand()
    dest = Operand(VECTOR)
    dynamic_position = VariadicOperand(INDEX_TYPE)
    result = Result(VECTOR, same_as("dest"))
    assembly_format = f"$value `,` $dest {POSITION} attr-dict `:` type($value) `into` type($dest)"

    @classmethod
    def build(cls, value: Value, dest: Value, position: Sequence[Mixed] = ()) -> InsertOp:
        literals, values = split_mixed(position)
        attributes = {"static_position": static_array(literals)}
        return cls([value, dest, *values], [vector_type(dest)], attributes)

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        if POISON in self.static_position.values:
            return ()
        start, lane = self.position_exprs(), lane_of(self.dest.type)
        where = [one for pair in zip(lane, start, strict=False) for one in zero_if_equal(*pair)]
        return LaneSource(self.value, lane[len(start) :], where), LaneSource(self.dest, lane)

    def verify_types(self) -> None:
        check_same_element(self, self.result, self.value, "source operand and result")
        check_same_type(self, "dest, result", self.dest, self.results)
        self.check_not_rank_0(self.value, "source operand")
        count, rank = len(self.static_position.values), vector_type(self.dest).rank
        if count > rank:
            raise self.error("expected position attribute of rank no greater than dest vector rank")
        if count + len(dims_of(self.value.type)) != rank:
            is_vector = isinstance(self.value.type, VectorType)
            claim = "+ source rank to match" if is_vector else "to match the"
            raise self.error(f"expected position attribute rank {claim} dest vector rank")
        self.check_position(self.dest)
        self.check_value_count()


def _element_types(type: VectorType) -> list[Type]:
    if prod(type.shape) > RESULTS:
        raise SyntaxFault(exceeded("the number of elements", RESULTS))
    return [type.element_type] * prod(type.shape)


def _check_elements(op: Rearrangement, name: str, whole: Value, elements: Sequence[Value]) -> None:
    type = vector_type(whole)
    if len(elements) != prod(type.shape) or any(e.type != type.element_type for e in elements):
        raise unmet(op, f"shaped type '{name}' matches 'elements' element count and types")


@register_op
class ToElementsOp(Rearrangement):
    name = "vector.to_elements"

    source = Operand(VECTOR)
    elements = VariadicResult(ANY_TYPE, Derived(_element_types, "source"))
    assembly_format = "$source attr-dict `:` type($source)"

    @classmethod
    def build(cls, source: Value) -> ToElementsOp:
        return cls([source], _element_types(vector_type(source)))

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        return (LaneSource(self.source, indices_at(constant(result), vector_type(self.source))),)

    def verify_types(self) -> None:
        _check_elements(self, "source", self.source, self.results)


def _fixed_element_types(type: VectorType) -> list[Type]:
    if type.scalable:
        raise SyntaxFault(f"'dest' must be {FIXED_VECTOR.summary}, but got '{type}'", in_op=True)
    return _element_types(type)


@register_op
class FromElementsOp(Rearrangement):
    name = "vector.from_elements"

    elements = VariadicOperand(ANY_TYPE, Derived(_fixed_element_types, "result"))
    result = Result(FIXED_VECTOR)
    assembly_format = "$elements attr-dict `:` type($result)"

    @classmethod
    def build(cls, elements: Sequence[Value], type: VectorType) -> FromElementsOp:
        return cls(elements, [type])

    def lane_sources(self, result: int) -> Iterable[LaneSource]:
        index = flat_index(vector_type(self.result))
        return [LaneSource(one, (), [at - index]) for at, one in enumerate(self.operands)]

    def verify_types(self) -> None:
        _check_elements(self, "dest", self.result, self.operands)
