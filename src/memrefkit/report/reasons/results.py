"""What the explanations of wrong result types share: the label, and advice that holds."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects import memref
from memrefkit.dialects.func import CallOp, ReturnOp
from memrefkit.dialects.memref.causes import ResultMismatch
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note, VerifyError
from memrefkit.ir.element import Type
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.report.places import name_of
from memrefkit.report.reasons.differences import differences, field_value, worded
from memrefkit.report.reasons.spans import field_span, written_result
from memrefkit.report.view_chain import view_chain
from memrefkit.report.wording import listed

#: How far back a wrong source is looked for, so that a long chain of errors takes linear time.
LONGEST_CHAIN = 12

_RULES = {
    memref.GetGlobalOp: "the result has exactly the type of the global",
    memref.AssumeAlignmentOp: "the result has exactly the type of the operand",
    memref.ReallocOp: "realloc changes the size alone, and its result has no layout",
    memref.ReshapeOp: "reshape changes the shape alone, and its result has no layout",
}
_OTHER_OPS = {
    "element type": "only memref.view, on a buffer of i8, changes the element type",
    "memory space": "only memref.memory_space_cast changes the memory space",
}


def explain_result(diagnostic: Diagnostic, op: Operation, cause: ResultMismatch) -> None:
    label_result(diagnostic, op, cause)
    diagnostic.explanation += [rule for kind, rule in _RULES.items() if isinstance(op, kind)]
    if not cause.is_sound:
        advise_result(diagnostic, op, cause.expected)


def label_result(diagnostic: Diagnostic, op: Operation, cause: ResultMismatch) -> set[str]:
    """Underline the field that MLIR names. Gives all the fields that are wrong."""
    written = written_result(op)
    if cause.expected is None:
        span = field_span(written, Conflict("rank" if cause.reason == "sizes" else "", None, None))
        diagnostic.label = Note("does not fit the source", span)
        return set()
    found = differences(op.results[0].type, cause.expected)
    named = next((one for one in found if one.field == cause.reason.removesuffix("s")), found[0])
    message = worded(named)
    strides = [one for one in found if one.field == "stride"]
    type, expected = op.results[0].type, cause.expected
    if len(strides) > 1 and named in strides and isinstance(type, MemRefType):
        assert isinstance(expected, MemRefType)
        message = f"strides are {listed(type.strides)}, should be {listed(expected.strides)}"
        named = named._replace(dim=None)
    diagnostic.label = Note(message, field_span(written, named))
    if named.field in _OTHER_OPS and isinstance(op, memref.ViewLikeOp):
        kept = f"the result has the source's {named.field}, {field_value(named.target)}"
        diagnostic.explanation.append(f"{kept}; {_OTHER_OPS[named.field]}")
    is_exact = isinstance(op, memref.SubViewOp | memref.ReassociatingOp | memref.TransposeOp)
    if is_exact and named.source is DYNAMIC and named.field in ("stride", "offset"):
        diagnostic.explanation.append(
            "a number that is known may not be written as ?; a memref.cast after the op can hide it"
        )
    return {one.field for one in found}


def accepts(op: Operation, operands: Sequence[Type], results: Sequence[Type]) -> bool:
    """Whether the op would verify with these types. Its regions and place are not looked at."""
    home = Block(operands)
    try:
        twin = type(op)(home.arguments, results, op.attributes)
        twin.schema.verify(twin)
        twin.verify_types()
    except VerifyError:
        return False
    return True


def valid_result(op: memref.ViewLikeOp, source: BaseMemRefType) -> BaseMemRefType | None:
    """The result type with which the op verifies, if its source had this type."""
    try:
        result = op.infer_result_type(source)
    except VerifyError:
        return None
    operands = [source, *(value.type for value in op.operands[1:])]
    return result if accepts(op, operands, _results_with(op, result)) else None


def _results_with(op: Operation, first: Type) -> list[Type]:
    return [first, *(value.type for value in op.results[1:])]


def advise_result(
    diagnostic: Diagnostic, op: Operation, expected: BaseMemRefType | None, condition: str = ""
) -> None:
    """Say which type to write, unless that would only lead to another error in this op."""
    if isinstance(op, memref.ViewLikeOp) and advise_source_first(diagnostic, op):
        return
    operands = [value.type for value in op.operands]
    if expected is None or not accepts(op, operands, _results_with(op, expected)):
        return
    diagnostic.help.append(f"{condition}write {expected}")
    if (user := _user_with_signature(op.results[0])) is not None:
        diagnostic.help.append(f"{name_of(op.results[0])} is {user}, whose signature must agree")


def advise_source_first(diagnostic: Diagnostic, op: memref.ViewLikeOp) -> bool:
    """If the source's own type is wrong, what is right for that type would be no help."""
    chain = view_chain(op.source, LONGEST_CHAIN)
    if not chain or chain[-1].type == op.source_type:
        return False
    advice = f"first mend the type of {name_of(op.source)}"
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
        if isinstance(user, CallOp) and "callee" in user.attributes:
            return f"passed to {user.attributes['callee']}"
        if isinstance(user, ReturnOp) and user.parent_op and user.parent_op.symbol_name:
            return f"returned from @{user.parent_op.symbol_name}"
    return None


def copying(type: MemRefType) -> str:
    return f"memref.copy it into a new {type.with_shape(type.shape)}"
