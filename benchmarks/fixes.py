"""`memref check --fix` on 1,000 errors, against `memref check` on the same file."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import MEMREF, Row, in_turn, process

_ERRORS = 1000
_TILE = """
  %t{n} = memref.subview %m[{n}, 0] [4, 4] [1, 1] : memref<2048x64xf32> to memref<4x4xf32>
  %x{n} = memref.load %t{n}[%i, %i] : memref<4x4xf32>
  linalg.fill ins(%x{n} : f32) outs(%t{n} : memref<4x4xf32>)"""
_LINK = """
  %t{n} = memref.subview %t{previous}[1] [{size}] [1] : memref<{whole}xf32> to memref<{size}xf32>"""


def _function(name: str, arguments: str, body: str) -> str:
    return f"func.func @{name}({arguments}) {{{body}\n  return\n}}\n"


def _inputs() -> dict[str, str]:
    numbers = range(1, _ERRORS + 1)
    arguments = "%m: memref<2048x64xf32>, %i: index"
    tiles = [_TILE.format(n=n) for n in numbers]
    links = [_LINK.format(n=n, previous=n - 1, size=2048 - n, whole=2049 - n) for n in numbers]
    return {
        "in one function": _function("f", arguments, "".join(tiles)),
        "in as many functions": "".join(
            _function(f"f{n}", arguments, tile) for n, tile in enumerate(tiles)
        ),
        "in one chain of views": _function("f", "%t0: memref<2048xf32>", "".join(links)),
    }


def _row(where: str, text: str, path: Path) -> Row:
    def check() -> None:
        path.write_text(text)
        process(MEMREF, "check", "--format", "concise", path, statuses=(1,))()

    def fix() -> None:
        path.write_text(text)
        process(MEMREF, "check", "--fix", path, statuses=(0, 1))()

    fixing, checking = in_turn(fix, check, repeats=3)
    return Row(f"fix {_ERRORS:,} errors {where}", fixing, checking, "memref check", target=5)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for where, text in _inputs().items():
            yield _row(where, text, Path(folder, "errors.mlir"))
