"""isl's budget must end a question before its numbers grow out of hand."""

import pytest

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
