"""Moving ops, and moving, copying and inlining regions."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from memrefkit.dialects.common import types_of
from memrefkit.dialects.shaped.mixed import Mixed
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.rewriting.arguments import as_list, as_op, wrong_argument
from memrefkit.rewriting.cloning import clone, clone_blocks
from memrefkit.rewriting.editing import Editor


class RegionEditor(Editor):
    def move_before(self, op: Operation, other: Operation) -> None:
        self._move_op(op, self.before, other)

    def move_after(self, op: Operation, other: Operation) -> None:
        self._move_op(op, self.after, other)

    def _move_op(self, op: Operation, go: Callable[[Operation], object], other: Operation) -> None:
        """The insertion point stays where it is."""
        following = op.next if as_op(op) is self._following else self._following
        with self._returning():
            go(other)
            if op.parent is not None:
                self._pools.pop(op.parent, None)
            self.insert(op)
        self._following = following

    def clone_region(
        self, source: Region, target: Region, mapping: dict[Value, Value] | None = None
    ) -> None:
        """Give `target` copies of the blocks of `source`, in the place of its own."""
        self._set_blocks(_as_region(target), clone_blocks(_as_region(source), mapping))

    def move_region(self, source: Region, target: Region) -> None:
        """Give `target` the blocks of `source`, in the place of its own."""
        holder = _as_region(target).parent
        around = [holder, *holder.ancestors()] if holder else []
        if _as_region(source) is target or any(op.parent in source.blocks for op in around):
            raise RewriteError("cannot move a region into itself")
        blocks, source.blocks = source.blocks, []
        self._set_blocks(target, blocks)
        if source.parent is not None:
            self.changed(source.parent)

    def _set_blocks(self, region: Region, blocks: list[Block]) -> None:
        for old in region.blocks:
            for op in _ops_in(old):
                self.release(op.operands)
                op.set_operands(())
            old.parent = None
        region.blocks = []
        for block in map(region.append, blocks):
            for op in _ops_in(block):
                self.changed(op)
        if region.parent is not None:
            region.parent.is_as_written = False
            self.changed(region.parent)

    def inline(
        self,
        body: Operation | Region | Block,
        arguments: Iterable[Mixed] = (),
        *,
        copy: bool = False,
    ) -> tuple[Value, ...]:
        """Move the ops of a body with one block here, or `copy` them. Gives what it yields.

        `arguments` take the place of the block's, and the terminator stays behind.
        """
        block = _only_block(body)
        values = [self.index(one) for one in as_list(arguments)]
        if types_of(values) != types_of(block.arguments):
            wanted, given = (
                ", ".join(map(str, types_of(one))) for one in (block.arguments, values)
            )
            raise RewriteError(f"the body takes ({wanted}), but got ({given})")
        if block is self.block and not copy:
            raise RewriteError("cannot move a body into itself")
        mapping = dict(zip(block.arguments, values, strict=True))
        ops = list(block)
        yielded = ops.pop().operands if ops and ops[-1].is_terminator else ()
        for op in ops:
            self.insert(clone(op, mapping) if copy else op)
        for old, new in () if copy else mapping.items():
            self.replace_uses(old, new)
        return tuple([mapping.get(value, value) for value in yielded])


def _ops_in(block: Block) -> list[Operation]:
    return [inner for op in block for inner in op.walk()]


def _as_region(region: Region) -> Region:
    if not isinstance(region, Region):
        raise wrong_argument("a region", region)
    return region


def _only_block(body: Operation | Region | Block) -> Block:
    if isinstance(body, Block):
        return body
    regions = [body] if isinstance(body, Region) else as_op(body).regions
    blocks = [block for region in regions for block in region.blocks]
    if len(blocks) != 1:
        raise RewriteError(f"cannot inline a body of {len(blocks)} blocks; give one block")
    return blocks[0]
