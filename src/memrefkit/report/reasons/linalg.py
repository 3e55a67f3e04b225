"""Errors of linalg ops: which dim of which operand, and the loop or the map that ties it."""

from __future__ import annotations

from typing import Any

from memrefkit.dialects import linalg
from memrefkit.dialects.linalg import causes
from memrefkit.dialects.linalg.indexing import corner_indices, element_of, shape_of
from memrefkit.ir.builtin.memref_type import Conflict
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.source import Span
from memrefkit.layout.affine import AffineDim
from memrefkit.layout.dynamic import may_equal
from memrefkit.phrasing import counted
from memrefkit.report.reasons.spans import field_span, written_result
from memrefkit.report.wording import joined, listed
from memrefkit.syntax import places


def _span(op: Operation, operand: int, field: str, dim: int | None = None) -> Span | None:
    statement = places.of(op)
    written = statement.operand_type(operand) if statement else None
    return field_span(written, Conflict(field, None, None, dim))


def _name(op: Operation, operand: int) -> str:
    return op.operands[operand].name or f"operand #{operand}"


def _size_conflict(diagnostic: Diagnostic, op: StructuredOp, cause: causes.SizeConflict) -> None:
    operand, dim = cause
    shapes = [shape_of(value.type) for value in op.operands]
    map, size, tied = op.indexing_maps[operand], shapes[operand][dim], op.loop_dims()
    index, span = map.results[dim], _span(op, operand, "size", dim)
    sizes: list[Any] = [shapes[first][at] for (first, at), *_ in tied]
    indexed = f"{_name(op, operand)} is indexed by {map}"
    if isinstance(index, AffineDim):
        (other, at), needed = tied[index.position][0], sizes[index.position]
        diagnostic.label = Note(f"size of dim {dim} is {size}, should be {needed}", span)
        diagnostic.explanation += [
            f"loop {index} runs over dim {at} of {_name(op, other)}, which has the size {needed}, "
            f"and over dim {dim} of {_name(op, operand)}, which has the size {size}",
            indexed,
        ]
        if may_equal(size, needed):
            diagnostic.help.append("this op takes no ? for a number: cast one of the two operands")
        return
    last = [one - 1 for one in sizes]
    first_index, last_index = corner_indices(index, last)
    loops = sorted({node.position for node in index.walk() if isinstance(node, AffineDim)})
    is_negative = min(first_index, last_index) < 0
    worst = min(first_index, last_index) if is_negative else max(first_index, last_index)
    point = [f"d{loop} = {0 if worst == first_index else last[loop]}" for loop in loops]
    message = f"size of dim {dim} is {size}, should be at least {worst + 1}"
    diagnostic.label = Note(f"dim {dim} gets the index {worst}" if is_negative else message, span)
    diagnostic.explanation.append(f"{index} is {worst} at {joined(point)}" if point else indexed)
    diagnostic.explanation += [
        f"loop d{loop} runs over dim {at} of {_name(op, other)}, which has the size {sizes[loop]}"
        for loop in loops
        for other, at in tied[loop][:1]
    ]


def _rank_conflict(diagnostic: Diagnostic, op: StructuredOp, cause: causes.RankConflict) -> None:
    map, rank = op.indexing_maps[cause.operand], len(shape_of(op.operands[cause.operand].type))
    message = f"rank is {rank}, should be {len(map.results)}"
    diagnostic.label = Note(message, _span(op, cause.operand, "rank"))
    diagnostic.explanation.append(
        f"{_name(op, cause.operand)} is indexed by {map}, which has "
        f"{counted(len(map.results), 'result')}: one for each dim"
    )


def _wrong_shape(diagnostic: Diagnostic, op: Operation, cause: causes.WrongShape) -> None:
    shape, given = (shape_of(op.operands[at].type) for at in (cause.operand, cause.given))
    expected = cause.expected
    if len(shape) != len(expected):
        message = f"rank is {len(shape)}, should be {len(expected)}"
        diagnostic.label = Note(message, _span(op, cause.operand, "rank"))
        return
    # Only the sizes of a pack's tiles must be spelt alike.
    loose = len(given) if isinstance(op, linalg.RelayoutOp) else len(shape)
    dim = next(
        dim
        for dim, pair in enumerate(zip(shape, expected, strict=True))
        if not (may_equal(*pair) if dim < loose else pair[0] == pair[1])
    )
    message = f"size of dim {dim} is {shape[dim]}, should be {expected[dim]}"
    diagnostic.label = Note(message, _span(op, cause.operand, "size", dim))
    diagnostic.explanation.append(
        f"the shape {listed(given)} of {_name(op, cause.given)} gives {listed(expected)}"
    )
    if isinstance(op, linalg.RelayoutOp):
        diagnostic.explanation.append(_packed_dim(op, dim, _name(op, cause.given)))


def _packed_dim(op: linalg.RelayoutOp, dim: int, plain: str) -> str:
    sizes = shape_of(op.plain.type)
    if dim >= len(sizes):
        return f"dim {dim} is entry {dim - len(sizes)} of inner_tiles, and ? if that is a value"
    source = op.outer_order[dim]
    if source not in op.tiled_dims:
        return f"dim {dim} is dim {source} of {plain}, which is not cut into tiles"
    tile = op.tiles[op.tiled_dims.index(source)]
    return f"dim {dim} counts the tiles of dim {source} of {plain}: {sizes[source]} ceildiv {tile}"


def _partial_tile(diagnostic: Diagnostic, op: linalg.PackOp, cause: causes.PartialTile) -> None:
    size = shape_of(op.source.type)[cause.dim]
    message = f"tiles of {cause.size} do not divide {size}"
    diagnostic.label = Note(message, _span(op, 0, "size", cause.dim))
    diagnostic.help.append("add padding_value(...), which fills up the last tile")


def _element_conflict(
    diagnostic: Diagnostic, op: linalg.LinalgOp, cause: causes.ElementConflict
) -> None:
    *inputs, output = [element_of(value.type) for value in op.operands]
    span = _span(op, cause.operand, "element type")
    diagnostic.label = Note(f"{inputs[cause.operand]}, but the output has {output}", span)
    if isinstance(op, linalg.FillOp):
        diagnostic.explanation.append("before release 22, 'linalg.fill' cast its value")
        diagnostic.help.append(f"give it a value of type {output}")
    else:
        diagnostic.explanation.append(
            f"the error is in the body that '{op.name}' implies, which takes "
            f"{joined(inputs)} and must give {output}"
        )


def _untied_result(diagnostic: Diagnostic, op: Operation, cause: causes.UntiedResult) -> None:
    written = written_result(op, cause.result)
    message = f"should be {op.operands[cause.operand].type}"
    diagnostic.label = Note(message, written.span if written else None)
    diagnostic.explanation.append(f"the result is an updated copy of {_name(op, cause.operand)}")


_EXPLAINERS: dict[type, Any] = {
    causes.SizeConflict: _size_conflict,
    causes.RankConflict: _rank_conflict,
    causes.WrongShape: _wrong_shape,
    causes.PartialTile: _partial_tile,
    causes.ElementConflict: _element_conflict,
    causes.UntiedResult: _untied_result,
}


def explain(diagnostic: Diagnostic, op: Operation, cause: object) -> bool:
    """Whether the cause is one of this dialect's."""
    if explainer := _EXPLAINERS.get(type(cause)):
        explainer(diagnostic, op, cause)
    return explainer is not None
