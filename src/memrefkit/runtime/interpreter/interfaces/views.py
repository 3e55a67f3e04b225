"""Making views, from the transform that the op declares."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

from memrefkit.dialects.memref.base import memref_type
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces import transforms
from memrefkit.ir.interfaces.transforms import Factors, Numbers, Within
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout import strided
from memrefkit.layout.dynamic import DYNAMIC, may_equal
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import sequence
from memrefkit.runtime.interpreter.values.layouts import layout_conflict, strided_reading
from memrefkit.runtime.interpreter.values.memory import Window
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import check_sizes


@runs(ViewLike)
def _view(compiler: Compiler, op: ViewLike) -> None:
    if not isinstance(op.operands[0].type, BaseMemRefType):
        raise Unsupported
    source = op.source_type
    is_mapped = isinstance(source, MemRefType) and not strided_reading(source).is_strided
    if is_mapped and isinstance(op.transform(), transforms.Reinterpret):
        raise Unsupported(f"the layout of '{source}' is not strided")
    view = _View(op, compiler.sized(memref_type(op.results[0]).element_type))
    lists = [sequence(compiler, entries) for entries in view.transform.lists]
    compiler.define(
        op.results[0], compiler.code.call(view.of, compiler.name(op.operands[0]), *lists)
    )


class _View:
    def __init__(self, op: ViewLike, element: Type) -> None:
        self.transform, self._element = op.transform(), element
        self._source_type, self._type = memref_type(op.operands[0]), memref_type(op.results[0])
        # Where the type's attribute may be a layout, only a cast is held to it as a memory space.
        is_clear = isinstance(self.transform, transforms.Cast) or len(self._type.readings()) == 1
        self._surely_fits = _quick_test(self._type if is_clear else None)
        self._has_unit_strides = isinstance(self.transform, transforms.Collapse | transforms.Expand)

    def of(self, memref: MemRef, *lists: Numbers) -> MemRef:
        transform, (window, source) = self.transform, memref
        layout = transform.apply(source, *lists)
        check_sizes(layout.sizes)
        is_empty = 0 in layout.sizes
        for condition in transform.conditions(source.sizes, *lists):
            if isinstance(condition, Factors):
                _check_factors(condition, memref)
            elif not is_empty:
                first, extent = condition.first, condition.extent
                last = first + (condition.count - 1) * condition.step
                if not (0 <= first < extent and 0 <= last < extent):
                    raise _outside(condition, last, source)
        for dim, actual, required in transform.stride_conditions(source):
            if actual != required and not is_empty:
                reason = f"the stride of dim {dim} would have to be {required}"
                raise self._gap(memref, layout, reason)
        if self._has_unit_strides:
            layout = self._with_unit_strides(source, layout)
        elif isinstance(transform, transforms.Regroup):
            start = window.start + source.offset * window.size
            end = window.start + window.readable * window.size
            window = window.allocation.window(self._element, start, end)
        elif isinstance(transform, transforms.Retype):
            window = self._retyped(memref, shift=lists[0][0])
        elif isinstance(transform, transforms.Align) and not is_empty:
            window.check_alignment(transform.alignment, layout.offset, "the first element")
        view = MemRef(window, layout)
        if not self._surely_fits(layout):
            self._check_type(memref, view)
        return view

    def _gap(self, memref: MemRef, layout: Layout, reason: str) -> Fault:
        if isinstance(self.transform, transforms.Reshape):
            message = f"{_reshapes(memref, layout.sizes)}, but it is not contiguous"
        else:
            message = f"merges dims of a memref of {memref.describe()}, but {reason}"
        return Fault("non-contiguous", message)

    def _with_unit_strides(self, source: Layout, layout: Layout) -> Layout:
        """The strides of unit dims are arbitrary but get printed, so they are compiled code's."""
        if min(layout.sizes, default=2) > 1:
            return layout
        assert isinstance(self._source_type, MemRefType) and isinstance(self._type, MemRefType)
        strides, stated = list(layout.strides), strided_reading(self._type).strides
        for dim, size in enumerate(layout.sizes):
            if size == 1 and stated[dim] is not DYNAMIC:
                strides[dim] = stated[dim]
            elif size <= 1 and isinstance(self.transform, transforms.Collapse):
                group = self.transform.groups[dim]
                strides[dim] = source.strides[_stride_lender(self._source_type, group)]
        return layout._replace(strides=tuple(strides))

    def _retyped(self, memref: MemRef, shift: int) -> Window:
        window, source = memref
        start = window.start + source.offset
        if start + shift < 0:
            raise Fault("out-of-bounds", f"has the byte shift {shift}, which is out of bounds")
        return window.allocation.window(self._element, start + shift, start + source.sizes[0])

    def _check_type(self, memref: MemRef, view: MemRef) -> None:
        type, sizes = self._type, view.layout.sizes
        assert isinstance(type, MemRefType)
        if not (conflict := layout_conflict(view.layout, type)):
            return
        if isinstance(self.transform, transforms.Cast):
            message = f"casts a memref of {memref.describe()} to '{type}', but {conflict}"
            raise Fault("bad-cast", message)
        if isinstance(self.transform, transforms.Reshape) and not all(
            map(may_equal, sizes, type.shape)
        ):
            message = f"{_reshapes(memref, sizes)}, which are not those of '{type}'"
            raise Fault("shape-mismatch", message)
        raise Fault("bad-cast", f"makes a '{type}' of {view.describe()}, but {conflict}")


def _quick_test(type: BaseMemRefType | None) -> Callable[[Layout], bool]:
    """Whether a layout has each number that the type states. It may suit the type without."""
    if not isinstance(type, MemRefType):
        return lambda layout: True
    type = strided_reading(type)
    if not type.is_strided:
        return lambda layout: False
    stated = type.rank, *type.shape, *type.strides, type.offset
    pick = itemgetter(*[at for at, number in enumerate(stated) if number is not DYNAMIC])
    numbers, must_be_packed = pick(stated), type.has_identity_layout and DYNAMIC in type.strides

    def test(layout: Layout) -> bool:
        sizes, strides, offset = layout
        found = len(sizes), *sizes, *strides, offset
        is_alike = len(found) == len(stated) and pick(found) == numbers
        return is_alike and (not must_be_packed or strides == strided.row_major_strides(sizes))

    return test


def _stride_lender(source: MemRefType, group: Sequence[int]) -> int:
    """The dim whose stride compiled code gives a group."""
    wide = [dim for dim in reversed(group) if source.shape[dim] != 1]
    strides = strided_reading(source).strides
    return [*wide, *(dim for dim in group if strides[dim] is DYNAMIC), group[0]][0]


def _outside(condition: Within, last: int, source: Layout) -> Fault:
    return Fault(
        "out-of-bounds",
        f"takes the indices {condition.first} to {last} of dim {condition.dim}, which is out of "
        f"bounds for a memref of sizes {list(source.sizes)}",
    )


def _check_factors(condition: Factors, memref: MemRef) -> None:
    dim, parts, size = condition.dim, condition.parts, condition.size
    if strided.product(parts) != size:
        splits = f"splits dim {dim} of size {size} into the sizes {list(parts)}"
        raise Fault("shape-mismatch", _reshapes(memref, parts) if dim is None else splits)


def _reshapes(memref: MemRef, sizes: Numbers) -> str:
    return f"reshapes a memref of {memref.describe()} to the sizes {list(sizes)}"
