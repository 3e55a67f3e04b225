"""Ops that give or compute numbers, and the one that prints them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from memrefkit.dialects.vector.base import check_same_type, unmet, vector_type
from memrefkit.ir.builtin.attributes import DialectAttr, StringAttr
from memrefkit.ir.builtin.types import INDEX, FloatType, IndexType, IntegerType, VectorType
from memrefkit.ir.constraints import INDEX_TYPE, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from memrefkit.ir.interfaces.effects import Effect
from memrefkit.ir.interfaces.lanes import LaneNumbers
from memrefkit.ir.interfaces.quantities import Quantity, VectorScale
from memrefkit.ir.interfaces.values import Computation
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import DefaultAttr, Operand, OptionalAttr, OptionalOperand, Result
from memrefkit.ir.syntax_fault import IsOpaque

_FLOATS = Constraint(
    "vector of floating-point values",
    VectorType,
    lambda type: isinstance(type.element_type, FloatType),
)
_INDEX_ROW = Constraint(
    "vector of index values of ranks 1",
    VectorType,
    lambda type: type.rank == 1 and type.element_type == INDEX,
)
_PRINTABLE = Constraint(
    "", Type, lambda type: isinstance(type, VectorType | IntegerType | IndexType | FloatType)
)
PUNCTUATION = DialectEnum(
    "vector.punctuation",
    ("no_punctuation", "newline", "comma", "open", "close"),
    "Punctuation for separating vectors or vector elements",
    "::mlir::vector::PrintPunctuation",
)
_NEWLINE: DialectAttr = PUNCTUATION.attribute("newline")


@register_op
class FMAOp(Arithmetic):
    name = "vector.fma"
    computes = "fma"

    lhs = Operand(_FLOATS)
    rhs = Operand(_FLOATS, same_as("lhs"))
    acc = Operand(_FLOATS, same_as("lhs"))
    result = Result(_FLOATS, same_as("lhs"))
    assembly_format = "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)"

    @classmethod
    def build(cls, lhs: Value, rhs: Value, acc: Value) -> FMAOp:
        return cls([lhs, rhs, acc], [vector_type(lhs)])

    def verify_types(self) -> None:
        check_same_type(self, "lhs, rhs, acc, result", self.lhs, [*self.operands, self.result])


@register_op
class StepOp(LaneNumbers):
    name = "vector.step"

    result = Result(_INDEX_ROW)
    assembly_format = "attr-dict `:` type($result)"

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        """Later releases count in any integer of 8 bits or more."""
        element = getattr(next(iter(draft.result_types), None), "element_type", None)
        if isinstance(element, IntegerType) and element.width >= 8:
            raise IsOpaque
        return draft

    complete_generic = complete_custom

    @classmethod
    def build(cls, type: VectorType) -> StepOp:
        return cls((), [type])


@register_op
class VectorScaleOp(Computation):
    name = "vector.vscale"

    result = Result(INDEX_TYPE)
    assembly_format = "attr-dict"

    @classmethod
    def build(cls) -> VectorScaleOp:
        return cls((), [INDEX])

    def result_names(self) -> Iterable[str | None]:
        return ("vscale",)

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: VectorScale()}


@register_op
class PrintOp(Operation):
    name = "vector.print"

    source = OptionalOperand(_PRINTABLE)
    punctuation_attr = DefaultAttr(PUNCTUATION, "punctuation", _NEWLINE)
    text = OptionalAttr(Constraint("An Attribute containing a string", StringAttr), "stringLiteral")
    assembly_format = """
        ($source^ `:` type($source))? (`str` $text^)? (`punctuation` $punctuation_attr^)? attr-dict
    """

    @classmethod
    def build(cls, source: Value | str | None = None, punctuation: str = "newline") -> PrintOp:
        attributes: dict[str, Attribute] = {"punctuation": PUNCTUATION.attribute(punctuation)}
        if isinstance(source, str):
            attributes["stringLiteral"] = StringAttr(source)
        return cls([source] if isinstance(source, Value) else [], (), attributes)

    @property
    def punctuation(self) -> str:
        return PUNCTUATION.word(self.punctuation_attr)

    def effects(self) -> Iterable[Effect]:
        return ()

    def verify_types(self) -> None:
        if self.text is not None and (self.operands or self.punctuation != "newline"):
            raise unmet(self, "`source` or `punctuation` are not set when printing strings")
