"""Which types of some functions can change, and where those are written.

A fix never makes a valid op invalid. Where a right type would do that, the value keeps its written
type, and so does each earlier value that could not change without it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.fixes.overruns import overrun_of
from memrefkit.fixes.retyping.assumptions import Assuming, place_in_signature
from memrefkit.fixes.retyping.flow import TypeFlow, receiver_of
from memrefkit.fixes.retyping.propagation import Retyping, Suspect
from memrefkit.fixes.retyping.signatures import is_private
from memrefkit.fixes.retyping.view_types import differ_only_in_layout
from memrefkit.fixes.written_types.opaque_sites import UnclearError
from memrefkit.fixes.written_types.sites import Change, Sites, in_label
from memrefkit.graphs import reachable
from memrefkit.ir.builtin.attributes import SymbolRefAttr
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.verifier import first_error
from memrefkit.lit.expectations import is_error_expected_at
from memrefkit.rules.suppression import unsuppressed
from memrefkit.syntax import places
from memrefkit.syntax.names import TypeConflict

_MOST_ATTEMPTS = 6


class _Obstacle(NamedTuple):
    """Why some values cannot have their right types."""

    values: Sequence[Value]
    reason: str


class Plan:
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
        if receiver := self._opaque_receiver(op):
            # Where the new type is written already, it is what the op's author has passed to it.
            written = () if changes else statement.type_values.values()
            for value in dict.fromkeys(op.operands):
                if value in types and types[value] not in written:
                    message = (
                        f"the fix gives {value.name} the type {types[value]}, and memrefkit "
                        f"cannot tell whether '{receiver.name}' accepts that"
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

    def _opaque_receiver(self, op: Operation) -> Operation | None:
        """The opaque op that has a say in the types of this one's operands."""
        receiver = receiver_of(op)
        target = op.call_target if isinstance(op, CallLike) and op.is_well_formed else None
        if isinstance(target, SymbolRefAttr):
            receiver = self._flow.symbols.lookup(op, target.root)
        return receiver if isinstance(receiver, OpaqueOp) else None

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
        edges = ((source, value) for value, some in sources.items() for source in some)
        self._kept |= reachable(self._reasons.keys() - self._kept, edges)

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
