"""The examples of the manual run, and give what it says.

A `pycon` block is a doctest and a `python` block is executed, with one namespace a page. A block
with `title="name"` is written to that file. In a `console` block each `$ command` is run, and must
print the text under it, where `...` stands for anything.
"""

import doctest
import os
import re
import shutil
import subprocess
import sysconfig

import pytest

from support.oracle import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)


def has_examples(page):
    return any(block[1] in ("pycon", "python", "console") for block in BLOCK.finditer(read(page)))


def read(page):
    return page.read_text(encoding="utf-8")


def as_parameter(page):
    needs_oracle = re.search(r"^\$ .*mlir-(opt|runner)-22", read(page), re.MULTILINE) is not None
    return pytest.param(page, id=page.name, marks=[pytest.mark.oracle] * needs_oracle)


def run_console(text):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = subprocess.run(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={**os.environ, "PATH": path, "PYTHONUTF8": "1"},
            check=False,
        )
        want, got = (
            "\n".join(map(str.rstrip, one.splitlines())) for one in (expected, done.stdout)
        )
        is_equal = doctest.OutputChecker().check_output(want.strip(), got.strip(), doctest.ELLIPSIS)
        assert is_equal, f"$ {command}\n{got}"


@pytest.mark.parametrize("page", [as_parameter(page) for page in PAGES if has_examples(page)])
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "example"}
    for language, title, text in BLOCK.findall(read(page)):
        if title:
            (tmp_path / title).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), namespace)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, namespace, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            namespace.update(test.globs)
        elif language == "console":
            run_console(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", BLOCK.sub("", read(page)))
    assert [target for target in targets if not (page.parent / target).exists()] == []
