"""`memref check` on the logs of pass pipelines."""

import json
import re
import subprocess
from itertools import permutations

import pytest

from memrefkit.checking import DEFAULT_RULES
from memrefkit.ir.source import Source
from memrefkit.pass_logs.dumps import check_dump, check_dumps
from memrefkit.pass_logs.history import first_sightings
from memrefkit.rechecking import Rechecker
from memrefkit.syntax.chunks import split_for_checking
from memrefkit.syntax.logs import as_log
from support.commands import check, run, write
from support.oracle import SHARED


def function(*indices, name="f", buffer="%m", op="affine.load", locs=()):
    lines = [f"func.func @{name}({buffer}: memref<4xf32>) {{"]
    for at, index in enumerate(indices):
        loc = f" loc({locs[at]})" if locs else ""
        if op == "memref.load":
            lines.append(f"  %c{at} = arith.constant {index} : index")
            index = f"%c{at}"
        lines.append(f"  %{at} = {op} {buffer}[{index}] : memref<4xf32>{loc}")
    return "\n".join([*lines, "  return", "}\n"])


def module(*functions):
    return "module {\n" + re.sub(r"(?m)^(?=.)", "  ", "".join(functions)) + "}\n"


def log(*dumps, header="// -----// IR Dump After P{} (p) //----- //"):
    return "".join(f"{header.format(n)}\n{dump}\n" for n, dump in enumerate(dumps))


def findings(text, shares=1):
    source = as_log(Source(text))
    parts = [check_dumps(source, DEFAULT_RULES, True, n, shares)[0] for n in range(shares)]
    return first_sightings([dump for part in parts for dump in part])


def spans(text, shares=1):
    """For each bug, the numbers of the passes that have it."""
    headers = [[one.after_pass, *one.later_dumps] for one in findings(text, shares)]
    return ["".join(re.search(r"\d|output", header)[0] for header in some) for some in headers]


A, B = '"k.py":3:1', '"k.py":9:1'
HISTORIES = {
    "unchanged": ([function(1), function(4), function(4), function(4)], ["123"]),
    "mended": ([function(4), function(4), function(1)], ["01"]),
    "renamed and moved": ([function(4), function(0, 1, 4, buffer="%arg0")], ["01"]),
    "lowered": ([function(4), function(4, op="memref.load")], ["01"]),
    "joined by another": ([function(4), function(7, 4), function(7)], ["01", "12"]),
    "twice in one dump": ([function(4, 5), function(4, 5)], ["01", "01"]),
    "out of sight for a while": ([function(4), function(1), function(4)], ["02"]),
    "in two functions": (
        [function(4), function(4, name="g"), module(function(4), function(4, name="g"))],
        ["02", "12"],
    ),
    "between dumps of another": ([function(4), function(1, name="g"), function(4)], ["02"]),
    "inlined": ([module(function(4, name="g"), function()), module(function(4))], ["01"]),
    "from another line": ([function(4, locs=[A]), function(4, locs=[B])], ["0", "1"]),
    "fused": ([function(4, locs=[A]), function(9, locs=[f"fused[{B}, {A}]"])], ["01"]),
    "a verifier's error": (["func.func @f() -> f32 {\n  return\n}\n"] * 3, ["012"]),
}


@pytest.mark.parametrize("name", HISTORIES)
@pytest.mark.parametrize("shares", [1, 3])
def test_a_bug_is_reported_once(name, shares):
    dumps, expected = HISTORIES[name]
    assert spans(log(*dumps), shares) == expected


def test_a_bug_says_how_long_it_lasts():
    (bug,) = findings(log(function(1), function(4), function(4), function(2)))
    assert bug.explanation[-2:] == [
        "it is not found in the dump before: After P0 (p)",
        "it lasts for 2 dumps, up to After P2 (p); it is not found in After P3 (p)",
    ]


NOISE = """
[INFO] tool.run: compiling {kernel
##[group]Build
my file.mlir:2:8: error: op was not bufferized
module {
^
my file.mlir:2:8: note: see current operation:
"builtin.module"() ({
  %0 = "arith.addi"() : () -> f32
}) : () -> ()
setup.py finished (2 steps)
  Total Execution Time: 0.0035 seconds
[
{"wall": {"duration": 0.1}, "passes": [
{}]}
]
"""


def each_line(change):
    return lambda text: "".join(change(n, line) for n, line in enumerate(text.splitlines(True)))


DISGUISES = {
    "plain": lambda text: text,
    "noise": lambda text: re.sub("(?m)^(?=// -----//)", NOISE, text) + NOISE,
    "crlf": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "github": each_line(lambda n, line: f"2031-03-0{n // 9 + 1}T10:00:{n:02}.1234567Z {line}"),
    "trimmed": each_line(lambda n, line: f"[{n * 7.5:8.3f}] {line}".rstrip() + "\n"),
    "syslog": each_line(lambda n, line: f"{'Dec 31' if n < 9 else 'Jan  1'} cc[12]: {line}"),
    "indented": each_line(lambda n, line: f"    {line}"),
    "coloured words": lambda text: re.sub(r"[a-z]{4,}", "\x1b[1;32m\\g<0>\x1b[0m", text),
    "coloured times": each_line(lambda n, line: f"\x1b[2m10:{n}\x1b[0m | \x1b[31m{line}"),
    "release 12": lambda text: re.sub("// -----// (.*) //----- //", r"// *** \1 ***", text),
    "release 11": lambda text: re.sub("// -----// (.*) //----- //", r"*** \1 ***", text),
}


