"""The kinds of reduction that the gpu and the vector dialects have."""

from __future__ import annotations

from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import Operator

#: Each kind, with its operator for integers and for floats.
KINDS: dict[str, tuple[Operator | None, Operator | None]] = {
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
    "minimumf": (None, "minimumf"),
    "maximumf": (None, "maximumf"),
}


def operator_of(kind: str, type: Type) -> Operator | None:
    """None if elements of this type cannot be combined in that way."""
    for_integers, for_floats = KINDS[kind]
    if isinstance(type, FloatType):
        return for_floats
    return for_integers if isinstance(type, IntegerType | IndexType) else None
