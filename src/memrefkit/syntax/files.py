"""Turning files into sources."""

from __future__ import annotations

import os
import sys

from memrefkit import limits
from memrefkit.ir.diagnostics import Diagnostic, ParseError
from memrefkit.ir.source import Source, Span

STDIN = "-"

_NOT_TEXT = {
    b"ML\xefR": "this is MLIR bytecode, not text; convert it with `mlir-opt FILE -o FILE.mlir`",
    **dict.fromkeys(
        (b"\xff\xfe", b"\xfe\xff"),
        "this file is UTF-16; save it as UTF-8, as `iconv -f UTF-16 -t UTF-8` does",
    ),
}


def load_source(path: str) -> Source:
    """Read a file, or standard input for `-`. Bytes that are not UTF-8 survive as they are."""
    if path == STDIN:
        return decode(sys.stdin.buffer.read(limits.FILE_BYTES + 1), "<stdin>")
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        if size > limits.FILE_BYTES:
            raise _too_large(path)
        return decode(file.read() if size else file.read(limits.FILE_BYTES + 1), path)


def decode(data: bytes, path: str) -> Source:
    if len(data) > limits.FILE_BYTES:
        raise _too_large(path)
    for signature, message in _NOT_TEXT.items():
        if data.startswith(signature):
            raise _refusal(path, message)
    if b"\0" in data[:4]:
        raise _refusal(path, "this file has NUL bytes; if it is UTF-16, save it as UTF-8")
    return Source(data.decode("utf-8", "surrogateescape"), path)


def encode(text: str) -> bytes:
    """The inverse of `decode`."""
    return text.encode("utf-8", "surrogateescape")


def _too_large(path: str) -> ParseError:
    return _refusal(path, limits.exceeded("the number of bytes in the file", limits.FILE_BYTES))


def _refusal(path: str, message: str) -> ParseError:
    return ParseError(Diagnostic(message, Span(Source("", path), 0, 0), rule="syntax"))
