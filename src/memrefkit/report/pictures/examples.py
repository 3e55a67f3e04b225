"""Choosing the numbers of a picture so that they can occur together."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from memrefkit.analysis.examples import examples_at
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation
from memrefkit.report.pictures.scene import Scene, scene_of_chain
from memrefkit.report.view_chain import Link


def scene_at(op: Operation, chain: Sequence[Link], faulty: Collection[Operation]) -> Scene | None:
    """The last value of a chain as an op sees it, in the last trip of the loops around."""
    makers = [link.value.op for link in chain if link.value.op]
    values = [value for maker in makers for value in maker.operands if value.type == INDEX]
    examples = examples_at(op, values, chain[0].value, faulty) if values else ()
    scenes = [scene_of_chain(chain, *example) for example in examples] or [scene_of_chain(chain)]
    return next(filter(_is_telling, scenes), scenes[0])


def _is_telling(scene: Scene | None) -> bool:
    """Whether the view has elements, and these inputs keep it in its buffer."""
    if scene is None or 0 in scene.view.sizes:
        return False
    (low, high), (start, end) = scene.view.bounds, scene.buffer.bounds
    return bool(start <= low and high <= end)
