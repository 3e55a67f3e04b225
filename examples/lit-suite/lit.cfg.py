# A lit suite to copy: pip install memrefkit lit filecheck, then run `lit` on this folder.
# ruff: noqa: F821 - lit supplies `config`
import os
import sysconfig
import tempfile

import lit.formats

config.name = "my-compiler"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = tempfile.mkdtemp(prefix="lit-")
# The commands that were installed beside lit, even if their environment is not active.
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
