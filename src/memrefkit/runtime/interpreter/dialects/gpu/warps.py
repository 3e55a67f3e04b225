"""Running code that one lane runs for its warp, on vectors of which each lane has a block."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from memrefkit.dialects import gpu
from memrefkit.dialects.common import types_of
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import passed_by
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.device import SUBGROUP_SIZE, Values, meet
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import either

#: The type of a value in the region, and outside it.
Distribution = tuple[Any, Any]


def _block_of(lane: int, whole: Any, part: Any) -> tuple[slice, ...]:
    counts = [size // share for size, share in zip(whole.shape, part.shape, strict=True)]
    pairs = zip(np.unravel_index(lane, counts), part.shape, strict=True)
    return tuple([slice(at * share, (at + 1) * share) for at, share in pairs])


def _joined(parts: Sequence[Any], whole: Any, part: Any) -> Any:
    if whole == part:
        return parts[0]
    values, unwritten = np.empty(whole.shape, parts[0][0].dtype), np.zeros(whole.shape, bool)
    for lane, (own, lacking) in enumerate(parts):
        block = _block_of(lane, whole, part)
        values[block], unwritten[block] = own, False if lacking is None else lacking
    return values, either(unwritten)


def _part_of(value: Any, lane: int, whole: Any, part: Any) -> Any:
    if whole == part:
        return value
    return tuple([None if one is None else one[_block_of(lane, whole, part)] for one in value])


def _warps(size: int, values: Values) -> list[list[int]]:
    """The places of each one's lanes, in the order of the ids that they give."""
    warps: dict[int, list[int]] = {}
    for place in sorted(values, key=lambda place: values[place][0]):
        warps.setdefault(place // size, []).append(place)
    for places in warps.values():
        if (ids := [values[place][0] for place in places]) != list(range(size)):
            raise Fault("undefined-behavior", f"is for {size} lanes, but is run by the lanes {ids}")
    return list(warps.values())


def _join(size: int, types: Sequence[Distribution], values: Values) -> Values:
    return {
        places[0]: [
            _joined([values[place][1][at] for place in places], *pair)
            for at, pair in enumerate(types)
        ]
        for places in _warps(size, values)
    }


def _share(size: int, types: Sequence[Distribution], values: Values) -> Values:
    return {
        place: [
            _part_of(one, lane, *pair)
            for one, pair in zip(values[places[0]][1], types, strict=True)
        ]
        for places in _warps(size, values)
        for lane, place in enumerate(places)
    }


def _paired(inside: Sequence[Type], outside: Sequence[Type]) -> list[Distribution]:
    return list(zip(inside, outside, strict=True))


@runs(gpu.WarpExecuteOnLane0Op, alone=True)
def _on_lane_0(compiler: Compiler, op: gpu.WarpExecuteOnLane0Op) -> None:
    code, size, body = compiler.code, op.warp_size.value, op.body.blocks[0]
    if size < 1 or SUBGROUP_SIZE % size or (passed := passed_by(body)) is None:
        raise Unsupported(f"a subgroup has {SUBGROUP_SIZE} lanes")
    lane, yielded = compiler.name(op.lane), [code.new_name() for _ in op.results]
    join = partial(_join, size, _paired(types_of(body.arguments), types_of(op.args)))
    whole = code.named(
        meet(compiler, op, join, tuple_of([lane, tuple_of(compiler.names(op.args))]))
    )
    code.assign(yielded, ["None"] * len(yielded))
    with code.block(f"if {lane} == 0"):
        code.line(f"{tuple_of(compiler.names(body.arguments))} = {whole}")
        compiler.region(op.body, yielded)
    share = partial(_share, size, _paired(types_of(passed), types_of(op.results)))
    parts = meet(compiler, op, share, tuple_of([lane, tuple_of(yielded)]))
    code.line(f"{tuple_of(compiler.names(op.results))} = {parts}")
