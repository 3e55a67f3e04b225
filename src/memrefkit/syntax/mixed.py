"""Lists that mix literals and values, such as a subview's `[%i, 0]`."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.builtin.types import I64
from memrefkit.layout.dynamic import DYNAMIC_SENTINEL


class MixedList(NamedTuple):
    """The list as MLIR stores it: the literals, with a sentinel in the place of each value."""

    names: tuple[str, ...]
    static: DenseArrayAttr


@lru_cache(maxsize=1024)
def _array(literals: tuple[int, ...]) -> DenseArrayAttr:
    """The very same one for lists that differ only in their values' names."""
    return DenseArrayAttr(I64, literals)


def mixed_list(*items: int | str) -> MixedList:
    literals = tuple([DYNAMIC_SENTINEL if isinstance(item, str) else item for item in items])
    names = tuple([item for item in items if isinstance(item, str)])
    return MixedList(names, _array(literals))
