from __future__ import annotations

from math import gcd

from memrefkit.analysis.atoms import remainder
from memrefkit.analysis.buffers import Promise, natural_alignment
from memrefkit.analysis.conditions import all_of, below
from memrefkit.analysis.events import AlignmentClaim, ByteView
from memrefkit.ir.element import Type
from memrefkit.ir.memref_type import MemRefType, element_bytes
from memrefkit.ir.types import VectorType
from memrefkit.rules.context import Context, counted, history, name_of, note
from memrefkit.rules.rule import Rule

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


def _check_view(context: Context, event: ByteView) -> None:
    view, type = event.buffer, event.buffer.value.type
    if view.is_suspect or view.shift is None or not isinstance(type, MemRefType):
        return
    alignment = _needed_by(type.element_type)
    # The start of an allocation is taken to suit any scalar, unless something else is promised.
    position = view.shift
    if view.promise and view.promise.alignment % alignment == 0:
        position -= view.promise.position
    has_elements = all_of(*[below(0, size) for size in view.sizes or ()])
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


def _check_claim(context: Context, event: AlignmentClaim) -> None:
    source = event.source
    position = source.byte_position()
    if source.is_suspect or position is None:
        return
    base = gcd(*[allocation.alignment for _, allocation in source.places])
    promises = [Promise(0, base, source.places[0].allocation.op), source.promise]
    for known in filter(None, promises):
        distance = position - known.position
        fault = below(0, remainder(distance, gcd(known.alignment, event.alignment)))
        if witness := context.certain(fault, distance):
            message = (
                f"{name_of(source)} starts {counted(witness.value(distance), 'byte')} after a "
                f"multiple of {known.alignment}, so it is not aligned to {event.alignment}"
            )
            aligned = note(f"aligned to {known.alignment} here", known.op)
            context.report(_NAME, event.op, witness, message, aligned, *history(source)[:1])
            event.buffer.promise = source.promise
            return


RULE = Rule(
    _NAME,
    "a view or a promise at an address that does not suit it",
    """
    A `memref.view` starts at a byte that its element type may not start at, such as an `i64` at
    byte 5; or a `memref.assume_alignment` promises what is not so. Compilers pick aligned
    instructions on the strength of both.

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
    checks={ByteView: _check_view, AlignmentClaim: _check_claim},
)