@pytest.mark.parametrize("name", DISGUISES)
def test_a_log_is_read_as_people_have_it(name):
    text = DISGUISES[name](log(function(1), module(function(2, 4)), function(4)) + module())
    (bug,) = findings(text)
    _, line, column = bug.location
    written = text.removeprefix("\ufeff").split("\n")[line - 1]
    assert re.match(r"affine\W.*\[.*4.*\]", written[column - 1 :])
    assert (bug.after_pass, bug.later_dumps) == ("After P1 (p)", ["After P2 (p)"])


@pytest.mark.parametrize("name", ["plain", "noise", "github"])
def test_a_lone_cr_ends_a_line(name):
    text = DISGUISES[name](log(function(1), module(function(2, 4)), function(4)))
    (clean,), (bug,) = findings(text), findings(text.replace("\n", "\r"))
    assert (bug.location, bug.after_pass) == (clean.location, "After P1 (p)")


def test_the_output_after_the_dumps_is_checked_apart():
    aliased = "#m = affine_map<(d0) -> (d0)>\n" + module(function(4))
    assert spans(log(aliased) + "done\n" + aliased) == ["0output"]


def test_a_report_in_the_middle_of_the_output_is_no_error():
    torn = module(function(1)).replace("affine", f"aff==={'-' * 73}===\n  Total 0.1\nine")
    assert findings(log(function(1)) + torn) == []


def test_dumps_that_share_their_statements_have_the_findings_of_each_alone():
    load = (
        function(1)
        .replace("affine.load %m[1]", "affine.apply #m()")
        .replace(" : memref<4xf32>", "")
    )
    dumps = [
        function(1),
        function(4),
        function(1).replace("(%m: memref<4xf32>)", "(%m: memref<5xf32>)"),
        function(1).replace("[1]", "[1"),
        "#m = affine_map<() -> (1)>\n" + load,
        load,
        function(1).replace("func.func", "func"),
        function(1, op="memref.load").replace("arith.constant", "constant"),
        function(1).replace("return", "return %0 : f32"),
    ]
    source = Source(log(*[dump for pair in permutations(dumps, 2) for dump in pair]))
    rechecker = Rechecker(DEFAULT_RULES)
    for chunk in split_for_checking(source.text):
        shared = check_dump(source, chunk, rechecker, can_fix=False)
        alone = check_dump(source, chunk, Rechecker(DEFAULT_RULES), can_fix=False)
        assert [*map(str, shared[0].findings)] == [*map(str, alone[0].findings)]
        assert shared[1] == alone[1]


def test_an_old_spelling_is_reported_once():
    old = function(1, 2, op="memref.load").replace("arith.constant", "constant")
    assert spans(log(old, old)) == ["01"]


@pytest.mark.parametrize("damage", [lambda text: text[:-3], lambda text: text + "}\n"])
def test_a_damaged_dump_is_an_error(damage):
    assert [one.rule for one in findings(log(damage(function(1)), function(1)))] == ["syntax"]


def test_a_header_that_a_test_quotes_makes_no_log():
    assert as_log(Source("// CHECK: // -----// IR Dump After CSE (cse) //----- //\n")) is None


def test_pretty_locations_get_one_message():
    result = check("-", text=log(*[function(1).replace("}", "} k.mlir:1:1")] * 3))
    assert result.stdout.count("\n") == 1
    assert "--mlir-pretty-debuginfo" in result.stdout


def test_any_number_of_processes_says_the_same():
    padded = [function(*[1] * n, *[4] * (n > 20)) for n in range(120)]
    write({"a.log": DISGUISES["github"](log(*padded))})
    one, several = (run("memref", "check", "a.log", jobs) for jobs in ("-j1", "-j3"))
    assert (one.stdout, one.stderr) == (several.stdout, several.stderr)
    assert "it lasts for 99 dumps" in one.stdout


def test_fixing_keeps_the_timestamps():
    text = DISGUISES["github"](log(function(1).replace("func.func", "func")))
    assert check("--fix", "-", text=text).stdout == text


def test_a_finding_shows_its_location():
    text = function(4, locs=["#l"]) + '#k = loc("k.py":3:1)\n#l = loc(callsite(#k at "m"(#k)))'
    expected = 'loc(callsite("k.py":3:1 at "m"("k.py":3:1)))'
    assert expected in check("-", text=text).stdout
    (record,) = json.loads(check("--format=json", "-", text=text).stdout)
    assert record["loc"] == expected


@pytest.mark.oracle
@pytest.mark.parametrize(
    "flags",
    [
        "after-all",
        "before-all",
        "after-change --mlir-print-ir-after-all --mlir-timing --mlir-pass-statistics",
        "after-all --mlir-print-debuginfo --dump-pass-pipeline",
        "after-all --mlir-print-ir-module-scope --mlir-disable-threading --mlir-print-op-generic",
    ],
)
def test_real_logs(flags):
    pipeline = "--pass-pipeline=builtin.module(func.func(lower-affine,cse),symbol-dce)"
    used = function(4).replace(">) {", ">) -> f32 {").replace("return", "return %0 : f32")
    made = subprocess.run(
        ["mlir-opt-22", pipeline, *f"--mlir-print-ir-{flags}".split()],
        input=function(1, name="g") + used,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=True,
    )
    (bug,) = findings(made.stdout)
    assert (bug.rule, bug.later_dumps[-1]) == ("out-of-bounds", "the output")


@pytest.mark.shared
def test_the_sample_logs():
    results = {path.name: check(path).stdout for path in (SHARED / "faults/logs").iterdir()}
    assert 'loc("logs/two.mlir":2:8)' in results["one-bug-in-three-dumps.log"]
    counts = {name: text.count("\n") for name, text in results.items() if text}
    assert counts == {"one-bug-in-three-dumps.log": 1, "pretty-debuginfo.log": 1}
