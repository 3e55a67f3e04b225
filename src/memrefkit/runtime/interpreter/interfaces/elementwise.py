"""Running arithmetic and constants."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from memrefkit.ir.builtin.attributes import FloatAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import F32, F64, I1, BaseTensorType, FloatType, VectorType
from memrefkit.ir.core import Region, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.operators.array import lanes_function
from memrefkit.runtime.interpreter.operators.scalar import (
    MOVES,
    TypedOperator,
    fitter,
    plain_function,
    scalar_function,
    unfitted_function,
)
from memrefkit.runtime.interpreter.python_code import Code
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.arrays import dense_array, element_dtype
from memrefkit.runtime.interpreter.values.quota import check_byte_count
from memrefkit.runtime.interpreter.values.tensors import Tensor

#: Python compares integers below this the fastest.
_ONE_DIGIT = 2**30 - 1


@runs(Arithmetic)
def _arithmetic(compiler: Compiler, op: Arithmetic) -> None:
    code, operands, first = compiler.code, compiler.names(op.operands), op.operands[0].type
    if op.computes == "select" and first == I1:
        compiler.define(op.results[0], f"{operands[1]} if {operands[0]} else {operands[2]}")
        return
    typed = TypedOperator.of(op)
    if isinstance(first, BaseMemRefType):
        raise Unsupported("casts of whole memrefs are not supported")
    if isinstance(first, BaseTensorType):
        compiler.apply(op, partial(_on_tensors, lanes_function(typed), typed.targets), *operands)
    elif isinstance(first, VectorType):
        compiler.apply(op, lanes_function(typed), *operands)
    elif op.computes not in MOVES and len(op.results) == 1:
        exact = code.call(unfitted_function(typed), *operands)
        assign_fitted(code, compiler.name(op.results[0]), exact, typed.targets[0])
    else:
        compiler.apply(op, scalar_function(typed), *operands)


def _on_tensors(compute: Callable[..., Any], elements: Sequence[Type], *tensors: Tensor) -> Any:
    for one in tensors:
        if one.shape != tensors[0].shape:
            sizes = f"{list(tensors[0].shape)} and {list(one.shape)}"
            raise Fault("shape-mismatch", f"has operands of the sizes {sizes}")
    check_byte_count(tensors[0].shape, element_dtype(elements[0]).itemsize)
    computed = compute(*[one.arrays() for one in tensors])
    results = [
        Tensor(np.asarray(values), unwritten)
        for values, unwritten in (computed if elements[1:] else [computed])
    ]
    return results if elements[1:] else results[0]


def combine(code: Code, operator: str, type: Type, operands: Sequence[str], result: str) -> None:
    """A step of an atomic update or a reduction."""
    if operator == "assign":
        code.assign([result], operands[1:])
    elif isinstance(type, VectorType):
        compute = lanes_function(TypedOperator.on(operator, type.element_type))
        code.line(f"{result} = {code.call(compute, *operands)}")
    else:
        assign_fitted(code, result, code.call(plain_function(operator, type), *operands), type)


def accumulate(compiler: Compiler, combiner: str | Region, total: Value, term: str) -> None:
    """A step of a reduction, whose result holds the `total` so far."""
    name = compiler.name(total)
    if isinstance(combiner, Region):
        compiler.code.assign(compiler.names(combiner.blocks[0].arguments), [name, term])
        compiler.region(combiner, [name])
    else:
        combine(compiler.code, combiner, total.type, [name, term], name)


def assign_fitted(code: Code, name: str, expression: str, type: Any) -> None:
    """What `fitter` does, written out for the commonest types."""
    if type == F64:
        code.line(f"{name} = {expression}")
    elif type == F32:
        cell = code.constant(array("f", [0]))
        code.line(f"{cell}[0] = {expression}; {name} = {cell}[0]")
    elif type == I1:
        code.line(f"{name} = -({expression} & 1)")
    elif isinstance(type, FloatType) or type.signedness == "u" or type.width > 64:
        code.line(f"{name} = {code.call(fitter(type), expression)}")
    else:
        half = 1 << type.width - 1
        small = min(half, _ONE_DIGIT)
        wrapped = f"({name} + {half} & {2 * half - 1}) - {half}"
        code.line(f"if not {-small} <= ({name} := {expression}) < {small}: {name} = {wrapped}")


@runs(ConstantLike)
def _constant(compiler: Compiler, op: ConstantLike) -> None:
    attribute, result = op.constant, op.results[0]
    if isinstance(attribute, IntegerAttr | FloatAttr):
        compiler.define_constant(result, numbers.number_of(attribute, result.type))
        return
    elements = compiler.program.resources.elements(attribute)
    if elements is None:
        raise Unsupported("its value is not in the file as dense elements")
    if isinstance(result.type, BaseMemRefType):
        raise Unsupported("a constant memref is not supported")
    values, type = dense_array(elements), compiler.sized(result.type)
    if not isinstance(type, VectorType):
        compiler.define_constant(result, Tensor(values))
    else:  # a scalable one is a splat
        compiler.define_constant(result, (np.resize(values, type.shape), None))
