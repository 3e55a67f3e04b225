"""The language server: the wait for diagnostics after an edit, and its memory over many edits."""

import json
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from harness import MEMREF, Row, in_turn, peer_on
from inputs import mlir_opt, tiled_matmuls

LINES = 10_000
EDITS = 1000


class Editor:
    """A client that does as little as it can, so that the time is the server's."""

    def __init__(self, server: subprocess.Popen, path: Path) -> None:
        self._server, self._uri, self._version = server, path.as_uri(), 0
        self._lines = path.read_text().split("\n")
        self._chance = random.Random(0)
        self._views = [n for n, line in enumerate(self._lines) if "memref.subview" in line]
        self._broken: int | None = None
        self._send("initialize", {"capabilities": {}}, id=0)
        self._receive()
        item = {"uri": self._uri, "languageId": "mlir", "version": 0, "text": path.read_text()}
        self._send("textDocument/didOpen", {"textDocument": item})
        self._findings = len(self._receive()["params"]["diagnostics"])

    def _send(self, method: str, params: object, **rest: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _receive(self) -> dict:
        length, *_ = iter(self._server.stdout.readline, b"\r\n")
        return json.loads(self._server.stdout.read(int(length.split(b":")[1])))

    def edit(self) -> None:
        """Give some subview a wrong offset, or put the last one right, and await the answer."""
        is_mending = self._broken is not None
        number = self._broken if is_mending else self._chance.choice(self._views)
        self._broken, self._version = None if is_mending else number, self._version + 1
        line = self._lines[number]
        if not is_mending:
            line = f"{line.rpartition('offset: ')[0]}offset: {self._version}>>"
        whole = {
            "start": {"line": number, "character": 0},
            "end": {"line": number, "character": 999},
        }
        document = {"uri": self._uri, "version": self._version}
        changes = [{"range": whole, "text": line}]
        self._send("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        found = self._receive()["params"]["diagnostics"]
        if (len(found) == self._findings) != is_mending:
            raise RuntimeError(f"unexpected diagnostics after editing line {number + 1}: {found}")


def one_function(size: int) -> str:
    """Tiled matmuls, inlined into a function that takes all their buffers."""
    text, parameters, calls = tiled_matmuls(size), [], []
    for name, signature in re.findall(r"func\.func (@\w+)\((.*)\)", text):
        types = re.findall(r"memref<\w+>", signature)
        values = [f"%m{len(parameters) + place}" for place in range(len(types))]
        parameters += map("{}: {}".format, values, types)
        calls.append(f"call {name}({', '.join(values)}) : ({', '.join(types)}) -> ()\n")
    whole = f"func.func @model({', '.join(parameters)}) {{\n{''.join(calls)}return\n}}\n}}"
    callees = text.rstrip().removesuffix("}").replace("func.func", "func.func private")
    return mlir_opt(callees + whole, "--inline=default-pipeline=")


def long_text(make: Callable[[int], str]) -> str:
    return make(500_000 * (LINES + 100) // make(500_000).count("\n"))


def rows() -> Iterator[Row]:
    yield from _edits(f"{LINES:,} lines", long_text(tiled_matmuls), 1, EDITS)
    yield from _edits("all in one function", long_text(one_function), 2, EDITS // 10)


def _edits(kind: str, text: str, target: float, edits: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "long.mlir")
        path.write_text(text)
        with subprocess.Popen(
            [MEMREF, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as server:
            editor, process = Editor(server, path), psutil.Process(server.pid)
            ours, peer = in_turn(editor.edit, peer_on(path), repeats=41)
            yield Row(f"diagnostics after a one-line edit, {kind}", ours, peer, target=target)
            before = process.memory_info().rss / 2**20
            for _ in range(edits):
                editor.edit()
            after = process.memory_info().rss / 2**20
            yield Row(f"server memory after {edits:,} edits", after, before, "before", 1.1, "MB")
