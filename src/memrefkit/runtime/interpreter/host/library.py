"""The functions of mlir-runner's support libraries, and of C's math library."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Callable, Sequence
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
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.host.printing import (
    PUNCTUATION,
    character,
    memref_header,
    memref_text,
    number_text,
)
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator, scalar_function
from memrefkit.runtime.interpreter.values.memrefs import MemRef

Call = Callable[[Sequence[Any]], Sequence[Any]]


#: By the end of a function's name: the type that it prints, and how. C++ has `i8` for a character.
_KINDS: dict[str, tuple[Type, Callable[[Any], str]]] = {
    **{str(type): (type, number_text) for type in (F16, BF16, F32, F64, I16, I32, I64)},
    "i8": (I8, character),
    "ind": (IntegerType(64, "u"), number_text),
    "c32": (ComplexType(F32), number_text),
    "c64": (ComplexType(F64), number_text),
}
_SCALARS: dict[str, tuple[tuple[Type, ...], Callable[[Any], str]]] = {
    **{f"print{type}": ((type,), number_text) for type in (F16, BF16, F32, F64)},
    "printi64": ((I64, INDEX), number_text),
    "printu64": ((I64, INDEX, IntegerType(64, "u")), lambda value: str(value % 2**64)),
}
_TEXTS = {f"print{name}": text for name, text in PUNCTUATION.items()}
#: The type of each, and what it makes of nanoseconds.
_CLOCKS: dict[str, tuple[Type, Callable[[int], float]]] = {
    "rtclock": (F64, lambda time: time / 1e9),
    "nanotime": (I64, int),
}
_SAME_NAMES = """acos acosh asin asinh atan atan2 atanh cbrt ceil cos cosh erf erfc exp exp2 expm1
    floor fma log log10 log1p log2 round roundeven rsqrt sin sinh sqrt tan tanh trunc"""
_C_FUNCTIONS = {"fabs": "absf", "pow": "powf", **{name: name for name in _SAME_NAMES.split()}}
_OPERAND_COUNTS = {"atan2": 2, "powf": 2, "fma": 3}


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
            return _printing(output, lambda memref: memref_header(title, memref))
        return _printing(output, lambda memref: memref_text(_seen_as(memref, element), title, text))
    if call := _math_function(name, signature):
        return call
    raise Unsupported(f"@{name} has no body, and is none of the runner's functions")


def _math_function(name: str, signature: FunctionType) -> Call | None:
    """One of C's, as `convert-math-to-libm` calls them."""
    type, stem = (F32, name[:-1]) if name[:-1] in _C_FUNCTIONS and name[-1] == "f" else (F64, name)
    count = _OPERAND_COUNTS.get(operator := _C_FUNCTIONS.get(stem, ""), 1)
    if not operator or signature != FunctionType((type,) * count, (type,)):
        return None
    function = scalar_function(TypedOperator.on(operator, type, count))
    return lambda arguments: (function(*arguments),)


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
