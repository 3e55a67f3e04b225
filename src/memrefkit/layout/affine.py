"""Affine maps and integer sets. This module also offers the names of `affine_expr`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import index
from typing import SupportsIndex

from memrefkit.frozen import Frozen
from memrefkit.layout.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    as_expr,
    binary,
    constant,
    dim,
    symbol,
)

__all__ = [
    "AffineBinary",
    "AffineConstant",
    "AffineDim",
    "AffineExpr",
    "AffineMap",
    "AffineSymbol",
    "IntegerSet",
    "binary",
    "constant",
    "dim",
    "dims_by_input",
    "symbol",
]


def _format_inputs(num_dims: int, num_symbols: int) -> str:
    dims = ", ".join([f"d{position}" for position in range(num_dims)])
    symbols = ", ".join([f"s{position}" for position in range(num_symbols)])
    return f"({dims})[{symbols}]" if symbols else f"({dims})"


class AffineMap(Frozen):
    """A function from dims and symbols to a tuple of results. Equality is by structure."""

    def __init__(
        self,
        num_dims: SupportsIndex,
        num_symbols: SupportsIndex,
        results: Iterable[AffineExpr | SupportsIndex],
    ) -> None:
        self.num_dims = index(num_dims)
        self.num_symbols = index(num_symbols)
        self.results = tuple([as_expr(result) for result in results])

    def _fields(self) -> tuple[object, ...]:
        return self.num_dims, self.num_symbols, self.results

    @classmethod
    def identity(cls, rank: int) -> AffineMap:
        return cls.from_permutation(range(rank))

    @classmethod
    def from_permutation(cls, order: Sequence[int]) -> AffineMap:
        """The map whose result `i` is dim `order[i]`."""
        return cls(len(order), 0, map(dim, order))

    @property
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    @property
    def projection(self) -> tuple[int, ...] | None:
        """The dim of each result, if the results are some of the dims, each at most once."""
        order = tuple([result.position for result in self.results if isinstance(result, AffineDim)])
        return order if len(self.results) == len(set(order)) else None

    @property
    def permutation(self) -> tuple[int, ...] | None:
        """The same, if they are all the dims."""
        return self.projection if len(self.results) == self.num_dims else None

    @property
    def is_permutation(self) -> bool:
        """As in MLIR, a map with symbols is no permutation."""
        return not self.num_symbols and self.permutation is not None

    @property
    def is_identity(self) -> bool:
        """As in MLIR, unused symbols do not matter."""
        return len(self.results) == self.num_dims and self.permutation == tuple(
            range(self.num_dims)
        )

    def evaluate(self, dims: Sequence[int] = (), symbols: Sequence[int] = ()) -> tuple[int, ...]:
        return tuple(result.evaluate(dims, symbols) for result in self.results)

    def __str__(self) -> str:
        results = ", ".join(map(str, self.results))
        return f"{_format_inputs(self.num_dims, self.num_symbols)} -> ({results})"

    def __repr__(self) -> str:
        return f"<AffineMap {self}>"


@lru_cache(maxsize=1024)
def dims_by_input(maps: tuple[AffineMap, ...]) -> tuple[tuple[tuple[int, int], ...], ...]:
    """For each dim of the maps: the results that are just that dim, as (map, result) positions."""
    found: list[list[tuple[int, int]]] = [[] for _ in range(max([0, *[m.num_dims for m in maps]]))]
    for number, map in enumerate(maps):
        for position, result in enumerate(map.results):
            if isinstance(result, AffineDim):
                found[result.position].append((number, position))
    return tuple([tuple(places) for places in found])


class IntegerSet(Frozen):
    """The points at which each constraint is `== 0` or `>= 0`, as `is_equality` says."""

    def __init__(
        self,
        num_dims: int,
        num_symbols: int,
        constraints: Iterable[AffineExpr | int],
        is_equality: Iterable[bool],
    ) -> None:
        self.num_dims = num_dims
        self.num_symbols = num_symbols
        self.constraints = tuple(map(as_expr, constraints))
        self.is_equality = tuple(is_equality)

    def _fields(self) -> tuple[object, ...]:
        return self.num_dims, self.num_symbols, self.constraints, self.is_equality

    @property
    def num_inputs(self) -> int:
        return self.num_dims + self.num_symbols

    def contains(self, dims: Sequence[int] = (), symbols: Sequence[int] = ()) -> bool:
        values = (constraint.evaluate(dims, symbols) for constraint in self.constraints)
        return all(
            value == 0 if is_equality else value >= 0
            for value, is_equality in zip(values, self.is_equality, strict=True)
        )

    def __str__(self) -> str:
        constraints = ", ".join(
            f"{constraint} {'==' if is_equality else '>='} 0"
            for constraint, is_equality in zip(self.constraints, self.is_equality, strict=True)
        )
        return f"{_format_inputs(self.num_dims, self.num_symbols)} : ({constraints})"

    def __repr__(self) -> str:
        return f"<IntegerSet {self}>"
