"""Ops that wait for tokens, and that may give a token in place of finishing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Self

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.gpu.types import ASYNC_TOKEN, ASYNC_TOKEN_TYPE
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import Directive
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import OptionalResult, VariadicOperand

ASYNC = "custom<async_part>(type($token), $dependencies)"


def parse_async(written: Any) -> tuple[Type | None, Sequence[str]]:
    keyword, dependencies = written
    return ASYNC_TOKEN if keyword else None, dependencies or ()


def show_async(printer: OpPrinter, token: object, dependencies: Sequence[Value]) -> str:
    words = ["async"] if token else []
    return " ".join([*words, f"[{printer.values(dependencies)}]"] if dependencies else words)


class AsyncOp(Operation):
    """Its first operands are the tokens that it waits for. Its `token` is its last result."""

    dependencies = VariadicOperand(ASYNC_TOKEN_TYPE)
    async_part = Directive(
        "gpu_async", parse_async, show_async, ["", "async [%v]", "async", "[%v]"]
    )

    @classmethod
    def _after(
        cls,
        dependencies: Sequence[Value] | None,
        operands: Iterable[Value] = (),
        attributes: Attributes | None = None,
        results: Iterable[Type] = (),
    ) -> Self:
        """With a list of `dependencies`, even an empty one, the op is asynchronous."""
        token = [] if dependencies is None else [ASYNC_TOKEN]
        return cls([*(dependencies or ()), *operands], [*results, *token], attributes)

    def finish_parsing(self) -> None:
        if any(one.type == ASYNC_TOKEN and one.name is None for one in self.results):
            raise SyntaxFault("needs to be named when marked 'async'", in_op=True)

    def effects(self) -> Iterable[Effect]:
        return ()


@register_op
class WaitOp(AsyncOp):
    name = "gpu.wait"

    token = OptionalResult(ASYNC_TOKEN_TYPE)
    assembly_format = f"{ASYNC} attr-dict"

    @classmethod
    def build(cls, dependencies: Sequence[Value] = (), *, is_async: bool = False) -> Self:
        return cls(dependencies, [ASYNC_TOKEN] * is_async)
