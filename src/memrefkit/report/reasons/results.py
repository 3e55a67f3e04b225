"""What the explanations of wrong result types share: the label, and advice that holds."""

from __future__ import annotations

from memrefkit.dialects.shaped.causes import ResultMismatch
from memrefkit.fixes.retyping.assumptions import is_valid_with
from memrefkit.fixes.retyping.flow import returned_from
from memrefkit.fixes.retyping.view_types import takes_only_plain, valid_result
from memrefkit.ir.builtin.attributes import SymbolRefAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.symbols import CallLike, SymbolReference
from memrefkit.ir.interfaces.transforms import Align, Collapse, Expand, Slice, Transform, Transpose
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.report.reasons.differences import blamed, differences, field_value, worded
from memrefkit.report.reasons.spans import field_span, written_result
from memrefkit.report.view_chain import view_chain
from memrefkit.report.wording import listed, name_of

#: How far back a wrong source is looked for, so that a long chain of errors takes linear time.
LONGEST_CHAIN = 12

_EXACT = (Slice, Collapse, Expand, Transpose)
_OTHER_OPS = {
    "element type": "only memref.view, on a buffer of i8, changes the element type",
    "memory space": "only memref.memory_space_cast changes the memory space",
}


def explain_result(diagnostic: Diagnostic, op: Operation, cause: ResultMismatch) -> None:
    label_result(diagnostic, op, cause)
    diagnostic.explanation += _rule_of(op)
    if not cause.is_sound:
        advise_result(diagnostic, op, cause.expected)


def _rule_of(op: Operation) -> list[str]:
    kind = type(op.transform()) if isinstance(op, ViewLike) else None
    if isinstance(op, SymbolReference):
        return ["the result has exactly the type of the global"]
    if kind in (Align, Transform):
        return ["the result has exactly the type of the operand"]
    if not (takes_only_plain(op) and isinstance(op.results[0].type, BaseMemRefType)):
        return []
    name, field = op.name.partition(".")[2], "shape" if kind else "size"
    return [f"{name} changes the {field} alone, and its result has no layout"]


def label_result(diagnostic: Diagnostic, op: Operation, cause: ResultMismatch) -> set[str]:
    """Underline the field that MLIR names. Gives all the fields that are wrong."""
    written = written_result(op)
    if cause.expected is None:
        span = field_span(written, Conflict("rank" if cause.reason == "sizes" else "", None, None))
        diagnostic.label = Note("does not fit the source", span)
        return set()
    found = differences(op.results[0].type, cause.expected)
    named = blamed(found, cause.reason, cause.dim)
    message = worded(named)
    strides = [one for one in found if one.field == "stride"]
    type, expected = op.results[0].type, cause.expected
    if len(strides) > 1 and named in strides and isinstance(type, MemRefType):
        assert isinstance(expected, MemRefType)
        message = f"strides are {listed(type.strides)}, should be {listed(expected.strides)}"
        named = named._replace(dim=None)
    diagnostic.label = Note(message, field_span(written, named))
    if named.field in _OTHER_OPS and isinstance(op, ViewLike):
        kept = f"the result has the source's {named.field}, {field_value(named.target)}"
        is_memref = isinstance(type, BaseMemRefType)
        diagnostic.explanation.append(f"{kept}; {_OTHER_OPS[named.field]}" if is_memref else kept)
    is_exact = isinstance(op, ViewLike) and isinstance(op.transform(), _EXACT)
    if is_exact and named.source is DYNAMIC and named.field in ("stride", "offset"):
        diagnostic.explanation.append(
            "a number that is known may not be written as ?; a memref.cast after the op can hide it"
        )
    return {one.field for one in found}


def advise_result(
    diagnostic: Diagnostic, op: Operation, expected: BufferType | None, condition: str = ""
) -> None:
    """Say which type to write, unless that would only lead to another error in this op."""
    if isinstance(op, ViewLike) and advise_source_first(diagnostic, op):
        return
    if expected is None or not is_valid_with(op, {op.results[0]: expected}):
        return
    diagnostic.help.append(f"{condition}write {expected}")
    if (user := _user_with_signature(op.results[0])) is not None:
        diagnostic.help.append(f"{name_of(op.results[0])} is {user}, whose signature must agree")


def advise_source_first(diagnostic: Diagnostic, op: ViewLike) -> bool:
    """If the source's own type is wrong, what is right for that type would be no help."""
    chain = view_chain(op.operands[0], LONGEST_CHAIN)
    if not chain or chain[-1].type == op.source_type:
        return False
    advice = f"first mend the type of {name_of(op.operands[0])}"
    if len(chain) < LONGEST_CHAIN:
        advice += f", which should be {chain[-1].type}"
        result = valid_result(op, chain[-1].type)
        if result is not None:
            advice += (
                "; then this is right" if result == op.result_type else f"; then write {result}"
            )
    diagnostic.help.append(advice)
    return True


def _user_with_signature(value: Value) -> str | None:
    for user in value.users:
        target = user.call_target if isinstance(user, CallLike) and user.is_well_formed else None
        if isinstance(target, SymbolRefAttr):
            return f"passed to {target}"
        if function := returned_from(user):
            return f"returned from @{function.symbol_name}"
    return None


def copying(type: MemRefType) -> str:
    return f"memref.copy it into a new {type.with_shape(type.shape)}"
