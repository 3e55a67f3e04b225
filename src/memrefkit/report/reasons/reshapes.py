"""Errors of views that merge or split dims, such as `memref.collapse_shape`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrefkit.dialects.shaped.causes import BadReassociation, NonContiguous, ResultMismatch
from memrefkit.dialects.shaped.mixed import literals_of
from memrefkit.dialects.shaped.reassociation import Expanding
from memrefkit.fixes.retyping.view_types import valid_result
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.memref_type import Conflict, MemRefType
from memrefkit.ir.diagnostics import Diagnostic, Note, VerifyError
from memrefkit.ir.interfaces.transforms import Collapse, Expand
from memrefkit.ir.interfaces.values import RankedType, ViewLike
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Groups
from memrefkit.phrasing import counted
from memrefkit.report.reasons.arithmetic import ranked, shaped, shown_list, times
from memrefkit.report.reasons.results import (
    advise_result,
    advise_source_first,
    copying,
    label_result,
)
from memrefkit.report.reasons.spans import field_span, list_span, written_operand
from memrefkit.report.wording import dims_named, listed

_Regrouping = Collapse | Expand


def _sides(op: ViewLike, transform: _Regrouping) -> tuple[RankedType, RankedType]:
    """The collapsed type, and the expanded one."""
    source, result = shaped(op.source_type), shaped(op.result_type)
    return (result, source) if isinstance(transform, Collapse) else (source, result)


def _product(sizes: Sequence[Size]) -> str:
    return f"{times(*sizes)} = " * (len(sizes) > 1) + str(rules.collapsed_size(sizes))


def explain_result(
    diagnostic: Diagnostic, op: ViewLike, transform: _Regrouping, cause: ResultMismatch
) -> None:
    wrong = label_result(diagnostic, op, cause)
    source, expected, lines = ranked(op.source_type), cause.expected, diagnostic.explanation
    if cause.reason in ("sizes", "rank"):
        lines += _size_lines(op, transform)
    elif isinstance(expected, MemRefType) and source.is_strided and wrong & {"stride", "offset"}:
        if "stride" in wrong:
            lines += _stride_lines(op, transform, expected)
        if "offset" in wrong:
            lines.append(f"offset: the source's, {source.offset}")
    if cause.is_sound:
        lines.append("the result has no layout if the source has none, and else `strided<...>`")
        return
    if expected is None and isinstance(transform, Collapse) and (gap := _gap_in(op, transform)):
        lines.append(f"no result type would mend it: {_gap_line(source, gap)}")
        diagnostic.help.append(_copy_advice(op, transform))
    elif not _advise_groups(diagnostic, op, transform):
        advise_result(diagnostic, op, expected)
    elif expected is not None:
        advise_result(diagnostic, op, expected, "if the groups are meant, ")


def _size_lines(op: ViewLike, transform: _Regrouping) -> Iterator[str]:
    (collapsed, expanded), groups = _sides(op, transform), transform.groups
    small, large = ("result", "source") if isinstance(transform, Collapse) else ("source", "result")
    if len(groups) != collapsed.rank:
        yield (
            f"there is one group for each dim of the {small}, which has rank {collapsed.rank}; "
            f"{listed(map(listed, groups))} has {len(groups)}"
        )
        return
    for dim, (size, group) in enumerate(zip(collapsed.shape, groups, strict=True)):
        sizes = [expanded.shape[inner] for inner in group]
        if size != rules.collapsed_size(sizes):
            yield (
                f"the {large} has {_product(sizes)} in {dims_named(group)}, "
                f"but the {small} has {size} in dim {dim}"
            )


def _stride_lines(op: ViewLike, transform: _Regrouping, expected: MemRefType) -> Iterator[str]:
    source, written = ranked(op.source_type), ranked(op.result_type)
    for dim, group in enumerate(transform.groups):
        if isinstance(transform, Expand):
            if any(expected.strides[inner] != written.strides[inner] for inner in group):
                sizes = [expected.shape[inner] for inner in group]
                products = [
                    times(*sizes[at + 1 :], source.strides[dim]) for at in range(len(sizes))
                ]
                strides = listed(expected.strides[inner] for inner in group)
                stride = source.strides[dim]
                why = f"split the source's {stride} into {listed(products)} = {strides}"
                why = why if len(group) > 1 else f"keeps the source's {stride}"
                yield f"strides: {dims_named(group)} {why}"
        elif expected.strides[dim] != written.strides[dim]:
            inner = next((d for d in reversed(group) if source.shape[d] != 1), group[0])
            if expected.strides[dim] == source.strides[inner]:
                why = f"takes the stride of the source's dim {inner}, {source.strides[inner]}"
                why += ", the innermost of its group" * (len(group) > 1)
            else:
                why = (
                    f"has stride ?, since the size of the source's dim {inner} may turn out to be 1"
                )
            yield f"strides: dim {dim} {why}"


def _gap_in(op: ViewLike, transform: _Regrouping) -> NonContiguous | None:
    source, groups = op.source_type, transform.groups
    if not isinstance(source, MemRefType) or source.strided is None or source.has_identity_layout:
        return None
    gap = rules.collapse_gap(source.strided, groups)
    return gap and NonContiguous(next(tuple(group) for group in groups if gap.dim in group), *gap)


def explain_gap(
    diagnostic: Diagnostic, op: ViewLike, transform: _Regrouping, cause: NonContiguous
) -> None:
    _, dim, actual, required = cause
    span = field_span(
        written_operand(op, op.operands[0]), Conflict("stride", actual, required, dim)
    )
    diagnostic.label = Note(f"stride of dim {dim} is {actual}, would have to be {required}", span)
    diagnostic.explanation.append(_gap_line(ranked(op.source_type), cause))
    if isinstance(actual, int) and isinstance(required, int) and required > 0:
        if actual > required:
            problem = f"a gap of {counted(actual - required, 'element')} follows each run"
        else:
            problem = "the dims overlap in memory, or lie there in another order"
        diagnostic.explanation.append(f"{problem}, so no one stride reaches all the elements")
    if not advise_source_first(diagnostic, op):
        diagnostic.help.append(_copy_advice(op, transform))


def _gap_line(source: MemRefType, gap: NonContiguous) -> str:
    inner = [dim for dim in gap.group if dim > gap.dim]
    moving = [dim for dim in inner if source.shape[dim] != 1] or inner
    factors = [*(source.shape[dim] for dim in moving), source.strides[moving[-1]]]
    return (
        f"dims {gap.dim} and {moving[0]} do not touch: a run of {dims_named(moving)} covers "
        f"{times(*factors)} = {gap.required}, but dim {gap.dim} moves by {gap.actual}"
    )


def _copy_advice(op: ViewLike, transform: _Regrouping) -> str:
    source = ranked(op.source_type)
    flat = source.with_shape(source.shape).collapse(transform.groups)
    return f"no view can merge them; {copying(source)}, and collapse that into {flat}"


def explain_groups(
    diagnostic: Diagnostic, op: ViewLike, transform: _Regrouping, cause: BadReassociation
) -> None:
    rank, groups = _sides(op, transform)[1].rank, cause.groups
    side = "source" if isinstance(transform, Collapse) else "result"
    dims = [dim for group in groups for dim in group]
    span = list_span(op, "reassociation")
    if dims == list(range(rank)) and () in groups:
        diagnostic.label = Note(f"group {groups.index(())} is empty", span)
        diagnostic.explanation += diagnostic.help
        diagnostic.help = []
    else:
        diagnostic.label = Note(f"names the dims {listed(dims)}", span)
        diagnostic.explanation.append(
            f"the groups name each dim of the {side} once and in order: {listed(range(rank))}"
        )
    if _advise_groups(diagnostic, op, transform):
        return
    collapsed, expanded = _sides(op, transform)
    if collapsed.rank > expanded.rank:
        other = "expand_shape" if isinstance(transform, Collapse) else "collapse_shape"
        diagnostic.help.append(f"the rank changes the other way: use {op.dialect}.{other}")
    elif sorted(dims) == list(range(rank)) != dims:
        owner = "memref" if isinstance(expanded, MemRefType) else "linalg"
        diagnostic.help.append(f"only neighbours can be grouped; {owner}.transpose reorders dims")
    elif dims == list(range(rank)) and isinstance(transform, Collapse):
        _advise_two_steps(diagnostic, op, transform)


def _advise_two_steps(diagnostic: Diagnostic, op: ViewLike, transform: _Regrouping) -> None:
    """For empty groups that are meant to add unit dims."""
    groups, shape = [group for group in transform.groups if group], shaped(op.result_type).shape
    try:
        flat = shaped(op.source_type).collapse(groups)
        regrouped = _groups_between(flat.shape, shape)
        if regrouped is None or DYNAMIC in shape:
            return
        result = flat.expand(regrouped, shape)
    except VerifyError:
        return
    diagnostic.help.append(
        f"collapse with {listed(map(listed, groups))} into {flat}, then expand that with "
        f"{listed(map(listed, regrouped))} output_shape {listed(shape)} into {result}"
    )


def _advise_groups(diagnostic: Diagnostic, op: ViewLike, transform: _Regrouping) -> bool:
    """Offer other groups, if some fit both shapes as they are written."""
    collapsed, expanded = _sides(op, transform)
    groups = _groups_between(collapsed.shape, expanded.shape)
    if groups is None or _fit(collapsed.shape, expanded.shape, transform.groups):
        return False
    source = shaped(op.source_type)
    try:
        is_collapse = isinstance(transform, Collapse)
        result = source.collapse(groups) if is_collapse else source.expand(groups, expanded.shape)
    except VerifyError:
        return False
    type = "" if result == op.result_type else f" and the type {result}"
    diagnostic.help.append(f"for this shape, write the groups {listed(map(listed, groups))}{type}")
    return True


def _fit(collapsed: Sequence[Size], expanded: Sequence[Size], groups: Groups) -> bool:
    try:
        rules.check_reassociation(collapsed, expanded, groups)
    except VerifyError:
        return False
    return True


def _groups_between(collapsed: Sequence[Size], expanded: Sequence[Size]) -> Groups | None:
    """The shortest runs of `expanded` that make the sizes of `collapsed`."""
    groups, start = [], 0
    for size in collapsed[:-1]:
        ends = range(start + 1, len(expanded))
        end = next((e for e in ends if rules.collapsed_size(expanded[start:e]) == size), None)
        if end is None:
            return None
        groups.append(range(start, end))
        start = end
    groups += [range(start, len(expanded))] * bool(collapsed)
    return groups if _fit(collapsed, expanded, groups) else None


def explain_output_shape(diagnostic: Diagnostic, op: Expanding) -> None:
    if not isinstance(op.result_type, RankedType):
        return
    shape, entries = op.result_type.shape, literals_of(op.static_output_shape.values)
    pairs = enumerate(zip(shape, entries, strict=False))
    dim = next((dim for dim, (size, entry) in pairs if size not in (DYNAMIC, entry)), None)
    if len(shape) != len(entries):
        message = f"{counted(len(entries), 'entry', 'entries')} for a result of rank {len(shape)}"
        diagnostic.label = Note(message, list_span(op, "static_output_shape"))
    elif dim is not None:
        message = f"the result type has {shape[dim]} here"
        diagnostic.label = Note(message, list_span(op, "static_output_shape", dim))
    else:
        return
    diagnostic.explanation.append(
        f"output_shape {shown_list(op.output_shape)} must repeat the shape {listed(shape)}, "
        "with a value for each ?"
    )
    if op.result_type.has_static_shape:
        diagnostic.help.append(f"write output_shape {listed(shape)}")
    if (result := valid_result(op, op.source_type)) is not None:
        diagnostic.help.append(f"if output_shape is meant, write {result}")
