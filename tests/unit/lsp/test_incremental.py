import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source
from memrefkit.lsp import incremental
from memrefkit.lsp.changes import difference, differences
from memrefkit.lsp.incremental import Snapshot
from memrefkit.pass_logs.dumps import check_dumps
from memrefkit.pass_logs.history import first_sightings
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.logs import dumps_in

RULES = frozenset(DEFAULT_RULES)
MODULE = """\
#rows = strided<[8, 1], offset: 8>
!tile = memref<2x4xf32, #rows>
!grid = memref<4x8xf32>
module {
  memref.global @table : memref<4xf32>
  func.func private @sink(!tile)
  func.func @cut(%a: !grid) {
    %t = memref.subview %a[1, 0] [2, 4] [1, 1] : !grid to !tile
    func.call @sink(%t) : (!tile) -> ()
    return
  }
  // between
  func.func @wrong(%a: memref<4x8xf32>) {
    %t = memref.subview %a[1, 1] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32>
    func.call @leaf(%t) : (memref<2x4xf32>) -> ()
    return
  }
  func.func @leaf(%a: memref<2x4xf32>) {
    %g = memref.get_global @table : memref<4xf32>
    %i = arith.constant 4 : index
    %x = memref.load %g[%i] : memref<4xf32>
    return
  }
  module @inner {
    func.func @leaf(%a: memref<3xf32>) {
      func.call @leaf(%a) : (memref<3xf32>) -> ()
      return
    }
  }
  func.func @caller(%a: memref<3x4xf32>) {
    func.call @leaf(%a) : (memref<3x4xf32>) -> ()
    "other.op"() ({
      %b = memref.alloc() : memref<4xf32>
    }) : () -> ()
    return
  }
}
"""
INSERTIONS = [
    *'{}()<>[]"\n\n 123?x%@#=,',
    "// ",
    "\n// -----\n",
    "leaf",
    "\n// memref: ignore[verify]\n",
    " // expected-error@+7 {{}}",
    "\n  func.func private @leaf()\n",
    "\n  func.func @sink(%a: !grid) {\n    return\n  }\n",
]


def edited(text, chance):
    lines = text.splitlines(keepends=True) or [""]
    at, line = chance.randrange(len(text) + 1), chance.randrange(len(lines))
    digits = [offset for offset, character in enumerate(text) if character.isdigit()] or [0]
    digit = chance.choice(digits)
    return chance.choice(
        [
            text[:at] + chance.choice(INSERTIONS) + text[at:],
            text[:at] + text[at + chance.randint(1, 4) :],
            text[:digit] + chance.choice("123489") + text[digit + 1 :],
            text[:digit] + chance.choice("123489") + text[digit + 1 :],
            "".join(lines[:line] + lines[line + 1 :]),
            "".join([*lines[:line], chance.choice([*lines, "\n"]), *lines[line:]]),
        ]
    )


def as_data(diagnostics):
    def place(span):
        return span and span[1:]

    return sorted(
        repr(
            (
                (place(one.span), one.rule, one.message, one.explanation, one.help, one.after_pass),
                [(note.message, place(note.span)) for note in [one.label, *one.notes] if note],
            )
        )
        for one in diagnostics
    )


def full_check(source):
    if dumps_in(source.text):
        return first_sightings(check_dumps(source, RULES, can_fix=False)[0])
    return check_source(source, RULES).diagnostics


def check_edits(original, chance, count):
    history = [original]
    snapshot = Snapshot(Source(""), RULES).updated(Source(original), RULES)
    for _ in range(count):
        is_undo = len(history) > chance.choice([1, 2, 4])
        history = history[:-1] if is_undo else [*history, edited(history[-1], chance)]
        source, previous = Source(history[-1]), snapshot.source.text
        snapshot = snapshot.updated(source, RULES)
        assert as_data(snapshot.reported) == as_data(full_check(source)), (previous, source.text)
        assert all(one.span.source is source for one in snapshot.diagnostics if one.span)


@pytest.mark.parametrize("seed", range(int(os.environ.get("MEMREFKIT_EDIT_SEEDS", "6"))))
def test_findings_after_edits_are_those_of_a_full_check(seed):
    dumps = "".join(f"// -----// IR Dump After P{n} //----- //\n{MODULE}" for n in range(2))
    texts = [MODULE, MODULE.replace("\n", "\r\n"), dumps]
    check_edits(texts[seed % 3], random.Random(seed), 120)


