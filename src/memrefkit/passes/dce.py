"""`--dce`"""

from __future__ import annotations

from memrefkit.ir.core import Operation
from memrefkit.passes.common.side_effects import SideEffects
from memrefkit.rewriting.order import in_definition_order


def dce(module: Operation) -> None:
    """Remove dead code: ops whose results are unused, and that at most read or allocate."""
    effects = SideEffects()
    for op in reversed(in_definition_order(module)):
        if effects.is_dead(op):
            op.erase()
