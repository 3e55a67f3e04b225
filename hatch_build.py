"""The build: generate the parser's tables from `grammar/`, and compile the hot modules.

Compiling is optional. An editable install, a machine with no C compiler, and a build with
MEMREFKIT_PURE=1 all get the same package in plain Python.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Compiled code enforces its annotations, and mypy's narrowing of them too. CI tests both forms.
# It makes a list of a generator expression, and crashes as it frees deep `acyclic` classes.
HOT_MODULES = {
    "": "frozen",
    "layout": "affine affine_expr dynamic strided symbolic terms",
    "ir": "accessors constraints core directives draft element enums origin "
    "schema_checks symbols unresolved",
    "ir/builtin": "attributes memref_layouts memref_parts memref_type sizes types view_rules",
    "ir/verification": "verifier",
    "syntax": "actions affine_actions aliases custom_forms cuts forms generic kinds literals mixed "
    "names outline reader scanner statements",
    "syntax/cache": "fragments plans",
    "syntax/printer": "aliases names ops",
    "syntax/formats": "directives elements parser printer",
    "syntax/opaque": "boundaries mentions statements",
    "dialects": "signatures",
    "dialects/linalg": "indexing operands",
    "dialects/shaped": "mixed",
    "dialects/memref": "subview_rules",
    "fixes/upgrades": "suspects",
    "analysis": "buffers events log state walk",
    "analysis/calls": "callees following",
    "analysis/control": "branches carried counters loops",
    "analysis/integers": "arithmetic atoms conditions path ranges sizes terms wrapping",
    "analysis/ops": "effects opaque quantities scalars structured tensors vectors views",
    "analysis/solving": "points questions",
    "rules": "bad_cast context engine misaligned reports shape_mismatch write_to_constant",
    "rules/bounds": "accesses tiles verdicts views",
}

PRECOMPILE = """
import sys
sys.path.insert(0, sys.argv[1])
from memrefkit.syntax.precompile import precompile
precompile()
"""

SETUP = """
import os, sysconfig
from mypyc.build import mypycify
from setuptools import setup
options = ["--config-file=", "--follow-imports=silent", "--ignore-missing-imports"]
modules = mypycify(options + {paths!r}, opt_level="2", debug_level="0", group_name="memrefkit.hot")
if "gcc" in os.environ.get("CC", sysconfig.get_config_var("CC") or ""):
    # Nearly all is one C file, which only link-time optimization spreads over the cores.
    for module in modules:
        module.extra_compile_args = module.extra_link_args = [
            *module.extra_compile_args, f"-flto={{os.cpu_count() or 1}}"
        ]
setup(name="hot", packages=[], ext_modules=modules)
"""


class Build(BuildHookInterface):
    def initialize(self, version, build_data):
        sources = Path(self.root, "src")
        subprocess.run([sys.executable, "-B", "-c", PRECOMPILE, sources], check=True)
        if version == "editable":
            return
        build_data["artifacts"].append("src/memrefkit/syntax/compiled")
        build_data["force_include"]["grammar"] = "memrefkit/grammar"
        if not os.environ.get("MEMREFKIT_PURE") and (libraries := self._compile(sources)):
            build_data["force_include"].update(libraries)
            build_data.update(pure_python=False, infer_tag=True)

    def _compile(self, sources):
        """Each built library and its place in the wheel; none if compiling fails."""
        # In a copy, because libraries beside the sources would hide later edits to them.
        self._scratch = tempfile.TemporaryDirectory()
        folder = Path(self._scratch.name)
        shutil.copytree(sources / "memrefkit", folder / "memrefkit")
        paths = [
            Path("memrefkit", package, f"{name}.py").as_posix()
            for package, names in HOT_MODULES.items()
            for name in names.split()
        ]
        (folder / "setup.py").write_text(SETUP.format(paths=paths))
        command = [sys.executable, "setup.py", "--quiet", "build_ext", "--inplace"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            output = (done.stdout + done.stderr)[-2000:]
            self.app.display_warning(f"{output}\nmemrefkit: not compiled; it will run more slowly")
            return {}
        built = [path for path in folder.glob("memrefkit/**/*") if path.suffix in (".so", ".pyd")]
        return {str(path): path.relative_to(folder).as_posix() for path in built}
