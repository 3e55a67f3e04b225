"""A short notation for the loops and the indexing maps of a named op."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from memrefkit.layout.affine import AffineExpr, AffineMap, dim


class LoopNest(NamedTuple):
    """A letter for each loop, a capital for a reduction; and the indices of each operand.

    `h+H` slides a window: `h` times the op's next stride, plus `H` times its next dilation.
    """

    loops: str
    indices: str

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return tuple(["reduction" if loop.isupper() else "parallel" for loop in self.loops])

    @property
    def window_rank(self) -> int:
        return self.indices.count("+")

    def with_zero_points(self) -> LoopNest:
        """With two scalars before the output."""
        inputs, _, output = self.indices.rpartition(",")
        return LoopNest(self.loops, f"{inputs},,,{output}")

    def maps(
        self, strides: tuple[int, ...] = (), dilations: tuple[int, ...] = ()
    ) -> tuple[AffineMap, ...]:
        return _maps(self, strides, dilations)


@lru_cache(maxsize=1024)
def _maps(
    nest: LoopNest, strides: tuple[int, ...], dilations: tuple[int, ...]
) -> tuple[AffineMap, ...]:
    loops = {letter: dim(position) for position, letter in enumerate(nest.loops)}
    factors = iter(strides), iter(dilations)

    def index(text: str) -> AffineExpr:
        if "+" not in text:
            return loops[text]
        return loops[text[0]] * next(factors[0], 1) + loops[text[2]] * next(factors[1], 1)

    return tuple(
        AffineMap(len(loops), 0, map(index, operand.split())) for operand in nest.indices.split(",")
    )
