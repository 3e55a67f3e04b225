"""Running the commands as their users do."""

import subprocess
import sys
from pathlib import Path

GOOD = "func.func @f(%m: memref<8xf32>) {\n  return\n}\n"
BAD = GOOD.replace(
    "  return", "  %v = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32>\n  return"
)
MENDED = BAD.replace("memref<4xf32>", "memref<4xf32, strided<[1], offset: 2>>")
OLD = GOOD.replace("func.func", "func")

_ENTRY_POINTS = {"memref": "main", "memref-opt": "opt"}


def command_line(program, *arguments):
    start = f"from memrefkit.cli.{_ENTRY_POINTS[program]} import main; main()"
    return [sys.executable, "-c", start, *map(str, arguments)]


def run(program, *arguments, text="", **options):
    line = command_line(program, *arguments)
    return subprocess.run(line, input=text, text=True, capture_output=True, timeout=60, **options)


def check(*arguments, **options):
    return run("memref", "check", "--format=concise", *arguments, **options)


def places(result):
    """The `path:line` of each finding in concise output."""
    return [":".join(line.split(":")[:2]) for line in result.stdout.splitlines()]


def write(files):
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
