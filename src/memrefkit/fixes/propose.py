"""Fixes for wrong result types, each with all that follows from it.

A fix never makes a valid op invalid. Where a right type would do that, the value keeps its written
type, and so does each earlier value that could not change without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.fixes import NeedsWholeModule
from memrefkit.fixes.overruns import overrun_of
from memrefkit.fixes.retyping.assumptions import Assuming, place_in_signature
from memrefkit.fixes.retyping.flow import TypeFlow
from memrefkit.fixes.retyping.propagation import Retyping, Suspect
from memrefkit.fixes.retyping.signatures import Callers, is_private
from memrefkit.fixes.retyping.view_types import differ_only_in_layout
from memrefkit.fixes.suspects import by_function, wrong_type_in
from memrefkit.fixes.written_types.aliases import edits_for
from memrefkit.fixes.written_types.opaque_sites import UnclearError
from memrefkit.fixes.written_types.sites import Change, Sites, in_label
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix, Note
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.verifier import first_error
from memrefkit.lit.expectations import is_error_expected_at
from memrefkit.rules.suppression import unsuppressed
from memrefkit.syntax import places
from memrefkit.syntax.names import TypeConflict

_MOST_ATTEMPTS = 6


def attach_fixes(
    module: Operation,
    diagnostics: Iterable[Diagnostic],
    minds_bounds: bool = True,
    is_whole: bool = True,
) -> None:
    """Set the `fix` of each wrong type that can be mended, or say in its `help` why it cannot."""
    groups = _Groups()
    changes: list[Change] = []
    unconfirmed: list[tuple[Value, Note]] = []
    mended: list[tuple[Diagnostic, Value, str]] = []
    for plan in _plans(module, by_function(diagnostics), minds_bounds, is_whole):
        plan.explain_what_is_left()
        changes += plan.changes
        unconfirmed += plan.unconfirmed
        mended += plan.mended()
        for values in plan.inseparable():
            groups.join(values)
    needed = list(edits_for(changes))
    for _, values in needed:
        groups.join(values)
    edits: dict[Value, list[Edit]] = {}
    for some, values in needed:
        edits.setdefault(groups.leader(values[0]), []).extend(some)
    in_order = {leader: tuple(sorted(some)) for leader, some in edits.items()}
    notes: dict[Value, list[Note]] = {}
    for value, note in unconfirmed:
        notes.setdefault(groups.leader(value), []).append(note)
    # The errors along one chain of views share one tuple of edits.
    for error, value, title in mended:
        if shared := in_order.get(groups.leader(value)):
            error.fix = Fix(title, shared, notes.get(groups.leader(value), ()))


def _plans(
    module: Operation, errors: dict[Operation, list[Diagnostic]], minds_bounds: bool, is_whole: bool
) -> Iterable[_Plan]:
    """One for each function; but one for all that are linked, where a signature is in the way."""
    symbols, sites = SymbolTables(), Sites(module)
    plans = {}
    for function, own in errors.items():
        suspects = {error: found for error in own if (found := _suspect_in(error))}
        has_mismatch = any(isinstance(error.cause, SignatureMismatch) for error in own)
        if (suspects or has_mismatch) and own[0].span is not None:
            flow = TypeFlow([function], symbols)
            plans[function] = _Plan(flow, sites, own, suspects, minds_bounds)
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
            suspects = {
                error: found
                for error in own
                if (
                    found := _suspect_in(error)
                    if error not in left
                    else _stale_slot(error, flow) or _suspect_in(error)
                )
            }
            together = _Plan(flow, sites, own, suspects, minds_bounds)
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


class _Groups:
    """Disjoint sets of values."""

    def __init__(self) -> None:
        self._above: dict[Value, Value] = {}

    def leader(self, value: Value) -> Value:
        path = []
        while value in self._above:
            path.append(value)
            value = self._above[value]
        self._above.update(dict.fromkeys(path, value))
        return value

    def join(self, values: Sequence[Value]) -> None:
        for value in values[1:]:
            first, other = self.leader(values[0]), self.leader(value)
            if first is not other:
                self._above[other] = first


class _Obstacle(NamedTuple):
    """Why some values cannot have their right types."""

    values: Sequence[Value]
    reason: str


class _Plan:
    """The changes of type in one function, or in some that call each other."""

    def __init__(
        self,
        flow: TypeFlow,
        sites: Sites,
        errors: list[Diagnostic],
        suspects: dict[Diagnostic, Suspect],
        minds_bounds: bool,
    ) -> None:
        self._flow, self._sites, self._reported = flow, sites, errors
        self._mismatches: list[SignatureMismatch] = []
        self._suspects, self._minds_bounds = suspects, minds_bounds
        self._reasons: dict[Value, str] = {}
        self._kept: set[Value] = set()
        for _ in range(_MOST_ATTEMPTS):
            if self._attempt(list(suspects.values())):
                break
        else:
            self._attempt([])

    def left(self) -> set[Diagnostic]:
        return set(self._reported).difference(error for error, _, _ in self.mended())

    def private_functions_in_the_way(self) -> Iterator[Operation]:
        """Those whose signatures have kept a type from changing, or do not fit a value."""
        left = self.left()
        causes = [*self._mismatches, *(error.cause for error in self._reported if error in left)]
        for cause in causes:
            if isinstance(cause, SignatureMismatch) and is_private(cause.function):
                yield cause.function

    def explain_what_is_left(self) -> None:
        for error, suspect in self._suspects.items():
            if reason := self._reasons.get(suspect.value):
                error.help.append(f"--fix leaves this type: {reason}")

    def _attempt(self, suspects: list[Suspect]) -> bool:
        self._retyping = retyping = Retyping(self._flow, suspects, self._kept)
        self._types = types = retyping.types
        self.changes: list[Change] = []
        #: Each new type that reaches an op which is not verified.
        self.unconfirmed: list[tuple[Value, Note]] = []
        self._touched = self._flow.touched_by(types)
        with Assuming(types):
            self._errors = {op: first_error(op, self._flow.symbols) for op in self._touched}
        obstacles = []
        for op, values in self._touched.items():
            if reason := self._objection(op) or self._locate(op):
                obstacles.append(_Obstacle(values, reason))
        for value, type in types.items():
            if isinstance(value.owner, Block):
                self.changes += in_label(value, type)
                if reason := self._locate_in_signature(value):
                    obstacles.append(_Obstacle([value], reason))
        if obstacles:
            self._keep(obstacles)
        return not obstacles

    def _objection(self, op: Operation) -> str | None:
        if is_error_expected_at(op.span):
            return f"the error that is expected {_on_line(op)} depends on it"
        error = self._errors[op]
        if error is None:
            is_outside = isinstance(op, ViewLike) and self._stays_out_of_bounds(op)
            return f"the slice {_on_line(op)} would still be out of bounds" if is_outside else None
        before = first_error(op, self._flow.symbols)
        has_new_result = any(value in self._types for value in op.results)
        if before is not None and (before.message == error.message or not has_new_result):
            return None
        if isinstance(cause := error.cause, SignatureMismatch):
            self._mismatches.append(cause)
            return (
                f"the right one does not fit the signature of @{cause.function.symbol_name}, "
                f"which asks for {cause.expected} {_on_line(op)}"
            )
        return f"the right one leads to an error {_on_line(op)}: {error.message}"

    def _stays_out_of_bounds(self, op: ViewLike) -> bool:
        """Whether mending the op would only trade its error for an `out-of-bounds`."""
        is_mended = self._minds_bounds and op.results[0] in self._types
        if not (is_mended and overrun_of(op) and first_error(op)):
            return False
        return bool(unsuppressed([Diagnostic("", op.span, rule="out-of-bounds", op=op)]))

    def _locate(self, op: Operation) -> str | None:
        types = self._types
        is_changed = any(value in types for value in (*op.operands, *op.results))
        if not is_changed or (statement := places.of(op)) is None:
            return None
        try:
            changes = self._sites.in_op(statement, types)
        except UnclearError as error:
            return f"{_on_line(op)}, {error}"
        self.changes += changes
        if judge := self._unchecked_judge(op):
            # Where the new type is written already, it is what the op's author has passed to it.
            written = () if changes else statement.type_values.values()
            for value in dict.fromkeys(op.operands):
                if value in types and types[value] not in written:
                    message = (
                        f"the fix gives {value.name} the type {types[value]}, and memrefkit "
                        f"cannot tell whether '{judge.name}' accepts that"
                    )
                    self.unconfirmed.append((value, Note(message, op.span)))
        return None

    def _locate_in_signature(self, value: Value) -> str | None:
        if (place := place_in_signature(value)) is None:
            return None
        function, is_result, position = place
        if other := self._flow.dissent_from(value, self._types):
            kind, type = "returns" if is_result else "calls", self._types.get(other, other.type)
            return f"the {kind} of @{function.symbol_name} do not agree: one has {type}"
        statement = places.of(function)
        if (written := statement.signature() if statement else None) is None:
            return f"the signature of @{function.symbol_name} is not spelt out"
        node = written[is_result][position]
        self.changes.append(Change(node, value.type, self._types[value], [value]))
        return None

    def _unchecked_judge(self, op: Operation) -> Operation | None:
        """The opaque op that has a say in the types of this one's operands."""
        judge: Operation | None = op
        if op.is_terminator and not op.successors:
            judge = op.parent_op
        elif isinstance(op, CallLike) and op.is_well_formed:
            target = op.call_target
            judge = op if isinstance(target, Value) else self._flow.symbols.lookup(op, target.root)
        return judge if isinstance(judge, OpaqueOp) else None

    def _keep(self, obstacles: list[_Obstacle]) -> None:
        """Leave these values, those that they would be wrong without, and all that follow."""
        sources = self._retyping.sources
        pending = [(value, reason) for values, reason in obstacles for value in values]
        while pending:
            value, reason = pending.pop()
            if value not in self._reasons:
                self._reasons[value] = reason
                op = value.op
                if not (isinstance(op, ViewLike) and _is_wrong_anyway(op)):
                    pending += [(source, reason) for source in sources.get(value, ())]
        followers: dict[Value, list[Value]] = {}
        for value, some in sources.items():
            for source in some:
                followers.setdefault(source, []).append(value)
        unsure = list(self._reasons)
        while unsure:
            if (value := unsure.pop()) not in self._kept:
                self._kept.add(value)
                unsure += followers.get(value, ())

    def inseparable(self) -> Iterator[Sequence[Value]]:
        """Values whose changes are right only together."""
        types = self._types
        for value, sources in self._retyping.sources.items():
            if value in types:
                yield [value, *sources]
        for op, values in self._touched.items():
            for junction in self._flow.verified_by.get(op, ()):
                if op is junction.verifying_ops[0]:
                    yield [one for one in (*junction.passed, *junction.received) if one in types]
            has_wrong_result = isinstance(op, CallLike) and any(one in types for one in op.results)
            is_layout = all(differ_only_in_layout(value.type, types[value]) for value in values)
            if has_wrong_result or not is_layout:
                yield values

    def mended(self) -> Iterator[tuple[Diagnostic, Value, str]]:
        """Each error that the changes remove, with a value whose change does it, and a title."""
        types = self._types
        for error in self._reported:
            op, suspect = error.op, self._suspects.get(error)
            values = [suspect.value] if suspect else []
            if not isinstance(error.cause, TypeConflict):
                if op is None or op not in self._errors or self._errors[op] is not None:
                    continue
                if isinstance(error.cause, SignatureMismatch):
                    values += *op.results, *self._touched[op]
            if value := next((one for one in values if one in types), None):
                yield error, value, f"write {types[value]}"


def _is_wrong_anyway(op: ViewLike) -> bool:
    """Whether it may stay as it is while its source changes. It cannot if they share a type."""
    statement = places.of(op) if first_error(op) else None
    return statement is not None and statement.operand_type(0) is not statement.result_type(0)


def _on_line(op: Operation) -> str:
    return f"on line {op.location.line}" if op.location else f"at '{op.name}'"
