"""Each file of `cases/` gets just the findings that its `// <- rule` comments mark."""

import subprocess
from pathlib import Path

import pytest

from support.findings import analyse, marked_places, places

FILES = sorted(Path(__file__).with_name("cases").glob("*.mlir"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_marked_findings(path):
    text = path.read_text()
    assert places(analyse(text)[0]) == marked_places(text)


@pytest.mark.oracle
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_generic_form_has_the_same_findings(path):
    command = ["mlir-opt-22", "--allow-unregistered-dialect", "--mlir-print-op-generic", path]
    generic = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    found = [rule for _, rule in places(analyse(generic)[0])]
    assert found == [rule for _, rule in marked_places(path.read_text())]
