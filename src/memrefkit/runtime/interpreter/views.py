"""Running the memref ops that make views, and those that ask about them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from memrefkit.dialects import memref as ops
from memrefkit.ir.core import Operation
from memrefkit.ir.memref_type import MemRefType
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC, may_equal
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler, Frame, Step, runs
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.memory import MemRef, Window, check_sizes

Numbers = Sequence[int]


def strided_reading(type: MemRefType) -> MemRefType:
    """The type, with an attribute that may be a layout or a memory space taken as a space."""
    return next((reading for reading in type.readings() if reading.is_strided), type)


def layout_conflict(layout: Layout, type: MemRefType) -> str | None:
    """What the type says that is not true of the layout. A stride that no address needs is free."""
    if layout.rank != type.rank:
        return f"the rank is {layout.rank}, not {type.rank}"
    for dim, (size, stated) in enumerate(zip(layout.sizes, type.shape, strict=True)):
        if not may_equal(size, stated):
            return f"the size of dim {dim} is {size}, not {stated}"
    type = strided_reading(type)
    wanted = Layout.row_major(layout.sizes) if type.has_identity_layout else type.strided
    if wanted is None or 0 in layout.sizes:
        return None
    for dim, (stride, stated) in enumerate(zip(layout.strides, wanted.strides, strict=True)):
        if layout.sizes[dim] > 1 and not may_equal(stride, stated):
            return f"the stride of dim {dim} is {stride}, not {stated}"
    if not may_equal(layout.offset, wanted.offset):
        return f"the offset is {layout.offset}, not {wanted.offset}"
    return None


def _as_typed(layout: Layout, type: MemRefType) -> Layout:
    """The strides of unit dims are arbitrary, and compiled code takes them from the type."""
    stated = strided_reading(type).strides
    strides = [
        written if size == 1 and written is not DYNAMIC else stride
        for size, stride, written in zip(layout.sizes, layout.strides, stated, strict=True)
    ]
    return layout._replace(strides=tuple(strides))


def _made(window: Window, layout: Layout, type: MemRefType) -> MemRef:
    """The verifier cannot tell whether a view with `?` sizes and no layout is packed."""
    memref = MemRef(window, layout)
    if type.has_identity_layout and (conflict := layout_conflict(layout, type)):
        raise Fault("bad-cast", f"makes a '{type}' of {memref.describe()}, but {conflict}")
    return memref


@runs("memref.subview")
def _subview(compiler: Compiler, op: ops.SubViewOp) -> Step:
    dropped, type = op.dropped_dims, strided_reading(op.result_type)

    def view(sources: Sequence[MemRef], offsets: Numbers, sizes: Numbers, steps: Numbers) -> MemRef:
        window, source = sources[0]
        check_sizes(sizes)
        for dim, extent in enumerate(() if 0 in sizes else source.sizes):
            first = offsets[dim]
            last = first + (sizes[dim] - 1) * steps[dim]
            if not (0 <= first < extent and 0 <= last < extent):
                raise Fault(
                    "out-of-bounds",
                    f"takes the indices {first} to {last} of dim {dim}, which is out of bounds "
                    f"for a memref of sizes {list(source.sizes)}",
                )
        layout = strided.subview(source, offsets, sizes, steps)
        return _made(window, strided.drop_dims(layout, dropped) if dropped else layout, type)

    return compiler.apply(op, view, [op.source], op.offsets, op.sizes, op.strides)


@runs("memref.cast")
def _cast(compiler: Compiler, op: ops.CastOp) -> Step:
    target = op.result.type

    def cast(memref: MemRef) -> MemRef:
        if isinstance(target, MemRefType) and (conflict := layout_conflict(memref.layout, target)):
            message = f"casts a memref of {memref.describe()} to '{target}', but {conflict}"
            raise Fault("bad-cast", message)
        return memref

    return compiler.apply(op, cast)


@runs("memref.assume_alignment")
def _assume_alignment(compiler: Compiler, op: ops.AssumeAlignmentOp) -> Step:
    alignment = op.alignment

    def check(memref: MemRef) -> MemRef:
        if 0 not in memref.layout.sizes:
            memref.window.check_alignment(alignment, memref.layout.offset, "the first element")
        return memref

    return compiler.apply(op, check)


@runs("memref.distinct_objects")
def _distinct(compiler: Compiler, op: Operation) -> Step:
    read = compiler.reader(op.operands)

    def check(frame: Frame) -> Sequence[MemRef]:
        for (first, one), (second, other) in combinations(enumerate(read(frame)), 2):
            if one.overlaps(other):
                message = f"has the operands #{first} and #{second}, which share an element"
                raise Fault("bad-cast", message, *one.window.allocation.history)
        return read(frame)

    return compiler.step(op, check)


@runs("memref.memory_space_cast")
def _same(compiler: Compiler, op: Operation) -> Step:
    return compiler.step(op, compiler.reader(op.operands))


@runs("memref.reinterpret_cast")
def _reinterpret(compiler: Compiler, op: ops.ReinterpretCastOp) -> Step:
    type = strided_reading(op.result_type)

    def view(sources: Sequence[MemRef], offset: Numbers, sizes: Numbers, steps: Numbers) -> MemRef:
        check_sizes(sizes)
        return _made(sources[0].window, strided.reinterpret_cast(offset[0], sizes, steps), type)

    return compiler.apply(op, view, [op.source], op.offsets, op.sizes, op.strides)


@runs("memref.transpose")
def _transpose(compiler: Compiler, op: ops.TransposeOp) -> Step:
    order = op.permutation
    return compiler.apply(op, lambda m: MemRef(m.window, strided.transpose(m.layout, order)))


def _stride_lender(source: MemRefType, group: Sequence[int]) -> int:
    """The dim whose stride compiled code gives a group, which shows when it is printed."""
    wide = [dim for dim in reversed(group) if source.shape[dim] != 1]
    return [*wide, *(dim for dim in group if source.strides[dim] is DYNAMIC), group[0]][0]


@runs("memref.collapse_shape")
def _collapse(compiler: Compiler, op: ops.CollapseShapeOp) -> Step:
    groups, type = op.reassociation, op.result_type
    lenders = [_stride_lender(strided_reading(op.source_type), group) for group in groups]

    def collapse(memref: MemRef) -> MemRef:
        window, source = memref
        for dim, actual, required in strided.collapse_conditions(source, groups):
            if actual != required and 0 not in source.sizes:
                raise Fault(
                    "non-contiguous",
                    f"merges dims of a memref of {memref.describe()}, but the stride of dim {dim} "
                    f"would have to be {required}",
                )
        sizes, strides, offset = strided.collapse(source, groups)
        strides = tuple(
            stride if size > 1 else source.strides[lender]
            for size, stride, lender in zip(sizes, strides, lenders, strict=True)
        )
        return MemRef(window, _as_typed(Layout(sizes, strides, offset), type))

    return compiler.apply(op, collapse)


@runs("memref.expand_shape")
def _expand(compiler: Compiler, op: ops.ExpandShapeOp) -> Step:
    groups, type = op.reassociation, op.result_type

    def expand(sources: Sequence[MemRef], sizes: Numbers) -> MemRef:
        window, source = sources[0]
        check_sizes(sizes)
        for dim, group in enumerate(groups):
            parts = [sizes[part] for part in group]
            if strided.product(parts) != source.sizes[dim]:
                message = f"splits dim {dim} of size {source.sizes[dim]} into the sizes {parts}"
                raise Fault("shape-mismatch", message)
        return MemRef(window, _as_typed(strided.expand(source, groups, sizes), type))

    return compiler.apply(op, expand, [op.source], op.output_shape)


@runs("memref.reshape")
def _reshape(compiler: Compiler, op: ops.ReshapeOp) -> Step:
    target = op.result.type

    def reshape(memref: MemRef, shape: MemRef) -> MemRef:
        sizes = [shape.load([dim]) for dim in range(shape.layout.sizes[0])]
        check_sizes(sizes)
        layout = Layout.row_major(sizes, memref.layout.offset)
        wrong = f"reshapes a memref of {memref.describe()} to the sizes {sizes}"
        if layout.num_elements != memref.layout.num_elements:
            raise Fault("shape-mismatch", wrong)
        if not memref.layout.is_contiguous:
            raise Fault("non-contiguous", f"{wrong}, but it is not contiguous")
        if isinstance(target, MemRefType) and not all(map(may_equal, sizes, target.shape)):
            raise Fault("shape-mismatch", f"{wrong}, which are not those of '{target}'")
        return MemRef(memref.window, layout)

    return compiler.apply(op, reshape)


@runs("memref.view")
def _view(compiler: Compiler, op: ops.ViewOp) -> Step:
    element = op.result_type.element_type

    def view(operands: Sequence[Any], sizes: Numbers) -> MemRef:
        (window, source), shift = operands
        check_sizes(sizes)
        start = window.start + source.offset
        if start + shift < 0:
            raise Fault("out-of-bounds", f"has the byte shift {shift}, which is out of bounds")
        part = window.allocation.window(element, start + shift, start + source.sizes[0])
        return MemRef(part, strided.view(sizes))

    return compiler.apply(op, view, [op.source, op.byte_shift], op.sizes)


@runs("memref.dim")
def _dim(compiler: Compiler, op: ops.DimOp) -> Step:
    def size(memref: MemRef, dim: int) -> Any:
        if not 0 <= dim < memref.layout.rank:
            message = f"asks for dim {dim}, which is out of bounds for rank {memref.layout.rank}"
            raise Fault("out-of-bounds", message)
        return memref.layout.sizes[dim]

    return compiler.apply(op, size)


@runs("memref.rank")
def _rank(compiler: Compiler, op: ops.RankOp) -> Step:
    return compiler.apply(op, lambda memref: memref.layout.rank)


@runs("memref.extract_aligned_pointer_as_index")
def _pointer(compiler: Compiler, op: Operation) -> Step:
    return compiler.apply(op, lambda memref: memref.address)


@runs("memref.extract_strided_metadata")
def _metadata(compiler: Compiler, op: Operation) -> Step:
    def parts(memref: MemRef) -> list[Any]:
        sizes, strides, offset = memref.layout
        return [MemRef(memref.window, Layout((), ())), offset, *sizes, *strides]

    return compiler.apply(op, parts)
