"""A value where another type is wanted: in a use, a call or a return."""

from __future__ import annotations

from memrefkit.dialects.func import SignatureMismatch
from memrefkit.fixes.retyping.assumptions import is_valid_with
from memrefkit.fixes.retyping.flow import returned_from
from memrefkit.fixes.retyping.view_types import has_result_type, valid_result
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.builtin.types import INDEX, BaseTensorType, IntegerType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Forwarding
from memrefkit.ir.interfaces.symbols import CallLike
from memrefkit.ir.interfaces.transforms import Slice
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.ir.unresolved import defined_value
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.report.reasons import arithmetic
from memrefkit.report.reasons.conversions import OTHER_WAYS, is_always_true_of
from memrefkit.report.reasons.differences import differences, worded
from memrefkit.report.reasons.results import LONGEST_CHAIN, copying
from memrefkit.report.reasons.spans import field_span, written_operand, written_result
from memrefkit.report.view_chain import view_chain
from memrefkit.report.wording import name_of
from memrefkit.syntax.names import TypeConflict


def explain_conflict(diagnostic: Diagnostic, op: Operation, cause: TypeConflict) -> None:
    use, actual = cause.use, cause.use.actual
    if actual is None or use not in op.operands:
        return
    name, written = name_of(actual), written_operand(op, use)
    if written is None:
        diagnostic.label = Note(f"has type {actual.type}, but {use.type} is needed here")
        if {type(actual.type), type(use.type)} == {IntegerType, type(INDEX)}:
            diagnostic.help.append(
                f"convert it: arith.index_cast {name} : {actual.type} to {use.type}"
            )
        return
    found = sorted(differences(use.type, actual.type), key=lambda one: one.source is DYNAMIC)
    diagnostic.label = Note(worded(found[0], f"but {name} has"), field_span(written, found[0]))
    diagnostic.explanation += _spelling_lines(use.type, actual.type, found[0])
    chain = view_chain(actual, LONGEST_CHAIN)
    true = chain[-1].type if chain else actual.type
    if true != actual.type:
        diagnostic.help.append(f"first mend the type of {name}, which should be {true}")
    elif isinstance(op, CallLike) or returned_from(op):
        diagnostic.explanation += _origin_lines(actual, use.type, found)
        diagnostic.help.append(f"if the signature has {true}, write that here")
        ways = _ways_to_pass(actual, use.type, "the signature")
        diagnostic.help += [f"if it has {use.type}, {way}" for way in ways[:1]] + ways[1:]
    elif isinstance(op, ViewLike) and use is op.operands[0] and op.is_well_formed:
        result = valid_result(op, true) if isinstance(true, BufferType) else None
        if result is not None:
            is_kept = _takes_actual_types(op)
            diagnostic.help.append(
                f"write {true}" + f", and as the result {result}" * (not is_kept)
            )
    elif isinstance(true, BufferType) and _takes_actual_types(op):
        diagnostic.help.append(f"write {true}")


def _takes_actual_types(op: Operation) -> bool:
    """An op that hands values on has one type for them all, which can change with them."""
    types = {value: defined_value(value).type for value in op.operands}
    for position, result in enumerate(op.results):
        if written_result(op, position) is None:  # as that of a load, it follows from a memref's
            for value in op.operands:
                if result.type == getattr(value.type, "element_type", None):
                    types[result] = getattr(types[value], "element_type", result.type)
    return isinstance(op, Forwarding) or is_valid_with(op, types)


def _spelling_lines(first: Type, second: Type, conflict: Conflict) -> list[str]:
    if str(first) == str(second):
        return ["the two print alike, but their affine maps are built differently"]
    is_strided = all(isinstance(type, MemRefType) and type.is_strided for type in (first, second))
    if conflict.field == "layout" and is_strided:
        return [
            "the strides and the offset agree, but types are equal only if they are spelt alike"
        ]
    return []


