"""The stages of real pipelines get no finding, and what they leave undecided is the caller's.

`MEMREFKIT_SEED` gives the kernels other sizes.
"""

import os
import re
import runpy

import numpy as np
import pytest

from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source
from memrefkit.report.statistics import UndecidedAccess
from memrefkit.rules.catalog import STATISTICS
from support.oracle import SHARED

pytestmark = [pytest.mark.shared, pytest.mark.oracle]
FIRST_DEALLOCATED = 3
PROMISE = r"the caller must promise that dim \d of %arg\d is at least dim \d of %arg\d$"


@pytest.mark.parametrize("sizes", ["even", "ragged", "dynamic"])
def test_stages(sizes):
    tool = runpy.run_path(str(SHARED / "tools" / "pipelines.py"))
    chance = np.random.default_rng(int(os.environ.get("MEMREFKIT_SEED", "1")))
    proved, reasons = 0, []
    for name, pipeline in tool["PIPELINES"].items():
        if name.endswith(sizes):
            for stage, text in enumerate(
                tool["finish"](pipeline, [pipeline.kernel(chance).source])
            ):
                rules = {*DEFAULT_RULES, STATISTICS, *["leak"] * (stage >= FIRST_DEALLOCATED)}
                found, counts = check_source(Source(text), rules)
                assert (found, counts["unchecked"]) == ([], 0), (name, stage)
                proved += counts["accesses proved in bounds"]
                reasons += [one.reason for one in counts if isinstance(one, UndecidedAccess)]
    assert proved > 200
    if sizes == "dynamic":
        assert [one for one in reasons if not re.search(PROMISE, one)] == []
    else:
        assert proved >= 0.95 * (proved + len(reasons))
