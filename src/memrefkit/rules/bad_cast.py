from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from memrefkit.analysis.conditions import Condition, all_of, any_of, below, differs, equal, holds_at
from memrefkit.analysis.events import Cast
from memrefkit.analysis.terms import Term
from memrefkit.ir.memref_type import MemRefType
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.rules.context import Context, dims_are_filled, history, name_of
from memrefkit.rules.rule import Rule


class _Claim(NamedTuple):
    field: str
    asserted: Term
    real: Term
    matters: Condition = True

    @property
    def is_false(self) -> Condition:
        return all_of(differs(self.asserted, self.real), self.matters)


def _claims(event: Cast, target: MemRefType) -> Iterator[_Claim]:
    source, result = event.source, event.buffer
    if source.sizes is None or result.sizes is None:
        return
    if len(source.sizes) != target.rank:
        yield _Claim("the rank", target.rank, len(source.sizes))
        return
    for dim, (asserted, real) in enumerate(zip(result.sizes, source.sizes, strict=True)):
        yield _Claim(f"the size of dim {dim}", asserted, real)
    ours, theirs, written = source.layout, result.layout, target.strided
    if ours is None or theirs is None or written is None:
        return
    yield _Claim("the offset", theirs.offset, ours.offset, dims_are_filled(ours.offset))
    for dim, (asserted, real) in enumerate(zip(theirs.strides, ours.strides, strict=True)):
        # A stride that only follows from the sizes matters only where it is used.
        matters = written.strides[dim] is not DYNAMIC or below(1, ours.sizes[dim])
        yield _Claim(f"the stride of dim {dim}", asserted, real, matters)


def _is_always_false(context: Context, claim: _Claim) -> bool:
    """Then it is no excuse that the claim does not matter for some inputs."""
    if claim.matters is True:
        return False
    filled = dims_are_filled(claim.real)
    return context.path.refutes(all_of(equal(claim.asserted, claim.real), filled))


def _check(context: Context, event: Cast) -> None:
    target = event.buffer.value.type
    if event.buffer.is_suspect or not isinstance(target, MemRefType):
        return
    claims = [claim for claim in _claims(event, target) if claim.is_false is not False]
    # One claim may be certain alone; or each input may break another.
    for some in [[claim] for claim in claims] + [claims] * (len(claims) > 1):
        shown = [
            term
            for claim in some
            for term in (claim.asserted, claim.real, *(event.source.sizes or ()))
        ]
        fault, assumed = any_of(*[claim.is_false for claim in some]), some[0].matters
        if len(some) > 1 or not _is_always_false(context, some[0]):
            assumed = True
        if witness := context.certain(fault, *shown, assumed=assumed):
            field, asserted, real, _ = next(
                (claim for claim in some if holds_at(claim.is_false, witness.point)), some[0]
            )
            message = (
                f"the cast asserts that {field} is {witness.value(asserted)}, "
                f"but for {name_of(event.source)} it is {witness.value(real)}"
            )
            help = "a cast moves no data: keep `?` in the type, or copy into a new buffer"
            context.report(
                "bad-cast", event.op, witness, message, *history(event.source), help=help
            )
            event.buffer.is_suspect = True
            return


RULE = Rule(
    "bad-cast",
    "a cast that asserts what is not so",
    """
    A `memref.cast` asserts a size, stride, offset or rank that the value does not have. MLIR
    compares only the two types, so it accepts anything once a `?` or a `*` stands between.

    Nothing is checked at run time either. Later ops use the asserted numbers, and so reach other
    elements than were meant. A type with no layout asserts offset 0 and row-major strides.
    """,
    bad="""
    func.func private @sum(memref<5xf64>) -> f64
    func.func @sum_of_row(%table: memref<3x5xf64>) -> f64 {
      %last = arith.constant 2 : index
      %row = memref.subview %table[%last, 0] [1, 5] [1, 1]
        : memref<3x5xf64> to memref<5xf64, strided<[1], offset: ?>>
      %plain = memref.cast %row : memref<5xf64, strided<[1], offset: ?>> to memref<5xf64>
      %total = call @sum(%plain) : (memref<5xf64>) -> f64
      return %total : f64
    }
    """,
    good="""
    func.func private @sum(memref<5xf64, strided<[1], offset: ?>>) -> f64
    func.func @sum_of_row(%table: memref<3x5xf64>) -> f64 {
      %last = arith.constant 2 : index
      %row = memref.subview %table[%last, 0] [1, 5] [1, 1]
        : memref<3x5xf64> to memref<5xf64, strided<[1], offset: ?>>
      %total = call @sum(%row) : (memref<5xf64, strided<[1], offset: ?>>) -> f64
      return %total : f64
    }
    """,
    checks={Cast: _check},
)
