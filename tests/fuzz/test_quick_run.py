from itertools import islice

import pytest

from fuzz.driver import inputs, time_limit
from fuzz.targets import TARGETS
from support.oracle import ROOT


@pytest.mark.parametrize("target", TARGETS)
def test_damaged_samples_get_an_answer(target):
    for data in islice(inputs(target, [ROOT / "tests" / "lit"], seed=1), 500):
        try:
            with time_limit():
                TARGETS[target](data)
        except BaseException as error:
            error.add_note(f"the input was {data!r}")
            raise
