"""Where new ops go."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from memrefkit.dialects.arith import ConstantOp, constant_integer
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Block, Operation, OpT, Value
from memrefkit.ir.diagnostics import RewriteError
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.types import INDEX


class _Pool:
    """The index constants with which a block starts."""

    def __init__(self, block: Block) -> None:
        self.ops: list[Operation] = []
        self.by_number: dict[int | None, Operation] = {}
        for op in block:
            if not isinstance(op, ConstantOp):
                break
            self.ops.append(op)
            if op.result.type == INDEX:
                self.by_number.setdefault(constant_integer(op.result), op)


class Inserter:
    """An insertion point: before an op, or at the end of a block. It moves past what it inserts."""

    def __init__(self, place: Operation | Block | None = None) -> None:
        """Start at the end of a block, or of the body of an op such as a module."""
        self._block: Block | None = None
        self._following: Operation | None = None
        #: The op whose location new ops get.
        self._model: Operation | None = None
        self._pools: dict[Block, _Pool] = {}
        if place is not None:
            self.at_end(place)

    def before(self, op: Operation) -> Self:
        return self._move(_block_around(op), op, op)

    def after(self, op: Operation) -> Self:
        return self._move(_block_around(op), op.next, op)

    def at_start(self, place: Operation | Block) -> Self:
        block = _body_of(place)
        return self._move(block, block.first, block.parent_op)

    def at_end(self, place: Operation | Block) -> Self:
        """At the end, but before the terminator if there is one."""
        block = _body_of(place)
        terminator = block.last if block.last and block.last.is_terminator else None
        return self._move(block, terminator, block.parent_op)

    @contextmanager
    def inside(self, place: Operation | Block) -> Iterator[None]:
        """`at_end` for the length of a `with` statement."""
        saved = self._block, self._following, self._model
        self.at_end(place)
        try:
            yield
        finally:
            self._move(*saved)

    def _move(self, block: Block | None, op: Operation | None, model: Operation | None) -> Self:
        self._block, self._following, self._model = block, op, model
        return self

    @property
    def block(self) -> Block:
        if self._block is None:
            raise RewriteError("there is no insertion point; set one with `before` or `at_end`")
        return self._block

    def insert(self, op: OpT) -> OpT:
        """Put an op at the insertion point. An op that is in a block is moved."""
        if op is self._following:
            self._following = op.next
            return op
        if isinstance(self._following, ConstantOp) or isinstance(op, ConstantOp):
            self._pools.pop(self.block, None)  # the run of constants may be cut in two
        return self._put(op, self.block, self._following)

    def _put(self, op: OpT, block: Block, following: Operation | None) -> OpT:
        if op.origin is None and self._model is not None and not isinstance(self._model, ModuleOp):
            op.locate_at(self._model)
        return block.insert(op, following)

    def index(self, number: int | Value) -> Value:
        """A value of type index. Equal numbers share a constant at the start of the function."""
        if isinstance(number, Value):
            return number
        block, following = self.block, self._following
        while (holder := block.parent_op) and holder.parent and not _may_be_isolated(holder):
            block, following = holder.parent, holder
        if block.parent is not None:
            block = block.parent.blocks[0]
        if isinstance(following, ConstantOp) and following.parent is block:
            return self.insert(ConstantOp.build(number, INDEX)).result
        pool = self._pools.get(block) or self._pools.setdefault(block, _Pool(block))
        op = pool.by_number.get(number)
        if op is None or op.parent is not block:
            while pool.ops and pool.ops[-1].parent is not block:
                pool.ops.pop()
            place = pool.ops[-1].next if pool.ops else block.first
            op = pool.by_number[number] = self._put(ConstantOp.build(number, INDEX), block, place)
            pool.ops.append(op)
        return op.results[0]


def _may_be_isolated(op: Operation) -> bool:
    return op.is_isolated or isinstance(op, OpaqueOp)


def _block_around(op: Operation) -> Block:
    if op.parent is None:
        raise RewriteError(f"cannot insert beside '{op.name}': it is in no block")
    return op.parent


def _body_of(place: Operation | Block) -> Block:
    if isinstance(place, Block):
        return place
    if not (place.regions and place.regions[0].blocks):
        raise RewriteError(f"cannot insert into '{place.name}': it has no body")
    return place.regions[0].blocks[0]
