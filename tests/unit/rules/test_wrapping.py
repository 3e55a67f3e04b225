"""Integers wrap as on the machine, and ordinary index arithmetic is proved all the same."""

import os

from support.machine_integers import tally


def test_no_proof_and_no_finding_is_contradicted_by_a_run():
    count = int(os.environ.get("MEMREFKIT_RANDOM_PROGRAMS", "300"))
    seeds = tally(range(count))
    assert set(seeds) == {"found", "proved", "undecided"}, seeds
    assert len(seeds["proved"]) > 0.4 * count and len(seeds["found"]) > 0.1 * count
