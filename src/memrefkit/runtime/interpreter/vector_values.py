"""Between scalars and the lanes of vectors. Only a lane can be unwritten."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from memrefkit.dialects.ub import PoisonOp
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.lanes import Rearrangement
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.arrays import (
    PLAIN_TYPES,
    Lanes,
    element_dtype,
    scalar_array,
    scalar_of,
)
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault


def written(vector: Lanes) -> Array:
    """For an op that uses every lane."""
    values, unwritten = vector
    if unwritten is not None and unwritten.any():
        lane = f"lane {np.argwhere(unwritten)[0].tolist()}" if unwritten.ndim else "a lane"
        raise Fault("uninitialized-read", f"uses {lane} that is poison, or has never been written")
    return values


def _stays_a_lane(value: Value) -> bool:
    """A scalar that only goes from one vector to others is held as they are."""
    return isinstance(value.op, Rearrangement) and all(
        isinstance(user, Rearrangement) and value not in user.lane_symbols for user in value.users
    )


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
    if not (isinstance(value.type, VectorType) or _stays_a_lane(value) or not value.is_used):
        convert = partial(_as_scalar, value.type, value.type in PLAIN_TYPES)
        lanes = compiler.code.call(convert, lanes)
    compiler.define(value, lanes)


def _as_scalar(type: Type, is_plain: bool, lanes: Lanes) -> Any:
    values = lanes[0] if lanes[1] is None else written(lanes)
    if is_plain and (scalar := values.item()) == scalar:
        return scalar
    return scalar_of(values, type)
