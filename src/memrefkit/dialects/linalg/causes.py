"""Why a linalg op is wrong, as data: the values of `Diagnostic.cause`."""

from __future__ import annotations

from typing import NamedTuple

from memrefkit.layout.dynamic import Size


class SizeConflict(NamedTuple):
    """The size of an operand's `dim` does not fit what the op's loops make of it."""

    operand: int
    dim: int


class RankConflict(NamedTuple):
    """An operand has not one dim for each result of its indexing map."""

    operand: int


class WrongShape(NamedTuple):
    """The shape of an operand must fit the `expected` one, which follows from the `given` one."""

    operand: int
    given: int
    expected: tuple[Size, ...]


class PartialTile(NamedTuple):
    """Tiles of `size` do not divide a `dim` of a source that is packed with no padding."""

    dim: int
    size: int


class ElementConflict(NamedTuple):
    """The body that a named op implies does not fit its operands' element types."""

    operand: int


class UntiedResult(NamedTuple):
    """A result has not the type of its destination, which is this `operand`."""

    result: int
    operand: int
