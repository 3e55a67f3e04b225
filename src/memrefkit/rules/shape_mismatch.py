from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from memrefkit.analysis.events import Allocate, Copy, Event, Tie, View
from memrefkit.analysis.integers.conditions import below, differs
from memrefkit.analysis.integers.terms import Term, lowest
from memrefkit.analysis.solving.questions import Witness
from memrefkit.ir.interfaces.quantities import SizeOf
from memrefkit.ir.interfaces.transforms import Factors, Slice, Transform
from memrefkit.layout.strided import product
from memrefkit.phrasing import counted
from memrefkit.rules.context import Context, unless_empty
from memrefkit.rules.reports import Verdict
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of

_NAME: Final = "shape-mismatch"


def _check_signs(context: Context, event: Event) -> None:
    buffer = event.buffer
    for dim, size in enumerate(buffer.sizes or ()):
        if lowest(size) >= 0 or buffer.is_suspect or context.plainly_fits(0, 0, size):
            continue
        if witness := context.certain(below(size, 0), size):
            message = f"dim {dim} of {name_of(buffer)} gets the negative size {witness.value(size)}"
            context.report(
                _NAME, event.op, witness, message, cause=None if size == lowest(size) else size
            )
            buffer.is_suspect = True


def _shape(witness: Witness, sizes: Sequence[Term]) -> str:
    return "x".join([str(witness.value(size)) for size in sizes]) or "rank 0"


def _size(witness: Witness, sizes: Sequence[Term]) -> str:
    if len(sizes) == 1:
        return counted(witness.value(sizes[0]), "element")
    return f"the shape {_shape(witness, sizes)}" if sizes else "rank 0"


def _witness_of_difference(
    context: Context, first: Term, second: Term, *shown: Term
) -> Witness | None:
    if first == second:
        return None
    is_filled = unless_empty(first, second)
    return context.certain(differs(first, second), first, second, *shown, assumed=is_filled)


def _check_copy(context: Context, event: Copy) -> None:
    source, target = event.source, event.buffer
    if source.sizes is None or target.sizes is None or source.is_suspect or target.is_suspect:
        return
    pairs: Iterable[tuple[Term, Term]] = zip(source.sizes, target.sizes, strict=False)
    if len(source.sizes) != len(target.sizes):
        pairs = [(len(source.sizes), len(target.sizes))]
    for pair in pairs:
        if witness := _witness_of_difference(context, *pair, *source.sizes, *target.sizes):
            message = (
                f"the source {name_of(source)} has {_size(witness, source.sizes)}, "
                f"but the target {name_of(target)} has {_size(witness, target.sizes)}"
            )
            context.report(_NAME, event.op, witness, message, *history(source), *history(target))
            return


def _check_tie(context: Context, event: Tie) -> None:
    buffer, effect, needed = event.buffer, event.effect, event.needed
    model = effect.needed if isinstance(effect.needed, SizeOf) else None
    buffers = [buffer, *([context.state.buffer(model.value)] if model else [])]
    if buffer.sizes is None or any(one.is_suspect for one in buffers):
        return
    size = buffer.sizes[event.dim]
    if not (witness := _witness_of_difference(context, size, needed)):
        return
    message = (
        f"dim {event.dim} of {name_of(buffer)} has {counted(witness.value(size), 'element')}, "
    )
    if model is None:
        message += f"but the op needs {witness.value(needed)}"
    else:
        message += f"but dim {model.dim} of {name_of(buffers[1])} has {witness.value(needed)}"
        message += "" if effect.loop is None else f", and loop d{effect.loop} runs over both"
    notes = [note for one in buffers for note in history(one)]
    cause = None if isinstance(size - needed, int) else (size, needed)
    context.report(_NAME, event.op, witness, message, *dict.fromkeys(notes), cause=cause)
    context.record(event.op, Verdict.FAULTY)
    buffer.is_suspect = buffer.value.op is event.op


def _check_view(context: Context, event: View) -> None:
    if event.lists:
        _check_signs(context, event)
    source, result = event.source, event.buffer
    for one in () if isinstance(event.transform, Slice) else event.conditions:
        if type(one) is not Factors or result.is_suspect:
            continue
        parts, size, total = one.parts, one.size, product(one.parts)
        if witness := _witness_of_difference(context, size, total, *parts):
            whole = name_of(source) if one.dim is None else f"dim {one.dim} of {name_of(source)}"
            message = (
                f"the shape {_shape(witness, parts)} holds "
                f"{counted(witness.value(total), 'element')}, but {whole} has {witness.value(size)}"
            )
            context.report(_NAME, event.op, witness, message, *history(source))
            result.is_suspect = True


RULE: Final = Rule(
    _NAME,
    "sizes that do not fit together",
    """
    A `memref.copy` has a source and a target of different sizes; the sizes of an `expand_shape`
    or a `reshape` do not multiply to those of the source; or an allocation or a view gets a
    negative size. MLIR checks this only for sizes that are written in the types, and for a
    `reshape` not even then.

    In a linalg op, the dims that one loop runs over differ in size; or the two sides of a `pack`,
    an `unpack` or a `softmax` do not fit. After such an op, its sizes are known to agree.

    The shape operand of a `reshape` is followed if it is a constant global, or a local buffer
    that is filled in the block that allocates it.
    """,
    bad="""
    func.func @pairs(%line: memref<?xi32>) -> memref<?x2xi32> {
      %zero = arith.constant 0 : index
      %n = memref.dim %line, %zero : memref<?xi32>
      %count = affine.apply affine_map<()[n] -> (n floordiv 2 + 1)>()[%n]
      %pairs = memref.expand_shape %line [[0, 1]] output_shape [%count, 2]
        : memref<?xi32> into memref<?x2xi32>
      return %pairs : memref<?x2xi32>
    }
    """,
    good="""
    func.func @pairs(%line: memref<?xi32>) -> memref<?x2xi32> {
      %zero = arith.constant 0 : index
      %n = memref.dim %line, %zero : memref<?xi32>
      %count = affine.apply affine_map<()[n] -> (n floordiv 2)>()[%n]
      %pairs = memref.expand_shape %line [[0, 1]] output_shape [%count, 2]
        : memref<?xi32> into memref<?x2xi32>
      return %pairs : memref<?x2xi32>
    }
    """,
    checks={Allocate: _check_signs, Transform: _check_view, Copy: _check_copy, Tie: _check_tie},
)
