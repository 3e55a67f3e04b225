"""Fixes for wrong result types, each with all that follows from it."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.fixes import NeedsWholeModule
from memrefkit.fixes.plan import Plan
from memrefkit.fixes.retyping.flow import TypeFlow
from memrefkit.fixes.retyping.propagation import Suspect
from memrefkit.fixes.retyping.signatures import Callers
from memrefkit.fixes.retyping.view_types import differ_only_in_layout
from memrefkit.fixes.suspects import by_function, wrong_type_in
from memrefkit.fixes.written_types.aliases import edits_for
from memrefkit.fixes.written_types.sites import Sites
from memrefkit.graphs import connected
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix, Note
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.symbols import SymbolTables


def attach_fixes(
    module: Operation,
    diagnostics: Iterable[Diagnostic],
    minds_bounds: bool = True,
    is_whole: bool = True,
) -> None:
    """Set the `fix` of each wrong type that can be mended, or say in its `help` why it cannot."""
    plans = list(_plans(module, by_function(diagnostics), minds_bounds, is_whole))
    needed = list(edits_for([change for plan in plans for change in plan.changes]))
    together = [values for plan in plans for values in plan.inseparable()]
    together += (values for _, values in needed)
    links = ((values[0], value) for values in together for value in values)
    groups = {value: number for number, group in enumerate(connected(links)) for value in group}
    edits: dict[int | None, list[Edit]] = {}
    for some, values in needed:
        edits.setdefault(groups[values[0]], []).extend(some)
    # The errors along one chain of views share one tuple of edits.
    in_order = {group: tuple(sorted(some)) for group, some in edits.items()}
    notes: dict[int | None, list[Note]] = {}
    for value, note in (one for plan in plans for one in plan.unconfirmed):
        notes.setdefault(groups.get(value), []).append(note)
    for plan in plans:
        plan.explain_what_is_left()
        for error, value, title in plan.mended():
            if shared := in_order.get(group := groups.get(value)):
                error.fix = Fix(title, shared, notes.get(group, ()))


def _plans(
    module: Operation, errors: dict[Operation, list[Diagnostic]], minds_bounds: bool, is_whole: bool
) -> Iterable[Plan]:
    """One for each function; but one for all that are linked, where a signature is in the way."""
    symbols, sites = SymbolTables(), Sites(module)
    plans = {}
    for function, own in errors.items():
        suspects = {error: found for error in own if (found := _suspect_in(error))}
        has_mismatch = any(isinstance(error.cause, SignatureMismatch) for error in own)
        if (suspects or has_mismatch) and own[0].span is not None:
            flow = TypeFlow([function], symbols)
            plans[function] = Plan(flow, sites, own, suspects, minds_bounds)
    blocked = [one for plan in plans.values() for one in plan.private_functions_in_the_way()]
    if blocked and not is_whole:
        raise NeedsWholeModule
    callers, joined = Callers(module) if blocked else None, set[Operation]()
    for function in blocked:
        if callers and function not in joined and callers.may_change(function):
            joined.update(linked := callers.linked_with(function))
            flow = TypeFlow(linked, symbols, callers)
            own = [error for one in linked for error in errors.get(one, ())]
            apart = [plans[one] for one in linked if one in plans]
            left = {error for plan in apart for error in plan.left()}
            suspects = {}
            for error in own:
                slot = _stale_slot(error, flow) if error in left else None
                if found := slot or _suspect_in(error):
                    suspects[error] = found
            together = Plan(flow, sites, own, suspects, minds_bounds)
            if len(together.left()) < len(left):
                plans = {key: plan for key, plan in plans.items() if plan not in apart}
                plans[function] = together
    return plans.values()


def _stale_slot(error: Diagnostic, flow: TypeFlow) -> Suspect | None:
    """The place in a private signature whose layout is not that of a right value for it."""
    cause = error.cause
    if not (isinstance(cause, SignatureMismatch) and cause.function in flow.result_slots):
        return None
    if differ_only_in_layout(cause.value.type, cause.expected):
        for junction in flow.passed_to.get(cause.value, ()):
            if error.op in junction.verifying_ops and junction.received[0].type == cause.expected:
                return Suspect(junction.received[0], cause.value.type)
    return None


def _suspect_in(error: Diagnostic) -> Suspect | None:
    """Besides a wrong type: a view whose type is right, but not spelt as a signature has it."""
    found, cause = wrong_type_in(error), error.cause
    if found is None and isinstance(cause, SignatureMismatch):
        value = cause.value
        if isinstance(value.op, ViewLike) and differ_only_in_layout(value.type, cause.expected):
            return Suspect(value)
    return found
