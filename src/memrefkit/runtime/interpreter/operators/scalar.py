"""What an operator computes of single numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic, Operator
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.operators.scalar_floats import (
    Function,
    float_comparison,
    float_functions,
)
from memrefkit.runtime.interpreter.operators.scalar_integers import (
    integer_comparison,
    integer_functions,
)
from memrefkit.runtime.interpreter.values import numbers

#: Their results need no rounding, which would quiet a signalling NaN.
MOVES = "select", "assign", "bitcast", "negf", "absf", "copysign"
_SCALE = FloatType("f8E8M0FNU")


class TypedOperator(NamedTuple):
    """An operator, with the element type of each operand and of each result."""

    computes: Operator
    sources: tuple[Any, ...]
    targets: tuple[Any, ...]
    predicate: str = ""
    rounding: str = "to_nearest_even"

    @classmethod
    def of(cls, op: Arithmetic) -> TypedOperator:
        sources, targets = (
            tuple([numbers.lane_type(one.type) for one in some])
            for some in (op.operands, op.results)
        )
        predicate = op.predicate if op.computes in ("cmpi", "cmpf") else ""
        return cls(op.computes, sources, targets, predicate, op.rounding)

    @classmethod
    def on(cls, computes: Any, type: Type, count: int = 2) -> TypedOperator:
        """One whose operands and result are all of one type."""
        return cls(computes, (type,) * count, (type,))


def scalar_function(op: TypedOperator) -> Function:
    function = unfitted_function(op)
    return function if op.computes in MOVES else _fitted(function, list(map(fitter, op.targets)))


def neutral(kind: object, type: Type) -> Any:
    """What a reduction by an operator gives for no values."""
    if not isinstance(kind, str) or not isinstance(type, FloatType | IntegerType | IndexType):
        raise Unsupported(f"reductions of '{type}' are not supported")
    if isinstance(type, FloatType):
        floats = {"mulf": 1.0, "maximumf": -math.inf, "minimumf": math.inf}
        return math.nan if kind.endswith("numf") else floats.get(kind, 0.0)
    half = 1 << type.width - 1
    return numbers.wrapper(type)(
        {"muli": 1, "andi": -1, "minu": -1, "maxs": -half, "mins": half - 1}.get(kind, 0)
    )


def fitter(type: Any) -> Callable[[Any], Any]:
    """The function from an exact result to the nearest value of the type, or to its low bits."""
    return numbers.rounder(type) if isinstance(type, FloatType) else numbers.wrapper(type)


def _fitted(function: Function, fits: list[Callable[[Any], Any]]) -> Function:
    if len(fits) == 1:
        fit = fits[0]
        return lambda *values: fit(function(*values))
    return lambda *values: [fit(one) for fit, one in zip(fits, function(*values), strict=True)]


@lru_cache(maxsize=64)
def _functions(type: Any) -> Mapping[Operator, Function]:
    return float_functions(type) if isinstance(type, FloatType) else integer_functions(type.width)


def plain_function(operator: Any, type: Type) -> Function:
    is_number = isinstance(type, FloatType | IntegerType | IndexType)
    function = _functions(type).get(operator) if is_number else None
    if function is None:
        raise Unsupported(f"it cannot compute '{operator}' of '{type}'")
    return function


def unfitted_function(op: TypedOperator) -> Function:
    """What the op computes of scalars, which is yet to be fitted into the results' types."""
    source, target = op.sources[0], op.targets[0]
    match op.computes:
        case "select":
            return lambda condition, first, second: first if condition else second
        case "cmpi":
            return integer_comparison(op.predicate, source.width)
        case "cmpf":
            return float_comparison(op.predicate)
        case "bitcast":
            encode, decode = numbers.encoder(source), numbers.decoder(target)
            return lambda value: decode(encode(value))
        case "sitofp":
            return numbers.exact_rounder(target)
        case "uitofp":
            round_once, modulus = numbers.exact_rounder(target), 1 << source.width
            return lambda value: round_once(value % modulus)
        case "castf" | "scaling_extf" | "scaling_truncf":
            return _float_cast(op, source, target)
    return plain_function(op.computes, source)


def _float_cast(op: TypedOperator, source: FloatType, target: FloatType) -> Function:
    narrow = numbers.directed_rounder(target, op.rounding)
    to_scale, to_source = numbers.rounder(_SCALE), numbers.rounder(source)
    if op.computes == "scaling_extf":
        return lambda value, scale: value * narrow(to_scale(scale))
    if op.computes == "scaling_truncf":
        divide = _functions(source)["divf"]
        return lambda value, scale: narrow(to_source(divide(value, to_source(to_scale(scale)))))
    return lambda value: narrow(value * 1.0)  # which quiets a signalling NaN
