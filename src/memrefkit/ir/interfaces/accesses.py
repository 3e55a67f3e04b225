"""Ops that use a buffer only to find elements in it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import ClassVar, NamedTuple, cast

from memrefkit.ir.builtin.attributes import DenseArrayAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.effects import Access, Burst, Elements, Read, Write
from memrefkit.ir.schema import SEGMENT_SIZES, segment_sizes


class Redirection(NamedTuple):
    """Where the same elements are in another buffer."""

    buffer: Value
    indices: Sequence[Value]
    #: For each dim that lanes run along, the one that it is in this buffer.
    dims: Mapping[int, int]


class IndexedAccess(Operation):
    """An op whose operands have a buffer and then its indices, and that needs nothing else of them.

    So a pass may give it the same elements in another buffer, if it then still verifies.
    """

    #: Like a prefetch, it may name an element that is out of bounds.
    is_hint: ClassVar[bool] = False

    def accesses(self) -> Sequence[Access]:
        """Each has `Elements` or a `Burst`."""
        return [
            effect
            for effect in self.effects()
            if isinstance(effect, Read | Write) and isinstance(effect.elements, Elements | Burst)
        ]

    def outermost(self) -> Operation:
        """Itself, or the op around it if that may hold nothing else."""
        return self

    def attributes_without_clipping(self) -> Mapping[str, Attribute]:
        """Those to set, if constant indices show that some lanes cannot lie past the end."""
        return {}

    def redirect(self, buffer: Value, indices: Sequence[object], to: Redirection) -> None:
        """Change the access of `buffer[indices]`."""
        old, operands = (buffer, *indices), self.operands
        start = next(at for at in range(len(operands)) if operands[at : at + len(old)] == old)
        self.set_operands(
            [*operands[:start], to.buffer, *to.indices, *operands[start + len(old) :]]
        )
        if self.schema.has_segments:
            sizes = list(cast("DenseArrayAttr", self.attributes[SEGMENT_SIZES]).values)
            sizes[list(accumulate(sizes)).index(start + 1) + 1] = len(to.indices)
            self.set_attribute(SEGMENT_SIZES, segment_sizes(*sizes))
