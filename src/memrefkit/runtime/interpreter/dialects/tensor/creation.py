"""Running the ops that make a tensor."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any

from memrefkit.dialects import tensor
from memrefkit.dialects.tensor.creation import ElementRegionOp
from memrefkit.ir.element import Type
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values import arrays
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.quota import check_byte_count
from memrefkit.runtime.interpreter.values.tensors import Tensor, empty_tensor


@runs(tensor.EmptyOp, alone=True)
def _empty(compiler: Compiler, op: tensor.EmptyOp) -> None:
    type = compiler.code.constant(op.result_type)
    compiler.apply(op, empty_tensor, sequence(compiler, op.sizes), type)


@runs(tensor.SplatOp, alone=True)
def _splat(compiler: Compiler, op: tensor.SplatOp) -> None:
    def splat(sizes: Ints, scalar: Any) -> Tensor:
        return Tensor(arrays.filled(sizes, arrays.scalar_array(scalar, op.value.type)))

    compiler.apply(op, splat, sequence(compiler, op.sizes), compiler.name(op.value))


def _from_scalars(scalars: Sequence[Any], sizes: Ints, element: Type) -> Tensor:
    return Tensor(arrays.array_of(scalars, element).reshape(sizes))


@runs(tensor.FromElementsOp, alone=True)
def _from_elements(compiler: Compiler, op: tensor.FromElementsOp) -> None:
    type, constant = op.result_type, compiler.code.constant
    scalars = tuple_of(compiler.names(op.elements))
    compiler.apply(op, _from_scalars, scalars, constant(type.shape), constant(type.element_type))


def yielded_at(compiler: Compiler, op: ElementRegionOp, points: str) -> str:
    """A list of what the region yields for each of the points."""
    code, region = compiler.code, op.regions[0]
    scalars, scalar = code.named("[]"), code.new_name()
    with compiler.loop(f"for {tuple_of(compiler.names(region.blocks[0].arguments))} in {points}"):
        compiler.region(region, [scalar])
        code.line(f"{scalars}.append({scalar})")
    return scalars


@runs(tensor.GenerateOp, alone=True)
def _generate(compiler: Compiler, op: tensor.GenerateOp) -> None:
    def points(sizes: Ints) -> Any:
        check_byte_count(sizes, 64)  # for a number of Python's, and its place in the list
        return product(*map(range, sizes))

    code = compiler.code
    sizes = code.named(sequence(compiler, op.sizes))
    scalars = yielded_at(compiler, op, code.call(points, sizes))
    compiler.apply(op, _from_scalars, scalars, sizes, code.constant(op.result_type.element_type))
