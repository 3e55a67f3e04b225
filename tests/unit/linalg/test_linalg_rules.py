"""The bug rules on linalg ops, held to runs. `rules/cases/linalg.mlir` has the chosen cases."""

import os
import random
from collections import Counter

from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source
from memrefkit.rules.engine import UNDECIDED
from memrefkit.runtime import ExecutionError, run
from support.linalg_programs import generic_program


def test_a_program_with_no_inputs_has_a_finding_just_if_its_run_faults():
    chance, tally = random.Random(0), Counter()
    for _ in range(int(os.environ.get("MEMREFKIT_RANDOM_OPS", 200))):
        text = generic_program(chance, slips=True)
        found = check_source(Source(text), DEFAULT_RULES)
        try:
            run(text)
            faults = []
        except ExecutionError as error:
            faults = [error.diagnostic.rule]
        assert [one.rule for one in found.diagnostics] == faults, text
        assert not found.counts[UNDECIDED], text
        tally.update(faults or ["none"])
    assert min(tally[one] for one in ("none", "shape-mismatch", "out-of-bounds")) > 0


def test_types_of_other_dialects_get_the_benefit_of_the_doubt():
    text = """func.func @f(%p: !my.buffer, %q: memref<4x!my.number>, %x: f32) {
      linalg.fill ins(%x : f32) outs(%p : !my.buffer)
      linalg.softmax dimension(0) ins(%p : !my.buffer) outs(%p : !my.buffer)
      linalg.exp ins(%q : memref<4x!my.number>) outs(%q : memref<4x!my.number>)
      linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
          outs(%p : !my.buffer) {
      ^bb0(%y: f32):
        %i = linalg.index 0 : index
        linalg.yield %y : f32
      }
      return
    }"""
    assert not check_source(Source(text), DEFAULT_RULES).diagnostics
