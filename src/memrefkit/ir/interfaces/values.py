"""Ops whose results follow from their operands: views, and numbers given by a formula."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias, cast

from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import BaseTensorType, TensorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.quantities import Contents, Quantities, Quantity, SizeOf
from memrefkit.ir.interfaces.transforms import Cast, Numbers, Transform
from memrefkit.layout.dynamic import DYNAMIC, Size, may_equal

#: What a view may be of; and those of them that have a shape.
BufferType: TypeAlias = BaseMemRefType | BaseTensorType
RankedType: TypeAlias = MemRefType | TensorType


class Computation(Operation):
    """An op with integer results that are quantities, such as a size or a map's result."""

    is_pure = True

    def formulas(self) -> Mapping[Value, Quantity]:
        raise NotImplementedError

    def promises(self) -> Sequence[tuple[Quantity, Quantity]]:
        """Pairs with `0 <= index < size`. If one is false, a pass may change the results."""
        return ()


class DestinationStyle(Operation):
    """An op that writes into its `destinations`, and declares its effects on them alike.

    A memref is changed in place. A tensor stays as it is, and a result is its updated copy.
    """

    @property
    def destinations(self) -> Sequence[Value]:
        raise NotImplementedError

    def tied_results(self) -> Mapping[Value, Value]:
        """The destination of each result."""
        tensors = [one for one in self.destinations if isinstance(one.type, BaseTensorType)]
        return dict(zip(self.results, tensors, strict=False))


class ParallelUpdate(DestinationStyle):
    """An op in a parallel loop's terminator, which updates tensors that the iterations share."""


class ViewLike(Operation):
    """An op whose first result is another way to see the elements of its first operand."""

    is_pure = True

    def transform(self) -> Transform:
        raise NotImplementedError

    @property
    def source_type(self) -> BufferType:
        return cast("BufferType", self.operands[0].type)

    @property
    def result_type(self) -> BufferType:
        return cast("BufferType", self.results[0].type)

    def infer_result_type(self, source: Any) -> BufferType:
        """The right result type for a source of this type, given the shape that was written.

        `source` is a memref type if the op's own source is, and else a tensor type. Raises
        `VerifyError` if there is none. The op may still be wrong, as in its bounds.
        """
        if not isinstance(source, MemRefType) or source.strided is None:
            raise self.error(f"has no result type for '{source}', which is not strided")
        transform = self.transform()
        layout = transform.apply(source.strided, *self.static_lists(transform, source))
        written = self.result_type
        if isinstance(written, MemRefType) and written.strided == layout:
            return MemRefType(
                layout.sizes, source.element_type, written.layout, source.memory_space
            )
        return source.with_layout(layout)

    def verify_types(self) -> None:
        """The result type may say less than the transform gives, but nothing else."""
        source, written = self.source_type, self.result_type
        if not (isinstance(source, MemRefType) and isinstance(written, MemRefType)):
            return
        if source.strided is None or written.strided is None or isinstance(self.transform(), Cast):
            return
        right = self.infer_result_type(source)
        if isinstance(right, MemRefType) and right.strided and _contradicts(written, right):
            raise self.error(f"expected result type to be '{right}', but got '{written}'")

    def static_lists(self, transform: Transform, source: RankedType) -> list[Numbers]:
        """The transform's lists as types can tell them, with `?` in the place of each value."""
        return [self._as_in_types(entries, source) for entries in transform.lists]

    def _as_in_types(self, entries: Quantities, source: RankedType) -> Numbers:
        def static(entry: Quantity) -> Size:
            if isinstance(entry, SizeOf) and entry.value is self.operands[0]:
                return source.shape[entry.dim] if isinstance(entry.dim, int) else DYNAMIC
            return entry if isinstance(entry, int) else DYNAMIC

        if isinstance(entries, Contents):
            return getattr(self.result_type, "shape", ())
        return list(map(static, entries))


def _contradicts(written: MemRefType, right: MemRefType) -> bool:
    if written.rank != right.rank or not all(map(may_equal, written.shape, right.shape)):
        return True
    pairs = zip((written.offset, *written.strides), (right.offset, *right.strides), strict=True)
    return any(claimed not in (DYNAMIC, true) for claimed, true in pairs)
