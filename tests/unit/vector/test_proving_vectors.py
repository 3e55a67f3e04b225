"""Masks and offsets that keep an access in bounds for any size."""

from pathlib import Path

from support.findings import analyse


def test_each_access_is_proved():
    text = Path(__file__).with_name("proved.mlir").read_text()
    findings, counts = analyse(text)
    assert (findings, counts["accesses proved in bounds"]) == ([], text.count("func.func"))
