"""Making ops. Result types are inferred, and a wrong op raises `VerifyError` at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from memrefkit.dialects import func, memref, scf
from memrefkit.dialects.common import types_of
from memrefkit.dialects.memref import Mixed
from memrefkit.ir.builtin.attributes import TypeAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.sizes import as_groups
from memrefkit.ir.builtin.types import BaseTensorType, FunctionType, TensorType
from memrefkit.ir.core import Block, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.element import Attribute, Type
from memrefkit.layout.dynamic import Size
from memrefkit.rewriting.arguments import (
    as_list,
    as_name,
    as_type,
    as_types,
    as_value,
    as_values,
    wrong_argument,
)
from memrefkit.rewriting.numbers import NumberBuilder
from memrefkit.rewriting.slicing import slice_lists

Groups = Iterable[Iterable[int]]


class Builder(NumberBuilder):
    """Makes ops at an insertion point. A type may be given as text, and an index as an integer."""

    # Buffers

    def alloc(
        self, type: MemRefType | str, sizes: Iterable[Mixed] = (), *, alignment: int | None = None
    ) -> Value:
        """`sizes` has an entry for each `?` of the shape."""
        values = self._indices(sizes)
        return self._value(memref.AllocOp.build(as_type(type), values, alignment=alignment))

    def alloca(
        self, type: MemRefType | str, sizes: Iterable[Mixed] = (), *, alignment: int | None = None
    ) -> Value:
        values = self._indices(sizes)
        return self._value(memref.AllocaOp.build(as_type(type), values, alignment=alignment))

    def dealloc(self, buffer: Value) -> memref.DeallocOp:
        return self.emit(memref.DeallocOp.build(as_value(buffer)))

    def load(self, buffer: Value, indices: Iterable[Mixed] = ()) -> Value:
        return self._value(memref.LoadOp.build(as_value(buffer), self._indices(indices)))

    def store(
        self, value: Value | float, buffer: Value, indices: Iterable[Mixed] = ()
    ) -> memref.StoreOp:
        stored = self._of_type(value, memref.base.ranked_type(as_value(buffer)).element_type)
        return self.emit(memref.StoreOp.build(stored, buffer, self._indices(indices)))

    def copy(self, source: Value, target: Value) -> memref.CopyOp:
        return self.emit(memref.CopyOp.build(as_value(source), as_value(target)))

    def dim(self, buffer: Value, dim: Mixed) -> Value:
        """Of a memref or a tensor, as are `sizes` and `slice`."""
        size: Value = self.op(f"{_dialect_of(buffer)}.dim", buffer, self.index(dim))
        return size

    def sizes(self, buffer: Value) -> list[Mixed]:
        """Each size: an integer where the type has one, and else a `dim`."""
        shape = enumerate(_shape_of(buffer))
        return [size if isinstance(size, int) else self.dim(buffer, dim) for dim, size in shape]

    def _indices(self, indices: Iterable[Mixed]) -> list[Value]:
        return [self.index(index) for index in as_list(indices)]

    # Views

    def subview(
        self,
        source: Value,
        offsets: Iterable[Mixed],
        sizes: Iterable[Mixed],
        strides: Iterable[Mixed] | None = None,
        *,
        drop: Iterable[int] = (),
    ) -> Value:
        """The steps default to 1, and the result lacks the unit dims in `drop`."""
        lists = as_list(offsets), as_list(sizes), None if strides is None else as_list(strides)
        return self._value(memref.SubViewOp.build(as_value(source), *lists, drop=drop))

    def slice(self, source: Value, key: object) -> Value:
        """NumPy's slicing, with values among the numbers: `slice(m, np.s_[2:6, i])`."""
        lists = slice_lists(self, _shape_of(source), key, lambda dim: self.dim(source, dim))
        name = "tensor.extract_slice" if _dialect_of(source) == "tensor" else "memref.subview"
        view: Value = self.op(name, source, *lists[:3], drop=lists[3])
        return view

    def collapse_shape(self, source: Value, groups: Groups) -> Value:
        return self._value(memref.CollapseShapeOp.build(as_value(source), as_groups(groups)))

    def expand_shape(self, source: Value, groups: Groups, shape: Iterable[Mixed]) -> Value:
        lists = as_groups(groups), as_list(shape)
        return self._value(memref.ExpandShapeOp.build(as_value(source), *lists))

    def transpose(self, source: Value, permutation: Sequence[int] | None = None) -> Value:
        return self._value(memref.TransposeOp.build(as_value(source), permutation))

    def cast(self, source: Value, type: BaseMemRefType | str) -> Value:
        """The source itself, if it has that type."""
        source, target = as_value(source), as_type(type)
        return source if source.type == target else self._value(memref.CastOp.build(source, target))

    def memory_space_cast(self, source: Value, space: Attribute | int | None) -> Value:
        return self._value(memref.MemorySpaceCastOp.build(as_value(source), space))

    def reinterpret_cast(
        self, source: Value, offset: Mixed, sizes: Iterable[Mixed], strides: Iterable[Mixed]
    ) -> Value:
        lists = as_list(sizes), as_list(strides)
        return self._value(memref.ReinterpretCastOp.build(as_value(source), offset, *lists))

    def view(
        self, source: Value, byte_shift: Mixed, sizes: Iterable[Mixed], element_type: Type | str
    ) -> Value:
        source, shift, element = as_value(source), self.index(byte_shift), as_type(element_type)
        return self._value(memref.ViewOp.build(source, shift, as_list(sizes), element))

    def reshape(self, source: Value, shape: Value, sizes: Iterable[Size] | None = None) -> Value:
        return self._value(memref.ReshapeOp.build(as_value(source), as_value(shape), sizes))

    def extract_strided_metadata(self, source: Value) -> memref.ExtractStridedMetadataOp:
        return self.emit(memref.ExtractStridedMetadataOp.build(as_value(source)))

    # Functions and control flow

    @contextmanager
    def function(
        self, name: str, inputs: Iterable[Type | str] = (), *, visibility: str | None = None
    ) -> Iterator[func.FuncOp]:
        """Build a function's body. Its result types are those of what `return_` is given."""
        types = as_types(inputs)
        function = self.emit(func.FuncOp.build(as_name(name), types, visibility=visibility))
        with self.inside(function):
            yield function
            if self._following is None and not _is_terminated(self.block):
                self.return_()

    def declare(
        self, name: str, inputs: Iterable[Type | str] = (), results: Iterable[Type | str] = ()
    ) -> func.FuncOp:
        """A function that is defined elsewhere."""
        types = as_types(inputs), as_types(results)
        name = as_name(name)
        return self.emit(func.FuncOp.build(name, *types, visibility="private", declaration=True))

    def return_(self, *values: Value) -> func.ReturnOp:
        """Return from a function. If its type has no results, it gets those of the values."""
        function, operands = self.block.parent_op, as_values(values)
        if not isinstance(function, func.FuncOp):
            raise RewriteError("a return must stand directly in a function")
        if values and not function.signature.results:
            signature = FunctionType(function.signature.inputs, types_of(operands))
            function.set_attribute("function_type", TypeAttr(signature))
        return self.emit(func.ReturnOp(operands))

    def call(self, function: func.FuncOp, *arguments: Value | float) -> tuple[Value, ...]:
        """A number gets the type of its parameter."""
        if not isinstance(function, func.FuncOp):
            raise wrong_argument("a 'func.func' op", function)
        typed = list(map(self._of_type, arguments, function.signature.inputs))
        values = typed + as_values(arguments[len(typed) :])
        return self.emit(func.CallOp.build(function, values)).results

    @contextmanager
    def loop(self, start: Mixed, stop: Mixed, step: Mixed = 1) -> Iterator[Value]:
        """Build the body of an `scf.for`. Gives the induction variable."""
        with self.for_(start, stop, step) as loop:
            yield loop.induction_variable

    @contextmanager
    def for_(
        self, start: Mixed, stop: Mixed, step: Mixed = 1, *, inits: Sequence[Value] = ()
    ) -> Iterator[scf.ForOp]:
        """Like `loop`, but gives the op. With `inits`, end the body with `yield_`."""
        bounds = self.index(start), self.index(stop), self.index(step)
        loop = self.emit(scf.ForOp.build(*bounds, as_values(inits)))
        with self.inside(loop):
            yield loop

    def if_(
        self, condition: Value, results: Iterable[Type | str] = (), *, with_else: bool = False
    ) -> scf.IfOp:
        """An `scf.if`. Fill it `inside` its `then_block` and its `else_block`."""
        types = as_types(results)
        return self.emit(scf.IfOp.build(as_value(condition), types, with_else=with_else))

    def yield_(self, *values: Value) -> scf.YieldOp:
        return self.emit(scf.YieldOp.build(as_values(values)))


def _dialect_of(buffer: Value) -> str:
    return "tensor" if isinstance(as_value(buffer).type, BaseTensorType) else "memref"


def _shape_of(buffer: Value) -> Sequence[Size]:
    type = as_value(buffer).type
    return type.shape if isinstance(type, TensorType) else memref.base.ranked_type(buffer).shape


def _is_terminated(block: Block) -> bool:
    return block.last is not None and block.last.is_terminator
