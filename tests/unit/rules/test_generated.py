"""Programs that nobody wrote by hand: random, very large, or from MLIR's own passes."""

import subprocess

import pytest

from support.findings import analyse
from support.large_functions import KINDS
from support.loop_nests import Nest, tally, verdict
from support.programs import random_program


def test_faulty_nests_are_found_and_no_others():
    seeds = tally(range(500))
    assert set(seeds) <= {"found", "clean", "missed"}, seeds
    assert len(seeds["found"]) > 100 and len(seeds["clean"]) > 100
    assert len(seeds.get("missed", ())) <= 0.02 * len(seeds["found"])


def test_nests_with_an_input_give_no_false_alarm():
    assert set(tally(range(120), has_input=True)) == {"found", "clean", "depends on the input"}


@pytest.mark.oracle
@pytest.mark.parametrize(
    "passes",
    [
        "--lower-affine --arith-expand",
        "--lower-affine --scf-forall-to-for --convert-scf-to-cf",
        "--mlir-print-op-generic",
    ],
)
def test_lowering_changes_no_verdict(passes):
    nests = [Nest(seed) for seed in range(1000, 1150)]
    text = "\n// -----\n".join(nest.text for nest in nests)
    command = ["mlir-opt-22", "--split-input-file", *passes.split()]
    lowered = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    is_faulty = [verdict(nest) != "clean" for nest in nests]
    is_found = [bool(analyse(chunk)[0]) for chunk in lowered.split("// -----")]
    pairs = list(zip(is_faulty, is_found, strict=True))
    assert (False, True) not in pairs
    assert pairs.count((True, False)) <= 0.02 * sum(is_faulty)


def test_programs_that_run_correctly_get_no_error():
    for seed in range(60):
        found, _ = analyse(random_program(seed))
        assert [one for one in found if one.severity == "error"] == [], seed


@pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)
def test_large_function(kind):
    (finding,) = analyse(kind(KINDS[kind] or 600))[0]
    assert finding.message == "this writes index 8, but dim 0 has 8 elements"
