"""The stored LALR tables serve other versions of lark and of Python, and are only read."""

import pickle
import subprocess
import sys
from pathlib import Path

import memrefkit

#: The error needs lark, since no stored tree has that shape.
PROGRAM = """
import sys, lark, memrefkit as mk, memrefkit.api, memrefkit.dialects.memref
lark.__version__, sys.version_info = "1.2.0", (3, 99, 0, "final", 0)
del lark.lark.load_grammar  # so that no table can be generated
try:
    mk.parse("memref.dealloc : : :")
except mk.ParseError as error:
    print(error.diagnostic.message)
"""


def stored_files():
    paths = Path(memrefkit.__file__).parent.rglob("compiled/*")
    return {path: path.stat().st_mtime_ns for path in paths}


def test_other_versions_generate_and_write_nothing():
    before = stored_files()
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("expected SSA operand\n", "")
    assert before and stored_files() == before


def test_the_tables_have_no_option_that_an_older_lark_lacks():
    tables = next(path for path in stored_files() if path.suffix == ".tables")
    options = pickle.loads(tables.read_bytes()[4:])["data"]["options"]
    assert options.keys() == {"parser", "lexer", "start", "propagate_positions"}
