"""The forms that arith and math ops share."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.modifiers import FASTMATH, WITH_FASTMATH
from memrefkit.dialects.arith.traits import FLOAT_LIKE, INTEGER_LIKE
from memrefkit.dialects.common import types_of
from memrefkit.dialects.messages import incompatible_results
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.types import I1
from memrefkit.ir.core import Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import Derived, same_as
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum, IntegerEnum
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.schema import DefaultAttr, Operand, OptionalAttr, Result


class Elementwise(Arithmetic):
    """An op on numbers, or on each element of vectors or tensors of them."""

    @classmethod
    def build(cls, *operands: Value, **modifiers: Any) -> Self:
        """Modifiers are given by field, as in `fastmath=["nnan"]` or `exact=True`."""
        fields = cls.schema.fields
        if len(operands) != (count := len(fields["operands"])):
            raise VerifyError(f"'{cls.name}' op takes {count} operands, not {len(operands)}")
        derivations = [field.derived for field in fields["results"] if field.derived]
        return cls._built(
            operands, [one.function(operands[0].type) for one in derivations], modifiers
        )

    @classmethod
    def _built(
        cls, operands: Sequence[Value], results: Sequence[Type], modifiers: dict[str, Any]
    ) -> Self:
        attributes = dict(cls.schema.defaults)
        for name, value in modifiers.items():
            field = getattr(cls, name, None)
            if not isinstance(field, OptionalAttr):
                raise VerifyError(f"'{cls.name}' op has no modifier '{name}'")
            if value:
                attributes[field.name] = _modifier(field, value)
        op = cls(operands, results, attributes)
        try:
            cls.schema.verify(op)
            op.verify_types()
        except VerifyError:
            op.set_operands(())  # or its operands would keep it as a user
            raise
        return op

    def verify_types(self) -> None:
        traits.verify_same_type(self)
        traits.verify_elementwise(self)
        inferred, result = self.operands[0].type, self.results[0].type
        if inferred != result:
            raise self.error(incompatible_results([inferred], [result]))

    @property
    def _is_undecidable(self) -> bool:
        return any(map(traits.is_undecidable, types_of(self.operands + self.results)))


def _modifier(field: OptionalAttr[Any], value: Any) -> Attribute:
    if not isinstance(field.constraint, IntegerEnum | DialectEnum):
        return UNIT
    try:
        attribute: Attribute = field.constraint.directive(field.name).parse(value)
    except SyntaxFault as fault:
        raise VerifyError(fault.message) from None
    return attribute


def bools_like(operand: str) -> Derived:
    return Derived(partial(traits.with_element, element=I1), operand)


class IntegerUnaryOp(Elementwise):
    operand = Operand(INTEGER_LIKE)
    result = Result(INTEGER_LIKE, same_as("operand"))
    assembly_format = "$operand attr-dict `:` type($operand)"


class IntegerBinaryOp(Elementwise):
    lhs = Operand(INTEGER_LIKE)
    rhs = Operand(INTEGER_LIKE, same_as("lhs"))
    result = Result(INTEGER_LIKE, same_as("lhs"))
    assembly_format = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class FastMathOp(Elementwise):
    fastmath = DefaultAttr(FASTMATH, default=FASTMATH.attribute("none"))


class FloatUnaryOp(FastMathOp):
    operand = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE, same_as("operand"))
    assembly_format = f"$operand {WITH_FASTMATH} attr-dict `:` type($operand)"


class FloatBinaryOp(FastMathOp):
    lhs = Operand(FLOAT_LIKE)
    rhs = Operand(FLOAT_LIKE, same_as("lhs"))
    result = Result(FLOAT_LIKE, same_as("lhs"))
    assembly_format = f"$lhs `,` $rhs {WITH_FASTMATH} attr-dict `:` type($lhs)"
