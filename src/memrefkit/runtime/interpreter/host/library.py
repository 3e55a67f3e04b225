"""The functions of mlir-runner's support libraries, which print just as they do."""

from __future__ import annotations

import math
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TextIO

from memrefkit.ir.builtin.memref_type import BaseMemRefType, element_bytes
from memrefkit.ir.builtin.types import (
    BF16,
    F16,
    F32,
    F64,
    I8,
    I16,
    I32,
    I64,
    INDEX,
    ComplexType,
    FloatType,
    FunctionType,
    IntegerType,
)
from memrefkit.ir.element import Type
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.values.memory import WRITTEN
from memrefkit.runtime.interpreter.values.memrefs import MemRef

Call = Callable[[Sequence[Any]], Sequence[Any]]


def _float_text(value: float) -> str:
    return "-nan" if value != value and math.copysign(1, value) < 0 else f"{value:g}"


def _character(value: int) -> str:
    return bytes([value % 256]).decode(errors="surrogateescape")


def number_text(value: Any) -> str:
    if isinstance(value, complex):
        return f"({_float_text(value.real)},{_float_text(value.imag)})"
    if isinstance(value, tuple):
        return f"({', '.join(map(number_text, value[0].ravel().tolist()))})"
    return _float_text(value) if isinstance(value, float) else str(value)


#: By the end of a function's name: the type that it prints, and how. C++ has `i8` for a character.
_KINDS: dict[str, tuple[Type, Callable[[Any], str]]] = {
    **{str(type): (type, number_text) for type in (F16, BF16, F32, F64, I16, I32, I64)},
    "i8": (I8, _character),
    "ind": (IntegerType(64, "u"), number_text),
    "c32": (ComplexType(F32), number_text),
    "c64": (ComplexType(F64), number_text),
}
_SCALARS: dict[str, tuple[tuple[Type, ...], Callable[[Any], str]]] = {
    **{f"print{type}": ((type,), number_text) for type in (F16, BF16, F32, F64)},
    "printi64": ((I64, INDEX), number_text),
    "printu64": ((I64, INDEX, IntegerType(64, "u")), lambda value: str(value % 2**64)),
}
PUNCTUATION = {"newline": "\n", "open": "( ", "close": " )", "comma": ", "}
_TEXTS = {f"print{name}": text for name, text in PUNCTUATION.items()}
#: The type of each, and what it makes of nanoseconds.
_CLOCKS: dict[str, tuple[Type, Callable[[int], float]]] = {
    "rtclock": (F64, lambda time: time / 1e9),
    "nanotime": (I64, int),
}


def library_function(
    name: str, signature: FunctionType, output: TextIO, clock: Callable[[], int] | None = None
) -> Call:
    """Names are matched without case and underscores, which older releases spelt otherwise.

    With a `clock` in place of the real one, no rate is reported.
    """
    key = name.lower().replace("_", "").removeprefix("mlirciface")
    inputs, results = signature.inputs, signature.results
    only = inputs[0] if len(inputs) == 1 and not results else None
    if key in _TEXTS:
        _expect(name, not inputs and not results, "() -> ()")
        return _printing(output, lambda: _TEXTS[key])
    if key in _SCALARS:
        types, text = _SCALARS[key]
        _expect(name, only in types, f"({types[0]}) -> ()")
        return _printing(output, text)
    if key in _CLOCKS:
        type, convert = _CLOCKS[key]
        _expect(name, not inputs and results == (type,), f"() -> {type}")
        return lambda arguments: (convert((clock or time.time_ns)()),)
    if key == "printflops":
        _expect(name, only == F64, "(f64) -> ()")
        return _printing(sys.stderr, lambda flops: f"{flops / 1e9:f} GFLOPS\n" * (clock is None))
    if (match := re.fullmatch(r"printmemref(shape)?(\dd)?(\w+)", key)) and match[3] in _KINDS:
        element, text = _KINDS[match[3]]
        fits = isinstance(only, BaseMemRefType) and _is_like(only.element_type, element)
        _expect(name, fits, f"(memref<*x{'index' if match[3] == 'ind' else element}>) -> ()")
        title = "Memref" if match[2] else "Unranked Memref"
        if match[1]:
            return _printing(output, lambda memref: _header(title, memref))
        return _printing(output, lambda memref: memref_text(_seen_as(memref, element), title, text))
    raise Unsupported(f"@{name} has no body, and is none of the runner's functions")


def _is_like(type: Type, other: Type) -> bool:
    if isinstance(other, FloatType | ComplexType) or isinstance(type, FloatType | ComplexType):
        return type == other
    return element_bytes(type) == element_bytes(other)


def _expect(name: str, holds: bool, signature: str) -> None:
    if not holds:
        raise Unsupported(f"the runner's @{name} has the type {signature}")


def _printing(output: TextIO, text: Callable[..., str]) -> Call:
    def call(arguments: Sequence[Any]) -> Sequence[Any]:
        output.write(text(*arguments))
        return ()

    return call


def _seen_as(memref: MemRef, element: Type) -> MemRef:
    window = memref.window
    end = window.start + window.readable * window.size
    return MemRef(window.allocation.window(element, window.start, end), memref.layout)


def _header(title: str, memref: MemRef) -> str:
    sizes, strides, offset = memref.layout
    return (
        f"{title} base@ = {memref.address:#x} rank = {len(sizes)} offset = {offset} "
        f"sizes = {list(sizes)} strides = {list(strides)}"
    )


def memref_text(
    memref: MemRef, title: str = "Unranked Memref", text: Callable[[Any], str] = number_text
) -> str:
    memref.check_all()
    rows = "".join(_rows(memref, text, ()))
    return f"{_header(title, memref)} data = \n{rows if memref.layout.rank else f'[{rows}]'}\n"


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
