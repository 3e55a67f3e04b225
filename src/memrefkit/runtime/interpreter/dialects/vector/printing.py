"""Running `vector.print`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from memrefkit.dialects.vector import PrintOp
from memrefkit.ir.builtin.types import I1, INDEX, VectorType
from memrefkit.ir.element import Type
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.dialects.vector.scalars import written
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.host.printing import PUNCTUATION, number_text
from memrefkit.runtime.interpreter.values.arrays import scalars_of


@runs(PrintOp, alone=True)
def _print(compiler: Compiler, op: PrintOp) -> None:
    ending = PUNCTUATION.get(op.punctuation, "") if op.text is None else op.text.value
    output, texts = (
        compiler.program.output,
        [_text_of(compiler.sized(value.type)) for value in op.operands],
    )

    def write(*values: Any) -> None:
        output.write("".join(text(one) for text, one in zip(texts, values, strict=True)) + ending)

    compiler.apply(op, write, *compiler.names(op.operands))


def _text_of(type: Type) -> Callable[[Any], str]:
    if isinstance(type, VectorType):
        element, shape = type.element_type, type.shape or (1,)
        lane = _text_of(element)
        return lambda vector: _nested(map(lane, scalars_of(written(vector), element)), shape)
    if type in (I1, INDEX):
        modulus = 2 if type == I1 else 2**64
        return lambda value: str(value % modulus)
    return number_text


def _nested(lanes: Iterator[str], shape: Sequence[Any]) -> str:
    if not shape:
        return next(lanes)
    return f"( {', '.join([_nested(lanes, shape[1:]) for _ in range(shape[0])])} )"
