"""`gpu.printf`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.dialects.gpu.collectives import NUMBER
from memrefkit.ir.builtin.attributes import StringAttr
from memrefkit.ir.builtin.types import IndexType, IntegerType
from memrefkit.ir.constraints import STRING_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect
from memrefkit.ir.registry import register_op
from memrefkit.ir.releases import other_form
from memrefkit.ir.schema import Attr, VariadicOperand

_PRINTABLE = Constraint(
    "integer or index or floating-point",
    Type,
    lambda type: isinstance(type, IntegerType | IndexType) or NUMBER.holds(type),
)


@register_op
class PrintfOp(Operation):
    name = "gpu.printf"

    format = Attr(STRING_ATTR)
    args = VariadicOperand(_PRINTABLE)
    assembly_format = "$format attr-dict (`,` $args^ `:` type($args))?"

    @classmethod
    def build(cls, format: str, args: Iterable[Value] = ()) -> Self:
        return cls(args, (), {"format": StringAttr(format)})

    def effects(self) -> Iterable[Effect]:
        return ()


@other_form("has a comma after its format")
class _NoComma(PrintfOp):
    assembly_format = "$format attr-dict $args `:` type($args)"
