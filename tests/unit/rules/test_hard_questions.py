"""isl's budget must end a question before its numbers grow out of hand."""

import pytest

import memrefkit as mk
from memrefkit.analysis.integers.conditions import Unknown, equal
from memrefkit.analysis.integers.terms import AtomTable
from memrefkit.analysis.solving import integer_sets
from support.findings import analyse

NEST = """func.func @f(%m: memref<?xindex>, %n: index) {{
  affine.parallel (%i) = (0) to (1000) {{
    affine.for %j = 0 to %n {{
      affine.store %i, %m[{}] : memref<?xindex>
    }}
  }}
  return
}}"""
SCRAMBLED = "((%i * 15 + %j * 22) mod 14 * 25 + %j * 8) mod 13 + (%i * 18 + %j * 7) mod 23"


@pytest.mark.parametrize(
    ("index", "is_cut"), [(SCRAMBLED, True), ("(%i * 4 + %j) floordiv 8 + %j mod 3", False)]
)
def test_only_awkward_factors_get_a_small_budget(monkeypatch, index, is_cut):
    budgets, within_budget = [], integer_sets._within_budget

    def spy(work, budget, *texts):
        budgets.append(budget)
        return within_budget(work, budget, *texts)

    monkeypatch.setattr(integer_sets, "_within_budget", spy)
    analyse(NEST.format(index), ["data-race", "unproven-bounds"])
    assert (max(budgets) <= 30_000) is is_cut


@pytest.mark.parametrize(("factor", "is_cut"), [(100_000, True), (7, False)])
def test_a_large_factor_in_what_is_excluded_gets_a_small_budget(factor, is_cut):
    with AtomTable():
        read, written = (Unknown(None, "input", 0, 0, high) for high in (10**7, 30))
        space = integer_sets.Space([read], [], [([written], equal(read, written * factor))])
    assert (space._budget <= 60_000) is is_cut
    assert space.sample() == {read: 1}


@pytest.mark.parametrize(
    "loop",
    [
        """scf.forall (%i) = (0) to (9223372036854775807) step (4) shared_outs(%o = %t)
             -> tensor<4xf32> { scf.forall.in_parallel {} }""",
        """scf.parallel (%i) = (%four) to (%most) step (%four) init (%x) -> f32 {
             scf.reduce(%x : f32) { ^bb0(%a: f32, %b: f32): scf.reduce.return %a : f32 } }""",
    ],
)
def test_a_parallel_loop_whose_counter_overflows_is_not_unrolled(loop):
    module = mk.parse(f"""func.func @f(%t: tensor<4xf32>, %x: f32) {{
      %four = arith.constant 4 : index
      %most = arith.constant 9223372036854775807 : index
      %r = {loop}
      return
    }}""")
    assert mk.check(module) == []
