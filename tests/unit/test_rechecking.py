"""Versions of a module, each checked with what is known of the last."""

import random

import pytest

from memrefkit import rechecking
from memrefkit.checking import DEFAULT_RULES, check_chunk
from memrefkit.ir.source import Source
from memrefkit.rechecking import Rechecker
from memrefkit.syntax.chunks import Chunk

MODULE = """
#map = affine_map<(d0) -> (d0 + 1)>
#map1 = affine_map<(d0) -> (d0 + 2)>
module {
  memref.global "private" @table : memref<4xf32>
  func.func @near(%m: memref<4xf32>) {
    affine.for %i = 0 to 3 {
      %0 = affine.apply #map(%i)
      %1 = memref.load %m[%0] : memref<4xf32>
    }
    return
  }
  func.func @far() {
    %m = memref.get_global @table : memref<4xf32>
    affine.for %i = 0 to 2 {
      %0 = affine.apply #map1(%i)
      %1 = memref.load %m[%0] : memref<4xf32>
    }
    return
  }
  func.func private @leaf(%m: memref<4xf32>, %i: index) {
    %0 = memref.load %m[%i] : memref<4xf32>
    return
  }
  func.func @caller(%m: memref<4xf32>) {
    %i = arith.constant 3 : index
    call @leaf(%m, %i) : (memref<4xf32>, index) -> ()
    return
  }
}
"""
CHANGES = [
    ("d0 + 1", "d0 + 3"),
    ("d0 + 2", "d0 + 0"),
    ("#map(", "#map1("),
    ("#map1 =", "#other ="),
    ("0 to 3", "0 to 4"),
    ("constant 3", "constant 4"),
    ("@table : memref<4xf32>\n  func", "@table : memref<5xf32>\n  func"),
    ("@near", "@far"),
    ("@near", "@leaf"),
    ("private @leaf", "@leaf"),
    ("@leaf(%m: memref<4xf32>, %i", "@gone(%m: memref<4xf32>, %i"),
    ("  func.func @far", "  module {\n  }\n  func.func @far"),
    ("affine.apply", "my.apply"),
    ("memref.load %m[%i]", "memref.load %m[%i"),
]


def summary(findings):
    return [(one.offset, one.rule, one.message) for one in findings.diagnostics], findings.counts


@pytest.mark.parametrize("rules", [DEFAULT_RULES, ["verify"]])
def test_findings_and_counts_are_those_of_a_whole_check(rules):
    chance, rechecker, in_parts = random.Random(0), Rechecker(rules), 0
    for _ in range(150):
        text = MODULE
        for old, new in chance.sample(CHANGES, chance.randrange(3)):
            text = text.replace(old, new)
        source, chunk = Source(text), Chunk(0, len(text), "After P")
        if findings := rechecker.check(source, chunk):
            in_parts += 1
            assert summary(findings) == summary(check_chunk(source, chunk, rules).findings), text
    assert in_parts > 75


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("0 to 3", "0 to 2", ["near"]),
        ("d0 + 2", "d0 + 0", ["far"]),
        ("#map1", "#map7", []),
        ("constant 3", "constant 2", ["caller", "leaf"]),
    ],
)
def test_only_what_a_pass_has_changed_is_checked(monkeypatch, old, new, names):
    rechecker, checked, check_part = Rechecker(DEFAULT_RULES), [], rechecking.check_part

    def spy(source, chunk, rules, functions, chosen, *rest):
        checked.extend(source.text[one.start :].split("@")[1].split("(")[0] for one in chosen)
        return check_part(source, chunk, rules, functions, chosen, *rest)

    monkeypatch.setattr(rechecking, "check_part", spy)
    for text in MODULE, MODULE.replace(old, new):
        checked.clear()
        assert rechecker.check(Source(text), Chunk(0, len(text), "After P")).diagnostics == []
    assert sorted(checked) == names