def explain_signature(diagnostic: Diagnostic, op: Operation, cause: SignatureMismatch) -> None:
    value, expected, function = cause
    callee = f"@{function.symbol_name}"
    found = sorted(differences(value.type, expected), key=lambda one: one.target is DYNAMIC)
    if isinstance(op, CallLike):
        diagnostic.notes.append(Note(f"{callee} is declared here", function.span))
    diagnostic.explanation += _spelling_lines(value.type, expected, found[0])
    if value.op is op:
        span = field_span(written_result(op, value.position), found[0])
        diagnostic.label = Note(worded(found[0], f"but {callee} returns"), span)
        diagnostic.help.append(f"write {expected}")
        return
    verb, role = ("takes", "parameter") if isinstance(op, CallLike) else ("returns", "result type")
    span = field_span(written_operand(op, value), found[0])
    diagnostic.label = Note(worded(found[0], f"but {callee} {verb}"), span)
    value = defined_value(value)
    chain = view_chain(value, LONGEST_CHAIN)
    if (true := chain[-1].type if chain else value.type) != cause.value.type:
        diagnostic.help.append(f"first mend the type of {name_of(value)}, which should be {true}")
        return
    diagnostic.explanation += _origin_lines(value, expected, found)
    diagnostic.help += _ways_to_pass(value, expected, f"the {role} of {callee}")


def _origin_lines(value: Value, wanted: Type, found: list[Conflict]) -> list[str]:
    """Where a slice has its offset and strides from, and what a plain type promises."""
    fields, maker, lines = {conflict.field for conflict in found}, value.op, []
    if not (isinstance(value.type, MemRefType) and isinstance(wanted, MemRefType)):
        return []
    if is_always_true_of(value.type, wanted):
        return []
    if isinstance(maker, ViewLike) and has_result_type(maker):
        window, source = maker.transform(), arithmetic.ranked(maker.source_type)
        if isinstance(window, Slice) and (full := arithmetic.full_layout(maker, window)):
            if "offset" in fields:
                offset = arithmetic.offset_sum(source, window, full)
                lines.append(f"{name_of(value)} is a slice at the offset {offset}")
            if "stride" in fields:
                subject = "its strides" if lines else f"the strides of {name_of(value)}"
                lines.append(f"{subject} are {arithmetic.stride_products(source, window, full)}")
    if fields & {"offset", "stride"} and wanted.layout is None:
        lines.append(arithmetic.meaning_of_plain(wanted))
    return lines


def _ways_to_pass(value: Value, wanted: Type, place: str) -> list[str]:
    actual, name = value.type, name_of(value)
    if isinstance(actual, BaseTensorType) and isinstance(wanted, BaseTensorType):
        cast = f"if it has that type at run time: tensor.cast {name} : {actual} to {wanted}"
        return [f"change {place} to {actual}", *[cast] * actual.is_cast_compatible(wanted)]
    if not (isinstance(actual, BaseMemRefType) and isinstance(wanted, BaseMemRefType)):
        return []
    cast = f"memref.cast {name} : {actual} to {wanted}"
    if is_always_true_of(actual, wanted):
        return [f"cast it first, which is safe: {cast}"]
    conflict = actual.cast_conflict(wanted)
    change = f"change {place} to {actual}"
    if conflict is not None and conflict.field in OTHER_WAYS:
        return [change, OTHER_WAYS[conflict.field]]
    if not (isinstance(actual, MemRefType) and isinstance(wanted, MemRefType)):
        return [change, f"if it is sure to have that type at run time: {cast}"]
    reshaped = MemRefType(wanted.shape, actual.element_type, actual.layout, actual.memory_space)
    if conflict is None and is_always_true_of(reshaped, wanted):
        return [change, f"if it is sure to have those sizes at run time: {cast}"]
    if wanted.shape != actual.shape and is_always_true_of(actual, reshaped):
        change = f"change {place} to {reshaped} and cast {name} to that"
    ways = [change + (f", or {copying(wanted)}" if wanted.layout is None else "")]
    if conflict is None:
        fields = {one.field for one in differences(actual, wanted) if one.source is DYNAMIC}
        claim = f"the offset is {wanted.offset}" if fields == {"offset"} else "the layouts agree"
        ways.append(f"a cast would verify, but reach the wrong elements unless {claim} at run time")
    return ways
