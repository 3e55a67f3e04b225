"""Errors of `transpose`, `reinterpret_cast` and `view`, and sources with the wrong layout."""

from __future__ import annotations

from itertools import pairwise

from memrefkit.dialects.memref import TransposeOp
from memrefkit.dialects.shaped.causes import ResultMismatch, UnsupportedSource
from memrefkit.fixes.overruns import known_number
from memrefkit.ir.builtin.memref_type import Conflict, MemRefType, element_bytes
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.transforms import Reinterpret, Reshape, Retype, Transpose
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.phrasing import counted
from memrefkit.report.pictures.scene import scene_of_chain
from memrefkit.report.reasons.arithmetic import meaning_of_plain, ranked, shown_list
from memrefkit.report.reasons.conversions import holds, is_always_true_of
from memrefkit.report.reasons.results import LONGEST_CHAIN, advise_result, copying, label_result
from memrefkit.report.reasons.spans import field_span, written_operand, written_result
from memrefkit.report.view_chain import view_chain
from memrefkit.report.wording import listed, name_of


def explain_transpose(
    diagnostic: Diagnostic, op: ViewLike, transform: Transpose, cause: ResultMismatch
) -> None:
    wrong = label_result(diagnostic, op, cause)
    source, expected, lines = ranked(op.source_type), cause.expected, diagnostic.explanation
    order = f"in the order {listed(transform.permutation)}"
    if isinstance(expected, MemRefType):
        if wrong & {"size", "rank"}:
            lines.append(
                f"sizes: the source's {listed(source.shape)} {order} = {listed(expected.shape)}"
            )
        if "stride" in wrong and source.is_strided:
            before, after = listed(source.strides), listed(expected.strides)
            lines.append(f"strides: the source's {before} {order} = {after}; no element moves")
        if "offset" in wrong and source.is_strided:
            lines.append(f"offset: the source's, {source.offset}")
    if cause.is_sound:
        lines.append(
            "MLIR compares the layouts as affine maps, in which each ? is a numbered symbol"
        )
    else:
        advise_result(diagnostic, op, expected)


def explain_permutation(diagnostic: Diagnostic, op: TransposeOp) -> None:
    rank, written = op.source_type.rank, op.permutation_attr.map
    if not written.is_permutation or written.num_dims != rank:
        example = AffineMap.from_permutation(range(rank)[::-1])
        diagnostic.explanation.append(
            f"the map names each of the source's {counted(rank, 'dim')} once, as {example} does"
        )


def explain_reinterpret_cast(
    diagnostic: Diagnostic, op: ViewLike, transform: Reinterpret, cause: ResultMismatch
) -> None:
    label_result(diagnostic, op, cause)
    lists = {"offset": [transform.offset], "sizes": transform.sizes, "strides": transform.strides}
    written, lines = ranked(op.result_type), diagnostic.explanation
    if cause.reason in lists:
        entries = lists[cause.reason]
        lines.append(f"the type repeats the op's own `{cause.reason}: {shown_list(entries)}`")
        if not isinstance(entries[cause.dim or 0], int):
            lines[-1] += "; a value is ? in the type, even if it is a constant"
        if cause.reason != "sizes" and written.layout is None:
            lines.append(meaning_of_plain(written))
    scene = scene_of_chain(view_chain(op.results[0], LONGEST_CHAIN))
    if scene and scene.is_whole and not scene.examples and 0 not in scene.view.sizes:
        (low, high), end = scene.view.bounds, scene.buffer.bounds[1]
        if low < 0 or high > end:
            lines.append(
                f"no result type would mend it: the lists reach the positions {low} to {high - 1}, "
                f"and {scene.buffer_name} has {counted(end, 'element')}"
            )
            diagnostic.help.append("change the op's offset, sizes or strides")
            return
    advise_result(diagnostic, op, cause.expected)


