import io
import json
import pickle
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix, Note
from memrefkit.ir.source import Source, Span
from memrefkit.report.formats import FORMATS
from memrefkit.report.snippets import columns, snippet
from support.reports import explained, written

TILE = """\
func.func @tile(%a: memref<8x16x4xf32>) {
  %t = memref.subview %a[0, 2, 0] [1, 8, 4] [1, 1, 1] : memref<8x16x4xf32> to memref<8x4xf32>
  return
}
"""


class FakeTerminal(io.StringIO):
    def isatty(self):
        return True


def at(text, word, message="wrong", path="a.mlir"):
    start = text.index(word)
    return Diagnostic(message, Span(Source(text, path), start, start + len(word)))


def underlined(output):
    """The part of the quoted line that stands over the marks, by terminal columns."""
    line, marks = output.splitlines()[1:3]
    start, end = marks.index("^"), marks.rindex("^") + 1
    return "".join(c for i, c in enumerate(line) if start <= columns(line[:i]) < end)


def test_text_shows_the_field_the_arithmetic_and_the_type():
    assert written(explained(TILE), "text").splitlines()[1:] == [
        f"  2 | {TILE.splitlines()[1]}",
        f"    | {' ' * 78}^^^^^^^^^^^^^^^ offset is 0, should be 8",
        "    = offset: 0*64 + 2*4 + 0*1 = 8; dim 0 is dropped",
        "    = help: write memref<8x4xf32, strided<[4, 1], offset: 8>>",
        "",
    ]


@pytest.mark.parametrize("format", FORMATS)
def test_line_ends_a_mark_and_a_worker_change_nothing(format):
    clean = written(explained(TILE), format)
    assert written(explained("\ufeff" + TILE.replace("\n", "\r\n")), format) == clean
    assert written(pickle.loads(pickle.dumps(explained(TILE))), format) == clean


@pytest.mark.parametrize("format", FORMATS)
def test_the_pass_is_named(format):
    dump = f"// -----// IR Dump After Tiling (tile) //----- //\n{TILE}"
    assert "After Tiling (tile)" in written(explained(dump), format)


@pytest.mark.parametrize("format", FORMATS)
def test_control_characters_stay_text(format):
    nasty = "\x1b[2J\r\n::error::\u202e\udcff"
    diagnostic = at(f"x {nasty}", "x", nasty, path=f"{nasty}.mlir")
    diagnostic.label, diagnostic.after_pass = Note(nasty), nasty
    diagnostic.notes, diagnostic.help = [Note(nasty)], [nasty]
    output = written([diagnostic], format)
    assert output.replace("\n", "").isprintable()
    assert "\n::error::" not in output


@pytest.mark.parametrize("format", FORMATS)
def test_a_finding_needs_no_place_and_no_text(format):
    found = [Diagnostic("lost"), Diagnostic("binary", Span(Source("", "b.mlir"), 0, 0))]
    output = written(found, format)
    assert "lost" in output
    assert "binary" in output


@pytest.mark.parametrize(
    "before", ["\t\t", "日本語 ", "e\u0301 ", "\x07\udcff", "y" * 5000, "語" * 500]
)
@pytest.mark.parametrize("after", ["", " z" * 3000])
def test_the_marks_stand_under_the_span(before, after):
    output = written([at(f"{before}here{after}\n", "here")], "text")
    assert underlined(output) == "here"
    assert max(map(columns, output.splitlines())) <= 160


@given(st.text("ab \t語\n", min_size=1, max_size=300), st.data(), st.integers(30, 80))
def test_no_line_of_a_snippet_is_too_wide(text, data, width):
    start = data.draw(st.integers(0, len(text)))
    span = Span(Source(text), start, data.draw(st.integers(start, len(text))))
    lines = [line for line in snippet(span, width) if line]
    assert any(line.length for line in lines)
    assert all(columns(line.text) <= width for line in lines)


def test_an_op_over_several_lines_shows_its_name_and_the_field():
    lines = written(explained(TILE.replace(" to ", "\n" * 9 + "to ")), "text").splitlines()
    assert [line[:9].rstrip() for line in lines[1:4]] == ["   2 |", "     :", "  11 | to"]


def test_a_note_has_its_own_place_and_line():
    diagnostic = at("first\nsecond\n", "second")
    diagnostic.notes = [Note("see", Span(diagnostic.span.source, 0, 5))]
    assert written([diagnostic], "text").endswith(
        "a.mlir:1:1: note: see\n  1 | first\n    | ^^^^^\n\n"
    )


def test_colour_is_for_a_terminal_that_wants_it(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in written(explained(TILE), "text", FakeTerminal())
    assert "\x1b[" not in written(explained(TILE), "text")
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in written(explained(TILE), "text", FakeTerminal())


def test_json_has_places_and_the_fix():
    diagnostic = at("é\n🙂 bad\n", "bad")
    diagnostic.fix = Fix("mend", (Edit(4, 7, "good"),))
    (record,) = json.loads(written([diagnostic], "json"))
    place = {"line": 2, "column": 3, "end_line": 2, "end_column": 6}
    assert record.items() >= {"path": "a.mlir", "rule": "verify", **place}.items()
    assert record["fix"] == {"title": "mend", "edits": [{**place, "text": "good"}]}
    assert json.loads(written([], "json")) == []


def test_github_escapes_properties_and_messages():
    diagnostic = at("x", "x", "100%\nsure", path="a,b:c%.mlir")
    assert written([diagnostic], "github") == (
        "::error file=a%2Cb%3Ac%25.mlir,line=1,endLine=1,col=1,endColumn=2,"
        "title=memrefkit (verify)::a,b:c%25.mlir:1:1: 100%25%0Asure\n"
    )


@pytest.mark.parametrize(
    ("path", "start"), [("my dir/é#1:.mlir", "my%20dir/"), ("/a b.mlir", "file:///")]
)
def test_sarif_has_uris_code_points_and_fixes(path, start):
    diagnostic = at("🙂 bad", "bad", "a '{' here", path)
    diagnostic.fix = Fix("mend", (Edit(2, 5, "good"),))
    (run,) = json.loads(written([diagnostic], "sarif"))["runs"]
    (result,) = run["results"]
    (change,) = result["fixes"][0]["artifactChanges"]
    uri = change["artifactLocation"]["uri"]
    assert uri.startswith(start)
    assert unquote(uri).removeprefix("file://") == path
    assert not set(uri.removeprefix("file:")) & set(" #:é")
    assert run["columnKind"] == "unicodeCodePoints"
    region = {"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 6}
    assert change["replacements"] == [
        {"deletedRegion": region, "insertedContent": {"text": "good"}}
    ]
    assert result["message"]["text"] == "a '{{' here"
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
