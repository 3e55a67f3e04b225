"""Reporting a wrong type at the op that has it, and not again at each op that it reaches."""

from __future__ import annotations

from memrefkit.fixes.retyping.assumptions import Assuming
from memrefkit.fixes.retyping.flow import CARRIED, TypeFlow
from memrefkit.fixes.retyping.propagation import Retyping
from memrefkit.fixes.suspects import by_function, wrong_type_in
from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.verifier import first_error
from memrefkit.syntax.names import TypeConflict


def without_consequences(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Leave out the errors that would not be there had an earlier type been right."""
    symbols = SymbolTables()
    following: set[Diagnostic] = set()
    for function, errors in by_function(diagnostics).items():
        suspects = list(filter(None, map(wrong_type_in, errors))) if len(errors) > 1 else []
        if suspects:
            flow = TypeFlow([function], symbols)
            retyping = Retyping(flow, suspects)
            following.update(error for error in errors if _follows(error, flow, retyping))
    return [one for one in diagnostics if one not in following]


def _follows(error: Diagnostic, flow: TypeFlow, retyping: Retyping) -> bool:
    op, types = error.op, retyping.types
    assert op is not None
    if isinstance(error.cause, TypeConflict):
        use = error.cause.use
        # The type of a stored value is not written; it follows from that of the memref.
        used = use.type if isinstance(use.type, CARRIED) else types.get(use, use.type)
        return use.actual is not None and types.get(use.actual, use.actual.type) == used
    inputs, own = list(op.operands), set(op.results)
    for junction in flow.verified_by.get(op, ()):
        inputs += junction.passed
        own.update(junction.received)
    changed = {value: types[value] for value in inputs if value in types and value not in own}
    if not changed:
        return False
    with Assuming(changed):
        if first_error(op, flow.symbols) is not None:
            return False
    # The verifier has further checks, such as of dominance, which no type affects.
    as_written = first_error(op, flow.symbols)
    return as_written is not None and as_written.message == error.message
