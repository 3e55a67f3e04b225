"""Ops that take a window out of a tensor, or put one in."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from operator import ne
from typing import Self, cast

from memrefkit.dialects.shaped.causes import Field, ResultMismatch, SourceMismatch
from memrefkit.dialects.shaped.mixed import Mixed
from memrefkit.dialects.shaped.refusals import Refusal, first_difference
from memrefkit.dialects.shaped.slices import LISTS_FORMAT, SliceLists, refuse_bounds, refuse_lists
from memrefkit.dialects.tensor.base import RankedResultOp, TensorOp, as_ranked, ranked_type
from memrefkit.ir.builtin import tensor_rules
from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.constraints import RANKED_TENSOR
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.interfaces.effects import Effect, Read, Write
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import BufferType, DestinationStyle, ParallelUpdate, ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result

# The ways to drop unit dims can be exponentially many.
_MOST_CANDIDATES = 256


class _Source(Operation):
    source = Operand(RANKED_TENSOR)


class _SourceAndDest(_Source):
    dest = Operand(RANKED_TENSOR)


class WindowOp(SliceLists, TensorOp):
    """An op with a window of a `whole` tensor, whose elements are those of a `part`."""

    @classmethod
    def fault_since_earlier_releases(cls, draft: Draft) -> bool:
        """Before release 14 the lists could leave out the last dims."""
        whole = draft.operand_types[cls.leading_operands - 1 : cls.leading_operands]
        sizes = draft.attributes.get("static_sizes")
        if not (whole and isinstance(whole[0], TensorType) and isinstance(sizes, DenseArrayAttr)):
            return False
        return len(sizes.values) < whole[0].rank

    @property
    def whole(self) -> Value:
        return self.operands[self.leading_operands - 1]

    @property
    def part(self) -> Value:
        raise NotImplementedError

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """The unit dims of the window that the part lacks."""
        dropped = tensor_rules.dropped_dims(self.literals.sizes, ranked_type(self.part).shape)
        if dropped is None:
            raise self.error("shape is not the sizes less some unit dims")
        return dropped

    @property
    def window(self) -> Slice:
        offsets, sizes, steps = self.mixed_lists
        shape = ranked_type(self.part).shape
        if len(sizes) == len(shape):
            return Slice(offsets, sizes, steps)
        dropped = tensor_rules.dropped_dims(self.literals.sizes, shape)
        return Slice(offsets, sizes, steps, dropped or ())

    def closest_type(self, whole: TensorType) -> TensorType:
        """The valid type of the part that is most like the written one."""
        sizes, written = self.literals.sizes, ranked_type(self.part)
        if len(sizes) != whole.rank:
            raise self.error(f"expected {whole.rank} size values, got {len(sizes)}")
        shape: Sequence[object] = written.shape
        if tensor_rules.dropped_dims(sizes, written.shape) is None:
            shapes = islice(tensor_rules.reduced_shapes(sizes, written.rank), _MOST_CANDIDATES)
            shape = min(shapes, key=lambda one: sum(map(ne, one, written.shape)), default=sizes)
        return TensorType(cast("Sequence[int]", shape), whole.element_type, written.encoding)

    def verify_types(self) -> None:
        whole, slices = ranked_type(self.whole), self.literals
        counts = len(self.dynamic_offsets), len(self.dynamic_sizes), len(self.dynamic_strides)
        refusal = (
            refuse_lists(slices, counts, whole.rank, whole.rank)
            or self._refuse_part(whole, ranked_type(self.part))
            or refuse_bounds(whole.shape, slices)
        )
        if refusal is not None:
            raise refusal.at(self)

    def _refuse_part(self, whole: TensorType, part: TensorType) -> Refusal | None:
        sizes = self.literals.sizes
        reason: Field
        if part.rank > len(sizes):
            reason, message = "rank", "expected rank to be smaller or equal to the other rank. "
        elif part.shape != sizes and tensor_rules.dropped_dims(sizes, part.shape) is None:
            reason = "sizes"
            message = (
                f"expected type to be '{whole.with_shape(sizes)}' or a rank-reduced version. "
                "(size mismatch) "
            )
        elif part.element_type != whole.element_type:
            reason, message = "element type", f"expected element type to be '{whole.element_type}'"
        else:
            return None
        expected = self.closest_type(whole)
        if self.part not in self.results:
            return Refusal(message, SourceMismatch(reason, expected))
        dim = first_difference(expected.shape, part.shape) if reason == "sizes" else None
        return Refusal(message, ResultMismatch(reason, expected, dim))


@register_op
class ExtractSliceOp(WindowOp, _Source, RankedResultOp, ViewLike):
    name = "tensor.extract_slice"
    result_name = "extracted_slice"

    result = Result(RANKED_TENSOR)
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
    ) -> ExtractSliceOp:
        """The steps default to 1, and the result lacks the unit dims in `drop`."""
        type = ranked_type(source)
        slices, values = cls.split(offsets, sizes, [1] * type.rank if strides is None else strides)
        return cls.assemble([source], slices, values, type.subview(*slices, drop))

    @property
    def part(self) -> Value:
        return self.results[0]

    def transform(self) -> Slice:
        return self.window

    def infer_result_type(self, source: BufferType) -> TensorType:
        return self.closest_type(as_ranked(source))


class InsertingOp(WindowOp, _SourceAndDest):
    leading_operands = 2
    assembly_format = f"""
        $source `into` $dest {LISTS_FORMAT} attr-dict `:` type($source) `into` type($dest)
    """

    @classmethod
    def build(
        cls,
        source: Value,
        dest: Value,
        offsets: Iterable[Mixed],
        sizes: Iterable[Mixed],
        strides: Iterable[Mixed] | None = None,
    ) -> Self:
        """The steps default to 1."""
        type = ranked_type(dest)
        slices, values = cls.split(offsets, sizes, [1] * type.rank if strides is None else strides)
        return cls.assemble(
            [source, dest], slices, values, *[type] * len(cls.schema.fields["results"])
        )

    @property
    def part(self) -> Value:
        return self.operands[0]

    def effects(self) -> Iterable[Effect]:
        return Read(self.source), Write(self.dest, self.window, self.source)


@register_op
class InsertSliceOp(InsertingOp, DestinationStyle):
    name = "tensor.insert_slice"
    result_name = "inserted_slice"

    result = Result(RANKED_TENSOR, same_as("dest", check="expected result type to match dest type"))

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.dest,)


@register_op
class ParallelInsertSliceOp(InsertingOp, ParallelUpdate):
    name = "tensor.parallel_insert_slice"
    is_pure = False

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.dest,)

    def verify_context(self) -> None:
        parent = self.parent_op
        if parent and not parent.is_terminator and not isinstance(parent, OpaqueOp):
            message = f"expected InParallelOpInterface parent, got:{parent.name}"
            raise self.error(message, prefixed=False)
