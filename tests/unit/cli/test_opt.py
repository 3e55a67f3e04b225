import os
import resource
from pathlib import Path

import pytest

from support.commands import BAD, GOOD, OLD, run, write


def opt(*arguments, text=""):
    return run("memref-opt", *arguments, text=text)


def test_old_spellings_are_printed_anew_with_no_warning():
    result = opt(text=OLD)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.startswith("module {\n  func.func @f(%arg0: memref<8xf32>) {\n")


@pytest.mark.parametrize(
    ("arguments", "text", "message"),
    [
        ([], BAD, "<stdin>:2:8: error: expected result type"),
        (["--no-such-flag"], GOOD, "no-such-flag"),
        (["a.mlir", "b.mlir"], "", "unrecognized arguments: b.mlir"),
        (["absent.mlir"], "", "cannot open input file 'absent.mlir'"),
        (["-o", "absent/out"], GOOD, "cannot open output file 'absent/out'"),
        ([], "\0f\0u", "NUL bytes"),
        (["-verify-diagnostics"], BAD, "unexpected error: expected result type"),
        (["-verify-diagnostics"], f"// expected-error@+1 {{{{x}}}}\n{GOOD}", "was not produced"),
    ],
)
def test_every_failure_exits_with_one(arguments, text, message):
    result = opt(*arguments, text=text)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr


def test_only_a_run_that_succeeds_writes_its_output():
    assert (opt("-o", "out", text=BAD).returncode, Path("out").exists()) == (1, False)
    assert opt("-o", "out", text=GOOD).stdout == ""
    assert Path("out").read_text() == opt(text=GOOD).stdout


@pytest.mark.parametrize(
    ("flag", "marker"), [("-split-input-file", "// -----"), ("--split-input-file=// ==", "// ==")]
)
def test_the_parts_of_a_split_file_stand_alone(flag, marker):
    result = opt(flag, text=f"{marker}\n".join([GOOD, BAD, GOOD]))
    assert (result.returncode, result.stdout.count("func.func @f")) == (1, 2)
    assert result.stderr.startswith("<stdin>:6:8: error: ")


def test_updated_expectations_are_met_and_all_else_stays():
    text = f"{BAD}// -----\n{BAD}".replace("\n", "\r\n")
    write({"a.mlir": text})
    assert opt("--update-expected", "a.mlir").returncode == 0
    lines = Path("a.mlir").read_bytes().decode().splitlines(keepends=True)
    assert "".join(line for line in lines if "expected-error" not in line) == text
    assert opt("--split-input-file", "--verify-diagnostics", "a.mlir").returncode == 0


def test_a_failed_write_leaves_the_target():
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (16, 16))

    write({"a.mlir": GOOD})
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}
    result = run("memref-opt", "a.mlir", "-o", "a.mlir", preexec_fn=limit, env=environment)
    assert (result.returncode, Path("a.mlir").read_text()) == (1, GOOD)
    assert "File too large" in result.stderr


def test_the_output_may_be_a_device():
    assert opt("-o", "/dev/null", text=GOOD).returncode == 0
    assert opt("-o", "/dev/stdout", text=GOOD).stdout == opt(text=GOOD).stdout
