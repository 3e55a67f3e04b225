import random
import shutil
import subprocess

import pytest

from memrefkit.report.diff import unified_diff
from memrefkit.syntax.files import encode


def test_a_diff_shows_only_the_changed_lines():
    old = "same\n" * 50_000
    diff = unified_diff("a.mlir", old + "x\n" + old, old + "y\n" + old)
    context = " same\n" * 3
    assert diff == f"--- a.mlir\n+++ a.mlir\n@@ -49998,7 +49998,7 @@\n{context}-x\n+y\n{context}"
    assert unified_diff("a.mlir", old, old) == ""


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
def test_diffs_apply(tmp_path):
    chance = random.Random(0)
    lines = ["a\n", "b\r\n", "}\n", "\n", "caf\udce9\x0c\n", "-- x\n"]
    wanted, diffs = {}, []
    for number in range(200):
        old = chance.choices(lines, k=chance.randrange(1, 40))
        new = list(old)
        for _ in range(chance.randrange(1, 5)):
            at = chance.randrange(len(new) + 1)
            new[at : at + chance.randrange(2)] = chance.choices(lines, k=chance.randrange(3))
        before, after = ("".join(side) + chance.choice(["z\n", "z"]) for side in (old, new))
        name = f"{number}{chance.choice(['', ' x', chr(9)])}.mlir"
        (tmp_path / name).write_bytes(encode(before))
        wanted[name] = encode(after)
        diffs.append(unified_diff(name, before, after))
    subprocess.run(["patch", "-sp0"], input=encode("".join(diffs)), cwd=tmp_path, check=True)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == wanted
