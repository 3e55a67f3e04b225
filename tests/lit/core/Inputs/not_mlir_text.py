"""Writes files that are not MLIR's text into a folder."""

import sys
from pathlib import Path

FILES = {
    "a-bytecode": b"ML\xefR\x0d",
    "b-utf16": "module {}".encode("utf-16"),
    "c-utf16-unmarked": "module {}".encode("utf-16-le"),
    "d-no-break-space": "module\u00a0{}".encode(),
    "e-latin1": "module \u00e9{}".encode("latin-1"),
    "f-pretty-log": b"// -----// IR Dump After CSE (cse) //----- //\nmodule {\n} a.mlir:1:1\n",
}
folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, content in FILES.items():
    (folder / f"{name}.mlir").write_bytes(content)
with (folder / "g-huge.mlir").open("wb") as sparse:
    sparse.truncate(2**29 + 1)
