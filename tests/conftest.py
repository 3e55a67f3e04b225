import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from memrefkit import limits
from support.oracle import MLIR_OPT, SHARED

sys.setrecursionlimit(limits.PYTHON_FRAMES)  # many tests call a command's code directly
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

NEEDS = {
    "oracle": (MLIR_OPT is not None, "needs mlir-opt-22 (apt-get install mlir-22-tools)"),
    "shared": ((SHARED / "corpus").is_dir(), "needs the sample files in ../shared"),
}


def pytest_configure(config):
    for marker, (_, reason) in NEEDS.items():
        config.addinivalue_line("markers", f"{marker}: {reason}")


def pytest_runtest_setup(item):
    for marker, (is_present, reason) in NEEDS.items():
        if not is_present and item.get_closest_marker(marker):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("MEMREFKIT_SKIP_NOTHING"):
        report.outcome = "failed"
    return report
