"""Whether a subview's result type is right, and which type it should be."""

from __future__ import annotations

from functools import lru_cache
from itertools import chain, islice
from operator import ne
from typing import cast

from memrefkit.dialects.memref.base import has_unknown_layout, under_each_reading
from memrefkit.dialects.shaped.causes import Field, ResultMismatch, UnsupportedSource
from memrefkit.dialects.shaped.mixed import literals_of
from memrefkit.dialects.shaped.refusals import Refusal, first_difference
from memrefkit.dialects.shaped.slices import (
    Slices,
    dims_outside,
    name_dims,
    refuse_bounds,
    refuse_lists,
)
from memrefkit.ir.accessors import SEGMENT_SIZES
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import AffineMapAttr, DenseArrayAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation
from memrefkit.layout import rank_reduction
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.rank_reduction import Dims
from memrefkit.layout.strided import Layout, drop_dims, subview

# The ways to drop unit dims can be exponentially many.
_MOST_CANDIDATES = 256


def refuse_subview(op: Operation, in_2021_words: bool = False) -> Refusal | None:
    """The first thing wrong with a subview that has its declared fields."""
    source, result = cast("MemRefType", op.operands[0].type), cast("MemRefType", op.results[0].type)
    offsets, sizes = _numbers(op, "static_offsets"), _numbers(op, "static_sizes")
    strides, segments = _numbers(op, "static_strides"), _numbers(op, SEGMENT_SIZES)
    starts, lengths, steps = literals_of(offsets), literals_of(sizes), literals_of(strides)
    layout = source.strided
    # The usual case, for which none of the checks below can fail.
    if (
        layout is not None
        and segments[1] == _count_dynamic(starts)
        and segments[2] == _count_dynamic(lengths)
        and segments[3] == _count_dynamic(steps)
        and rules.is_everyday_slice(layout, starts, lengths, steps)
        and subview(layout, starts, lengths, steps) == result.strided
        and source.element_type is result.element_type
        and source.memory_space is result.memory_space
    ):
        return None
    slices, rank = Slices(starts, lengths, steps), len(source.shape)
    if refusal := refuse_lists(slices, segments[1:], rank, rank):
        return refusal
    refusal = under_each_reading(_refuse_types, source, result, slices, in_2021_words)
    if refusal is None or _escapes_mlir(refusal, source, result, slices):
        return _refuse_bounds(source, result, slices) or refusal
    return refusal


def _numbers(op: Operation, name: str) -> tuple[int, ...]:
    return cast("DenseArrayAttr", op.attributes[name]).values


def _count_dynamic(entries: tuple[Size, ...]) -> int:
    return sum(entry is DYNAMIC for entry in entries)


def _escapes_mlir(refusal: Refusal, source: MemRefType, result: MemRefType, slices: Slices) -> bool:
    """Whether MLIR 22 misses this fault, and so goes on to check the bounds."""
    full, written = _full_layout(source, slices), result.strided
    if full is None or written is None or getattr(refusal.cause, "reason", None) != "strides":
        return False
    return rank_reduction.mlir_dropped_dims(full, written) is not None


@lru_cache(maxsize=1024)
def find_dropped_dims(source: MemRefType, result: MemRefType, slices: Slices) -> Dims | None:
    """The dims that are dropped. Where the strides are wrong or unknown, the shape decides."""
    if len(slices.sizes) == result.rank:
        return ()
    full = _full_layout(source, slices)
    if full is not None and result.strided is not None:
        dropped = rank_reduction.dropped_dims(full, result.strided)
        if dropped is not None:
            return dropped
    return rank_reduction.dropped_by_shape(slices.sizes, result.shape)


def closest_type(source: MemRefType, written: MemRefType, slices: Slices) -> MemRefType | None:
    """The valid result type that is most like the written one, and has its shape if that can be."""
    full = _full_layout(source, slices)
    if full is None:
        return None
    if written.rank >= full.rank:
        return source.with_layout(full)
    first = find_dropped_dims(source, written, slices)
    others = islice(rank_reduction.rank_reductions(full, written.rank), _MOST_CANDIDATES)
    layouts = [drop_dims(full, dims) for dims in chain([first] if first else [], others)]
    valid = [
        layout
        for layout in layouts
        if (first is None or layout.sizes == written.shape)
        and rank_reduction.mlir_dropped_dims(full, layout) is not None
    ]
    strides = written.strides if written.is_strided else ()

    def distance(layout: Layout) -> tuple[int, int]:
        return sum(map(ne, layout.sizes, written.shape)), sum(map(ne, layout.strides, strides))

    return source.with_layout(min(valid, key=distance)) if valid else None


def _full_layout(source: MemRefType, slices: Slices) -> Layout | None:
    layout = source.strided
    if layout is None or any(len(entries) != source.rank for entries in slices):
        return None
    return rules.subview_layout(layout, *slices)


