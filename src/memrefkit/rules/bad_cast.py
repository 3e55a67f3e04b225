from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.analysis.buffers import RANKED_TYPES, has_plain_layout
from memrefkit.analysis.events import DistinctClaim, View
from memrefkit.analysis.integers.conditions import all_of, any_of, are_positive, equal, holds_at
from memrefkit.analysis.integers.terms import Term
from memrefkit.analysis.solving.questions import Witness
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.interfaces.transforms import Cast, Reinterpret, Slice
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout, row_major_strides
from memrefkit.rules.claims import Claim, claims_of_cast, claims_of_strides
from memrefkit.rules.context import Context, dims_are_filled
from memrefkit.rules.rule import Rule
from memrefkit.rules.wording import history, name_of

_NAME = "bad-cast"


def _is_always_false(context: Context, claim: Claim) -> bool:
    """Then it is no excuse that the claim does not matter for some inputs."""
    if claim.matters is True:
        return False
    filled = dims_are_filled(claim.real)
    return context.path.refutes(all_of(equal(claim.asserted, claim.real), filled))


def _false_claim(
    context: Context, made: Iterable[Claim], sizes: Sequence[Term]
) -> tuple[Claim, Witness] | None:
    claims = [claim for claim in made if claim.is_false is not False]
    # One claim may be certain alone; or each input may break another.
    for some in [[claim] for claim in claims] + [claims] * (len(claims) > 1):
        shown = [term for claim in some for term in (claim.asserted, claim.real, *sizes)]
        fault, assumed = any_of(*[claim.is_false for claim in some]), some[0].matters
        if len(some) > 1 or not _is_always_false(context, some[0]):
            assumed = True
        if witness := context.certain(fault, *shown, assumed=assumed):
            broken = (claim for claim in some if holds_at(claim.is_false, witness.point))
            return next(broken, some[0]), witness
    return None


def _check_cast(context: Context, event: View) -> None:
    if event.buffer.is_suspect or not isinstance(event.buffer.value.type, RANKED_TYPES):
        return
    if found := _false_claim(context, claims_of_cast(event), event.source.sizes or ()):
        (field, asserted, real, _), witness = found
        message = (
            f"the cast asserts that {field} is {witness.value(asserted)}, "
            f"but for {name_of(event.source)} it is {witness.value(real)}"
        )
        help = "a cast moves no data: keep `?` in the type, or copy into a new buffer"
        context.report(_NAME, event.op, witness, message, *history(event.source), help=help)
        event.buffer.is_suspect = True


def _check_packing(context: Context, event: View) -> None:
    """MLIR takes the `?` strides of a type with no layout to match any others."""
    view, type = event.buffer, event.buffer.value.type
    if not isinstance(type, MemRefType) or DYNAMIC not in type.shape[1:]:
        return
    if view.is_suspect or not has_plain_layout(type) or (layout := view.layout) is None:
        return
    has_elements = are_positive(layout.sizes)
    claims = [
        claim._replace(matters=all_of(claim.matters, has_elements))
        for claim in claims_of_strides(row_major_strides(layout.sizes), layout)
    ]
    if found := _false_claim(context, claims, layout.sizes):
        (field, asserted, real, _), witness = found
        message = (
            f"a type with no layout asserts that {field} is {witness.value(asserted)}, "
            f"but for {name_of(view)} it is {witness.value(real)}"
        )
        right = type.with_layout(Layout(type.shape, type.strides))
        help = f"the rows are not packed: write {right}"
        notes = history(event.source)
        context.report(_NAME, event.op, witness, message, *notes, help=help, right_type=right)
        view.is_suspect = True


def _check_distinct(context: Context, event: DistinctClaim) -> None:
    from memrefkit.analysis.memory.overlap import overlap

    first, second = event.source, event.buffer
    if first.is_suspect or second.is_suspect or (common := overlap(first, second)) is None:
        return
    shown = (*common.first, *common.second)
    if witness := context.certain(common.condition, *shown, assumed=common.has_elements):
        clash = f"{name_of(first)} is given twice"
        if first is not second:
            clash = (
                f"{name_of(first)}{list(map(witness.value, common.first))} is also "
                f"{name_of(second)}{list(map(witness.value, common.second))}"
            )
        message = f"this asserts that its operands do not alias, but {clash}"
        notes = dict.fromkeys([*history(first), *history(second)])
        context.report(_NAME, event.op, witness, message, *notes)


RULE = Rule(
    _NAME,
    "a cast or a view that asserts what is not so",
    """
    A `memref.cast` asserts a size, stride, offset or rank that the value does not have. MLIR
    compares only the two types, so it accepts anything once a `?` or a `*` stands between.

    Nothing is checked at run time either. Later ops use the asserted numbers, and so reach other
    elements than were meant. A type with no layout asserts offset 0 and row-major strides. No
    address depends on the stride of a unit dim, so any will do.

    A `subview` or a `reinterpret_cast` asserts the same with a type such as `memref<?x?xf32>`.
    MLIR accepts that although the rows are not packed, and then copies them as one block; `--fix`
    writes the layout. A `distinct_objects` asserts that its operands share no element.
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
    checks={
        Cast: _check_cast,
        Slice: _check_packing,
        Reinterpret: _check_packing,
        DistinctClaim: _check_distinct,
    },
)
