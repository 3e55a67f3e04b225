"""Making ops. Result types are inferred, and a wrong op raises `VerifyError` at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any

from memrefkit.dialects import arith, func, memref, scf
from memrefkit.dialects.common import types_of
from memrefkit.dialects.memref import Mixed
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import TypeAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.sizes import as_groups
from memrefkit.ir.builtin.types import FloatType, FunctionType
from memrefkit.ir.core import Block, Operation, OpT, Value
from memrefkit.ir.diagnostics import RewriteError, VerifyError
from memrefkit.ir.element import Attribute, Type
from memrefkit.layout.dynamic import Size
from memrefkit.rewriting.arguments import (
    as_list,
    as_name,
    as_op,
    as_type,
    as_types,
    as_value,
    as_values,
    wrong_argument,
)
from memrefkit.rewriting.insertion import Inserter

Groups = Iterable[Iterable[int]]


class Builder(Inserter):
    """Makes ops at an insertion point. A type may be given as text, and an index as an integer."""

    def emit(self, op: OpT) -> OpT:
        """Check an op's operands, results and attributes against each other, and insert it."""
        try:
            as_op(op).schema.verify(op)
            op.verify_types()
        except VerifyError:
            op.erase()  # or it would still count as a user of its operands
            raise
        return self.insert(op)

    def op(self, name: str, *arguments: Any, **options: Any) -> Any:
        """Any op by name, from the arguments of its `build`. Gives its one result, or the op."""
        build = getattr(registry.lookup(as_name(name)), "build", None)
        if build is None:
            raise RewriteError(f"no op '{name}' with a `build` method is registered")
        try:
            op = build(*arguments, **options)
        except (TypeError, AttributeError) as error:
            raise RewriteError(f"cannot build '{name}' from these arguments: {error}") from error
        self.emit(op)
        return op.results[0] if len(op.results) == 1 and not op.regions else op

    def _value(self, op: Operation) -> Value:
        return self.emit(op).results[0]

    # Numbers

    def constant(self, value: Attribute | float, type: Type | str | None = None) -> Value:
        """With no type, a bool is an `i1`, an int an `index` and a float an `f64`."""
        given = None if type is None else as_type(type)
        return self.insert(arith.ConstantOp.build(_as_literal(value), given)).result

    def add(self, lhs: Value, rhs: Value | float) -> Value:
        return self._arithmetic("add", lhs, rhs)

    def sub(self, lhs: Value, rhs: Value | float) -> Value:
        return self._arithmetic("sub", lhs, rhs)

    def mul(self, lhs: Value, rhs: Value | float) -> Value:
        return self._arithmetic("mul", lhs, rhs)

    def _arithmetic(self, stem: str, lhs: Value, rhs: Value | float) -> Value:
        is_float = isinstance(getattr(as_value(lhs).type, "element_type", lhs.type), FloatType)
        name = f"arith.{stem}{'f' if is_float else 'i'}"
        result: Value = self.op(name, lhs, self._of_type(rhs, lhs.type))
        return result

    def _of_type(self, value: Value | float, type: Type) -> Value:
        return value if isinstance(value, Value) else self.constant(value, type)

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
        return self._value(memref.DimOp.build(as_value(buffer), self.index(dim)))

    def sizes(self, buffer: Value) -> list[Mixed]:
        """Each size: an integer where the type has one, and else a `memref.dim`."""
        shape = enumerate(memref.base.ranked_type(as_value(buffer)).shape)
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

    def call(self, function: func.FuncOp, *arguments: Value) -> tuple[Value, ...]:
        if not isinstance(function, func.FuncOp):
            raise wrong_argument("a 'func.func' op", function)
        return self.emit(func.CallOp.build(function, as_values(arguments))).results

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


def _as_literal(value: Any) -> Attribute | float:
    """NumPy's numbers will do."""
    if isinstance(value, Attribute | int | float):
        return value
    if not isinstance(value, Real):
        raise wrong_argument("a number or a value", value)
    return int(value) if isinstance(value, Integral) else float(value)


def _is_terminated(block: Block) -> bool:
    return block.last is not None and block.last.is_terminator
