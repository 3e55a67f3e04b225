"""`«old|new»` marks an edit that the update must make."""

from pathlib import Path

import pytest

from memrefkit.cli import opt
from support.fixing import new_text, old_text
from support.oracle import mlir_opt

LOAD = "%x = memref.load %m[] : memref<4xf32>"
INDICES = "'memref.load' op incorrect number of indices for load, expected 1 but got 0"


def function(*lines):
    body = "".join(f"{line}\n" for line in lines)
    return f"func.func @f(%m: memref<4xf32>) {{\n{body}  return\n}}\n"


def expect(place, text, severity="error"):
    return f"// expected-{severity}{place} {{{{{text}}}}}"


CASES = {
    "written": function(f"«|\t{expect('@+1', INDICES)}\n»\t{LOAD}"),
    "kept": function(expect(" @below", "number of"), LOAD),
    "a pattern is kept": function(expect("-re@+1", "got {{[0-9]}}"), LOAD),
    "refreshed": function(f"{LOAD}  {expect('«-re|»', f'«other {{{{.*}}}}|{INDICES}»')}"),
    "removed": function(
        f"«  {expect('@+1', 'gone')}\n|»  %c = arith.constant 0 : index« {expect('', 'gone')}|»",
        "  // why« expected-note {{gone}}|»",
    ),
    "a count is mended": function(
        expect("@+«3|2»", "number of"), f"«{expect('@+9', 'gone')}\n|»// a comment", LOAD
    ),
    "with its note": "«|" + expect("@+1", "prior use here", "note") + "\n»"
    + function(
        "«|"
        + expect(
            "@+1",
            "use of value '%m' expects different type than prior uses: "
            "'memref<5xf32>' vs 'memref<4xf32>'",
        )
        + "\n»memref.dealloc %m : memref<5xf32>"
    ),
    "with no place": function(f"«|{expect('@unknown', INDICES)}\n»{LOAD} loc(unknown)"),
    "once for equal errors": f"«|{expect('@+1', INDICES)}\n»"
    + (function(LOAD) + function(LOAD).replace("@f", "@g")).replace("\n", " ") + "\n",
    "beside an unknown op": function(
        '"acme.use"() : () -> ()', f"«{expect('@+1', 'gone')}\n|»%c = arith.constant 0 : index"
    ),
    "without our suggestion": function(
        "«|" + expect("@+1", "custom op 'memref.lod' is unknown") + "\n»memref.lod %m"
    ),
}  # fmt: skip
WHOLE = "// -----\n".join(CASES.values())


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def updated(text, *flags):
    Path("a.mlir").write_bytes(text.encode())
    assert opt.run(["--update-expected", "a.mlir", *flags]) == 0
    return Path("a.mlir").read_bytes().decode()


@pytest.mark.parametrize(
    "case",
    [*CASES.values(), WHOLE, "\ufeff" + CASES["with its note"], WHOLE.replace("\n", "\r\n")],
    ids=[*CASES, "all", "BOM", "CRLF"],
)
def test_exactly_these_edits_are_made(case):
    assert updated(old_text(case)) == new_text(case)
    assert updated(new_text(case)) == new_text(case)


@pytest.mark.oracle
def test_mlir_finds_what_is_expected():
    text = updated(old_text(WHOLE))
    done = mlir_opt(text, "--split-input-file", "--verify-diagnostics")
    assert (done.returncode, done.stderr) == (0, "")


PICK, LANE = "%0 = acme.pick %m[7] : memref<4xf32>", expect("@+1", "lane 7")
RUN = "// RUN: acme-opt %s -verify-diagnostics"
UNCHANGED = {
    "an unknown op": function(LANE, PICK),
    "its second line": function("acme.pick %m", LANE, ": memref<4xf32>"),
    "its region": function("acme.loop {", LANE, "memref.dealloc %m : memref<4xf32>", "}"),
    "its note": expect("@+1", "here", "note") + "\n" + function(LANE, PICK),
    "with no place": function(expect("@unknown", "lane 7"), PICK),
    "an error that it hides": function(LANE, PICK, LOAD),
    "an unknown type": function(LANE, "%a = memref.alloc() : memref<4x!acme.lane<7>>"),
    "an unknown attribute": function(LANE, "%c = arith.constant {acme.lane = 7} 0 : index"),
    "an alias": f"{LANE}\n#a = #acme.lane<7>\n",
    "a pass": f"{RUN} \\\n// RUN: --acme-lower\n{LANE}\n{function()}",
    "another marker": f"{RUN} -split-input-file='// =='\n{function()}// ==\n{function()}",
    "a banner": f"// {'-' * 20}\n// helpers\n// {'-' * 20}\n{function()}",
    "a short banner": "!a = f32\n// -----\n// helpers\n// -----\nfunc.func private @f(!a)\n",
    "a banner that is split": f"{RUN} -split-input-file\n// ----- helpers\n{function()}",
    "an error in another file": function(f'{LOAD} loc("kernel.py":3:4)'),
}


@pytest.mark.parametrize("text", UNCHANGED.values(), ids=UNCHANGED)
def test_what_cannot_be_judged_stays(text):
    assert updated(text) == text


def test_the_rest_of_such_a_file_is_updated(capsys):
    other = function(f"«|{expect('@+1', INDICES)}\n»{LOAD}").replace("@f", "@g")
    case = f"// {'-' * 20}\n{function(LANE, PICK)}{other}"
    assert updated(old_text(case)) == new_text(case)
    assert "a.mlir:3:4: warning: this expected-error cannot be checked" in capsys.readouterr().err


def test_a_pass_that_is_run_is_judged():
    case = f"{RUN} --pack-constants | FileCheck %s --check-prefix=A\n«{LANE}\n|»{function()}"
    assert updated(old_text(case), "--pack-constants") == new_text(case)
