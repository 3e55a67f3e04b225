"""Fixes for wrong result types, each with all that follows from it.

A fix never makes a valid op invalid. Where a right type would do that, the value keeps its written
type, and so does each earlier value that could not change without it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.dialects.memref import SubViewOp, ViewLikeOp
from memrefkit.fixes.aliases import Change, edits_for
from memrefkit.fixes.overruns import overrun_of
from memrefkit.fixes.retyping import Flow, Retyping, Suspect, by_function, wrong_type_in
from memrefkit.fixes.sites import Site, Sites, UnclearError, in_label
from memrefkit.fixes.verdicts import Assuming, first_error
from memrefkit.fixes.view_types import differ_only_in_layout
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix
from memrefkit.ir.source import Source
from memrefkit.ir.symbols import SymbolTables
from memrefkit.lit.expectations import is_error_expected_at
from memrefkit.rules.suppression import unsuppressed
from memrefkit.syntax.names import TypeConflict

_MOST_ATTEMPTS = 6


def attach_fixes(
    module: Operation, diagnostics: Iterable[Diagnostic], minds_bounds: bool = True
) -> None:
    """Set the `fix` of each wrong type that can be mended, or say in its `help` why it cannot."""
    symbols, sites = SymbolTables(), Sites(module)
    groups = _Groups()
    changes: list[Change] = []
    mended: list[tuple[Diagnostic, Value, str]] = []
    for function, errors in by_function(diagnostics).items():
        suspects = {error: found for error in errors if (found := _suspect_in(error))}
        if suspects and (span := errors[0].span) is not None:
            plan = _Plan(span.source, Flow(function, symbols), sites, suspects, minds_bounds)
            changes += plan.changes
            mended += plan.mended(errors)
            for values in plan.inseparable():
                groups.join(values)
    needed = list(edits_for(changes))
    for _, values in needed:
        groups.join(values)
    edits: dict[Value, list[Edit]] = {}
    for some, values in needed:
        edits.setdefault(groups.leader(values[0]), []).extend(some)
    in_order = {leader: tuple(sorted(some)) for leader, some in edits.items()}
    # The errors along one chain of views share one tuple of edits.
    for error, value, title in mended:
        if shared := in_order.get(groups.leader(value)):
            error.fix = Fix(title, shared)


def _suspect_in(error: Diagnostic) -> Suspect | None:
    """Besides a wrong type: a view whose type is right, but not spelt as a signature has it."""
    found, cause = wrong_type_in(error), error.cause
    if found is None and isinstance(cause, SignatureMismatch):
        value = cause.value
        if isinstance(value.op, ViewLikeOp) and differ_only_in_layout(value.type, cause.expected):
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
    """The changes of type in one function."""

    def __init__(
        self,
        source: Source,
        flow: Flow,
        sites: Sites,
        suspects: dict[Diagnostic, Suspect],
        minds_bounds: bool,
    ) -> None:
        self._source, self._flow, self._sites = source, flow, sites
        self._suspects, self._minds_bounds = suspects, minds_bounds
        self._reasons: dict[Value, str] = {}
        self._kept: set[Value] = set()
        for _ in range(_MOST_ATTEMPTS):
            if self._attempt(list(suspects.values())):
                break
        else:
            self._attempt([])
        for error, suspect in suspects.items():
            if reason := self._reasons.get(suspect.value):
                error.help.append(f"--fix leaves this type: {reason}")

    def _attempt(self, suspects: list[Suspect]) -> bool:
        self._retyping = retyping = Retyping(self._flow, suspects, self._kept)
        self._types = types = retyping.types
        self.changes: list[Change] = []
        self._touched = self._find_touched()
        with Assuming(types):
            self._errors = {op: first_error(op, self._flow.symbols) for op in self._touched}
        obstacles = []
        for op, values in self._touched.items():
            if reason := self._objection(op) or self._locate(op):
                obstacles.append(_Obstacle(values, reason))
        for block in dict.fromkeys(value.owner for value in types):
            if isinstance(block, Block):
                self._add(in_label(self._source, block, types))
        if obstacles:
            self._keep(obstacles)
        return not obstacles

    def _find_touched(self) -> dict[Operation, list[Value]]:
        """The ops whose verdict may change, each with the changed values that it depends on."""
        touched: dict[Operation, list[Value]] = {}
        for value in self._types:
            ops = [*value.users, *([value.op] if value.op else [])]
            for junction in self._flow.passed_to.get(value, ()):
                ops += junction.judges
            for op in dict.fromkeys(ops):
                touched.setdefault(op, []).append(value)
        for op, junctions in self._flow.judged_by.items():
            for junction in junctions:
                if junction.received[0] in self._types:
                    touched.setdefault(op, []).append(junction.received[0])
        return touched

    def _objection(self, op: Operation) -> str | None:
        if is_error_expected_at(op.span):
            return f"the error that is expected {_on_line(op)} depends on it"
        error = self._errors[op]
        if error is None:
            is_outside = isinstance(op, SubViewOp) and self._stays_out_of_bounds(op)
            return f"the slice {_on_line(op)} would still be out of bounds" if is_outside else None
        before = first_error(op, self._flow.symbols)
        has_new_result = any(value in self._types for value in op.results)
        if before is not None and (before.message == error.message or not has_new_result):
            return None
        if isinstance(cause := error.cause, SignatureMismatch):
            return (
                f"the right one does not fit the signature of @{cause.function.symbol_name}, "
                f"which asks for {cause.expected} {_on_line(op)}"
            )
        return f"the right one leads to an error {_on_line(op)}: {error.message}"

    def _stays_out_of_bounds(self, op: SubViewOp) -> bool:
        """Whether mending the op would only trade its error for an `out-of-bounds`."""
        is_mended = self._minds_bounds and op.results[0] in self._types
        if not (is_mended and overrun_of(op) and first_error(op)):
            return False
        return bool(unsuppressed([Diagnostic("", op.span, rule="out-of-bounds", op=op)]))

    def _locate(self, op: Operation) -> str | None:
        try:
            if any(value in self._types for value in (*op.operands, *op.results)):
                self._add(self._sites.in_op(op, self._types))
        except UnclearError as error:
            return f"{_on_line(op)}, {error}"
        return None

    def _add(self, sites: Iterable[Site]) -> None:
        self.changes += [Change(one, self._types[values[0]], values) for one, values in sites]

    def _keep(self, obstacles: list[_Obstacle]) -> None:
        """Leave these values, those that they would be wrong without, and all that follow."""
        sources = self._retyping.sources
        pending = [(value, reason) for values, reason in obstacles for value in values]
        while pending:
            value, reason = pending.pop()
            if value not in self._reasons:
                self._reasons[value] = reason
                op = value.op
                if not (isinstance(op, ViewLikeOp) and self._is_wrong_anyway(op)):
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

    def _is_wrong_anyway(self, op: ViewLikeOp) -> bool:
        # The custom form of `assume_alignment` has one type for both sides.
        return op.name != "memref.assume_alignment" and first_error(op) is not None

    def inseparable(self) -> Iterator[Sequence[Value]]:
        """Values whose changes are right only together."""
        types = self._types
        for value, sources in self._retyping.sources.items():
            if value in types:
                yield [value, *sources]
        for op, values in self._touched.items():
            for junction in self._flow.judged_by.get(op, ()):
                if op is junction.judges[0]:
                    yield [one for one in (*junction.passed, *junction.received) if one in types]
            has_wrong_result = op.name == "func.call" and any(one in types for one in op.results)
            is_layout = all(differ_only_in_layout(value.type, types[value]) for value in values)
            if has_wrong_result or not is_layout:
                yield values

    def mended(self, errors: list[Diagnostic]) -> Iterator[tuple[Diagnostic, Value, str]]:
        """Each error that the changes remove, with a value whose change does it, and a title."""
        types = self._types
        for error in errors:
            op, suspect = error.op, self._suspects.get(error)
            values = [suspect.value] if suspect else []
            if not isinstance(error.cause, TypeConflict):
                if op is None or op not in self._errors or self._errors[op] is not None:
                    continue
                values += op.results if isinstance(error.cause, SignatureMismatch) else ()
            if value := next((one for one in values if one in types), None):
                yield error, value, f"write {types[value]}"


def _on_line(op: Operation) -> str:
    return f"on line {op.location.line}" if op.location else f"at '{op.name}'"
