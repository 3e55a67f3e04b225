"""Between scalars and the lanes of vectors. Only a lane can be unwritten."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from memrefkit.dialects.ub import PoisonOp
from memrefkit.dialects.vector import MaskOp
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.lanes import Contraction, Rearrangement
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.values.arrays import (
    PLAIN_TYPES,
    Lanes,
    element_dtype,
    scalar_array,
    scalar_of,
)

_MOST_VALUES = 200


def shape_of(compiler: Compiler, value: Value) -> tuple[int, ...]:
    """Of its lanes in this run; a scalar has no dims."""
    return getattr(compiler.sized(value.type), "shape", ())


def written(vector: Lanes) -> Array:
    """For an op that uses every lane."""
    values, unwritten = vector
    if unwritten is not None and unwritten.any():
        lane = f"lane {np.argwhere(unwritten)[0].tolist()}" if unwritten.ndim else "a lane"
        raise Fault("uninitialized-read", f"uses {lane} that is poison, or has never been written")
    return values


def _takes_as_lane(user: Operation, value: Value) -> bool:
    if isinstance(user, Rearrangement):
        return value not in user.lane_symbols
    return isinstance(user, Contraction)


def _outside_mask(value: Value) -> Value:
    """The result of a masked op is used as that of the op around it."""
    parent = value.op.parent_op if value.op else None
    return parent.results[0] if isinstance(parent, MaskOp) else value


def _stays_a_lane(value: Value) -> bool:
    """A scalar that only goes from one vector op to others is held as their vectors are."""
    value = _outside_mask(value)
    maker = value.op.masked if isinstance(value.op, MaskOp) else value.op
    is_of_lanes = isinstance(maker, Rearrangement | Contraction)
    return is_of_lanes and all(_takes_as_lane(user, value) for user in value.users)


def _returns_to_vectors(value: Value) -> bool:
    """Whether all that is computed of it does, as where a pass has split an op into its lanes."""
    seen, pending = {value}, [value]
    while pending and len(seen) <= _MOST_VALUES:
        scalar = pending.pop()
        for user in scalar.users:
            if isinstance(user, Arithmetic | CallLike) and user.results:
                pending += [one for one in user.results if one not in seen]
                seen.update(user.results)
            elif not _takes_as_lane(user, scalar):
                return False
    return not pending


def lanes_of(compiler: Compiler, value: Value) -> str:
    """An expression for a vector, or for a scalar as one with no dims."""
    if isinstance(value.type, VectorType) or _stays_a_lane(value):
        return compiler.name(value)
    if isinstance(value.op, PoisonOp):
        return compiler.code.constant((np.zeros((), element_dtype(value.type)), np.ones((), bool)))
    code, name = compiler.code, compiler.name(value)
    expression = code.call(_as_lanes(value.type), name)
    return compiler.before_loop(expression) if compiler.is_invariant(name) else expression


def _as_lanes(type: Type) -> Callable[[Any], Lanes]:
    dtype, is_plain = element_dtype(type), type in PLAIN_TYPES

    def convert(scalar: Any) -> Lanes:
        is_usual = is_plain and scalar == scalar
        return np.array(scalar, dtype) if is_usual else scalar_array(scalar, type), None

    return convert


def define_from_lanes(compiler: Compiler, value: Value, lanes: str) -> None:
    if not (isinstance(value.type, VectorType) or _stays_a_lane(value)):
        is_used = not _returns_to_vectors(_outside_mask(value))
        convert = partial(_as_scalar, value.type, value.type in PLAIN_TYPES, is_used)
        lanes = compiler.code.call(convert, lanes)
    compiler.define(value, lanes)


def _as_scalar(type: Type, is_plain: bool, is_used: bool, lanes: Lanes) -> Any:
    values = written(lanes) if is_used and lanes[1] is not None else lanes[0]
    if is_plain and (scalar := values.item()) == scalar:
        return scalar
    return scalar_of(values, type)