@pytest.mark.parametrize(
    ("steps", "names"),
    [
        ([("constant 4", "constant 3")], ["caller", "leaf", "leaf", "wrong"]),
        ([("offset: 8", "offset: 9")], ["cut"]),
        (
            [("@table : memref<4xf32>\n  func", "@table : memref<5xf32>\n  func")],
            ["caller", "cut", "leaf", "leaf", "wrong"],
        ),
        ([("// between", "// among")], ["leaf", "leaf", "wrong"]),
        ([("%i =", "scf.if { %i ="), ("scf.if {", "")], ["caller", "leaf", "leaf", "wrong"]),
    ],
)
def test_only_what_an_edit_bears_on_is_checked(monkeypatch, steps, names):
    snapshot = Snapshot(Source(""), RULES).updated(Source(MODULE), RULES)
    checked, check_part = [], incremental.check_part

    def spy(source, chunk, rules, functions, chosen, with_frame):
        checked.extend(source.text[one.start :].split("@")[1].split("(")[0] for one in chosen)
        return check_part(source, chunk, rules, functions, chosen, with_frame)

    monkeypatch.setattr(incremental, "check_part", spy)
    for old, new in steps:
        checked.clear()
        snapshot = snapshot.updated(Source(snapshot.source.text.replace(old, new)), RULES)
    assert sorted(checked) == names


def test_a_bug_that_lasts_over_the_dumps_of_a_log_is_reported_once():
    log = "".join(f"// -----// IR Dump After P{n} //----- //\n{MODULE}" for n in range(3))
    snapshot = Snapshot(Source(""), RULES)
    for text in log, f"\n{log}", log.replace("constant 4", "constant 3", 1):
        snapshot = snapshot.updated(source := Source(text), RULES)
        expected = full_check(source)
        assert as_data(snapshot.reported) == as_data(snapshot.reported) == as_data(expected)
        assert 0 < len(snapshot.reported) < len(snapshot.diagnostics) / 2


def test_an_open_bracket_in_a_head_bears_on_what_follows():
    snapshot = Snapshot(Source(""), RULES).updated(Source(MODULE), RULES)
    source = Source(MODULE.replace("!grid) {", "!grid {"))
    found = snapshot.updated(source, RULES).diagnostics
    assert as_data(found) == as_data(check_source(source, RULES).diagnostics)


def test_a_comment_above_a_function_bears_on_its_head():
    text = MODULE.replace("@wrong(", "@wrong(%a: f32, ")
    snapshot = Snapshot(Source(""), RULES).updated(Source(text), RULES)
    source = Source(text.replace("between", "memref: ignore[verify]"))
    found = snapshot.updated(source, RULES).diagnostics
    assert len(found) < len(snapshot.diagnostics)
    assert as_data(found) == as_data(check_source(source, RULES).diagnostics)


@given(st.text("ab\n"), st.text("ab\n"), st.sampled_from(["", "a" * 5000]))
def test_differences_turn_one_text_into_the_other(old, new, padding):
    old, new = (padding + text + padding for text in (old, new))
    edit = difference(old, new)
    assert apply_edits(old, [edit]) == new == apply_edits(old, differences(old, new))
    assert not (edit.text and edit.end > edit.start and old[edit.start] == edit.text[0])


LONG = "".join(
    f"func.func @f{n}(%a: memref<8xf32>) {{\n"
    + ("  %x = memref.subview %a[1] [2] [1] : memref<8xf32> to memref<2xf32>\n" * (n % 250 == 9))
    + "  func.call @f0(%a) : (memref<8xf32>) -> ()\n  return\n}\n"
    for n in range(600)
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("func.func @f300", "func.func f300"),
        ("@f300(%a: memref<8xf32>) {", "@f300(%a: memref<8xf32> {"),
        ("}\nfunc.func @f300", "func.func @f300"),
        ("func.func @f300", "func.func @new() {\nfunc.func @f300"),
        ("func.func @f300", "!half = memref<4x\nfunc.func @f300"),
    ],
)
def test_half_typed_text_in_a_long_module_leaves_the_other_findings(monkeypatch, old, new):
    snapshot = Snapshot(Source(""), RULES).updated(Source(LONG), RULES)
    source = Source(LONG.replace(old, new))
    monkeypatch.setattr(incremental, "check_chunk", lambda *_: pytest.fail("checked whole"))
    damaged = snapshot.updated(source, RULES)
    full = check_source(source, RULES).diagnostics
    first = [
        next(one for one in some if one.rule == "syntax") for some in (damaged.diagnostics, full)
    ]
    assert first[0].span == first[1].span
    kept = [one.span.text for one in damaged.diagnostics if one.rule != "syntax"]
    assert kept == ["memref.subview"] * 3
    mended = damaged.updated(Source(LONG), RULES)
    assert as_data(mended.diagnostics) == as_data(snapshot.diagnostics)
