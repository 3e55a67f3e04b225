"""Comparisons, and `select`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import Elementwise, FastMathOp, Signature
from memrefkit.dialects.arith.traits import BOOL_LIKE, FLOAT_LIKE, INTEGER_LIKE
from memrefkit.ir.builtin.attributes import IntegerAttr, unescape
from memrefkit.ir.builtin.types import I1, I64, DialectType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Flow, Forwarding
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result


def _predicate_field(count: int) -> Attr[IntegerAttr]:
    cases = ", ".join(map(str, range(count)))
    return Attr(
        Constraint(
            f"allowed 64-bit signless integer cases: {cases}",
            IntegerAttr,
            lambda case: case.type == I64 and 0 <= case.value < count,
        ),
        "predicate",
    )


class CompareOp(Elementwise):
    predicates: ClassVar[tuple[str, ...]]
    predicate_code: ClassVar[Attr[IntegerAttr]]
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE)
    result = Result(BOOL_LIKE)

    @classmethod
    def build(cls, predicate: str, lhs: Value, rhs: Value, **modifiers: Any) -> Self:  # type: ignore[override]
        if predicate not in cls.predicates:
            raise VerifyError(f"'{cls.name}' op has no predicate '{predicate}'")
        attributes = {"predicate": IntegerAttr(cls.predicates.index(predicate))}
        return cls._built([lhs, rhs], cls._result_types(lhs.type), modifiers, attributes)

    @property
    def predicate(self) -> str:
        """As it is written, such as `slt`."""
        return self.predicates[self.predicate_code.value]

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        written = parts[0]
        is_quoted = written.startswith('"')
        predicate = unescape(written) if is_quoted else written
        if predicate not in cls.predicates:
            message = (
                f"invalid predicate attribute specification: {written}"
                if is_quoted
                else "expected string or keyword containing one of the following enum values for "
                f"attribute 'predicate' [{', '.join(cls.predicates)}]"
            )
            raise SyntaxFault(message, written, in_op=True)
        draft = super().parse(*parts[1:])
        code = IntegerAttr(cls.predicates.index(predicate))
        return draft.replace(attributes={**draft.attributes, "predicate": code})

    @classmethod
    def _result_types(cls, operand: Type) -> Sequence[Type]:
        return (traits.with_element(operand, I1),)

    def verify_types(self) -> None:
        traits.verify_bool_result(self)
        if self.lhs.type != self.rhs.type:
            raise self.error("requires all operands to have the same type")

    def _show_operands(self, printer: OpPrinter) -> str:
        return f"{self.predicate}, {printer.values(self.operands)}"


@register_op
class CmpIOp(CompareOp):
    name = "arith.cmpi"
    computes = "cmpi"
    predicates = "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"
    predicate_code = _predicate_field(len(predicates))


@register_op
class CmpFOp(CompareOp, FastMathOp):
    name = "arith.cmpf"
    computes = "cmpf"
    predicates = (
        *("false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"),
        *("ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"),
    )
    predicate_code = _predicate_field(len(predicates))
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE)


@register_op
class SelectOp(Elementwise, Forwarding):
    name = "arith.select"
    computes = "select"

    condition = Operand(BOOL_LIKE)
    true_value = Operand()
    false_value = Operand()
    result = Result()

    @classmethod
    def build(cls, condition: Value, true_value: Value, false_value: Value) -> Self:  # type: ignore[override]
        return cls._built([condition, true_value, false_value], [true_value.type], {})

    @classmethod
    def _signature(cls, *written: Type) -> Signature:
        condition, chosen = (I1, written[0]) if written[1] is None else written
        return (condition, chosen, chosen), (chosen,)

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

    def _show_types(self, printer: OpPrinter) -> str:
        is_scalar = self.condition.type == I1
        return printer.types([self.result] if is_scalar else [self.condition, self.result])
