"""Integers that an op names in declaring its meaning, such as an index or a loop's bound.

A quantity is only a description. The analysis works it out as a term, the interpreter as a number,
and a pass as new ops.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeAlias

from memrefkit.record import Record

if TYPE_CHECKING:
    from memrefkit.ir.core import Value
    from memrefkit.layout.affine import AffineMap

Quantity: TypeAlias = "int | Value | Formula"


class Formula(Record):
    """A quantity that is neither a literal nor a value."""

    __slots__ = ()


class AffineResult(Formula):
    """One result of a map, whose `operands` are its dims and then its symbols."""

    __slots__ = ("map", "position", "operands")

    def __init__(self, map: AffineMap, position: int, operands: Sequence[Quantity]) -> None:
        self.map, self.position, self.operands = map, position, operands


def affine_results(map: AffineMap, operands: Sequence[Quantity]) -> list[Quantity]:
    return [AffineResult(map, position, operands) for position in range(len(map.results))]


class Extreme(Formula):
    __slots__ = ("choices",)

    def __init__(self, choices: Sequence[Quantity]) -> None:
        self.choices = choices


class Smallest(Extreme):
    __slots__ = ()


class Largest(Extreme):
    __slots__ = ()


class VectorScale(Formula):
    """`vscale`: by how much the machine multiplies the scalable dims of a vector."""

    __slots__ = ()


class Metadata(Formula):
    """A number that describes a shaped value."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


class RankOf(Metadata):
    __slots__ = ()


class OffsetOf(Metadata):
    __slots__ = ()


class AddressOf(Metadata):
    """The base pointer, to which the offset has not been added."""

    __slots__ = ()


class DimMetadata(Metadata):
    __slots__ = ("dim",)

    def __init__(self, value: Value, dim: Quantity) -> None:
        self.value, self.dim = value, dim


class SizeOf(DimMetadata):
    __slots__ = ()


def sizes_of(value: Value) -> list[Quantity]:
    """Those of a ranked memref or tensor, as literals where its type has them."""
    shape = getattr(value.type, "shape", ())
    return [size if isinstance(size, int) else SizeOf(value, at) for at, size in enumerate(shape)]


def stated_or(value: Value, sizes: Iterable[Quantity]) -> list[Quantity]:
    """The sizes that a value's type states, and the given ones for each `?`."""
    pairs = zip(getattr(value.type, "shape", ()), sizes, strict=True)
    return [stated if isinstance(stated, int) else size for stated, size in pairs]


def sizes_like(value: Value, model: Value) -> list[Quantity] | None:
    """The sizes of a value that has those of another. None unless they have one rank."""
    rank = getattr(value.type, "rank", None)
    is_alike = rank is not None and rank == getattr(model.type, "rank", None)
    return stated_or(value, sizes_of(model)) if is_alike else None


class StrideOf(DimMetadata):
    __slots__ = ()


class Contents(Record):
    """A list of quantities: the elements that a 1-D value holds at run time."""

    __slots__ = ("value",)

    def __init__(self, value: Value) -> None:
        self.value = value


Quantities: TypeAlias = "Sequence[Quantity] | Contents"
