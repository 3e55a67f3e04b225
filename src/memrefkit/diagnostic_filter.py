"""Leaving out the errors that follow from another, or that a test expects."""

from __future__ import annotations

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.syntax.names import TypeConflict
from memrefkit.syntax.reader import Reading


def independent(reading: Reading, verified: list[Diagnostic]) -> list[Diagnostic]:
    """The errors that do not follow from another."""
    if reading.is_garbled:
        in_text = [one for one in reading.diagnostics if one.rule == "syntax"]
        return in_text + [one for one in verified if _is_in_own_types(one)]
    faulty = {diagnostic.op for diagnostic in verified}
    errors = [one for one in reading.diagnostics if _definition_in(one) not in faulty] + verified
    if len(errors) < 2:
        return errors
    from memrefkit.fixes.consequences import without_consequences

    return without_consequences(errors)


def _is_in_own_types(diagnostic: Diagnostic) -> bool:
    op = diagnostic.op
    return op is not None and op.is_as_written and not (op.origin and op.origin.is_verified)


def _definition_in(diagnostic: Diagnostic) -> object:
    """For a use at another type, what defines the value."""
    cause = diagnostic.cause
    return cause.use.actual.owner if isinstance(cause, TypeConflict) and cause.use.actual else False


def unexpected(found: list[Diagnostic]) -> list[Diagnostic]:
    """Leave out what a lit test expects."""
    from memrefkit.lit.expectations import is_expected

    rest = {one for one in found if not is_expected(one)}
    # A test that release 22 cannot read anyway was not written to show that it refuses a spelling.
    is_old = any(one.rule == "old-spelling" for one in rest)
    return [one for one in found if one in rest or (is_old and one.rule == "old-spelling")]
