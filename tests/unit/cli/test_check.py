import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import pytest

from memrefkit.cli import batch
from support.commands import BAD, GOOD, MENDED, OLD, check, places, run, write


@pytest.mark.parametrize(
    ("text", "options", "status", "summary"),
    [
        (GOOD, [], 0, "1 file, 2 ops verified, 0 unchecked, 0 errors"),
        ('"a.b"() : () -> ()', [], 0, "1 unchecked, 0 errors"),
        ("", [], 0, "0 ops verified"),
        (BAD, [], 1, "1 error (1 fixable with --fix)"),
        (BAD, ["--ignore=verify"], 0, "0 errors"),
        (BAD, ["--fix"], 0, "0 errors (1 fixed)"),
        (BAD, ["--diff"], 1, "0 errors (1 would be fixed)"),
        (GOOD, ["--diff"], 0, "(0 would be fixed)"),
        (OLD, [], 0, "0 errors, 1 warning"),
        ("func.func @f(", ["--ignore=all"], 1, "1 error"),
        (GOOD, ["-j0"], 2, "--jobs must be at least 1"),
        (GOOD, ["--select=verfy"], 2, "unknown rule 'verfy'; did you mean 'verify'?"),
        (GOOD, ["--load=absent.py"], 2, "absent.py"),
    ],
)
def test_status_and_summary(text, options, status, summary):
    write({"a.mlir": text})
    result = check("a.mlir", *options)
    assert result.returncode == status
    assert summary in result.stderr


def test_a_file_that_cannot_be_read_costs_only_itself():
    write({"a.mlir": BAD, "z.mlir": BAD})
    os.symlink("loop.mlir", "loop.mlir")
    os.symlink("nowhere", "broken.mlir")
    result = check(".", "absent.mlir")
    assert (result.returncode, places(result)) == (2, ["a.mlir:2", "z.mlir:2"])
    complaints = [line.split(": ")[1] for line in result.stderr.splitlines()[:-1]]
    assert complaints == ["broken.mlir", "loop.mlir", "absent.mlir"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (BAD.encode("utf-16"), "is UTF-16"),
        (BAD.encode("utf-16-be"), "NUL bytes"),
        (b"ML\xefR\x0dMLIR22\0", "MLIR bytecode"),
    ],
)
def test_what_is_not_text_is_named_and_never_rewritten(data, cause):
    write({"a.mlir": data, "b.mlir": BAD})
    result = check("--fix", ".")
    assert (result.returncode, places(result)) == (1, ["a.mlir:1"])
    assert cause in result.stdout
    assert (Path("a.mlir").read_bytes(), Path("b.mlir").read_text()) == (data, MENDED)


def test_a_fix_keeps_every_other_byte():
    def saved(text):
        return b"\xef\xbb\xbf// caf\xe9\r\n" + text.replace("\n", "\r\n").rstrip().encode()

    write({"a.mlir": saved(BAD)})
    check("--fix", "a.mlir")
    assert Path("a.mlir").read_bytes() == saved(MENDED)


def test_a_failed_write_loses_nothing():
    write({"a.mlir": BAD})
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))  # noqa: E731
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    result = check("--fix", "a.mlir", preexec_fn=limit, env=environment)
    assert result.returncode == 2
    assert "a.mlir: not fixed: File too large" in result.stderr
    assert (os.listdir(), Path("a.mlir").read_text()) == (["a.mlir"], BAD)


def test_standard_input_is_repaired_to_standard_output():
    assert places(check("-", text=BAD)) == ["<stdin>:2"]
    assert check("--fix", "-", text=BAD).stdout == MENDED
    assert check("--fix", "-", text=GOOD).stdout == GOOD


def test_a_diff_writes_nothing():
    write({"a.mlir": BAD})
    assert f"\n+{MENDED.splitlines()[1]}\n" in check("--diff", "--fix", "a.mlir").stdout
    assert Path("a.mlir").read_text() == BAD


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{GOOD}// -----\n{BAD}", ["<stdin>:6"]),
        (f"// RUN: opt -split-input-file\n{GOOD}// -----\n{GOOD}", []),
        (f"// RUN: opt\n{GOOD}// -----\n{GOOD}", ["<stdin>:6"]),
        (BAD.replace("  %v", "  // expected-error @below {{other words}}\n  %v"), []),
    ],
)
def test_lit_tests_are_read_as_their_run_lines_say(text, expected):
    assert places(check("-", text=text)) == expected


