"""The rules and the facts, held against running random kernels."""

import pytest

from support.kernels import fact_verdicts, rule_verdicts, tally


@pytest.mark.parametrize("has_input", [False, True])
def test_findings_are_true_and_few_are_missed(has_input):
    seeds = tally(range(80 if has_input else 200), has_input, rule_verdicts)
    assert not {verdict: one for verdict, one in seeds.items() if "false alarm" in verdict}
    for rule in "data-race", "uninitialized-read":
        assert len(seeds[f"{rule}: found"]) > 5
        assert len(seeds[f"{rule}: missed"]) <= 0.05 * len(seeds[f"{rule}: found"])


@pytest.mark.parametrize("has_input", [False, True])
def test_facts_are_true_and_mostly_exact(has_input):
    seeds = tally(range(30 if has_input else 80), has_input, fact_verdicts)
    assert not {verdict: one for verdict, one in seeds.items() if "wrong" in verdict}
    for name in "range_of", "may_alias", "overlap", "in_bounds", "footprint", "is_parallel":
        assert len(seeds[f"{name}: undecided"]) < 0.2 * len(seeds[f"{name}: right"])
