"""Running `vector.print`. Its dialect is not modelled, but test programs print with it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from memrefkit.ir.builtin.attributes import StringAttr, unescape
from memrefkit.ir.builtin.types import I1, INDEX, FloatType, IntegerType, VectorType
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.runtime.interpreter.compiler import Compiler, runs
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.library import PUNCTUATION, number_text


@runs(OpaqueOp, alone=True)
def _print(compiler: Compiler, op: OpaqueOp) -> None:
    if op.name != "vector.print":
        raise Unsupported
    if op.results or op.regions or len(op.operands) > 1:
        raise Unsupported("it takes at most one operand, and has no results or regions")
    ending, output = _ending(op), compiler.program.output
    texts = [_text_of(value.type) for value in op.operands]

    def write(*values: Any) -> None:
        output.write("".join(text(one) for text, one in zip(texts, values, strict=True)) + ending)

    compiler.apply(op, write, *compiler.names(op.operands))


def _ending(op: OpaqueOp) -> str:
    """Its string if it has one, and else its punctuation."""
    fields = {**op.attributes, **dict(op.properties.entries if op.properties else ())}
    words = [part for part in op.template() if isinstance(part, str)] if op.template else []
    words = [word for word in words if word.strip()]
    if isinstance(literal := fields.get("stringLiteral"), StringAttr):
        return literal.value
    if len(words) > 1 and words[0] == "str" and words[1].startswith('"'):
        return unescape(words[1])
    found = re.search(r"punctuation\s*<\s*(\w+)", "".join([*words, *map(str, fields.values())]))
    name = found[1] if found else "newline"
    if name not in PUNCTUATION and name != "no_punctuation":
        raise Unsupported(f"there is no punctuation '{name}'")
    return PUNCTUATION.get(name, "")


def _text_of(type: Type) -> Callable[[Any], str]:
    if isinstance(type, VectorType):
        lane, shape = _text_of(type.element_type), type.shape or (1,)
        return lambda lanes: _nested(map(lane, lanes), shape)
    if type in (I1, INDEX):
        modulus = 2 if type == I1 else 2**64
        return lambda value: str(value % modulus)
    if isinstance(type, IntegerType | FloatType):
        return number_text
    raise Unsupported(f"it cannot print a value of type '{type}'")


def _nested(lanes: Iterator[str], shape: Sequence[Any]) -> str:
    if not shape:
        return next(lanes)
    return f"( {', '.join([_nested(lanes, shape[1:]) for _ in range(shape[0])])} )"
