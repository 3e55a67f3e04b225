"""Ops that stand for a nest of loops over their operands' elements, as those of linalg do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.values import DestinationStyle

if TYPE_CHECKING:
    from memrefkit.layout.affine import AffineMap


class StructuredOp(DestinationStyle):
    """An op that runs its `body` at each point of its loops, in row-major order.

    Its operands are the `inputs` and then the `destinations`. Each has one of the `indexing_maps`,
    which takes a point to the element that the body gets; an operand with no shape is its own
    element. What the body yields goes into the destinations, by the same maps. A loop runs over
    the size of each dim that it indexes alone, so those sizes must agree.
    """

    @property
    def inputs(self) -> Sequence[Value]:
        return self.operands[: len(self.operands) - len(self.destinations)]

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        raise NotImplementedError

    @property
    def iterator_types(self) -> Sequence[str]:
        """For each loop, `parallel` or `reduction`."""
        raise NotImplementedError

    @property
    def body(self) -> Block:
        """If the op only implies it, it is made anew, and changing it does not change the op."""
        return (self.regions or self.implicit_regions())[0].blocks[0]

    def uses_elements(self) -> Sequence[bool]:
        """For each operand, whether the body looks at its element. If not, it is not read."""
        return [argument.is_used for argument in self.body.arguments]

    def loop_dims(self) -> Sequence[Sequence[tuple[int, int]]]:
        """For each loop, the position of each operand and its dim that the loop indexes alone."""
        from memrefkit.layout.affine import dims_by_input

        return dims_by_input(tuple(self.indexing_maps))


class LoopIndex(Operation):
    """An op whose result is the counter of one `loop` of the structured op around it."""

    is_pure = True

    @property
    def loop(self) -> int:
        raise NotImplementedError
