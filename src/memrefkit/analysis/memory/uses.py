"""What the uses of a memref show, with no walk."""

from __future__ import annotations

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces import effects
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.values import Computation, ViewLike


def stays_in_sight(memref: Value) -> bool:
    """Whether its views are the only ways to its memory, until its function returns."""
    pending = [memref]
    for value in pending:
        for user in value.users if isinstance(value.type, BaseMemRefType) else ():
            named = [one for one in user.effects() if getattr(one, "value", None) is value]
            is_plain = all(isinstance(one, effects.Access | effects.Free) for one in named)
            if isinstance(user, ViewLike):
                pending += user.results
            elif not is_plain or not (named or isinstance(user, Computation) or _returns(user)):
                return False
    return True


def _returns(op: Operation) -> bool:
    return op.is_terminator and not op.successors and isinstance(op.parent_op, FunctionLike)
