"""Where values are handed on unchanged: loop-carried values, branch results, block arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memrefkit.dialects.cf import Branch
from memrefkit.dialects.structured import SequentialLoop
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Block, Operation, Region, Value

_YIELDS = ("scf.yield", "affine.yield", "memref.alloca_scope.return")
_GIVE_WHAT_IS_YIELDED = (
    *("scf.if", "scf.index_switch", "scf.execute_region"),
    *("affine.if", "memref.alloca_scope"),
)


class Junction(NamedTuple):
    """The `passed` and the `received` values must all have one type, which the `judges` verify."""

    passed: Sequence[Value]
    received: Sequence[Value]
    judges: Sequence[Operation]


def junctions_in(ops: Iterable[Operation]) -> Iterator[Junction]:
    """Those that hand on memrefs."""
    into_block: dict[Block, tuple[list[Sequence[Value]], list[Operation]]] = {}
    for op in ops:
        if op.successors and isinstance(op, Branch):
            for block, values in _edges(op):
                passed, judges = into_block.setdefault(block, ([], []))
                passed.append(values)
                judges.append(op)
        elif op.regions or op.name in ("arith.select", "memref.distinct_objects"):
            for senders, receivers in _flows(op):
                yield from _by_position(senders, receivers, [op])
    for block, (passed, judges) in into_block.items():
        yield from _by_position(passed, [block.arguments], judges)


def _edges(branch: Branch) -> Sequence[tuple[Block, Sequence[Value]]]:
    try:
        return branch.edges
    except (LookupError, AttributeError, ValueError):  # it is malformed, which has been reported
        return ()


def _flows(op: Operation) -> Iterator[tuple[list[Sequence[Value]], list[Sequence[Value]]]]:
    """The lists of values that are passed, with the lists that receive them."""
    yielded = [values for region in op.regions for values in _passed_by(region, _YIELDS)]
    if op.name in _GIVE_WHAT_IS_YIELDED:
        yield yielded, [op.results]
    elif op.name == "arith.select":
        yield [op.operands[1:2], op.operands[2:]], [op.results]
    elif op.name == "memref.distinct_objects":
        yield [op.operands], [op.results]
    elif not (op.regions and all(region.blocks for region in op.regions)):
        return
    elif isinstance(op, SequentialLoop):
        yield [op.initial_values, *yielded], [op.iter_args, op.results]
    elif op.name == "scf.while" and len(op.regions) == 2:
        before, after = op.regions
        yield [op.operands, *yielded], [before.blocks[0].arguments]
        forwarded = [values[1:] for values in _passed_by(before, ("scf.condition",))]
        yield forwarded, [after.blocks[0].arguments, op.results]


def _passed_by(region: Region, terminators: tuple[str, ...]) -> list[Sequence[Value]]:
    ends = (block.last for block in region.blocks)
    return [end.operands for end in ends if end is not None and end.name in terminators]


def _by_position(
    senders: list[Sequence[Value]], receivers: list[Sequence[Value]], judges: list[Operation]
) -> Iterator[Junction]:
    if len({len(values) for values in senders + receivers}) == 1:
        for position, first in enumerate(receivers[0]):
            if isinstance(first.type, BaseMemRefType):
                passed = [values[position] for values in senders]
                yield Junction(passed, [values[position] for values in receivers], judges)
