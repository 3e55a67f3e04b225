"""`memref.subview`"""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.dialects.memref.base import RankedViewOp, SlicingOp, ranked_type
from memrefkit.dialects.memref.subview_rules import closest_type, find_dropped_dims, refuse_subview
from memrefkit.dialects.shaped.mixed import Mixed
from memrefkit.dialects.shaped.slices import LISTS_FORMAT
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.constraints import RANKED_MEMREF
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.transforms import Slice, Transform
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result

_NAMES_OF_2021 = "subview", "std.subview", '"std.subview"'


@register_op
class SubViewOp(SlicingOp, RankedViewOp):
    """A window of its source. `strides` are steps along the source's dims, not memory strides."""

    name = "memref.subview"
    result_name = "subview"

    source = Operand(RANKED_MEMREF)
    result = Result(RANKED_MEMREF)
    assembly_format = f"$source {LISTS_FORMAT} attr-dict `:` type($source) `to` type($result)"

    @classmethod
    def build(
        cls,
        source: Value,
        offsets: Iterable[Mixed],
        sizes: Iterable[Mixed],
        strides: Iterable[Mixed] | None = None,
        *,
        drop: Iterable[int] = (),
        result_type: MemRefType | None = None,
    ) -> SubViewOp:
        """The steps default to 1, and the result lacks the unit dims in `drop`."""
        type = ranked_type(source)
        slices, values = cls.split(offsets, sizes, [1] * type.rank if strides is None else strides)
        return cls.assemble([source], slices, values, result_type or type.subview(*slices, drop))

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """The source dims that the result lacks, going by both its shape and its strides."""
        dropped = self._find_dropped_dims()
        if dropped is None:
            raise self.error("result shape is not the sizes less some unit dims")
        return dropped

    def _find_dropped_dims(self) -> tuple[int, ...] | None:
        return find_dropped_dims(self.source_type, self.result_type, self.literals)

    @property
    def kept_dims(self) -> tuple[int, ...]:
        """The source dim of each dim of the result."""
        dropped = set(self.dropped_dims)
        return tuple([dim for dim in range(self.source_type.rank) if dim not in dropped])

    def result_type_for(self, source: MemRefType) -> MemRefType:
        expected = closest_type(source, self.result_type, self.literals)
        if expected is None:
            raise self.error(f"has no result type like '{self.result_type}' for '{source}'")
        return expected

    def transform(self) -> Transform:
        offsets, sizes, steps = self.mixed_lists
        is_reduced = len(sizes) != len(self.result_type.shape)
        return Slice(offsets, sizes, steps, (is_reduced and self._find_dropped_dims()) or ())

    def verify_types(self) -> None:
        if (refusal := refuse_subview(self)) is not None:
            if self.origin and self.origin.written_name in _NAMES_OF_2021:
                refusal = refuse_subview(self, in_2021_words=True) or refusal
            raise refusal.at(self)
