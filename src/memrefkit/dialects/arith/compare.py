"""Comparisons, and `select`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar, Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import Elementwise, FastMathOp, bools_like
from memrefkit.dialects.arith.modifiers import WITH_FASTMATH
from memrefkit.dialects.arith.traits import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from memrefkit.ir.builtin.attributes import IntegerAttr
from memrefkit.ir.builtin.types import I1, DialectType
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import Directive, same_as
from memrefkit.ir.element import Type
from memrefkit.ir.enums import IntegerEnum
from memrefkit.ir.interfaces.control import Flow, Forwarding
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result


class CompareOp(Elementwise):
    predicates: ClassVar[tuple[str, ...]]
    predicate_code: ClassVar[Attr[IntegerAttr]]
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE, same_as("lhs"))
    result = Result(BOOL_LIKE, bools_like("lhs"))

    @classmethod
    def build(cls, predicate: str, lhs: Value, rhs: Value, **modifiers: Any) -> Self:  # type: ignore[override]
        if predicate not in cls.predicates:
            raise VerifyError(f"'{cls.name}' op has no predicate '{predicate}'")
        return super().build(lhs, rhs, predicate_code=predicate, **modifiers)

    @property
    def predicate(self) -> str:
        """As it is written, such as `slt`."""
        return self.predicates[self.predicate_code.value]

    def verify_types(self) -> None:
        traits.verify_bool_result(self)
        if self.lhs.type != self.rhs.type:
            raise self.error("requires all operands to have the same type")


@register_op
class CmpIOp(CompareOp):
    name = "arith.cmpi"
    computes = "cmpi"
    predicates = "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"
    predicate_code = Attr(IntegerEnum(predicates), "predicate")
    assembly_format = "$predicate_code `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


@register_op
class CmpFOp(CompareOp, FastMathOp):
    name = "arith.cmpf"
    computes = "cmpf"
    predicates = (
        *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
        *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
    )
    predicate_code = Attr(IntegerEnum(predicates), "predicate")
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, same_as("lhs"))
    assembly_format = f"$predicate_code `,` $lhs `,` $rhs {WITH_FASTMATH} attr-dict `:` type($lhs)"


def _show_select_types(printer: OpPrinter, condition: Type, chosen: Type) -> str:
    return ", ".join(map(printer.show, [chosen] if condition == I1 else [condition, chosen]))


@register_op
class SelectOp(Elementwise, Forwarding):
    name = "arith.select"
    computes = "select"

    condition = Operand(BOOL_LIKE)
    true_value = Operand(type=same_as("result"))
    false_value = Operand(type=same_as("result"))
    result = Result()
    select_types = Directive(
        "select_types",
        lambda types: (I1, types[0]) if types[1] is None else types,
        _show_select_types,
        ["f32", "i1, f32"],
    )
    assembly_format = """
        $condition `,` $true_value `,` $false_value attr-dict `:`
        custom<select_types>(type($condition), type($result))
    """

    @classmethod
    def build(cls, condition: Value, true_value: Value, false_value: Value) -> Self:  # type: ignore[override]
        return cls._built([condition, true_value, false_value], [true_value.type], {})

    def flows(self) -> Iterable[Flow]:
        yield Flow([self.operands[1:2], self.operands[2:]], [self.results])

    def verify_types(self) -> None:
        traits.verify_all_match(self, "true_value", "false_value", "result")
        condition, result = self.condition.type, self.result.type
        if condition == I1 or DialectType in (type(condition), type(result)):
            return
        if traits.shape_of(condition) != traits.shape_of(result):
            raise self.error("failed to verify that condition is signless i1 or has matching shape")
        traits.verify_elementwise(self)
        expected = traits.with_element(result, I1)
        if condition != expected:
            raise self.error(
                "expected condition type to have the same shape as the result type, expected "
                f"'{expected}', but got '{condition}'"
            )
