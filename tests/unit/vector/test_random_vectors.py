"""Random vector programs: a run against mlir-runner's, and the rules against a run."""

import io
import os
from collections import Counter

import pytest

from memrefkit.runtime import ExecutionError, run
from support import runner
from support.findings import analyse
from support.oracle import mlir_opt
from support.vector_programs import masked_kernel, printing_program

_PROGRAMS = int(os.environ.get("MEMREFKIT_PROGRAMS", "25"))
_MARKER = "// -----\n"
_LOWERING = (
    "--pass-pipeline=builtin.module(func.func(lower-vector-multi-reduction,lower-vector-mask,"
    "convert-vector-to-scf),lower-affine,convert-vector-to-llvm)"
)


@pytest.mark.oracle
def test_a_run_prints_what_the_runner_prints():
    programs = [printing_program(seed) + "\n" for seed in range(_PROGRAMS)]
    lowered = mlir_opt(_MARKER.join(programs), "--split-input-file", _LOWERING)
    assert lowered.returncode == 0, lowered.stderr[:3000]
    for program, theirs in zip(
        programs, runner.run_all(lowered.stdout.split(_MARKER)), strict=True
    ):
        run(program, output=(output := io.StringIO()))
        # The order of a sum decides the sign of a zero.
        assert output.getvalue().replace("-0", "0") == theirs.replace("-0", "0"), program


def _faults(kernel):
    try:
        run(kernel)
    except ExecutionError as error:
        assert error.diagnostic.rule == "out-of-bounds", kernel
        return True
    return False


def test_no_false_alarm_and_no_false_proof():
    tally = Counter()
    for kernel in map(masked_kernel, range(8 * _PROGRAMS)):
        findings, counts = analyse(kernel)
        verdict = "fault" if findings else "safe" if counts["accesses proved in bounds"] else "open"
        assert verdict in ("open", "fault" if _faults(kernel) else "safe"), kernel
        tally[verdict] += 1
    print(dict(tally))
    assert min(tally["fault"], tally["safe"]) > 0.15 * tally.total()
    assert tally["open"] < 0.15 * tally.total()
