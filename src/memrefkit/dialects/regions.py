"""Making and checking regions of one block."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp


def new_body(argument_types: Iterable[Type], terminator: Operation | None) -> Region:
    block = Block(argument_types)
    if terminator is not None:
        block.insert(terminator)
    return Region([block])


def verify_optional_block(op: Operation, position: int = 0) -> None:
    """Check that a region has one block with ops in it, or none."""
    blocks = op.regions[position].blocks
    if len(blocks) > 1:
        raise op.error(f"expects region #{position} to have 0 or 1 blocks")
    if blocks and blocks[0].last is None:
        raise op.error("expects a non-empty block")


def verify_single_block(op: Operation, position: int, name: str) -> None:
    verify_optional_block(op, position)
    if not op.regions[position].blocks:
        raise op.error(
            f"region #{position} ('{name}') failed to verify constraint: region with 1 blocks"
        )


def terminator_of(op: Operation, region: Region, name: str | None = None) -> Operation | None:
    """The op of this name, or the implicit terminator, at the end; None for an opaque op."""
    last = region.blocks[0].last
    if last is None or isinstance(last, OpaqueOp):
        return None
    if last.name != (wanted := name or op.implicit_terminator):
        hint = f"in custom textual format, the absence of terminator implies '{wanted}'"
        message = f"expects regions to end with '{wanted}', found '{last.name}'"
        raise op.error(message, Note(hint, op.span))
    return last


def verify_edge(
    op: Operation, start: Operation, end: str, passed: Sequence[Value], received: Sequence[Value]
) -> None:
    """Check the values that `start`, the op or a terminator in it, passes on to `end`."""
    if len(passed) != len(received):
        problem = (
            f"region branch point has {len(passed)} operands, but region successor needs "
            f"{len(received)} inputs"
        )
    else:
        for position, value in enumerate(passed):
            wanted = received[position].type
            if value.type is not wanted and value.type != wanted:
                problem = (
                    f"successor operand type #{position} '{value.type}' should match successor "
                    f"input type #{position} '{wanted}'"
                )
                break
        else:
            return
    source = "parent" if start is op else f"Operation {start.name}"
    raise op.error(
        f"along control flow edge from {source} to {end}: {problem}",
        Note("region branch point", start.span),
    )
