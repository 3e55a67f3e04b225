"""Running the ops of arith and math."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from memrefkit.dialects import arith
from memrefkit.dialects.arith.modifiers import ROUNDING_MODES
from memrefkit.ir.attributes import FloatAttr, IntegerAttr
from memrefkit.ir.core import Operation
from memrefkit.ir.dense import DenseElementsAttr
from memrefkit.ir.element import Type
from memrefkit.ir.memref_type import BaseMemRefType
from memrefkit.ir.registry import ops_of
from memrefkit.ir.types import FloatType
from memrefkit.runtime.interpreter import numbers
from memrefkit.runtime.interpreter.cells import codec_of
from memrefkit.runtime.interpreter.compiler import Compiler, Frame, Step, runs
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.float_ops import Function, float_comparison, float_functions
from memrefkit.runtime.interpreter.integer_ops import integer_comparison, integer_functions
from memrefkit.runtime.interpreter.numbers import lane_type

#: The op that combines two values for each kind of atomic update or reduction.
_COMBINERS = {"maxs": "maxsi", "maxu": "maxui", "mins": "minsi", "minu": "minui"}
_SCALE = FloatType("f8E8M0FNU")


@lru_cache(maxsize=64)
def _functions(type: Any) -> dict[str, Function]:
    return float_functions(type) if isinstance(type, FloatType) else integer_functions(type.width)


def _fitter(type: Any) -> Callable[[Any], Any]:
    return numbers.rounder(type) if isinstance(type, FloatType) else numbers.wrapper(type)


def combiner(kind: str, type: Type) -> Callable[[Any, Any], Any]:
    """The function from the old value and the operand to the new value, for `addf`, `maxs`, ..."""
    if kind == "assign":
        return lambda old, new: new
    function, fit = _functions(type)[f"arith.{_COMBINERS.get(kind, kind)}"], _fitter(type)
    return lambda old, new: fit(function(old, new))


def _cast(op: Operation, source: Any, target: Any) -> Function:
    """The result of a cast, which is yet to be fitted into the target type."""
    modulus, kind = 1 << source.width, op.name.partition(".")[2]
    if kind == "bitcast":
        encode, decode = numbers.encoder(source), numbers.decoder(target)
        return lambda value: decode(encode(value))
    if kind in ("extui", "index_castui"):
        return lambda value: value % modulus
    if kind in ("sitofp", "uitofp"):
        round_once = numbers.exact_rounder(target)
        return round_once if kind == "sitofp" else lambda value: round_once(value % modulus)
    if kind in ("fptosi", "fptoui"):
        return lambda value: int(value) if math.isfinite(value) else 0
    if not isinstance(target, FloatType):
        return int
    mode = getattr(op, "rounding_mode", None)
    narrow = numbers.directed_rounder(target, ROUNDING_MODES[mode.value if mode else 0])
    to_scale, to_source = numbers.rounder(_SCALE), numbers.rounder(source)
    if kind == "scaling_extf":
        return lambda value, scale: value * narrow(to_scale(scale))
    if kind == "scaling_truncf":
        divide = _functions(source)["arith.divf"]
        return lambda value, scale: narrow(to_source(divide(value, to_source(to_scale(scale)))))
    return lambda value: narrow(value * 1.0)  # which quiets a signalling NaN


def _scalar_function(op: Operation) -> tuple[Function, list[Callable[[Any], Any]]]:
    """What the op computes of scalars, and what fits each result into its type, if need be."""
    source = lane_type(op.operands[0].type)
    targets = [lane_type(result.type) for result in op.results]
    if isinstance(op, arith.SelectOp):
        return lambda condition, first, second: first if condition else second, []
    if isinstance(source, BaseMemRefType):
        raise Unsupported("casts of whole memrefs are not supported")
    if isinstance(op, arith.CmpIOp):
        return integer_comparison(op.predicate, source.width), []
    if isinstance(op, arith.CmpFOp):
        return float_comparison(op.predicate), []
    if isinstance(op, arith.CastOp):
        fits = [] if isinstance(op, arith.BitcastOp) else [_fitter(targets[0])]
        return _cast(op, source, targets[0]), fits
    if op.name not in _functions(source):
        raise Unsupported("the interpreter does not know what it does")
    return _functions(source)[op.name], list(map(_fitter, targets))


def _fitted(function: Function, fits: list[Callable[[Any], Any]]) -> Function:
    if len(fits) == 1:
        fit = fits[0]
        return lambda *values: fit(function(*values))
    if not fits:
        return function
    return lambda *values: [fit(one) for fit, one in zip(fits, function(*values), strict=True)]


@runs(*ops_of("arith"), *ops_of("math"))
def _elementwise(compiler: Compiler, op: Operation) -> Step:
    function, fits = _scalar_function(op)
    first = op.operands[0].type
    if lane_type(first) is not first:
        scalar = _fitted(function, fits)
        if len(op.results) > 1:
            return compiler.apply(op, lambda *lanes: zip(*map(scalar, *lanes), strict=True))
        return compiler.apply(op, lambda *lanes: tuple(map(scalar, *lanes)))
    if len(op.operands) != 2 or len(fits) != 1:
        return compiler.apply(op, _fitted(function, fits))
    (left, right), result, fit = compiler.slots(op.operands), compiler.slot(op.results[0]), fits[0]

    def step(frame: Frame) -> None:
        frame[result] = fit(function(frame[left], frame[right]))

    return step


@runs("arith.constant")
def _constant(compiler: Compiler, op: arith.ConstantOp) -> None:
    attribute, type = op.value, lane_type(op.result.type)
    elements = compiler.program.resources.elements(attribute)
    if isinstance(attribute, IntegerAttr | FloatAttr):
        bits = attribute.value if isinstance(attribute, IntegerAttr) else attribute.bits
        compiler.define(op.result, numbers.decoder(type)(bits))
    elif elements is not None and not isinstance(type, BaseMemRefType):
        compiler.define(op.result, tuple(dense_values(elements)))
    else:
        raise Unsupported("only numbers and dense elements of a vector or a tensor are supported")


def dense_values(elements: DenseElementsAttr) -> list[Any]:
    type: Any = elements.element_type
    values = elements.stored_values
    if values and isinstance(values[0], int):
        values = list(map(numbers.wrapper(type), values))
    elif any(value != value for value in values):  # only its bits have a NaN's payload
        data, size, decode = elements.stored_data, elements.element_size, codec_of(type).decode
        starts = range(0, len(data), size)
        values = [decode(int.from_bytes(data[at : at + size], "little")) for at in starts]
    return values * elements.count if elements.is_splat else values
