import os
import random
import shutil
import subprocess

import pytest

from memrefkit.cli.discovery import find_files
from memrefkit.cli.settings import SettingsFinder
from support.commands import BAD, check, places, write

TREE = ["a/b/x.mlir", "a/x.mlir", "b/y.mlir", "x.mlir"]


def found(*paths, **options):
    return find_files(paths or ["."], SettingsFinder(), pytest.fail, **options)


@pytest.fixture(autouse=True)
def _tree(_in_an_empty_folder):
    write(dict.fromkeys([*TREE, "notes.txt", ".git/z.mlir"], BAD))


def test_each_file_comes_once_and_in_order():
    assert found() == TREE
    assert found("x.mlir", "a", "./x.mlir", "notes.txt") == ["x.mlir", *TREE[:2], "notes.txt"]


def test_links_to_folders_and_pipes_are_passed_over():
    os.symlink("..", "a/up")
    os.mkfifo("pipe.mlir")
    assert found() == TREE


@pytest.mark.parametrize(
    ("outer", "inner", "left"),
    [
        ("b", "", ["a/x.mlir", "x.mlir"]),
        ("/b/", "", ["a/b/x.mlir", "a/x.mlir", "x.mlir"]),
        ("x.mlir/", "", TREE),
        ("x.mlir", "!/x.mlir", ["a/x.mlir", "b/y.mlir"]),
        ("x.mlir", "!b", ["b/y.mlir"]),
        ("**/b\n!a/", "", ["a/x.mlir", "x.mlir"]),
        ("a\n!a/x.mlir", "", ["b/y.mlir", "x.mlir"]),
        ("*\n!*/\n!y.mlir", "", ["b/y.mlir"]),
        ("\ufeffa\r\n\\\r\n[z-a]\r\n!\r\n# b\r\n", "", ["b/y.mlir", "x.mlir"]),
    ],
)
def test_gitignore_means_what_it_does_to_git(outer, inner, left):
    write({".gitignore": outer, "a/.gitignore": inner})
    assert found() == left


def test_gitignore_above_counts_but_not_against_what_is_named():
    write({".gitignore": "/a/x.mlir\n"})
    assert found("a") == ["a/b/x.mlir"]
    write({".gitignore": "a/\n"})
    assert found("a/b", "a/x.mlir") == ["a/b/x.mlir", "a/x.mlir"]


def test_exclude_is_relative_to_the_settings(monkeypatch):
    write({"memrefkit.toml": 'exclude = ["./b", "a/*.mlir"]'})
    assert found() == ["a/b/x.mlir", "x.mlir"]
    monkeypatch.chdir("a")
    assert found() == ["b/x.mlir"]


def test_what_is_named_is_excluded_only_by_force():
    write({"memrefkit.toml": 'exclude = ["a"]'})
    assert found(*TREE) == TREE
    assert places(check("--force-exclude", *TREE)) == ["b/y.mlir:2", "x.mlir:2"]
    assert check("--force-exclude", "a").returncode == 0


def test_a_folder_that_cannot_be_listed_costs_only_itself(monkeypatch):
    def scandir(path, real=os.scandir):
        if path == "a":
            raise PermissionError(13, "Permission denied", path)
        return real(path)

    errors = []
    monkeypatch.setattr(os, "scandir", scandir)
    assert find_files(["."], SettingsFinder(), errors.append) == TREE[2:]
    assert [error.filename for error in errors] == ["a"]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_random_gitignores_leave_what_git_leaves():
    shutil.rmtree(".git")
    subprocess.run(["git", "init", "-q"], check=True)
    write(dict.fromkeys(["a/a/a/x.mlir", "a/b/b/y.mlir", "b/a/x.mlir", "b/x.mlir/x.mlir"], BAD))
    chance = random.Random(0)

    def line():
        parts = chance.choices(["a", "b", "*", "**", "x.mlir", "?.mlir"], k=chance.randint(1, 3))
        ends = chance.choice(["", "", "/"]), chance.choice(["", "", "/", " "])
        return chance.choice(["", "!"]) + "/".join(parts).join(ends)

    listing = ["git", "ls-files", "--others", "--exclude-per-directory=.gitignore", "*.mlir"]
    for _ in range(300):
        patterns = "\n".join(line() for _ in range(4))
        write({".gitignore": patterns})
        assert sorted(found()) == subprocess.check_output(listing, text=True).split(), patterns
