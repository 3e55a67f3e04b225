"""The ways to combine lanes: `<add>`, `<maxsi>` and so on."""

from __future__ import annotations

from memrefkit.dialects.vector.base import element_of
from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.ir.schema import Attr

#: The operator of each kind for integers, and for floats.
_OPERATORS: dict[str, tuple[Operator | None, Operator | None]] = {
    "add": ("addi", "addf"),
    "mul": ("muli", "mulf"),
    "minui": ("minu", None),
    "minsi": ("mins", None),
    "minnumf": (None, "minnumf"),
    "maxui": ("maxu", None),
    "maxsi": ("maxs", None),
    "maxnumf": (None, "maxnumf"),
    "and": ("andi", None),
    "or": ("ori", None),
    "xor": ("xori", None),
    "maximumf": (None, "maximumf"),
    "minimumf": (None, "minimumf"),
}
KIND = DialectEnum(
    "vector.kind",
    list(_OPERATORS),
    "Kind of combining function for contractions and reductions",
    "::mlir::vector::CombiningKind",
    renamed={"minf": "minimumf", "maxf": "maximumf"},
)


def operator_of(kind: str, type: Type) -> Operator | None:
    """None if elements of this type cannot be combined in that way."""
    for_integers, for_floats = _OPERATORS[kind]
    if isinstance(type, FloatType):
        return for_floats
    return for_integers if isinstance(type, IntegerType | IndexType) else None


class Combining(Operation):
    """An op that combines lanes into those of its first result."""

    kind_attr = Attr(KIND, "kind")

    @property
    def kind(self) -> str:
        return KIND.word(self.kind_attr)

    @property
    def suits_its_kind(self) -> bool:
        return operator_of(self.kind, element_of(self.results[0].type)) is not None

    @property
    def combiner(self) -> Operator:
        element = element_of(self.results[0].type)
        if (operator := operator_of(self.kind, element)) is None:
            raise self.error(f"cannot combine elements of type '{element}' by '{self.kind}'")
        return operator
