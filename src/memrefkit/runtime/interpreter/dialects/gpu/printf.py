"""Running `gpu.printf`, with the conversions of C's that take a number."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from memrefkit.dialects import gpu
from memrefkit.ir.builtin.types import I1, FloatType
from memrefkit.ir.element import Type
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.host.printing import character

_CONVERSION = re.compile(r"%([-+ #0]*)(\d{0,3})(\.\d{0,3}|)(hh|h|ll|l|z|j|t|)(.?)", re.S)
_BITS = {"hh": 8, "h": 16, "": 32}


class _Conversion(NamedTuple):
    """Python's `%` differs from C's in signs, prefixes and padding, so it gives only digits."""

    flags: str
    width: str
    #: With its dot.
    precision: str
    length: str
    letter: str

    def converter(self, type: Type) -> Callable[[Any], str]:
        letter, is_float = self.letter, isinstance(type, FloatType)
        if not letter or letter not in ("fFeEgG" if is_float else "diuxXoc"):
            spelling = f"%{self.length}{letter}"
            raise Unsupported(f"it cannot print a value of type '{type}' as '{spelling}'")
        if is_float:
            return self._float
        modulus = 2 if type == I1 else 1 << _BITS.get(self.length, 64)
        half = modulus // 2 if letter in "di" and type != I1 else 0
        return lambda value: self._integer((value + half) % modulus - half)

    def _float(self, value: float) -> str:
        digits = f"%{'#' * ('#' in self.flags)}{self.precision}{self.letter}" % abs(value)
        return self._padded(self._sign(math.copysign(1, value) < 0), digits, math.isfinite(value))

    def _integer(self, value: int) -> str:
        if self.letter == "c":
            return self._padded("", character(value), takes_zeros=False)
        fewest_digits = int(self.precision[1:] or 0) if self.precision else 1
        digits = (f"%{self.letter}" % abs(value)).lstrip("0").zfill(fewest_digits)
        prefix = self._sign(value < 0) if self.letter in "di" else ""
        if "#" in self.flags and self.letter in "xX" and value:
            prefix = f"0{self.letter}"
        elif "#" in self.flags and self.letter == "o" and not digits.startswith("0"):
            prefix = "0"
        return self._padded(prefix, digits, takes_zeros=not self.precision)

    def _sign(self, is_negative: bool) -> str:
        return "-" if is_negative else next((one for one in "+ " if one in self.flags), "")

    def _padded(self, prefix: str, digits: str, takes_zeros: bool) -> str:
        width = int(self.width or 0)
        if "-" in self.flags:
            return (prefix + digits).ljust(width)
        if "0" in self.flags and takes_zeros:
            return prefix + digits.zfill(width - len(prefix))
        return (prefix + digits).rjust(width)


@runs(gpu.PrintfOp, alone=True)
def _printf(compiler: Compiler, op: gpu.PrintfOp) -> None:
    first, *parts = _CONVERSION.split(op.format.value)
    texts = [first]
    converters: list[Callable[[Any], str]] = []
    for *fields, text in zip(*[iter(parts)] * (_CONVERSION.groups + 1), strict=True):
        if (conversion := _Conversion(*fields)).letter == "%":
            texts[-1] += f"%{text}"
        elif len(converters) == len(op.args):
            raise Unsupported("its format has more conversions than it has operands")
        else:
            converters.append(conversion.converter(op.args[len(converters)].type))
            texts.append(text)
    output = compiler.program.output

    def write(*values: Any) -> None:
        triples = zip(converters, values, texts[1:], strict=False)
        output.write(texts[0] + "".join(convert(value) + text for convert, value, text in triples))

    compiler.apply(op, write, *compiler.names(op.args))
