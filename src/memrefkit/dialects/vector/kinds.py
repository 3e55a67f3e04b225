"""The ways to combine lanes: `<add>`, `<maxsi>` and so on."""

from __future__ import annotations

from typing import Any

from memrefkit.dialects.vector.base import element_of
from memrefkit.ir.builtin.attributes import DialectAttr, StringAttr
from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute, Type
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
#: What the kinds of earlier releases are now, in the same two columns.
_EARLIER_KINDS = {
    "minf": ("minnumf", "minnumf"),
    "maxf": ("maxnumf", "maxnumf"),
    "min": ("minsi", "minnumf"),
    "max": ("maxsi", "maxnumf"),
}
_EARLIER_ATTRIBUTES: dict[object, str] = {
    DialectAttr(f"#vector.kind<{word}>"): word for word in _EARLIER_KINDS
}


class _Kinds(DialectEnum):
    """It lets an earlier kind through, for the op to bring up to date."""

    def _parse(self, written: Any) -> Attribute:
        if isinstance(written, tuple) and len(written) == 1 and written[0] in _EARLIER_KINDS:
            return DialectAttr(f"#{self.name}<{written[0]}>")
        return written if written in _EARLIER_ATTRIBUTES else super()._parse(written)


KIND = _Kinds(
    "vector.kind",
    list(_OPERATORS),
    "Kind of combining function for contractions and reductions",
    "::mlir::vector::CombiningKind",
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

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        """Before release 14 a kind could be a string, and some have been renamed since."""
        written = draft.attributes.get("kind")
        is_string = isinstance(written, StringAttr)
        old = written.value if isinstance(written, StringAttr) else _EARLIER_ATTRIBUTES.get(written)
        if old in _EARLIER_KINDS:
            is_float = any(isinstance(element_of(one), FloatType) for one in draft.result_types)
            word = _EARLIER_KINDS[old][is_float]
        elif is_string and old in _OPERATORS:
            word = old
        else:
            return draft
        problem = "has an enum for its kind" if word == old else f"calls '{old}' '{word}'"
        attributes = {**draft.attributes, "kind": KIND.attribute(word)}
        return draft.replace(attributes=attributes, outdated=problem)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        return cls.complete_custom(draft)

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
