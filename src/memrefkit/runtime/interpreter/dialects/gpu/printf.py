"""Running `gpu.printf`, with the conversions of C's that take a number."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from memrefkit.dialects import gpu
from memrefkit.ir.builtin.types import I1, FloatType
from memrefkit.ir.element import Type
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs

_CONVERSION = re.compile(r"%([-+ #0]*\d{0,3}(?:\.\d{0,3})?)(hh|h|ll|l|z|j|t|)(.?)", re.S)
_BITS = {"hh": 8, "h": 16, "": 32}


def _converter(options: str, length: str, letter: str, type: Type) -> Callable[[Any], str]:
    is_float, pattern = isinstance(type, FloatType), f"%{options}{letter}"
    if not letter or letter not in ("fFeEgG" if is_float else "diuxXoc"):
        raise Unsupported(f"it cannot print a value of type '{type}' as '%{length}{letter}'")
    if is_float:
        return pattern.__mod__
    modulus = 2 if type == I1 else 256 if letter == "c" else 1 << _BITS.get(length, 64)
    half = modulus // 2 if letter in "di" and type != I1 else 0
    return lambda value: pattern % ((value + half) % modulus - half)


@runs(gpu.PrintfOp, alone=True)
def _printf(compiler: Compiler, op: gpu.PrintfOp) -> None:
    first, *parts = _CONVERSION.split(op.format.value)
    texts = [first]
    converters: list[Callable[[Any], str]] = []
    for options, length, letter, text in zip(*[iter(parts)] * 4, strict=True):
        if letter == "%":
            texts[-1] += f"%{text}"
        elif len(converters) == len(op.args):
            raise Unsupported("its format has more conversions than it has operands")
        else:
            converters.append(_converter(options, length, letter, op.args[len(converters)].type))
            texts.append(text)
    output = compiler.program.output

    def write(*values: Any) -> None:
        triples = zip(converters, values, texts[1:], strict=False)
        output.write(texts[0] + "".join(convert(value) + text for convert, value, text in triples))

    compiler.apply(op, write, *compiler.names(op.args))
