"""A dialect's modules are imported as its ops are met, which nothing else may notice."""

import ast
import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from memrefkit.ir import registry

MODULES = map(import_module, registry.dialect_modules.values())
LAZY = {one.__name__: one for one in MODULES if "__getattr__" in vars(one)}


def in_a_new_process(code):
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert done.stderr == ""
    return done.stdout.split()


@pytest.mark.parametrize("name", LAZY)
def test_each_name_is_what_the_type_checker_is_told(name):
    tree = ast.parse(Path(LAZY[name].__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    homes = {alias.name: node.module for node in imports for alias in node.names}
    for one in LAZY[name].__all__:
        assert getattr(LAZY[name], one) is getattr(import_module(homes[one]), one)


@pytest.mark.parametrize("name", LAZY)
def test_loading_a_dialect_leaves_out_no_module(name):
    code = f"import sys, memrefkit.ir.registry as r; r.load({name.rpartition('.')[2]!r})"
    loaded = in_a_new_process(f"{code}; print(*sys.modules)")
    parts = {f"{name}.{one.name}" for one in pkgutil.iter_modules(LAZY[name].__path__)}
    assert parts <= set(loaded)


def test_an_op_loads_little_else():
    code = "import sys, memrefkit.ir.registry as r; r.lookup('memref.load'); print(*sys.modules)"
    loaded = in_a_new_process(code)
    assert "memrefkit.dialects.memref.access" in loaded
    assert "memrefkit.dialects.memref.dma" not in loaded


def test_a_users_op_keeps_the_name_of_one_that_was_not_loaded():
    code = """
import memrefkit as mk
from memrefkit.ir import registry

@mk.register_op
class Mine(mk.Operation):
    name = "vector.scan"

print(registry.ops_of("vector")["vector.scan"].__name__)
"""
    assert in_a_new_process(code) == ["Mine"]
