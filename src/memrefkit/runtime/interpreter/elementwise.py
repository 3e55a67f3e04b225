"""Running arithmetic and constants."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from memrefkit.ir.builtin.attributes import FloatAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import (
    F32,
    F64,
    I1,
    BaseTensorType,
    FloatType,
    IndexType,
    IntegerType,
)
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike, Operator
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter import numbers
from memrefkit.runtime.interpreter.arrays import array_of, dense_array, scalars_of
from memrefkit.runtime.interpreter.cells import dense_values
from memrefkit.runtime.interpreter.compiler import Compiler, runs
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.float_ops import Function, float_comparison, float_functions
from memrefkit.runtime.interpreter.integer_ops import integer_comparison, integer_functions
from memrefkit.runtime.interpreter.numbers import lane_type
from memrefkit.runtime.interpreter.python_code import Code
from memrefkit.runtime.interpreter.tensors import Tensor

#: Their results need no rounding, which would quiet a signalling NaN.
_MOVES = "select", "assign", "bitcast", "negf", "absf", "copysign"
#: Python compares integers below this the fastest.
_ONE_DIGIT = 2**30 - 1
_SCALE = FloatType("f8E8M0FNU")


@runs(Arithmetic)
def _arithmetic(compiler: Compiler, op: Arithmetic) -> None:
    code, operands, first = compiler.code, compiler.names(op.operands), op.operands[0].type
    targets = [lane_type(result.type) for result in op.results]
    if op.computes == "select" and first == I1:
        compiler.define(op.results[0], f"{operands[1]} if {operands[0]} else {operands[2]}")
        return
    if isinstance(first, BaseMemRefType):
        raise Unsupported("casts of whole memrefs are not supported")
    if isinstance(first, BaseTensorType):
        compiler.apply(op, partial(_on_tensors, on_arrays(op), op.computes == "select"), *operands)
        return
    function, is_scalar = _function(op, lane_type(first), targets[0]), lane_type(first) is first
    if op.computes not in _MOVES:
        if is_scalar and len(targets) == 1:
            result = compiler.name(op.results[0])
            assign_fitted(code, result, code.call(function, *operands), targets[0])
            return
        function = _fitted(function, list(map(_fitter, targets)))
    if is_scalar:
        compiler.apply(op, function, *operands)
    elif len(targets) == 1:
        compiler.apply(op, lambda *lanes: tuple(map(function, *lanes)), *operands)
    else:
        compiler.apply(op, lambda *lanes: zip(*map(function, *lanes), strict=True), *operands)


def on_arrays(op: Arithmetic) -> Callable[..., Sequence[Array]]:
    """What the op computes of arrays of one shape: an array for each result."""
    sources, targets = ([lane_type(one.type) for one in some] for some in (op.operands, op.results))
    function = _function(op, sources[0], targets[0])
    if op.computes not in _MOVES:
        function = _fitted(function, list(map(_fitter, targets)))

    def compute(*inputs: Array) -> Sequence[Array]:
        lanes = list(map(function, *map(scalars_of, inputs, sources)))
        columns = [lanes] if len(targets) == 1 else [[one[at] for one in lanes] for at in (0, 1)]
        return [one.reshape(inputs[0].shape) for one in map(array_of, columns, targets)]

    return compute


def _on_tensors(compute: Callable[..., Sequence[Array]], is_select: bool, *tensors: Tensor) -> Any:
    """What is computed of an unwritten element is unwritten, and no fault."""
    for one in tensors:
        if one.shape != tensors[0].shape:
            sizes = f"{list(tensors[0].shape)} and {list(one.shape)}"
            raise Fault("shape-mismatch", f"has operands of the sizes {sizes}")
    inputs, masks = zip(*[one.arrays() for one in tensors], strict=True)
    if all(mask is None for mask in masks):
        results = [Tensor(one) for one in compute(*inputs)]
    else:
        first, *others = [np.zeros(tensors[0].shape, bool) if m is None else m for m in masks]
        others = [np.where(inputs[0], *others)] if is_select else others
        unwritten = np.asarray(np.logical_or.reduce([first, *others]))
        results = []
        for written in compute(*[one[~unwritten] for one in inputs]):
            values = np.zeros(unwritten.shape, written.dtype)
            values[~unwritten] = written
            results.append(Tensor(values, unwritten))
    return results if len(results) > 1 else results[0]


def combine(code: Code, operator: str, type: Type, operands: Sequence[str], result: str) -> None:
    """A step of an atomic update or a reduction."""
    if operator == "assign":
        code.assign([result], operands[1:])
    else:
        assign_fitted(code, result, code.call(_plain_function(operator, type), *operands), type)


def assign_fitted(code: Code, name: str, expression: str, type: Any) -> None:
    """What `_fitter` does, written out for the commonest types."""
    if type == F64:
        code.line(f"{name} = {expression}")
    elif type == F32:
        cell = code.constant(array("f", [0]))
        code.line(f"{cell}[0] = {expression}; {name} = {cell}[0]")
    elif type == I1:
        code.line(f"{name} = -({expression} & 1)")
    elif isinstance(type, FloatType) or type.signedness == "u" or type.width > 64:
        code.line(f"{name} = {code.call(_fitter(type), expression)}")
    else:
        half = 1 << type.width - 1
        small = min(half, _ONE_DIGIT)
        wrapped = f"({name} + {half} & {2 * half - 1}) - {half}"
        code.line(f"if not {-small} <= ({name} := {expression}) < {small}: {name} = {wrapped}")


def _fitter(type: Any) -> Callable[[Any], Any]:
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


def _plain_function(operator: Any, type: Type) -> Function:
    is_number = isinstance(type, FloatType | IntegerType | IndexType)
    function = _functions(type).get(operator) if is_number else None
    if function is None:
        raise Unsupported(f"it cannot compute '{operator}' of '{type}'")
    return function


def _function(op: Arithmetic, source: Any, target: Any) -> Function:
    """What the op computes of scalars, which is yet to be fitted into the results' types."""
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
    return _plain_function(op.computes, source)


def _float_cast(op: Arithmetic, source: FloatType, target: FloatType) -> Function:
    narrow = numbers.directed_rounder(target, op.rounding)
    to_scale, to_source = numbers.rounder(_SCALE), numbers.rounder(source)
    if op.computes == "scaling_extf":
        return lambda value, scale: value * narrow(to_scale(scale))
    if op.computes == "scaling_truncf":
        divide = _functions(source)["divf"]
        return lambda value, scale: narrow(to_source(divide(value, to_source(to_scale(scale)))))
    return lambda value: narrow(value * 1.0)  # which quiets a signalling NaN


@runs(ConstantLike)
def _constant(compiler: Compiler, op: ConstantLike) -> None:
    attribute, result = op.constant, op.results[0]
    if isinstance(attribute, IntegerAttr | FloatAttr):
        bits = attribute.value if isinstance(attribute, IntegerAttr) else attribute.bits
        compiler.define_constant(result, numbers.decoder(result.type)(bits))
        return
    elements = compiler.program.resources.elements(attribute)
    if elements is None or isinstance(result.type, BaseMemRefType):
        raise Unsupported("only numbers and dense elements of a vector or a tensor are supported")
    is_tensor = isinstance(result.type, BaseTensorType)
    value = Tensor(dense_array(elements)) if is_tensor else tuple(dense_values(elements))
    compiler.define_constant(result, value)