def _refuse_types(
    source: MemRefType, result: MemRefType, slices: Slices, in_2021_words: bool
) -> Refusal | None:
    if source.memory_space != result.memory_space:
        return Refusal(
            f"different memory spaces specified for base memref type '{source}' and subview "
            f"memref type '{result}'",
            ResultMismatch("memory space", closest_type(source, result, slices)),
        )
    full = None if source.strided is None else rules.subview_layout(source.strided, *slices)
    if full is None and not has_unknown_layout(source):
        return Refusal(f"base type '{source}' is not strided", UnsupportedSource("strided"))
    reason = _wrong_field(source, result, slices, full)
    if reason is None:
        return None
    cause = _describe(reason, source, result, slices, full)
    inferred = source.with_shape(slices.sizes) if full is None else source.with_layout(full)
    if in_2021_words:
        message = _message_of_2021(reason, inferred, result, full)
    else:
        message = _message(reason, inferred, result)
    help = _help(inferred, result, full) if reason == "strides" and full is not None else None
    return Refusal(message, cause, help=help)


def _wrong_field(
    source: MemRefType, result: MemRefType, slices: Slices, full: Layout | None
) -> Field | None:
    if result.shape != slices.sizes:
        if result.rank > source.rank:
            return "rank"
        if rank_reduction.dropped_by_shape(slices.sizes, result.shape) is None:
            return "sizes"
    if result.element_type != source.element_type:
        return "element type"
    written = result.strided
    if written is None:
        return None if has_unknown_layout(result) else "layout"
    if full is None or written == full:
        return None
    if written.offset != full.offset:
        return "offset"
    is_accepted = rank_reduction.mlir_dropped_dims(full, written) is not None
    return None if is_accepted and _is_sound(full, written) else "strides"


def _is_sound(full: Layout, written: Layout) -> bool:
    return rank_reduction.dropped_dims(full, written) is not None


def _describe(
    reason: Field, source: MemRefType, result: MemRefType, slices: Slices, full: Layout | None
) -> ResultMismatch:
    expected = closest_type(source, result, slices)
    if reason == "strides" and full is not None and result.strided is not None:
        if _is_sound(full, result.strided):
            return ResultMismatch(reason, expected, is_sound=True)
        if expected is not None:
            dim = first_difference(expected.strides, result.strides)
            return ResultMismatch(reason, expected, dim)
    if reason == "sizes" and expected is not None:
        return ResultMismatch(reason, expected, first_difference(expected.shape, result.shape))
    return ResultMismatch(reason, expected)


def _message(reason: Field, inferred: MemRefType, result: MemRefType) -> str:
    return f"{_expectation(reason, inferred, 'layout')}, but got '{result}'"


def _expectation(reason: Field, inferred: MemRefType, layout_word: str) -> str:
    if reason == "rank":
        return "expected result rank to be smaller or equal to the source rank"
    if reason == "element type":
        return f"expected result element type to be '{inferred.element_type}'"
    return (
        f"expected result type to be '{inferred}' or a rank-reduced version. "
        f"(mismatch of result {'sizes' if reason == 'sizes' else layout_word})"
    )


def _message_of_2021(
    reason: Field, inferred: MemRefType, result: MemRefType, full: Layout | None
) -> str:
    """That release spelt layouts as maps, and compared the strides before the rest of the map."""
    if reason == "offset" and full is not None and result.strided is not None:
        reason = "offset" if _is_sound(full, result.strided) else "strides"
    as_map = MemRefType(
        inferred.shape,
        inferred.element_type,
        AffineMapAttr(inferred.affine_map),
        inferred.memory_space,
    )
    message = _expectation(reason, as_map, "strides" if reason == "strides" else "affine map")
    return f"{message}." if reason == "rank" else message


def _help(inferred: MemRefType, result: MemRefType, full: Layout) -> str | None:
    """A word on the strides where MLIR 22's verdict and the truth part ways."""
    written = Layout(result.shape, result.strides, result.offset)
    by_strides = rank_reduction.mlir_dropped_dims(full, written)
    if by_strides is not None:
        by_shape = rank_reduction.dropped_by_shape(full.sizes, written.sizes) or ()
        return (
            f"the shape drops {name_dims(by_shape)} but the strides drop "
            f"{name_dims(by_strides)}; MLIR 22 accepts this, though it is not a view of the slice"
        )
    sound = rank_reduction.dropped_dims(full, written)
    if sound is None:
        return None
    units = [dim for dim, size in enumerate(full.sizes) if size == 1]
    return (
        f"dropping {name_dims(sound)} is sound, but MLIR 22 refuses it: it drops the first of "
        f"unit dims with equal strides; it takes all dims kept, {inferred}, or all unit dims "
        f"dropped, {inferred.with_layout(drop_dims(full, units))}"
    )


def _refuse_bounds(source: MemRefType, result: MemRefType, slices: Slices) -> Refusal | None:
    refusal = refuse_bounds(source.shape, slices)
    if refusal is None or refusal.help is None:
        return refusal
    outside = dims_outside(source.shape, slices)
    offsets = tuple(DYNAMIC if dim in outside else at for dim, at in enumerate(slices.offsets))
    accepted = closest_type(source, result, slices._replace(offsets=offsets))
    return refusal._replace(
        help=refusal.help + ("" if accepted is None else f", with the result type {accepted}")
    )
