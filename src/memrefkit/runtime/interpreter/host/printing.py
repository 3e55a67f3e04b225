"""Values as text, just as mlir-runner and its libraries print them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any

from memrefkit.ir.builtin.types import I1, FunctionType
from memrefkit.ir.element import Type
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.values.memory import WRITTEN
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import count_without_zeros, current_quota
from memrefkit.runtime.interpreter.values.tensors import Tensor, written_values

_LEAST_ELEMENT_BYTES = len("0, ")


def _float_text(value: float) -> str:
    return "-nan" if value != value and math.copysign(1, value) < 0 else f"{value:g}"


def character(value: int) -> str:
    """The low byte, which is written out as it is."""
    return bytes([value % 256]).decode(errors="surrogateescape")


def number_text(value: Any) -> str:
    if isinstance(value, complex):
        return f"({_float_text(value.real)},{_float_text(value.imag)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(number_text, value[0].ravel().tolist()))})"
    return _float_text(value) if isinstance(value, float) else str(value)


PUNCTUATION = {"newline": "\n", "open": "( ", "close": " )", "comma": ", "}


def memref_header(title: str, memref: MemRef) -> str:
    sizes, strides, offset = memref.layout
    return (
        f"{title} base@ = {memref.address:#x} rank = {len(sizes)} offset = {offset} "
        f"sizes = {list(sizes)} strides = {list(strides)}"
    )


def memref_text(
    memref: MemRef, title: str = "Unranked Memref", text: Callable[[Any], str] = number_text
) -> str:
    memref.check_all()
    # A broadcast or an empty memref takes little memory, but its text has all that its sizes say.
    current_quota().check(count_without_zeros(memref.layout.sizes) * _LEAST_ELEMENT_BYTES)
    rows = "".join(_rows(memref, text, ()))
    return (
        f"{memref_header(title, memref)} data = \n{rows if memref.layout.rank else f'[{rows}]'}\n"
    )


def _rows(memref: MemRef, text: Callable[[Any], str], outer: tuple[int, ...]) -> Iterator[str]:
    layout, depth = memref.layout, len(outer)
    if depth == layout.rank:
        yield text(_element(memref, layout, outer))
        return
    separator = ", " + "\n" * (depth + 1 < layout.rank) + " " * (depth + 1)
    for index in range(max(layout.sizes[depth], 1)):
        yield separator if index else "["
        yield from _rows(memref, text, (*outer, index))
    yield "]"


def _element(memref: MemRef, layout: Layout, indices: tuple[int, ...]) -> Any:
    """The runner prints an element even for a dim of size 0. That is no fault of the program."""
    window, position = memref.window, layout.address(indices)
    if 0 <= position < window.readable and window.marks[position] == WRITTEN:
        return window.cells[position]
    if 0 not in layout.sizes:
        memref.refuse_unwritten(indices)
    return 0


def result_text(value: Any, type: Type) -> str:
    """A result of the entry function."""
    if isinstance(value, MemRef):
        return memref_text(value)
    if isinstance(value, Tensor):
        value = written_values(value), None
    if isinstance(type, FunctionType):
        return f"{type}\n"
    if isinstance(value, float):
        return f"{value:e}\n".replace("inf", "INF")
    return f"{number_text(-value if type == I1 else value)}\n"