def test_a_finding_in_a_dump_names_its_pass():
    caller = GOOD.replace("  return", "  call @elsewhere() : () -> ()\n  return")
    log = (
        f"// -----// IR Dump After CSE (cse) //----- //\n{caller}\n"
        "in.mlir:3:1: warning: a message of the compiler\n"
        f"// -----// IR Dump After Tile Failed (tile) //----- //\n{BAD}"
    )
    (finding,) = json.loads(run("memref", "check", "--format=json", "-", text=log).stdout)
    assert (finding["line"], finding["pass"]) == (10, "After Tile Failed (tile)")


@pytest.mark.parametrize(("length", "listing"), [(40, 40), (200, 11)])
def test_the_shared_fix_of_a_chain_is_repeated_within_a_limit(length, listing):
    view = "%v{} = memref.subview %v{}[1] [%i] [1] : memref<?xf32> to memref<?xf32>\n"
    views = "".join(view.format(n + 1, n) for n in range(length))
    write({"a.mlir": f"func.func @f(%v0: memref<?xf32>, %i: index) {{\n{views}return\n}}"})
    records, log = (json.loads(check(f"--format={one}", ".").stdout) for one in ("json", "sarif"))
    fixes = [one["fix"] for one in records]
    assert [len(fix["edits"]) for fix in fixes[:listing]] == [2 * length - 1] * listing
    assert [fix["same_as"]["line"] for fix in fixes[listing:]] == [2] * (length - listing)
    assert sum("fixes" in one for one in log["runs"][0]["results"]) == listing


def test_a_read_only_file_is_reported_and_not_fixed():
    write({"a.mlir": BAD})
    Path("a.mlir").chmod(0o444)
    result = check("--fix", "a.mlir")
    assert (result.returncode, places(result), Path("a.mlir").read_text()) == (2, ["a.mlir:2"], BAD)
    assert "a.mlir: not fixed: the file is read-only" in result.stderr


def test_an_edit_made_during_a_fix_is_kept(monkeypatch):
    def check_and_edit(*arguments, real=batch.check_source):
        write({"a.mlir": f"{BAD}// mine\n"})
        return real(*arguments)

    write({"a.mlir": BAD})
    monkeypatch.setattr(batch, "check_source", check_and_edit)
    (outcome,) = batch.check_all([batch.Job("a.mlir", ["verify"], "write")], 1)
    assert "changed after it was read" in outcome.failure.reason
    assert Path("a.mlir").read_text() == f"{BAD}// mine\n"


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_a_diff_applies_however_the_file_is_named():
    names = ["in/a.mlir", "in/b.mlir", "in/c.mlir", "out.mlir"]
    write(dict.fromkeys(names, BAD))
    Path("in/link").symlink_to("c.mlir")
    inside = check("--diff", Path("in/a.mlir").resolve(), "../in/b.mlir", "link", cwd="in")
    subprocess.run(["patch", "-p0"], input=inside.stdout, text=True, cwd="in", check=True)
    outside = check("--diff", "../out.mlir", cwd="in")
    assert "patch -p0 -d /" in outside.stderr
    subprocess.run(["patch", "-p0", "-d", "/"], input=outside.stdout, text=True, check=True)
    assert [Path(name).read_text() for name in names] == [MENDED] * 4


def test_sarif_describes_its_rules_and_tells_of_a_file_that_was_not_read():
    write({"a.mlir": BAD})
    (clean,) = json.loads(check("--format=sarif", "a.mlir").stdout)["runs"]
    (rule,) = clean["tool"]["driver"]["rules"]
    assert rule["shortDescription"]["text"].startswith("An op or a type that")
    assert "would reject this op" in rule["fullDescription"]["text"]
    assert clean["invocations"] == [{"executionSuccessful": True, "toolExecutionNotifications": []}]
    (failed,) = json.loads(check("--format=sarif", "absent.mlir").stdout)["runs"][0]["invocations"]
    (notification,) = failed["toolExecutionNotifications"]
    assert not failed["executionSuccessful"]
    assert notification["message"]["text"] == "absent.mlir: No such file or directory"


def test_a_fix_that_reaches_an_unchecked_op_is_no_success():
    use = "  acme.use %v\n  return"
    write({"a.mlir": BAD.replace("  return", use)})
    result = check("--fix", "a.mlir")
    assert (result.returncode, places(result)) == (1, ["a.mlir:3"])
    assert result.stderr.endswith("(1 fixed, but not confirmed for 1 use by unchecked ops)\n")
    assert Path("a.mlir").read_text() == MENDED.replace("  return", use)


def test_the_summary_counts_accesses():
    loads = "  affine.load %m[0] : memref<8xf32>\n" * 2
    result = check("-", text=GOOD.replace("  return", f"{loads}  return"))
    assert "2 accesses proved in bounds, 0 undecided, 0 errors" in result.stderr
