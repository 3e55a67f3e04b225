"""The checks that `out-of-bounds` and `unproven-bounds` share."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from memrefkit.analysis.atoms import choice
from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.conditions import Condition, all_of, any_of, at_most, below
from memrefkit.analysis.events import Access, Event, View
from memrefkit.analysis.foreign_ops import VECTOR_ACCESSES
from memrefkit.analysis.questions import SAFE, UNDECIDED, Answer, Witness
from memrefkit.analysis.terms import Term, highest, lowest
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Foreign
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.transforms import Reinterpret, Retype, Slice, Transform, Within
from memrefkit.layout.strided import Layout, product, row_major_strides
from memrefkit.rules.claims import failures_of
from memrefkit.rules.context import Context, Verdict, counted, history, name_of, note, unless_empty

#: In these memory spaces the hardware checks the bounds, and compilers rely on that.
_CHECKED_SPACES = (
    "#amdgpu.address_space<fat_raw_buffer>",
    "#amdgpu.address_space<fat_structured_buffer>",
)


def _ask(
    context: Context, fault: Condition, shown: Sequence[Term], assumed: Condition = True
) -> Answer:
    return context.ask(fault, shown, assumed, "unproven-bounds" in context.rules)


def _ask_of_view(
    context: Context, fault: Condition, shown: Sequence[Term], assumed: Condition, extent: Term
) -> Answer:
    answer = _ask(context, fault, shown, assumed)
    is_settled = answer.is_safe or (answer.witness and answer.witness.is_certain)
    if not is_settled and (is_filled := unless_empty(extent)) is not True:
        witness = context.certain(fault, *shown, assumed=all_of(assumed, is_filled))
        return Answer(False, witness) if witness else answer
    return answer


def _report(
    context: Context,
    event: Event,
    witness: Witness,
    message: str,
    notes: Sequence[Note],
    cause: tuple[object, ...] | None = None,
    help: str | None = None,
) -> None:
    """`cause` is an allocation, a dim, and the terms that do not fit."""
    rule = "out-of-bounds" if witness.is_certain else "unproven-bounds"
    if rule in context.rules:
        # A loop that runs too far overruns each buffer of that size; two constants are two slips.
        terms = cause[2:] if cause else ()
        is_computed = terms and (context.state.unrolled or not isinstance(terms[0], int))
        wider = terms if is_computed else None
        context.report(
            rule, event.op, witness, message, *notes, cause=cause, wider_cause=wider, help=help
        )


def _settle(
    context: Context,
    event: Event,
    answers: Sequence[Answer] = (),
    explain: Callable[[int, Witness], None] | None = None,
) -> None:
    """Record the verdict of an access or a view, and explain its worst answer."""
    buffer = event.buffer
    if not answers and buffer.rests_on is None:
        context.record(event.op, Verdict.PROVED)
        return
    is_proved = buffer.rests_on is None and all(answer.is_safe for answer in answers)
    verdict = Verdict.PROVED if is_proved else Verdict.UNDECIDED
    witnesses = [(n, answer.witness) for n, answer in enumerate(answers) if answer.witness]
    if witnesses and explain and not _is_checked_by_hardware(buffer):
        position, witness = max(witnesses, key=lambda pair: pair[1].is_certain)
        explain(position, witness)
        verdict = Verdict.FAULTY if witness.is_certain else verdict
    context.record(event.op, verdict)
    if not is_proved and isinstance(event, View):
        buffer.rests_on = buffer.rests_on or event.op
        buffer.is_suspect |= verdict is Verdict.FAULTY


def _is_checked_by_hardware(buffer: Buffer) -> bool:
    space = getattr(buffer.value.type, "memory_space", None)
    return isinstance(space, Foreign) and space.key in _CHECKED_SPACES


def _is_skipped(context: Context, event: Event) -> bool:
    if context.state.is_replay:
        return True
    if event.buffer.is_suspect:
        _settle(context, event, [UNDECIDED])
    return event.buffer.is_suspect


def _extent_of(witness: Witness, dim: int, extent: Term) -> str:
    return f"dim {dim} has {counted(witness.value(extent), 'element')}"


def check_access(context: Context, event: Access) -> None:
    indices, buffer = event.indices, event.buffer
    if buffer in context.overhanging:
        context.overhanging[buffer](event)
    if indices is None or buffer.sizes is None or _is_skipped(context, event):
        return
    if event.lengths is None and event.reach is None and not _may_be_longer(event):
        for index, extent in zip(indices, buffer.sizes, strict=True):
            if not context.plainly_fits(index, 1, extent):
                break
        else:
            _settle(context, event)
            return
    _check_each_index(context, event, indices, buffer.sizes)


def _may_be_longer(event: Access) -> bool:
    """A scalable vector may have more lanes than its type says."""
    data = event.effect.data
    return data is not None and isinstance(data.type, VectorType) and bool(data.type.scalable)


def _check_each_index(
    context: Context, event: Access, indices: Sequence[Term], extents: Sequence[Term]
) -> None:
    buffer, lanes = event.buffer, event.effect.elements
    lengths = event.lengths or [1] * len(indices)
    is_row = isinstance(lanes, effects.Elements) and len(lanes.extents) == 1
    is_moving = True if event.reach is None else _has_elements(context, [event.reach])
    answers = []
    for index, length, extent in zip(indices, lengths, extents, strict=True):
        if _is_callers_choice(context, index, length, extent):
            answers.append(UNDECIDED)
            continue
        overrun = below(extent, index + length)
        may_spill = overrun is True and is_row
        if may_spill:
            overrun = any_of(at_most(extent, index), _runs_off_rows(buffer, indices, length))
        answer = _ask(context, any_of(below(index, 0), overrun), (index, extent, length), is_moving)
        answers.append(UNDECIDED if may_spill and answer.is_safe else answer)
    if _may_be_longer(event):
        answers.append(UNDECIDED)
    if event.reach is not None:
        whole = Layout.row_major(extents)
        start, run = whole.address(indices), event.reach
        answers.append(_ask_of_run(context, buffer, start, run, whole.num_elements))

    def explain(dim: int, witness: Witness) -> None:
        verb = event.verb
        if dim == len(indices):
            first, count = witness.value(start), witness.value(run)
            message = (
                f"this {verb} as far as element {first + count - 1} of {name_of(buffer)}, "
                f"which has {witness.value(whole.num_elements)}"
            )
            _report(context, event, witness, message, history(buffer))
            return
        first, length = witness.value(indices[dim]), witness.value(lengths[dim])
        place = f"index {first}" if length == 1 else f"{first}..{first + length - 1}"
        message = f"this {verb} {place}, but {_extent_of(witness, dim, extents[dim])}"
        cause = buffer.places[0].allocation, dim, indices[dim], extents[dim]
        _report(context, event, witness, message, history(buffer), cause)

    # Lanes that are left out may be just those that do not fit.
    is_partial = isinstance(lanes, effects.Elements) and (lanes.mask or lanes.clipped or lanes.map)
    _settle(context, event, answers, None if is_partial else explain)


def _ask_of_run(context: Context, buffer: Buffer, start: Term, run: Term, total: Term) -> Answer:
    """A transfer goes on through memory, which we can follow only where that has no gaps."""
    layout = buffer.layout
    if run != 1 and (layout is None or not layout.is_contiguous):
        return UNDECIDED
    answer = _ask(context, below(total, start + run), (start, run, total))
    return answer if answer.witness or context.path.proves_non_negative(run) else UNDECIDED


def _is_callers_choice(context: Context, index: Term, length: Term, extent: Term) -> bool:
    """The commonest open question needs no search: the index may be 0, and it may be -1."""
    path = context.path
    return (
        lowest(index) < 0 <= highest(index)
        and "unproven-bounds" not in context.rules
        and path.leaves_open(index)
        and (
            lowest(extent) >= highest(length) or (extent is not index and path.leaves_open(extent))
        )
    )


def _runs_off_rows(buffer: Buffer, indices: Sequence[Term], length: Term) -> Condition:
    """A vector at a fixed column may run on into the next rows, as far as those touch."""
    layout = buffer.layout
    if layout is None:
        return True
    dense, first = row_major_strides(layout.sizes), layout.rank - 1
    while first and layout.strides[first - 1] == dense[first - 1]:
        first -= 1
    rows = Layout.row_major(layout.sizes[first:])
    return below(rows.num_elements, rows.address(indices[first:]) + length)


def check_view(context: Context, event: View) -> None:
    """Nothing can be proved through a view whose own conditions are not."""
    view = event.buffer
    if isinstance(event.transform, Slice):
        _check_windows(context, event, cast("Sequence[Within]", event.conditions))
        return
    if windows := [one for one in event.conditions if isinstance(one, Within)]:
        _check_windows(context, event, windows)
    if view.rests_on is None and not view.is_suspect:
        faults = failures_of(event)
        if faults is None or not all(one is False or context.ask(one).is_safe for one in faults):
            view.rests_on = event.op


def _check_windows(context: Context, event: View, windows: Sequence[Within]) -> None:
    if _is_skipped(context, event):
        return
    for one in windows:
        if not (one.step == 1 and context.plainly_fits(one.first, one.count, one.extent)):
            break
    else:
        _settle(context, event)
        return
    answers = [_ask_of_window(context, one, windows) for one in windows]

    def explain(position: int, witness: Witness) -> None:
        window = windows[position]
        dim, terms = window.dim, (window.first, window.count, window.step, window.extent)
        offset, size, step, extent = map(witness.value, terms)
        last = offset + (size - 1) * step
        steps = f" in steps of {step}" if step != 1 and size > 1 else ""
        has = _extent_of(witness, dim, extent)
        is_last_tile = step == 1 and 0 <= offset < extent and not isinstance(window.first, int)
        _report(
            context,
            event,
            witness,
            f"the tile covers {offset}..{last}{steps}, but {has}",
            history(event.source),
            (event.source.places[0].allocation, dim, *terms),
            f"only {extent - offset} of its {size} elements fit: clamp the size with `affine.min`"
            if is_last_tile
            else None,
        )

    _settle(context, event, answers, explain)


def _ask_of_window(context: Context, window: Within, windows: Sequence[Within]) -> Answer:
    offset, size, step, extent = window.first, window.count, window.step, window.extent
    if (
        step == 1
        and lowest(offset) >= 0
        and context.path.prover().proves_sum_fits(offset, size, extent)
    ):
        return SAFE
    last = offset + (size - 1) * step
    ends = [below(offset, 0), at_most(extent, last)]
    if lowest(step) < 0:
        ends += at_most(extent, offset), below(last, 0)
    # That another dim may be empty for some input does not excuse this one.
    others = _has_elements(context, [one.count for one in windows if one is not window])
    fault = all_of(below(0, size), any_of(*ends))
    shown = offset, size, step, extent
    if isinstance(size, int):
        return _ask(context, fault, shown, others)
    return _ask_of_view(context, fault, shown, others, extent)


def _has_elements(context: Context, sizes: Sequence[Term]) -> Condition:
    return all_of(*[context.path.proves_non_negative(n - 1) or below(0, n) for n in sizes])


def check_reinterpretation(context: Context, event: View) -> None:
    view = event.buffer
    layout, width, start = view.layout, view.element_bytes, view.byte_position()
    if layout is None or width is None or start is None:
        _check_bytes(context, event, None, 0, 0)
        return
    # Sizes and strides count elements, so say it in those where that is exact.
    unit = width if view.shift == 0 else 1
    if _only_flattens(event, layout):

        def check_what_is_touched(access: Access) -> None:
            index, limit = (access.indices or (0,))[0], _byte_size(view)
            if limit is not None and context.certain(below(limit, start + (index + 1) * width)):
                _check_bytes(context, event, start, start + layout.sizes[0] * width, unit)

        context.overhanging[view] = check_what_is_touched
        _check_bytes(context, event, None, 0, 0)
        return
    first = last = start
    for size, stride in zip(layout.sizes, layout.strides, strict=True):
        reach = (size - 1) * stride * width
        is_forward = context.path.proves_non_negative(stride) or at_most(0, stride)
        first, last = first + choice(is_forward, 0, reach), last + choice(is_forward, reach, 0)
    _check_bytes(context, event, first, last + width, unit)


def _only_accesses_elements(op: Operation) -> bool:
    declared = list(op.effects())
    are_elements = [
        isinstance(getattr(one, "elements", None), effects.Elements) for one in declared
    ]
    return op.name in VECTOR_ACCESSES or (bool(declared) and all(are_elements))


def _only_flattens(event: View, flat: Layout) -> bool:
    """`--flatten-memref` rounds a tile up to whole rows, and then touches just the tile."""
    tile, users = event.source.layout, event.buffer.value.users
    if tile is None or tile.rank < 2 or flat.strides != (1,) or flat.offset != tile.offset:
        return False
    is_only_accessed = all(map(_only_accesses_elements, users))
    reaches = [size * stride for size, stride in zip(tile.sizes, tile.strides, strict=True)]
    size = flat.sizes[0]
    is_rounded = size in reaches or not all(isinstance(one, int) for one in reaches)
    return bool(users) and is_only_accessed and is_rounded and tile.offset != 0


def check_byte_view(context: Context, event: View) -> None:
    view, source = event.buffer, event.source
    bits = getattr(getattr(view.value.type, "element_type", None), "width", 8)
    may_be_packed = 1 < bits < 8
    if view.element_bytes is None or view.sizes is None or not source.sizes or may_be_packed:
        _check_bytes(context, event, None, 0, 0)
        return
    length = product(view.sizes) * view.element_bytes
    if view.shift is not None and all(one.byte_size is not None for _, one in view.places):
        _check_bytes(context, event, view.shift, view.shift + length, 1)
    else:
        # Of a buffer that comes from elsewhere, its own bytes are all that was handed over.
        start = event.lists[0][0]
        _check_bytes(context, event, start, start + length, 1, source.sizes[0])


def _check_bytes(
    context: Context,
    event: View,
    start: Term | None,
    end: Term,
    unit: int,
    limit: Term | None = None,
) -> None:
    """The bytes `start` up to `end` must lie within the allocation, or within `limit`."""
    view = event.buffer
    if _is_skipped(context, event):
        return
    owner = "its allocation" if limit is None else name_of(event.source)
    if limit is None:
        limit = _byte_size(view)
    if start is None or limit is None:
        is_inside = start is not None and _lies_in_argument(context, view, start, end)
        _settle(context, event, [SAFE if is_inside else UNDECIDED])
        return
    fault = any_of(below(start, 0), below(limit, end))
    has_elements = _has_elements(context, view.sizes or ())
    assumed = at_most(0, limit)
    if any(lowest(size) > 0 for size in view.sizes or ()):
        assumed = all_of(assumed, has_elements)  # as for a slice, an open dim is no excuse
    else:
        fault = all_of(has_elements, fault)
    answer = _ask_of_view(context, fault, (start, end, limit), assumed, limit)

    def explain(_: int, witness: Witness) -> None:
        low, high, size = (witness.value(term) for term in (start, end, limit))
        scale = unit if size % unit == 0 else 1
        noun = "element" if scale > 1 else "byte"
        message = (
            f"the view covers {noun}s {low // scale}..{high // scale - 1}, "
            f"but {owner} has {counted(size // scale, noun)}"
        )
        notes = [note("allocated here", allocation.op) for _, allocation in view.places]
        _report(context, event, witness, message, notes)

    _settle(context, event, [answer], explain)


def _lies_in_argument(context: Context, view: Buffer, start: Term, end: Term) -> bool:
    """Of an allocation from elsewhere, the bytes that a buffer handed over spans are known."""
    root = view
    while root.source is not None:
        root = root.source
    layout, width, first = root.layout, root.element_bytes, root.byte_position()
    if (
        layout is None
        or width is None
        or first is None
        or min(map(lowest, layout.strides), default=0) < 0
    ):
        return False
    last = first + (layout.address([size - 1 for size in layout.sizes]) - layout.offset) * width
    empty = [at_most(size, 0) for size in layout.sizes]
    outside = any_of(below(start, first), below(last + width, end), *empty)
    return context.path.refutes(all_of(_has_elements(context, view.sizes or ()), outside))


def _byte_size(buffer: Buffer) -> Term | None:
    size = None
    for condition, allocation in buffer.places:
        if allocation.byte_size is None:
            return None
        size = (
            allocation.byte_size if size is None else choice(condition, allocation.byte_size, size)
        )
    return size


CHECKS: Mapping[type[Event | Transform], Callable[[Context, Any], None]] = {
    Access: check_access,
    Transform: check_view,
    Reinterpret: check_reinterpretation,
    Retype: check_byte_view,
}
