"""The types that change when a buffer is replaced by one of another type."""

from __future__ import annotations

from collections.abc import Mapping

from memrefkit.fixes.retyping.assumptions import Assuming
from memrefkit.fixes.retyping.flow import TypeFlow, receiver_of
from memrefkit.fixes.retyping.propagation import Retyping, Suspect
from memrefkit.fixes.retyping.signatures import Callers, isolated_around
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.transforms import Reinterpret
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.verifier import first_error


def retyped(value: Value, type: Type) -> Mapping[Value, Type]:
    """The new type of each value that follows from this one. Raises if some op could not follow.

    As for `--fix`, the signature of a private function changes only if it must.
    """
    function, symbols = isolated_around(value.users[0]), SymbolTables()
    flow = TypeFlow([function], symbols)
    types = Retyping(flow, [Suspect(value, type)]).types
    if obstacle := _obstacle(flow, types):
        *_, root = function, *function.ancestors()
        callers = Callers(root)
        flow = TypeFlow(callers.linked_with(function), symbols, callers)
        types = Retyping(flow, [Suspect(value, type)]).types
        obstacle = _obstacle(flow, types)
    if obstacle:
        op, reason = obstacle
        message = f"cannot replace '{value.type}' by '{type}': {reason}"
        raise RewriteError(Diagnostic(message, op.span, op=op))
    return types


def _obstacle(flow: TypeFlow, types: Mapping[Value, Type]) -> tuple[Operation, str] | None:
    touched = flow.touched_by(types)
    for op in touched:
        if isinstance(receiver := receiver_of(op), OpaqueOp):
            return op, f"it reaches a '{receiver.name}', which is opaque"
        if isinstance(op, ViewLike) and isinstance(op.transform(), Reinterpret):
            source = op.operands[0]
            old, new = (getattr(one, "strided", None) for one in (source.type, types.get(source)))
            if source in types and old != new:
                return op, f"the numbers of a '{op.name}' depend on its layout"
    with Assuming(types):
        errors = ((op, first_error(op, flow.symbols)) for op in touched)
        return next(((op, error.message) for op, error in errors if error), None)
