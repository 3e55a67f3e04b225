import os
import subprocess
import sys
import sysconfig
from pathlib import Path

MEMREF_OPT = Path(sysconfig.get_path("scripts"), "memref-opt")
WRONG = """\
func.func @f(%m: memref<4xf32>) {
  %0 = memref.cast %m : memref<4xf32> to memref<5xf32>
  return
}
"""


def memref_opt(*arguments, **options):
    return subprocess.run([MEMREF_OPT, *arguments], capture_output=True, text=True, **options)


def test_a_pass_is_found_by_its_entry_point(tmp_path):
    (tmp_path / "mine.py").write_text("def run(module):\n    module.body.first.erase()\n")
    info = tmp_path / "mine-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[memrefkit.passes]\nempty = mine:run\ngone = no:run\n")
    options = {"input": "func.func private @f()", "env": {**os.environ, "PYTHONPATH": tmp_path}}
    assert memref_opt("--empty", **options).stdout.split() == ["module", "{", "}"]
    assert "  --empty\n" in memref_opt("--help", **options).stdout
    assert "cannot load the pass 'gone' (no:run)" in memref_opt("--gone", **options).stderr


def test_only_the_named_pass_is_imported(tmp_path):
    path = tmp_path / "empty.mlir"
    path.write_text("")
    program = (
        "import sys; from memrefkit.cli.opt import run; run(sys.argv[1:]);"
        "print(*[m for m in sys.modules if m.startswith(('memrefkit.passes.', 'importlib.meta'))])"
    )
    dce = "memrefkit.passes.common memrefkit.passes.common.side_effects memrefkit.passes.dce"
    for flags, imported in ([], ""), (["--dce"], dce):
        command = [sys.executable, "-c", program, path, "-o", os.devnull, *flags]
        assert subprocess.check_output(command, text=True).strip() == imported


def test_update_expected_rewrites_the_file_as_its_run_line_splits_it(tmp_path):
    path = tmp_path / "test.mlir"
    path.write_text(f"// RUN: memref-opt %s -split-input-file\n{WRONG}// -----\n{WRONG}")
    assert memref_opt(path, "--update-expected").returncode == 0
    assert path.read_text().count("  // expected-error@+1 {{'memref.cast' op") == 2
    assert memref_opt(path, "--split-input-file", "--verify-diagnostics").returncode == 0


def test_update_expected_leaves_the_input_alone_if_there_is_an_output(tmp_path):
    path, output = tmp_path / "test.mlir", tmp_path / "new.mlir"
    path.write_text(WRONG)
    memref_opt(path, "--update-expected", "-o", output)
    assert path.read_text() == WRONG
    assert output.read_text() == memref_opt("--update-expected", input=WRONG).stdout != WRONG


def test_a_file_that_another_has_imported_is_not_loaded_again(tmp_path):
    (tmp_path / "ops.py").write_text(
        "import memrefkit as mk\n@mk.register_op\nclass NopOp(mk.Operation):\n    name = 'my.nop'\n"
    )
    (tmp_path / "lower.py").write_text(
        "import memrefkit as mk, ops\n"
        "@mk.register_pass\n"
        "def lower(op: ops.NopOp):\n"
        "    op.erase()\n"
    )
    flags = "--load", "lower.py", "--load", "ops.py", "--lower"
    done = memref_opt(*flags, input='"my.nop"() : () -> ()', cwd=tmp_path)
    assert done.stdout.split() == ["module", "{", "}"]


def test_a_users_pass_takes_the_place_of_ours(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import memrefkit as mk\n@mk.register_pass\ndef dce(module):\n    print('mine')\n"
    )
    assert "mine" in memref_opt("--load", "mine.py", "--dce", input="", cwd=tmp_path).stdout
