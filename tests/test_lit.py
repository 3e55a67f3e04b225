"""Runs tests/lit through the real `lit`, once, and reports each file as a test."""

import json
import subprocess
import sysconfig
from pathlib import Path

import pytest

SUITE = Path(__file__).parent / "lit"
FILES = sorted(
    path.relative_to(SUITE).as_posix()
    for path in SUITE.rglob("*")
    if path.suffix in (".mlir", ".test") and "Inputs" not in path.parts
)


def marked(name):
    needs_oracle = "REQUIRES: mlir-opt" in (SUITE / name).read_text(errors="replace")
    return pytest.param(name, marks=[pytest.mark.oracle] * needs_oracle)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lit")
    lit = Path(sysconfig.get_path("scripts"), "lit")
    report = folder / "results.json"
    subprocess.run([lit, "-q", SUITE, f"-Doutput={folder}", "-o", report], check=False)
    tests = json.loads(report.read_text())["tests"]
    return {test["name"].partition(" :: ")[2]: test for test in tests}


@pytest.mark.parametrize("name", [marked(name) for name in FILES])
def test_lit(name, results):
    assert results[name]["code"] == "PASS", results[name].get("output")
