"""Ops that stand for a nest of loops over their operands' elements, as those of linalg do."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.control import passed_by
from memrefkit.ir.interfaces.effects import Effect, Elements, Read, SameSize, Write
from memrefkit.ir.interfaces.quantities import Quantity, SizeOf, sizes_of
from memrefkit.ir.interfaces.values import DestinationStyle

if TYPE_CHECKING:
    from memrefkit.layout.affine import AffineMap


def size_of(value: Value, dim: int) -> Quantity:
    size = value.type.shape[dim]  # type: ignore[attr-defined]
    return size if isinstance(size, int) else SizeOf(value, dim)


def everywhere(value: Value) -> Elements:
    """All the elements of a ranked value, as a block whose bounds count as checked."""
    sizes = sizes_of(value)
    return Elements((0,) * len(sizes), sizes)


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

    def passed_on(self) -> Sequence[Value | None]:
        """For each destination: the operand, or the value from outside, that goes in unchanged."""
        body = self.body
        operands = dict(zip(body.arguments, self.operands, strict=False))
        values = [*(passed_by(body) or ()), *[None] * len(self.destinations)]
        return [
            None if one is None or (one.op and one.op.parent is body) else operands.get(one, one)
            for one in values[: len(self.destinations)]
        ]

    def loop_sizes(self) -> list[Quantity]:
        """As in MLIR, each is that of the first dim that the loop indexes alone."""
        return [size_of(self.operands[position], dim) for (position, dim), *_ in self.loop_dims()]

    def effects(self) -> Iterable[Effect]:
        operands, maps, sizes = self.operands, self.indexing_maps, self.loop_sizes()
        for loop, (first, *others) in enumerate(self.loop_dims()):
            for position, dim in others:
                if size_of(operands[position], dim) != sizes[loop]:
                    needed = SizeOf(operands[first[0]], first[1])
                    yield SameSize(SizeOf(operands[position], dim), needed, loop)
        if 0 in sizes:
            return
        for value, map, is_used in zip(operands, maps, self.uses_elements(), strict=False):
            if is_used and isinstance(value.type, (MemRefType, TensorType)):
                yield Read(value, _elements(map, sizes))
        destinations = self.destinations
        output_maps = maps[len(maps) - len(destinations) :]
        for value, map, data in zip(destinations, output_maps, self.passed_on(), strict=False):
            yield Write(value, _elements(map, sizes), data)


def _elements(map: AffineMap, loop_sizes: Sequence[Quantity]) -> Elements:
    start, loops = (0,) * len(map.results), map.projection
    if loops is None:
        return Elements(start, loop_sizes, map)
    return Elements(start, [loop_sizes[loop] for loop in loops])


class LoopIndex(Operation):
    """An op whose result is the counter of one `loop` of the structured op around it."""

    is_pure = True

    @property
    def loop(self) -> int:
        raise NotImplementedError
