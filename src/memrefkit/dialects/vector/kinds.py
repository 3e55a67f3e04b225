"""The ways to combine lanes: `<add>`, `<maxsi>` and so on."""

from __future__ import annotations

from memrefkit.dialects.combining import KINDS, operator_of
from memrefkit.dialects.vector.base import element_of
from memrefkit.ir.builtin.attributes import StringAttr
from memrefkit.ir.builtin.types import FloatType
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Draft
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.ir.schema import Attr

#: What the kinds of earlier releases are now, for integers and for floats.
_EARLIER_KINDS = {
    "minf": ("minnumf", "minnumf"),
    "maxf": ("maxnumf", "maxnumf"),
    "min": ("minsi", "minnumf"),
    "max": ("maxsi", "maxnumf"),
}
KIND = DialectEnum(
    "vector.kind",
    [*list(KINDS)[:-2], "maximumf", "minimumf"],  # in the order of MLIR's message
    "Kind of combining function for contractions and reductions",
    "::mlir::vector::CombiningKind",
    of_other_releases=_EARLIER_KINDS,
)


class Combining(Operation):
    """An op that combines lanes into those of its first result."""

    kind_attr = Attr(KIND, "kind")

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        """Before release 14 a kind could be a string, and some have been renamed since."""
        written = draft.attributes.get("kind")
        is_string = isinstance(written, StringAttr)
        old = written.value if isinstance(written, StringAttr) else KIND.other_words.get(written)
        if old in _EARLIER_KINDS:
            is_float = any(isinstance(element_of(one), FloatType) for one in draft.result_types)
            word = _EARLIER_KINDS[old][is_float]
        elif is_string and old in KINDS:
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
