"""Errors of slices, such as `memref.subview`."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.memref.subview_rules import closest_type, find_dropped_dims
from memrefkit.dialects.shaped.causes import OutOfBounds, ResultMismatch
from memrefkit.dialects.shaped.slices import SliceLists
from memrefkit.fixes.overruns import Overrun, first_overrun, known_slices, overrun_of
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout import rank_reduction
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout, Number, row_major_strides
from memrefkit.phrasing import counted
from memrefkit.report.reasons import arithmetic
from memrefkit.report.reasons.arithmetic import literals, ranked, shown_list, times
from memrefkit.report.reasons.results import advise_result, label_result
from memrefkit.report.reasons.spans import list_span
from memrefkit.report.wording import dims_named, listed


def explain_result(
    diagnostic: Diagnostic, op: ViewLike, window: Slice, cause: ResultMismatch
) -> None:
    full, written = arithmetic.full_layout(op, window), op.result_type
    said, diagnostic.help = diagnostic.help, []
    wrong = label_result(diagnostic, op, cause)
    lines = diagnostic.explanation
    if cause.reason in ("sizes", "rank"):
        lines += shape_lines(window.sizes)
    elif full is not None:
        lines += _layout_lines(op, window, full, cause, wrong or {cause.reason.removesuffix("s")})
    if cause.is_sound:
        diagnostic.label = Note("sound, but refused", diagnostic.label and diagnostic.label.span)
    else:
        lines += said
    overrun = overrun_of(op)
    if _advise_steps(diagnostic, op, overrun):
        if overrun is None:
            advise_result(diagnostic, op, cause.expected, "if the steps are meant, ")
    elif overrun is not None:
        lines.append(f"no result type would mend it: {_overrun_line(overrun)}")
        diagnostic.help += _ways_to_fit(overrun)
    elif cause.is_sound:
        diagnostic.help += said
    elif cause.expected is None and full is not None:
        advise_result(diagnostic, op, ranked(written).with_layout(full), "with every dim kept, ")
    else:
        advise_result(diagnostic, op, cause.expected)


def shape_lines(sizes: Sequence[Quantity]) -> list[str]:
    lines = [f"the shape is the sizes {shown_list(sizes)}, of which each 1 may be dropped"]
    if not all(isinstance(size, int) for size in sizes):
        lines.append("a size that is a value is ? in the type, even if it is a constant")
    return lines


def _layout_lines(
    op: ViewLike, window: Slice, full: Layout, cause: ResultMismatch, wrong: set[str]
) -> list[str]:
    source, written, lines = ranked(op.source_type), ranked(op.result_type), []
    if not written.is_strided:
        lines.append("the written layout is not strided, and that of a subview always is")
    if wrong & {"offset", "layout"}:
        lines.append(f"offset: {arithmetic.offset_sum(source, window, full)}")
    if wrong & {"stride", "layout"}:
        lines.append(f"strides: {arithmetic.stride_products(source, window, full)}")
    is_guess = cause.is_sound or not isinstance(cause.expected, MemRefType)
    result = cause.expected if isinstance(cause.expected, MemRefType) and not is_guess else written
    if lines and (dropped := find_dropped_dims(source, result, literals(op, window))):
        lines[-1] += f"; {dims_named(dropped)} {'is' if len(dropped) == 1 else 'are'} dropped"
    if "stride" in wrong and written.layout is None:
        lines.append(arithmetic.meaning_of_plain(written))
    return lines


def explain_bounds(diagnostic: Diagnostic, op: SliceLists, cause: OutOfBounds) -> None:
    dim, last, extent, is_sound = cause
    offset, size, step = (entries[dim] for entries in op.literals)
    assert isinstance(offset, int)
    if offset >= extent:
        message = f"starts at {offset}, but dim {dim} has {counted(extent, 'element')}"
        diagnostic.label = Note(message, list_span(op, "static_offsets", dim))
    else:
        message = f"reaches index {last}, but dim {dim} ends at {extent - 1}"
        diagnostic.label = Note(message, list_span(op, "static_sizes", dim))
    if is_sound:
        return
    overrun = Overrun(dim, last, extent, offset, size, step)
    if isinstance(op, ViewLike) and _advise_steps(diagnostic, op, overrun):
        return
    diagnostic.explanation.append(_overrun_line(overrun))
    diagnostic.help += _ways_to_fit(overrun)


def _overrun_line(overrun: Overrun) -> str:
    dim, last, extent, offset, size, step = overrun
    limit = "< 0" if last < 0 else f">= {extent}"
    if last == offset:
        return f"along dim {dim} the first index is {offset} {limit}"
    reach = times(f"({size}-1)", step)
    return f"along dim {dim} the last index is {offset} + {reach} = {last} {limit}"


def _ways_to_fit(overrun: Overrun) -> list[str]:
    dim, last, extent, offset, size, step = overrun
    if last == offset or not (isinstance(size, int) and isinstance(step, int) and step and size):
        is_known = isinstance(extent, int) and extent > 0
        return [f"an offset is an index of the source: 0 to {extent - 1} in dim {dim}"] * is_known
    reach = (size - 1) * abs(step)
    room = offset if step < 0 else extent - 1 - offset
    if not isinstance(room, int):
        return []
    advice = f"in dim {dim} the size can be at most {room // abs(step) + 1}"
    if not isinstance(extent, int) or reach < extent:
        bound = f"least {reach}" if step < 0 else f"most {extent - 1 - reach}"
        advice += f", or else the offset at {bound}"
    ways = [advice]
    if step == 1 and isinstance(extent, int) and offset < size <= extent:
        ways.append(f"a size is a count: to stop before index {size}, write {size - offset}")
    return ways


def _advise_steps(diagnostic: Diagnostic, op: ViewLike, overrun: Overrun | None) -> bool:
    """Recognize a list of steps that was filled with strides in memory."""
    source, written = op.source_type, op.result_type
    if not (isinstance(source, MemRefType) and isinstance(written, MemRefType)):
        return False
    if not isinstance(window := op.transform(), Slice):
        return False
    steps = _meant_steps(op, window, overrun is not None)
    if steps is None or first_overrun(source, known_slices(window)._replace(strides=steps)):
        return False
    slices = literals(op, window)._replace(strides=steps)
    result = closest_type(source, written, slices)
    if result is None:
        return False
    diagnostic.label = Note(
        "these are steps, not strides in memory", list_span(op, "static_strides")
    )
    if overrun is not None:
        diagnostic.explanation.append(f"with these steps, {_overrun_line(overrun)}")
    advice = f"a step of 1 takes every element; write the steps {listed(steps)}"
    is_right = result.canonical() == written.canonical()
    diagnostic.help.append(
        advice + (" and keep the type" if is_right else f" and the type {result}")
    )
    return True


def _meant_steps(op: ViewLike, window: Slice, is_outside: bool) -> tuple[Size, ...] | None:
    source, written = ranked(op.source_type).strided, ranked(op.result_type).strided
    steps = known_slices(window).strides
    if source is None or written is None or DYNAMIC in steps or set(steps) <= {1}:
        return None
    as_strides = Layout(literals(op, window).sizes, steps)
    is_repeated = rank_reduction.dropped_dims(as_strides, written) is not None
    pairs: list[tuple[Number, Number]] = list(zip(steps, source.strides, strict=False))
    if all(by is not DYNAMIC and by and step and step % by == 0 for step, by in pairs):
        meant = tuple([step // by for step, by in pairs])
        if meant != steps and (is_repeated or (is_outside and steps == source.strides)):
            return meant
    is_dense = len(steps) > 1 and steps == row_major_strides(literals(op, window).sizes)
    return (1,) * len(steps) if is_outside and is_dense else None
