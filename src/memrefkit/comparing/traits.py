"""What the text of a program tells about the inputs that suit it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from memrefkit.dialects.arith.modifiers import OVERFLOW
from memrefkit.ir.builtin.attributes import AffineMapAttr, DenseArrayAttr
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.types import INDEX, FloatType, VectorType
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import Forwarding, LoopLike
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.verifier import first_error
from memrefkit.layout.affine_expr import AffineConstant
from memrefkit.layout.dynamic import INT64_MIN
from memrefkit.runtime.dtypes import DTYPE_NAMES, dtype_of, precision_of

LARGEST_TILE, _LARGEST_CONSTANT = 256, 4096
_NO_FLAGS = OVERFLOW.attribute("none")


class Traits(NamedTuple):
    #: The bits of precision of its narrowest float type; None if it has no floats.
    precision: int | None
    #: The numbers that it names, at which it may turn another way.
    constants: list[float]
    #: The sizes in its types.
    sizes: list[int]
    #: The most elements that one of them has, with each `?` taken for 1.
    volume: int
    #: It has loops or arrays, for which passes take it for granted that no index is negative.
    has_extents: bool
    #: It has no meaning for some negative numbers, and does not fault on them either.
    needs_small_naturals: bool
    #: Any integer wraps around in it, so that there is no poison.
    takes_any_integer: bool


def traits_of(roots: Iterable[Operation]) -> Traits:
    ops = [op for root in roots for op in root.walk()]
    ops += [one for op in ops if isinstance(op, StructuredOp) and not op.regions for one in op.body]
    types = {type for op in ops for type in _types_in(op)}
    elements = set(map(_number_type, types))
    floats = [
        dtype_of(one) for one in elements if isinstance(one, FloatType) and one in DTYPE_NAMES
    ]
    arithmetic = [op for op in ops if isinstance(op, Arithmetic)]
    operators = {op.computes for op in arithmetic}
    has_flags = any(op.attributes.get("overflowFlags", _NO_FLAGS) != _NO_FLAGS for op in arithmetic)
    makes_indices = any(
        op.computes in ("casts", "castu") and _number_type(op.results[0].type) == INDEX
        for op in arithmetic
    )
    # A shift of one number is checked as it runs, unless it is in the body of a whole-array op.
    needs_naturals = "fptoui" in operators or any(
        hasattr(op.results[0].type, "shape")
        or not isinstance(op.parent_op, Forwarding | FunctionLike)
        for op in arithmetic
        if is_shift(op) and not isinstance(op.operands[1].op, ConstantLike)
    )
    made = [value.type for op in ops for value in op.results]
    shaped: list[Any] = [type for type in (*made, *types) if hasattr(type, "shape")]
    constants = {number for op in ops for number in _numbers_in(op)}
    return Traits(
        min(map(precision_of, floats), default=None),
        sorted(number for number in constants if abs(number) <= _LARGEST_CONSTANT),
        sorted({n for type in types for n in getattr(type, "shape", ()) if isinstance(n, int)}),
        max((math.prod(n for n in one.shape if isinstance(n, int)) for one in shaped), default=1),
        bool(shaped) or any(isinstance(op, LoopLike) for op in ops),
        needs_naturals,
        not (has_flags or makes_indices or needs_naturals or operators & {"sitofp", "uitofp"}),
    )


def largest_tile(roots: Iterable[Operation]) -> int:
    """A guess: the largest small number that a loop steps by, a map has, or a vector holds."""
    found: set[Any] = {4}
    for op in (op for root in roots for op in root.walk() if op.is_well_formed or not op.regions):
        found.update(n for one in _types_in(op) if isinstance(one, VectorType) for n in one.shape)
        if isinstance(op, LoopLike) and not first_error(
            op, SymbolTables()
        ):  # no stage has been verified yet
            found.update(one.step for one in op.ranges())
        if not isinstance(op, ConstantLike) or [one.type for one in op.results] == [INDEX]:
            found.update(map(abs, _numbers_in(op)))
    return max(n for n in found if isinstance(n, int) and n <= LARGEST_TILE)


def largest_integer(roots: Iterable[Operation]) -> int:
    """The size of the largest that they name."""
    numbers = (number for root in roots for op in root.walk() for number in _numbers_in(op))
    return max((abs(n) for n in numbers if isinstance(n, int) and n != INT64_MIN), default=0)


def is_shift(op: Operation) -> bool:
    return isinstance(op, Arithmetic) and op.computes in ("shl", "shrs", "shru")


def _number_type(type: Type) -> Type:
    """The type of the numbers in a value."""
    while inner := getattr(type, "element_type", None):
        type = inner
    return type


def _types_in(op: Operation) -> Iterator[Type]:
    yield from (result.type for result in op.results if result.is_used)
    for region in op.regions:
        yield from (value.type for block in region.blocks for value in block.arguments)


def _numbers_in(op: Operation) -> Iterator[Any]:
    for attribute in op.attributes.values():
        if isinstance(attribute, AffineMapAttr):
            nodes = (node for result in attribute.map.results for node in result.walk())
            yield from (node.value for node in nodes if isinstance(node, AffineConstant))
        elif isinstance(attribute, DenseArrayAttr):
            yield from (one for one in attribute.values if isinstance(one, int))
        elif isinstance(op, ConstantLike):
            is_splat = isinstance(attribute, DenseElementsAttr) and attribute.is_splat
            value = attribute.stored_values[0] if is_splat else getattr(attribute, "value", None)  # type: ignore[attr-defined]
            if isinstance(value, int | float) and math.isfinite(value):
                yield value
