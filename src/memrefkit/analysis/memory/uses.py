"""What the uses of a memref show, with no walk."""

from __future__ import annotations

from collections.abc import Iterator

from memrefkit.analysis.buffers import Allocation
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.values import Computation, ViewLike


def stays_in_sight(allocation: Allocation) -> bool:
    """Whether the new buffer's views are the only ways to it, until the walked function returns."""
    return allocation.value is not None and all(
        _is_plain(user, named) or _returns(user) for user, named in _uses(allocation.value)
    )


def private_frees(memref: Value) -> list[Operation] | None:
    """The ops that free it. None unless it stays in sight and is not returned."""
    uses = list(_uses(memref))
    if not all(_is_plain(user, named) for user, named in uses):
        return None
    return [user for user, named in uses if any(isinstance(one, effects.Free) for one in named)]


def _uses(memref: Value) -> Iterator[tuple[Operation, list[effects.Effect]]]:
    """Each op that gets it or a view of it, other than a view, and its effects on that."""
    pending = [memref]
    for value in pending:
        for user in value.users if isinstance(value.type, BaseMemRefType) else ():
            if isinstance(user, ViewLike):
                pending += user.results
            else:
                yield user, [one for one in user.effects() if getattr(one, "value", None) is value]


def _is_plain(user: Operation, named: list[effects.Effect]) -> bool:
    is_known = bool(named) or isinstance(user, Computation)
    return is_known and all(isinstance(one, effects.Access | effects.Free) for one in named)


def _returns(op: Operation) -> bool:
    return op.is_terminator and not op.successors and isinstance(op.parent_op, FunctionLike)
