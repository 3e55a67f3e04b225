"""Each text has the status that `mlir-opt --split-input-file --verify-diagnostics` gives it."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from memrefkit.cli import opt
from support.oracle import MLIR_OPT

FLAGS = ["t.mlir", "--split-input-file", "--verify-diagnostics", "-o", os.devnull]
SPLIT = "// -----\n"


def expect(place, text="incorrect", severity="error"):
    return f"// expected-{severity}{place} {{{{{text}}}}}\n"


def wrong(location="", name="f"):
    """One line, whose error is `'memref.load' op incorrect number of indices for load, ...`."""
    load = f"%r = memref.load %m[] : memref<4xf32> {location and f'loc({location})'}"
    return f"func.func @{name}(%m: memref<4xf32>) {{ {load} return }}\n"


def pattern(text):
    return expect("-re@+1", text) + wrong()


HERE, AWAY = '"t.mlir":2:1', '"kernel.py":2:1'
ON_THE_LINE = [
    *(HERE, '"t.mlir":2', '"t.mlir":0x2:1 to 4:5', f'"name"({HERE})', f'fused["name", {HERE}]'),
    *(f"callsite({HERE} at {AWAY})", f"callsite(unknown at {HERE})"),
    *(f"fused<loc({AWAY})>[{HERE}]", f'fused<loc({HERE})>["name"]'),
    '"a"(' * 8 + HERE + ")" * 8,
]
ELSEWHERE = [AWAY, '"t.mlir":1:1', '"./t.mlir":2:1', f"callsite({AWAY} at {HERE})"]
NOWHERE = ["unknown", '"name"', "fused[]", 'callsite("a" at unknown)']
TWICE = "func.func private @f() loc(unknown)\nfunc.func private @f()\n"

PASSING = [
    *(expect("@+1") + wrong(location) for location in ON_THE_LINE),
    *(expect("@unknown") + wrong(location) for location in NOWHERE),
    expect("@+1") + wrong("#a") + f'#b = loc({HERE})\n#a = loc("name"(#b))\n',
    "#a = loc(unknown)\n" + expect("@unknown") + wrong("#a"),
    wrong('"other.txt":2:1'),
    expect("@unknown", "see existing", "note") + expect("@+2", "redefinition") + TWICE,
    expect("@+1", "undeclared") + "memref.dealloc %x : memref<f32> loc(unknown)\n",
    expect("@+2") + SPLIT + wrong(),
    wrong() + SPLIT + expect("@-2"),
    wrong("unknown") + SPLIT + wrong("unknown") + expect("@unknown"),
    expect("@+1") + wrong().rstrip() + wrong(name="g"),
    expect("@+010") + "\n" * 7 + wrong(),
    wrong().rstrip() + expect("@above"),
    wrong().rstrip() + expect("@below").rstrip(),
    *map(pattern, ["memref{{[[:punct:]]}}load", "{{[[:<:]]}}inc", r"i{{\n}}c", r"{{[\n]}}c"]),
    *map(pattern, ["{{[]i]}}nc", "op{{[[.space.]]}}", "{{[[=i=]]}}nc", r"co{{(r)()\2}}e"]),
    *map(pattern, ["co{{r{2}e}}", "{{^'m}}", "{{[0-9]$}}", "{{x|(inc)+}}orrect", "{{()}}"]),
]
FAILING = [
    *(expect("@+1") + wrong(location) for location in ELSEWHERE + NOWHERE),
    *(expect("@unknown") + wrong(location) for location in ("", HERE, AWAY)),
    expect("@+2") + expect("@+1") + wrong().rstrip() + wrong(name="g"),
    (expect("@unknown") + wrong("unknown") + SPLIT) * 2,
    expect("@+1") + SPLIT + wrong(),
    expect("@+09") + "\n" * 8 + wrong(),
    expect("-re", "{{(}}"),
    expect("@+1").replace("\n", "\xa0\n") + wrong(),
    *map(pattern, [r"incorrect{{\s}}number", r"got {{\d}}", r"{{\b}}inc", "{{(?:i)}}nc", ""]),
    *map(pattern, ["{{i+?}}", "{{i*+}}", "{{i|}}", "{{}}", "{{i{,2}n}}", "{{i{256}x|i}}", "{{i"]),
    *map(pattern, ["{{[[:word:]]}}", "{{[a-c-i]}}", "{{[[:alpha:]-z]}}", r"{{(r)\1}}", "{{i)}}"]),
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other.txt").write_text(expect("@+1") + "\n")


def ours(text):
    Path("t.mlir").write_text(text, "utf-8")
    return opt.run(FLAGS)


def theirs(text):
    Path("t.mlir").write_text(text, "utf-8")
    return subprocess.run([MLIR_OPT, *FLAGS], capture_output=True, text=True, check=False)


def test_the_status():
    assert [text for text in PASSING if ours(text)] == []
    assert [text for text in FAILING if not ours(text)] == []


@pytest.mark.oracle
def test_mlir_has_the_same_status():
    assert [text for text in PASSING if theirs(text).returncode] == []
    assert [text for text in FAILING if not theirs(text).returncode] == []


@pytest.mark.oracle
def test_random_patterns_are_refused_and_matched_as_mlir_does(capsys):
    pieces = [*"inco.*+?|()[]^$-\\{,2 ", "[^", "{1,2} ", "[:alpha:]", "[.comma.]", r"\w", "[a-z]"]
    chance = random.Random(0)
    patterns = ["".join(chance.choices(pieces, k=chance.randint(1, 6))) for _ in range(3000)]
    text = SPLIT.join(pattern(f"{{{{{one}}}}}") for one in patterns)

    def verdicts(errors):
        found = dict(re.findall(r"t.mlir:(\d+):4: error: (invalid|expected)", errors))
        return [(one, found.get(str(3 * number + 1))) for number, one in enumerate(patterns)]

    ours(text)
    assert set(verdicts(capsys.readouterr().err)) == set(verdicts(theirs(text).stderr))
