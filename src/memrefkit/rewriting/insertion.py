"""Where new ops go."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from memrefkit.dialects.arith import ConstantOp, constant_integer
from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.builtin.locations import Loc
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Block, Operation, OpT, Value
from memrefkit.ir.diagnostics import MemrefkitError, RewriteError
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Location
from memrefkit.rewriting.arguments import as_integer, as_op


class _Pool:
    """The constants with which a block starts."""

    def __init__(self, block: Block) -> None:
        self._block = block
        self.ops: dict[Operation, None] = {}
        self._by_number: dict[int | None, Operation] = {}
        for op in block:
            if not isinstance(op, ConstantOp):
                break
            self.add(op)

    def add(self, op: ConstantOp) -> None:
        self.ops[op] = None
        if op.result.type == INDEX:
            self._by_number[constant_integer(op.result)] = op

    @property
    def is_current(self) -> bool:
        """Not if some other builder has put an op before them."""
        return not self.ops or self._block.first in self.ops

    def find(self, number: int) -> Operation | None:
        op = self._by_number.get(number)
        if op is None or op.parent is not self._block:
            return None
        return op if constant_integer(op.results[0]) == number else None

    def end(self) -> Operation | None:
        """The op after the last of them that has not been erased."""
        while self.ops:
            last, _ = self.ops.popitem()
            if last.parent is self._block:
                self.ops[last] = None
                return last.next
        return self._block.first


class Inserter:
    """An insertion point: before an op, or at the end of a block. It moves past what it inserts."""

    def __init__(self, place: Operation | Block | None = None) -> None:
        """Start at the end of a block, or of the body of an op such as a module."""
        self._block: Block | None = None
        self._following: Operation | None = None
        #: The op whose location new ops get.
        self._model: Operation | None = None
        #: Likewise, within `located`.
        self._located: Operation | None = None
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
        with self._returning():
            self.at_end(place)
            yield

    @contextmanager
    def _returning(self) -> Iterator[None]:
        """Come back to the insertion point afterwards."""
        saved = self._block, self._following, self._model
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
        if as_op(op) is self._following:
            self._following = op.next
            return op
        holder = self.block.parent_op
        if op.regions and holder and op in (holder, *holder.ancestors()):
            raise RewriteError(f"cannot insert '{op.name}' inside itself")
        pool = self._pools.get(self.block)
        if pool and (self._following in pool.ops or op in pool.ops):
            del self._pools[self.block]  # its constants will no longer come before all else
        return self._put(op, self.block, self._following)

    def _put(self, op: OpT, block: Block, following: Operation | None) -> OpT:
        self._locate(op)
        return block.insert(op, following)

    def _locate(self, op: Operation) -> None:
        """Give a new op a location, and so the new ops inside it."""
        model = None if isinstance(self._model, ModuleOp) else self._model
        if op.origin is None and (model := self._located or model):
            for inner in op.walk() if op.regions else (op,):
                if inner.origin is None:
                    inner.locate_at(model)

    @contextmanager
    def located(self, where: Location | Loc | str) -> Iterator[None]:
        """Within it, new ops get this location, and so does an error in making one."""
        outer, self._located = self._located, Operation().set_location(where)
        span = self._located.span
        try:
            yield
        except MemrefkitError as error:
            error.diagnostic.span = error.diagnostic.span or span
            raise
        finally:
            self._located = outer

    def index(self, number: int | Value) -> Value:
        """A value of type index. Equal numbers share a constant at the start of the function."""
        if isinstance(number, Value):
            return number
        number = as_integer(number, "an integer or a value as an index")
        block, following = self.block, self._following
        while (holder := block.parent_op) and holder.parent and not may_be_isolated(holder):
            block, following = holder.parent, holder
        if block.parent is not None:
            block = block.parent.blocks[0]
        pool = self._pools.get(block)
        if pool is None or not pool.is_current:
            pool = self._pools[block] = _Pool(block)
        if following in pool.ops:
            return self.insert(ConstantOp.build(number, INDEX)).result
        if found := pool.find(number):
            return found.results[0]
        pool.add(op := self._put(ConstantOp.build(number, INDEX), block, pool.end()))
        return op.result


def may_be_isolated(op: Operation) -> bool:
    return op.is_isolated or isinstance(op, OpaqueOp)


def _block_around(op: Operation) -> Block:
    if (block := as_op(op).parent) is None:
        raise RewriteError(f"cannot insert beside '{op.name}': it is in no block")
    return block


def _body_of(place: Operation | Block) -> Block:
    if isinstance(place, Block):
        return place
    if not (as_op(place).regions and place.regions[0].blocks):
        raise RewriteError(f"cannot insert into '{place.name}': it has no body")
    return place.regions[0].blocks[0]
