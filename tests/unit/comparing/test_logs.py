"""Which pass of a log is blamed, and what the command says."""

import json
import os
import pty
import shlex
import subprocess

import numpy as np
import pytest

from memrefkit import compare, parse
from support.commands import command_line, run, write


def callee(op="addi"):
    return f"""func.func private @step(%x: i32) -> i32 {{
  %g = memref.get_global @k : memref<i32>
  %k = memref.load %g[] : memref<i32>
  %y = arith.{op} %x, %k : i32
  return %y : i32
}}
"""


def caller(name="%y", extra=""):
    return f"""func.func @main(%m: memref<3xi32>, %n: i32) {{
  {name} = call @step(%n) : (i32) -> i32 {extra}
  affine.store {name}, %m[1] : memref<3xi32>
  return
}}
"""


def module(*functions):
    return (
        "module {\nmemref.global constant @k : memref<i32> = dense<3>\n"
        + "".join(functions)
        + "}\n"
    )


def log(*dumps, when="After"):
    return "".join(
        f"// -----// IR Dump {when} P{n} //----- //\n{one}\n" for n, one in enumerate(dumps)
    )


GOOD, BAD = module(callee(), caller()), module(callee("subi"), caller())
OPAQUE = module(callee(), caller(extra='"my.op"() : () -> ()'))
LOGS = {
    "whole modules": (log(GOOD, GOOD, BAD, BAD), "After P2"),
    "functions put back": (log(GOOD, caller("%z"), callee("subi"), caller()), "After P2"),
    "functions first": (log(caller(), caller("%z"), callee(), callee("subi"), BAD), "After P3"),
    "dumps before each pass": (log(GOOD, GOOD, BAD, when="Before"), "After P1"),
    "the last pass of those": (log(GOOD, GOOD, when="Before") + BAD, "After P1"),
    "across a stage": (log(GOOD, OPAQUE, BAD), "After P2"),
    "from the first that runs": (log(OPAQUE, GOOD, BAD), "After P2"),
    "no change": (log(GOOD, caller("%z"), OPAQUE, GOOD) + GOOD, None),
    "lone CR line ends": (log(GOOD, GOOD, BAD).replace("\n", "\r"), "After P2"),
    "a pass that failed": (log(GOOD, GOOD, BAD).replace("P2", "P2 Failed (p)"), None),
}


@pytest.mark.parametrize("name", LOGS)
def test_the_first_wrong_pass_is_blamed(name):
    text, blamed = LOGS[name]
    outcome = compare(text)
    assert [one.after_pass for one in outcome.findings] == [blamed] * bool(blamed)
    assert outcome.agrees == (blamed is None)


def test_skipped_dumps_are_named():
    outcome = compare(LOGS["across a stage"][0])
    assert (
        "may also be in a stage that was skipped: After P1" in outcome.findings[0].explanation[-1]
    )
    assert "skipped @main in After P1: cannot run 'my.op'" in outcome.summary()


def test_the_input_file_tests_the_first_pass():
    assert "not tested: the log starts after P0" in compare(log(BAD, BAD)).summary()
    assert compare(GOOD, log(BAD, BAD)).findings[0].after_pass == "After P0"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write({"good.mlir": GOOD, "bad.mlir": BAD, "opaque.mlir": OPAQUE})


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("good.mlir good.mlir", 0, "inputs (testing, not proof)"),
        ("good.mlir bad.mlir --seed 7", 1, "1 function differs"),
        ("good.mlir opaque.mlir", 2, "nothing could be compared"),
        ("good.mlir", 2, "is in two stages"),
        ("good.mlir absent.mlir", 2, "absent.mlir"),
        ("good.mlir bad.mlir --entry other", 2, "there is no function @other"),
        ("good.mlir bad.mlir --inputs 1", 2, "it takes 2 arguments, not 1"),
        ("good.mlir bad.mlir --rtol=-1", 2, "rtol must not be negative"),
    ],
)
def test_status_and_summary(arguments, status, words):
    result = run("memref", "compare", *arguments.split())
    assert result.returncode == status
    assert words in result.stderr


@pytest.mark.usefixtures("folder")
def test_the_printed_commands_repeat_a_difference():
    np.save("m.npy", np.int32([0, 0, 0]))
    options = "--format=json", "--save-inputs=saved", "--inputs", "m.npy", "-10"
    (record,) = json.loads(run("memref", "compare", "-", *options, text=log(GOOD, BAD)).stdout)
    assert record["message"] == "element [1] of argument 1 of @main is -13, but was -7"
    for line in record["help"]:
        assert run(*shlex.split(line.partition(": ")[2])).returncode == 0
    assert [np.load(f"saved/main-{when}-out1.npy")[1] for when in ("after", "before")] == [-13, -7]


@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize("format", ["concise", "github", "sarif"])
def test_each_format(format):
    result = run("memref", "compare", "good.mlir", "bad.mlir", f"--format={format}")
    assert "changed-result" in result.stdout


@pytest.mark.usefixtures("folder")
def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    line = command_line("memref", "compare", "-")
    subprocess.run(
        line,
        input=log(GOOD, callee("addi").replace("%x, %k", "%k, %x")),
        text=True,
        stderr=theirs,
        check=True,
    )
    assert b"\r[####" in os.read(ours, 10_000)
    os.close(ours)
    os.close(theirs)


def test_a_folder_of_dumps_is_read_in_the_order_of_its_numbers(tmp_path):
    dumps = {"2_a": GOOD, "f/2_9_b": callee("muli"), "f/2_10_c": callee("subi"), "10_d": BAD}
    (tmp_path / "f").mkdir()
    for name, text in dumps.items():
        (tmp_path / f"{name}.mlir").write_text(log(text).replace("P0", name[-1]))
    (finding,) = compare(tmp_path).findings
    assert finding.after_pass == "After b"


@pytest.mark.usefixtures("folder")
def test_differences_of_functions_with_one_name_are_saved_apart():
    def cases(op):
        return "// -----\n".join(
            f"""func.func @f(%t: tensor<{size}xi32>) -> tensor<{size}xi32> {{
              %r = arith.{op} %t, %t : tensor<{size}xi32>
              return %r : tensor<{size}xi32> }}\n"""
            for size in (2, 3)
        )

    findings = compare(cases("addi"), cases("subi"), save_inputs="saved").findings
    commands = [shlex.split(one.help[0].partition(": ")[2]) for one in findings]
    assert [run(*one).stdout for one in commands] == ["(0, 0)\n", "(0, 0, 0)\n"]


@pytest.mark.usefixtures("folder")
def test_the_printed_command_loads_what_the_comparison_did():
    op = """import memrefkit as mk
@mk.register_op
class Seven(mk.Runnable):
    name = "my.seven"
    result = mk.Result()
    def run(self):
        return 7
"""
    text = "func.func @f() -> i32 {{ %r = {} return %r : i32 }}"
    write({"my.py": op, "a.mlir": text.format("arith.constant 6 : i32")})
    write({"b.mlir": text.format('"my.seven"() : () -> i32')})
    result = run("memref", "compare", "a.mlir", "b.mlir", "--load=my.py", "--format=json")
    (record,) = json.loads(result.stdout)
    assert run(*shlex.split(record["help"][0].partition(": ")[2])).stdout == "7\n"


def test_modules_are_numbered_as_texts_are():
    (finding,) = compare(*map(parse, [GOOD, GOOD, BAD])).findings
    assert "it was last right in stage 2" in finding.explanation
