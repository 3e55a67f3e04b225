"""Running the bufferization dialect. A tensor and a buffer never share their elements here."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects import bufferization
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.values.arrays import read_array, write_array
from memrefkit.runtime.interpreter.values.layouts import layout_for
from memrefkit.runtime.interpreter.values.memory import Kind
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref
from memrefkit.runtime.interpreter.values.quota import check_byte_count
from memrefkit.runtime.interpreter.values.tensors import Tensor, check_shape, empty_tensor


@runs(bufferization.AllocTensorOp, alone=True)
def _alloc_tensor(compiler: Compiler, op: bufferization.AllocTensorOp) -> None:
    type = op.result.type
    if op.copy is not None:
        compiler.define(op.result, compiler.name(op.copy))
        return
    (effect,) = op.effects()
    if not (isinstance(type, TensorType) and isinstance(effect, Allocate)):
        raise Unsupported("it does not say what the sizes are")
    sizes = sequence(compiler, effect.sizes or ())
    compiler.apply(op, empty_tensor, sizes, compiler.code.constant(type))


def _new_result(op: Operation, sizes: Sequence[int], kind: Kind) -> MemRef:
    type = op.results[0].type
    assert isinstance(type, BaseMemRefType)
    check_shape(sizes, type, "copies")
    ranked = type if isinstance(type, MemRefType) else type.with_shape(sizes)
    return new_memref(layout_for(ranked, sizes), type.element_type, kind, op)


@runs(bufferization.CloneOp, alone=True)
def _clone(compiler: Compiler, op: bufferization.CloneOp) -> None:
    def clone(source: MemRef) -> MemRef:
        source.copy_to(result := _new_result(op, source.layout.sizes, "heap"))
        return result

    if len({getattr(one.type, "element_type", None) for one in (op.source, op.result)}) > 1:
        raise Unsupported("the element types of its source and its result differ")
    compiler.apply(op, clone, compiler.name(op.source))


@runs(bufferization.ToBufferOp, alone=True)
def _to_buffer(compiler: Compiler, op: bufferization.ToBufferOp) -> None:
    def to_buffer(source: Tensor) -> MemRef:
        write_array(result := _new_result(op, source.shape, "tensor"), *source.arrays())
        if op.read_only is not None:
            result.window.allocation.protect()
        return result

    compiler.apply(op, to_buffer, compiler.name(op.tensor))


@runs(bufferization.ToTensorOp, alone=True)
def _to_tensor(compiler: Compiler, op: bufferization.ToTensorOp) -> None:
    def to_tensor(source: MemRef) -> Tensor:
        check_shape(source.layout.sizes, op.result.type, "copies")
        check_byte_count(source.layout.sizes, source.window.size)
        values, unwritten = read_array(source)
        return Tensor(values.copy(), unwritten)

    compiler.apply(op, to_tensor, compiler.name(op.buffer))


def _materialize(source: Tensor, dest: Tensor | MemRef) -> Tensor:
    sizes = dest.layout.sizes if isinstance(dest, MemRef) else dest.shape
    if source.shape != tuple(sizes):
        message = f"copies a tensor of sizes {list(source.shape)} to one of sizes {list(sizes)}"
        raise Fault("shape-mismatch", message)
    if isinstance(dest, MemRef):
        write_array(dest, *source.arrays())
    return source


@runs(bufferization.MaterializeInDestinationOp, alone=True)
def _materialize_in_destination(compiler: Compiler, op: Operation) -> None:
    compiler.apply(op, _materialize, *compiler.names(op.operands))
