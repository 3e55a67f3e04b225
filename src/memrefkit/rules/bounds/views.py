"""The bounds of views: in their source, or in their allocation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Access, View
from memrefkit.analysis.integers.atoms import choice
from memrefkit.analysis.integers.conditions import all_of, any_of, at_most, below
from memrefkit.analysis.integers.terms import Term, lowest
from memrefkit.analysis.solving.questions import SAFE, UNDECIDED, Answer, Witness
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.transforms import Regroup, Slice, Within
from memrefkit.layout.strided import Layout, product
from memrefkit.phrasing import counted
from memrefkit.rules.bounds.verdicts import (
    are_filled,
    ask,
    ask_unless_empty,
    doubt,
    extent_of,
    is_skipped,
    report,
    settle,
)
from memrefkit.rules.context import Context
from memrefkit.rules.wording import history, name_of, note


def check_view(context: Context, event: View) -> None:
    """Nothing can be proved through a view whose own conditions are not."""
    view = event.buffer
    if isinstance(event.transform, Slice):
        if not is_skipped(context, event):
            _check_slice(context, event)
        return
    windows = [one for one in event.conditions if isinstance(one, Within)]
    if windows and not is_skipped(context, event):
        _check_windows(context, event, windows)
    if view.rests_on is None and not view.is_suspect:
        from memrefkit.rules.claims import failures_of

        faults = failures_of(event)
        if faults is None or not all(
            one is False or context.questions.ask(one).is_safe for one in faults
        ):
            doubt(context, event, faults)


def _check_slice(context: Context, event: View) -> None:
    offsets, sizes, steps = event.lists
    for dim, extent in enumerate(event.source.sizes or ()):
        if not (steps[dim] == 1 and context.plainly_fits(offsets[dim], sizes[dim], extent)):
            _check_windows(context, event, cast("Sequence[Within]", event.conditions))
            return
    settle(context, event)


def _check_windows(context: Context, event: View, windows: Sequence[Within]) -> None:
    answers = [_ask_of_window(context, one, windows) for one in windows]

    def explain(position: int, witness: Witness) -> None:
        window = windows[position]
        dim, terms = window.dim, (window.first, window.count, window.step, window.extent)
        offset, size, step, extent = map(witness.value, terms)
        last = offset + (size - 1) * step
        steps = f" in steps of {step}" if step != 1 and size > 1 else ""
        has = extent_of(witness, dim, extent)
        is_last_tile = step == 1 and 0 <= offset < extent and not isinstance(window.first, int)
        report(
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

    settle(context, event, answers, explain)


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
    others = are_filled(context, [one.count for one in windows if one is not window])
    fault = all_of(below(0, size), any_of(*ends))
    shown = offset, size, step, extent
    if isinstance(size, int):
        return ask(context, fault, shown, others, extent)
    return ask_unless_empty(context, fault, shown, others, extent)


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
    return bool(declared) and all(are_elements)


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
    if isinstance(event.transform, Regroup):  # it has just the scalars of its source
        return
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
    if is_skipped(context, event):
        return
    owner = "its allocation" if limit is None else name_of(event.source)
    if limit is None:
        limit = _byte_size(view)
    if start is None or limit is None:
        from memrefkit.rules.bounds.arguments import ask_if_handed_over

        answer = UNDECIDED if start is None else ask_if_handed_over(context, view, start, end)
        lack = "the size of its allocation" if limit is None else "its place in the allocation"
        settle(context, event, [answer], None, f"{lack} is not known")
        return
    fault = any_of(below(start, 0), below(limit, end))
    has_elements = are_filled(context, view.sizes or ())
    assumed = at_most(0, limit)
    if any(lowest(size) > 0 for size in view.sizes or ()):
        assumed = all_of(assumed, has_elements)  # as for a slice, an open dim is no excuse
    else:
        fault = all_of(has_elements, fault)
    answer = ask_unless_empty(context, fault, (start, end, limit), assumed, limit)

    def explain(_: int, witness: Witness) -> None:
        low, high, size = (witness.value(term) for term in (start, end, limit))
        scale = unit if size % unit == 0 else 1
        noun = "element" if scale > 1 else "byte"
        message = (
            f"the view covers {noun}s {low // scale}..{high // scale - 1}, "
            f"but {owner} has {counted(size // scale, noun)}"
        )
        notes = [note("allocated here", allocation.op) for _, allocation in view.places]
        report(context, event, witness, message, notes)

    settle(context, event, [answer], explain)


def _byte_size(buffer: Buffer) -> Term | None:
    size = None
    for condition, allocation in buffer.places:
        if allocation.byte_size is None:
            return None
        size = (
            allocation.byte_size if size is None else choice(condition, allocation.byte_size, size)
        )
    return size
