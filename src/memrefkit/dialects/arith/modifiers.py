"""Attributes that arith and math ops write as words after their operands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from memrefkit.ir.builtin.attributes import UNIT, DialectAttr, IntegerAttr, UnitAttr
from memrefkit.ir.builtin.types import I32
from memrefkit.ir.constraints import UNIT_ATTR, Constraint
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Attribute
from memrefkit.ir.schema import OptionalAttr

A = TypeVar("A", bound=Attribute)

ROUNDING_MODES = "to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"


class Modifier(OptionalAttr[A]):
    """An optional attribute that has syntax of its own."""

    #: The value that stands for its absence, if there is one.
    default: A | None = None

    def read(self, written: Any) -> A:
        """The attribute for the value of its grammar rule."""
        raise NotImplementedError

    def canonical(self, attribute: A) -> A:
        return attribute

    def spell(self, attribute: A) -> str:
        """Its syntax, with a leading space."""
        raise NotImplementedError


class Keyword(Modifier[UnitAttr]):
    """A word that is there or not, such as `exact`."""

    def __init__(self, word: str, name: str) -> None:
        super().__init__(UNIT_ATTR, name)
        self.word = word

    def read(self, written: object) -> UnitAttr:
        return UNIT

    def spell(self, attribute: UnitAttr) -> str:
        return f" {self.word}"


class RoundingMode(Modifier[IntegerAttr]):
    def __init__(self) -> None:
        def is_mode(mode: IntegerAttr) -> bool:
            return mode.type == I32 and 0 <= mode.value < len(ROUNDING_MODES)

        constraint = Constraint("Floating point rounding mode", IntegerAttr, is_mode)
        super().__init__(constraint, "roundingmode")

    def read(self, written: str) -> IntegerAttr:
        if written not in ROUNDING_MODES:
            message = f'invalid roundingmode attribute specification: "{written}"'
            raise SyntaxFault(message, f'"{written}"', in_op=True)
        return IntegerAttr(ROUNDING_MODES.index(written), I32)

    def spell(self, attribute: IntegerAttr) -> str:
        return f" {ROUNDING_MODES[attribute.value]}"


class Flags(Modifier[DialectAttr]):
    """A set of words, written `keyword<a, b>` and stored as `#arith.keyword<a, b>`."""

    keyword: str
    enum: str
    summary: str
    separator: str
    words: tuple[str, ...]
    #: The word for all of `words` together, if there is one.
    every: tuple[str, ...] = ()

    def __init__(self, name: str, has_default: bool) -> None:
        super().__init__(Constraint(self.summary, DialectAttr, self._is_valid), name)
        self.default = self.read(["none"]) if has_default else None

    def read(self, written: Iterable[str]) -> DialectAttr:
        return _flags_attribute(self, tuple(written))

    def canonical(self, attribute: DialectAttr) -> DialectAttr:
        return self.read(self.words_of(attribute))

    def spell(self, attribute: DialectAttr) -> str:
        canonical = self.canonical(attribute)
        return "" if canonical == self.default else f" {canonical.text.removeprefix('#arith.')}"

    @staticmethod
    def words_of(attribute: DialectAttr) -> Sequence[str]:
        return attribute.key.partition("<")[2].removesuffix(">").split(",")

    @property
    def choices(self) -> tuple[str, ...]:
        return "none", *self.words, *self.every

    def _is_valid(self, attribute: DialectAttr) -> bool:
        return attribute.key.startswith(f"#arith.{self.keyword}<") and all(
            word in self.choices for word in self.words_of(attribute)
        )


@lru_cache(maxsize=256)
def _flags_attribute(flags: Flags, written: tuple[str, ...]) -> DialectAttr:
    for word in written:
        if word not in flags.choices:
            message = f"expected ::mlir::arith::{flags.enum} to be one of: "
            raise SyntaxFault(message + ", ".join(flags.choices), word, in_op=True)
    words = tuple(word for word in flags.words if word in written)
    if flags.every and (flags.every[0] in written or words == flags.words):
        words = flags.every
    return DialectAttr(f"#arith.{flags.keyword}<{flags.separator.join(words) or 'none'}>")


class FastMath(Flags):
    keyword, enum, separator = "fastmath", "FastMathFlags", ","
    summary = "Floating point fast math flags"
    words = "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"
    every = ("fast",)


class Overflow(Flags):
    keyword, enum, separator = "overflow", "IntegerOverflowFlags", ", "
    summary = "Integer overflow arith flags"
    words = "nsw", "nuw"


FASTMATH = FastMath("fastmath", has_default=True)
#: The casts tell `fastmath<none>` from no flags at all.
OPTIONAL_FASTMATH = FastMath("fastmath", has_default=False)
OVERFLOW = Overflow("overflowFlags", has_default=True)
EXACT = Keyword("exact", "isExact")
NON_NEGATIVE = Keyword("nneg", "nonNeg")
ROUNDING_MODE = RoundingMode()
