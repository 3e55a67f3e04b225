"""`«old|new»` marks an edit that the update must make."""

import pytest

from memrefkit.fixes.expected import updated_expectations
from memrefkit.ir.source import Source
from memrefkit.ir.verification.verifier import verify
from memrefkit.syntax.chunks import split_as_mlir_does
from memrefkit.syntax.reader import read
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
    "without our suggestion": function(
        "«|" + expect("@+1", "custom op 'memref.lod' is unknown") + "\n»memref.lod %m"
    ),
}  # fmt: skip
WHOLE = "// -----\n".join(CASES.values())


def updated(text):
    source = Source(text)
    chunks = []
    for chunk in split_as_mlir_does(text):
        reading = read(source, chunk.start, chunk.end)
        chunks.append((chunk, reading.as_mlir_reports or verify(reading.module).as_mlir_reports))
    return updated_expectations(source, chunks)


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
    text = updated(old_text(WHOLE) + "// ----- %x = memref.alloc() : memref<?xf32>")
    done = mlir_opt(text, "--split-input-file", "--verify-diagnostics")
    assert (done.returncode, done.stderr) == (0, "")
