# ruff: noqa: F821 - lit supplies `config`
import os
import shutil
import sys
import sysconfig
import tempfile

import lit.formats

config.name = "memrefkit"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = lit_config.params.get("output") or tempfile.mkdtemp(prefix="memrefkit-lit-")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.substitutions.append(("%examples", os.path.join(config.test_source_root, "../../examples")))
config.substitutions.append(("%python", sys.executable))
if shutil.which("mlir-opt-22"):
    config.available_features.add("mlir-opt")
