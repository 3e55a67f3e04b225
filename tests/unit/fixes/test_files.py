import os
import random
import shutil
import subprocess

import pytest

from memrefkit.fixes.files import replace_file, unified_diff
from memrefkit.syntax.files import encode, load_source

ODD_BYTES = b"\xef\xbb\xbf// caf\xe9\x0c\r\nold\r\n"


def test_mode_links_and_bytes_stay(tmp_path):
    file, link = tmp_path / "a.mlir", tmp_path / "link.mlir"
    file.write_bytes(ODD_BYTES)
    file.chmod(0o750)
    link.symlink_to("a.mlir")
    replace_file(str(link), load_source(str(link)).text.replace("old", "new"))
    assert file.read_bytes() == ODD_BYTES.replace(b"old", b"new")
    assert link.is_symlink()
    assert file.stat().st_mode & 0o777 == 0o750
    assert sorted(os.listdir(tmp_path)) == ["a.mlir", "link.mlir"]


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_loses_nothing(tmp_path, monkeypatch, step):
    def fail(*arguments):
        raise OSError("no space left")

    file = tmp_path / "a.mlir"
    file.write_text("old")
    monkeypatch.setattr(os, step, fail)
    with pytest.raises(OSError, match="no space left"):
        replace_file(str(file), "new")
    assert (file.read_text(), os.listdir(tmp_path)) == ("old", ["a.mlir"])


def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(OSError, match="not a regular file"):
        replace_file(str(tmp_path / "pipe"), "new")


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