def explain_view(
    diagnostic: Diagnostic, op: ViewLike, transform: Retype, cause: ResultMismatch
) -> None:
    written = ranked(op.result_type)
    if cause.reason != "layout":
        label_result(diagnostic, op, cause)
        advise_result(diagnostic, op, cause.expected)
        return
    span = field_span(written_result(op), Conflict("layout", None, None))
    diagnostic.label = Note("the result of a view has no layout", span)
    if cause.is_sound:
        return
    plain, width = written.with_shape(written.shape), element_bytes(written.element_type)
    diagnostic.explanation.append(meaning_of_plain(plain))
    if written.is_strided and written.strides == plain.strides and DYNAMIC not in plain.strides:
        offset, shift = written.offset, "it"
        if isinstance(offset, int) and width:
            shift = f"{offset}*{width} = {offset * width} bytes"
        condition = f"for the offset, add {shift} to the shift and "
        advise_result(diagnostic, op, cause.expected, condition)
        return
    room = ranked(op.source_type).shape[0] - known_number(transform.shift)
    if (advice := _two_steps(written, room)) is not None:
        diagnostic.help.append(advice)
    advise_result(diagnostic, op, cause.expected, "if the layout is not meant, ")


def _two_steps(written: MemRefType, room: Size) -> str | None:
    """A plain view that holds the written layout, and the op that takes that out of it."""
    layout = written.strided
    if layout is None or DYNAMIC in (*layout.sizes, *layout.strides, layout.offset):
        return "view it with no layout, then take a subview or a reinterpret_cast of that"
    sizes, strides, offset = layout
    if 0 in sizes or layout.bounds[0] < 0:
        return None

    def fits(holder: MemRefType) -> bool:
        needed = holder.byte_size
        return not (isinstance(room, int) and isinstance(needed, int)) or needed <= room

    if offset == 0 and strides[-1:] == (1,) and min(strides) > 0:
        padded = [sizes[0], *(outer // inner for outer, inner in pairwise(strides))]
        holder = written.with_shape(padded)
        if holder.strides == strides and holds(padded, sizes) and fits(holder):
            lists = f"{listed([0] * len(sizes))} {listed(sizes)} {listed([1] * len(sizes))}"
            return f"view it as {holder}, padding and all, then take the subview {lists} of that"
    if not fits(holder := written.with_shape([layout.bounds[1]])):
        return None
    lists = f"offset: [{offset}], sizes: {listed(sizes)}, strides: {listed(strides)}"
    return f"view it as {holder}, then reinterpret_cast that to {lists}"


def explain_source(diagnostic: Diagnostic, op: Operation, cause: UnsupportedSource) -> None:
    source = op.operands[0]
    type, name = source.type, name_of(source)
    assert isinstance(type, MemRefType)
    span = field_span(written_operand(op, source), Conflict("layout", None, None))
    plain = type.with_shape(type.shape)
    if cause.needs == "strided":
        diagnostic.label = Note("not strided", span)
        diagnostic.explanation.append(
            "a strided layout is one sum, `offset + stride0*d0 + stride1*d1 + ...`, with no mod "
            "or division left in it"
        )
        diagnostic.help.append(f"{name} cannot be sliced; {copying(type)} first")
        return
    diagnostic.label = Note("the source must have no layout", span)
    if is_always_true_of(type, plain):
        diagnostic.help.append(
            "this layout is the default one, so the op is sound, but MLIR 22 refuses it; "
            f"memref.cast {name} to {plain} first"
        )
        return
    diagnostic.explanation.append(meaning_of_plain(plain))
    transform = op.transform() if isinstance(op, ViewLike) else None
    if isinstance(transform, Retype) and type.is_contiguous:
        advice = f"view the buffer that {name} is cut from, and add its offset to the byte shift"
    elif isinstance(transform, Reshape) and type.is_contiguous:
        advice = f"collapse_shape and expand_shape keep the offset of {name}; or {copying(type)}"
    else:
        advice = f"{name} is not laid out so; {copying(type)} first"
    diagnostic.help.append(advice)
