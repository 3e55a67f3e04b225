from __future__ import annotations

from collections.abc import Sequence
from math import gcd

from memrefkit.analysis.buffers import AlignmentPromise, Buffer, natural_alignment
from memrefkit.analysis.events import Access, Event, View
from memrefkit.analysis.integers.atoms import remainder
from memrefkit.analysis.integers.conditions import are_positive, below
from memrefkit.analysis.integers.terms import Term
from memrefkit.ir.builtin.memref_type import MemRefType, element_bytes
from memrefkit.ir.builtin.types import VectorType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.transforms import Align, Retype
from memrefkit.phrasing import counted
from memrefkit.rules.context import Context
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of, note

_NAME = "misaligned"
_WIDEST_REGISTER = 64


def _needed_by(element: Type) -> int:
    """LLVM loads a vector element with the alignment of a whole row of it."""
    alignment = natural_alignment(element)
    if isinstance(element, VectorType) and element.shape and not element.scalable:
        is_unpacked = getattr(element.element_type, "width", 8) % 8 == 0
        if is_unpacked and (lane := element_bytes(element.element_type)):
            return max(alignment, gcd(lane * element.shape[-1], _WIDEST_REGISTER))
    return alignment


def _check_view(context: Context, event: View) -> None:
    view, type = event.buffer, event.buffer.value.type
    if view.is_suspect or view.shift is None or not isinstance(type, MemRefType):
        return
    alignment = _needed_by(type.element_type)
    # The start of an allocation is taken to suit any scalar, unless something else is promised.
    position = view.shift
    if view.promise and view.promise.alignment % alignment == 0:
        position -= view.promise.position
    has_elements = are_positive(view.sizes or ())
    fault = below(0, remainder(position, alignment))
    if witness := context.certain(fault, position, assumed=has_elements):
        start = witness.value(position)
        message = (
            f"the view starts at byte {start}, but {type.element_type} needs a multiple "
            f"of {alignment}"
        )
        help = f"round the byte shift up: the next that suits is {-start % alignment} further on"
        context.report(_NAME, event.op, witness, message, *history(event.source), help=help)
        view.is_suspect = True


def _breaks_promise(
    context: Context, event: Event, buffer: Buffer, alignment: int, indices: Sequence[Term] = ()
) -> bool:
    """Report an element that is known not to have the alignment that the op promises."""
    position = buffer.byte_position(indices)
    if buffer.is_suspect or position is None:
        return False
    base = gcd(*[allocation.alignment for _, allocation in buffer.places])
    promises = [AlignmentPromise(0, base, buffer.places[0].allocation.op), buffer.promise]
    for known in filter(None, promises):
        distance = position - known.position
        fault = below(0, remainder(distance, gcd(known.alignment, alignment)))
        if witness := context.certain(fault, distance, *indices):
            element = list(map(witness.value, indices)) or ""
            message = (
                f"{name_of(buffer)}{element} starts {counted(witness.value(distance), 'byte')} "
                f"after a multiple of {known.alignment}, so it is not aligned to {alignment}"
            )
            aligned = note(f"aligned to {known.alignment} here", known.op)
            context.report(_NAME, event.op, witness, message, aligned, *history(buffer)[:1])
            return True
    return False


def _check_claim(context: Context, event: View) -> None:
    assert isinstance(event.transform, Align)
    if _breaks_promise(context, event, event.source, event.transform.alignment):
        event.buffer.promise = event.source.promise


def _check_access(context: Context, event: Access) -> None:
    alignment = event.effect.alignment
    if alignment and event.indices is not None and not context.state.is_replay:
        _breaks_promise(context, event, event.buffer, alignment, event.indices)


RULE = Rule(
    _NAME,
    "a view or a promise at an address that does not suit it",
    """
    A `memref.view` starts at a byte that its element type may not start at, such as an `i64` at
    byte 5; or a `memref.assume_alignment`, or the `alignment` of a load or a store, promises what
    is not so. Compilers pick aligned instructions on the strength of these.

    A scalar needs a multiple of its size, up to 8 bytes; a vector a multiple of the size of a row,
    up to 64; a complex number what its parts need. A promise is held against the `alignment` of
    the allocation and against an earlier promise. With neither, the address is not known and
    nothing is reported.
    """,
    bad="""
    func.func @after_tag(%packet: memref<64xi8>) -> memref<4xi64> {
      %tag_bytes = arith.constant 5 : index
      %body = memref.view %packet[%tag_bytes][] : memref<64xi8> to memref<4xi64>
      return %body : memref<4xi64>
    }
    """,
    good="""
    func.func @after_tag(%packet: memref<64xi8>) -> memref<4xi64> {
      %padded_tag_bytes = arith.constant 8 : index
      %body = memref.view %packet[%padded_tag_bytes][] : memref<64xi8> to memref<4xi64>
      return %body : memref<4xi64>
    }
    """,
    checks={Retype: _check_view, Align: _check_claim, Access: _check_access},
)
