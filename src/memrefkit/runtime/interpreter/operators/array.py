"""What an operator computes of whole arrays. Each element is what it computes of single numbers.

The arrays have the dtypes of `arrays.element_dtype`, and shapes that broadcast. NumPy's warnings
must be off, as they are in a run.
"""

from __future__ import annotations

from functools import lru_cache, reduce
from typing import Any

import numpy as np

from memrefkit.ir.builtin.types import IndexType, IntegerType
from memrefkit.runtime.dtypes import Array, raw_dtype
from memrefkit.runtime.interpreter.operators.array_floats import TYPES, Floats, doubles, to_integers
from memrefkit.runtime.interpreter.operators.array_integers import DIVISIONS, Integers
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator, scalar_function
from memrefkit.runtime.interpreter.operators.scalar_floats import Function
from memrefkit.runtime.interpreter.values.arrays import (
    Lanes,
    array_of,
    either,
    element_dtype,
    scalar_array,
    scalars_of,
)

#: From so many elements on, it pays to compute each distinct case only once.
_MANY = 256


@lru_cache(maxsize=1024)
def array_function(op: TypedOperator) -> Function:
    """From an array for each operand to the result, or to a list of them if there are several."""
    each = _lane_by_lane(op)  # which refuses what cannot be computed
    return _whole(op) or each


def _is_integer(type: object) -> bool:
    return isinstance(type, IntegerType | IndexType) and type.width <= 64


def _whole(op: TypedOperator) -> Function | None:
    """None for the rare types and operators that have no such form."""
    source, target, name = op.sources[0], op.targets[0], op.computes
    if name == "select":
        return np.where
    if not all(_is_integer(one) or one in TYPES for one in (*op.sources, *op.targets)):
        return None
    if name == "bitcast":
        dtype = element_dtype(target)
        return (lambda value: value.view(dtype)) if source.width == 8 * dtype.itemsize else None
    if _is_integer(source):
        integers = Integers(source)
        if name in ("casts", "castu", "sitofp", "uitofp"):
            read = integers.reader(name in ("casts", "sitofp") and source.signedness != "u")
            make = Integers(target).wrapped if _is_integer(target) else Floats(target).of_integers
            return lambda value: make(read(value))
        return integers.comparison(op.predicate) if name == "cmpi" else integers.function(name)
    if name in ("fptosi", "fptoui"):
        wrap = Integers(target).wrapped
        return lambda value: wrap(to_integers(value))
    if name == "castf" and op.rounding == "to_nearest_even":
        rounded = Floats(target).rounded
        return lambda value: rounded(doubles(value) * 1.0)  # which quiets a signalling NaN
    return (
        Floats(source).comparison(op.predicate) if name == "cmpf" else Floats(source).function(name)
    )


def _lane_by_lane(op: TypedOperator) -> Function:
    function = scalar_function(op)

    def compute(*inputs: Array) -> Any:
        whole = np.broadcast_arrays(*inputs)
        flat, cases = _distinct([one.ravel() for one in whole])
        lanes = list(map(function, *map(scalars_of, flat, op.sources)))
        results = [
            array_of([one[at] for one in lanes] if op.targets[1:] else lanes, target)[cases]
            for at, target in enumerate(op.targets)
        ]
        shaped = [one.reshape(whole[0].shape) for one in results]
        return shaped if op.targets[1:] else shaped[0]

    return compute


def _distinct(inputs: list[Array]) -> tuple[list[Array], Any]:
    """The operands of each case, and the index that gives each element its case."""
    if inputs[0].size < _MANY or sum(one.itemsize for one in inputs) > 8:
        return inputs, ...
    keys = np.zeros(inputs[0].size, np.uint64)
    for one in inputs:
        keys = keys << np.uint64(8 * one.itemsize) | one.view(raw_dtype(one.itemsize))
    _, firsts, cases = np.unique(keys, return_index=True, return_inverse=True)
    return [one[firsts] for one in inputs], cases


@lru_cache(maxsize=1024)
def lanes_function(op: TypedOperator) -> Function:
    """The same for `Lanes`. What is computed of an unwritten lane is unwritten, and no fault."""
    function, may_fault = array_function(op), op.computes in (*DIVISIONS, "ipowi")
    one = scalar_array(1, op.sources[0]) if may_fault else None

    def compute(*operands: Lanes) -> Any:
        inputs, flags = [values for values, _ in operands], [flag for _, flag in operands]
        if op.computes == "select" and (flags[1] is not None or flags[2] is not None):
            flags[1:] = [np.where(inputs[0], *[False if f is None else f for f in flags[1:]])]
        unwritten = either(*flags)
        if one is not None and unwritten is not None:
            inputs = [np.where(unwritten, one, values) for values in inputs]
        results = function(*inputs) if op.targets[1:] else [function(*inputs)]
        if unwritten is not None:
            unwritten = np.broadcast_to(unwritten, results[0].shape)
        pairs = [(values, unwritten) for values in results]
        return pairs if op.targets[1:] else pairs[0]

    def of_two(left: Lanes, right: Lanes) -> Any:  # the usual case, in short
        if left[1] is None and right[1] is None:
            return function(left[0], right[0]), None
        return compute(left, right)

    def of_any(*operands: Lanes) -> Any:
        for _, unwritten in operands:
            if unwritten is not None:
                return compute(*operands)
        return function(*[values for values, _ in operands]), None

    return compute if op.targets[1:] else of_two if len(op.sources) == 2 else of_any


def folded(operator: Any, type: Any, values: Array) -> Any:
    """Combine along the first dim, which is not empty. Floats are added or multiplied in order."""
    combine = array_function(TypedOperator.on(operator, type))
    if isinstance(combine, np.ufunc):
        if type in TYPES:  # `reduce` would take them in pairs
            return combine.accumulate(values)[-1]
        return combine.reduce(values, dtype=values.dtype)
    if operator in ("addf", "mulf"):
        return reduce(combine, [values[at, ...] for at in range(len(values))])
    while len(values) > 1:
        half = len(values) // 2
        paired = combine(values[:half], values[half : 2 * half])
        values = np.concatenate([paired, values[-1:]]) if len(values) % 2 else paired
    return values[0, ...]
