"""Changing the arguments of a function, in its signature, its body and its calls."""

from __future__ import annotations

from typing import cast

from memrefkit.fixes.retyping.signatures import Callers
from memrefkit.ir.builtin.attributes import ArrayAttr, DenseArrayAttr, DictionaryAttr, TypeAttr
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.schema import SEGMENT_SIZES, segment_sizes
from memrefkit.rewriting.arguments import as_integer, as_op, wrong_argument


def argument_position(function: FunctionLike, position: int, spare: int = 0) -> int:
    if not isinstance(as_op(function), FunctionLike):
        raise wrong_argument("a function", function)
    count = len(function.signature.inputs)
    if not -count <= (position := as_integer(position)) < count + spare:
        raise refusal(function, f"it has {count} arguments, and none at {position}")
    return position + count if position < 0 else position


def calls_of(function: FunctionLike) -> list[Operation]:
    """Raises if anything else names it, since that could not follow."""
    *_, root = function, *function.ancestors()
    callers = Callers(root)
    if other := callers.other_mention(function):
        raise refusal(function, f"it is named by a '{other.name}', which is no call that we know")
    return list(callers.calls_of(function))


def splice_signature(function: FunctionLike, start: int, stop: int, types: list[Type]) -> None:
    """Put these types in the place of some of its inputs."""
    inputs = list(function.signature.inputs)
    inputs[start:stop] = types
    signature = FunctionType(tuple(inputs), function.signature.results)
    function.set_attribute("function_type", TypeAttr(signature))
    if len(types) != stop - start:
        _splice_attributes(function, start, stop, len(types))


def splice_call(call: Operation, start: int, stop: int, values: list[Value]) -> None:
    """A call with other operands too, such as a launch, has a field of `arguments`."""
    arguments, operands = list(cast("CallLike", call).call_arguments), list(call.operands)
    segments = call.attributes.get(SEGMENT_SIZES)
    first = 0
    if isinstance(segments, DenseArrayAttr):
        fields = call.schema.fields["operands"]
        number = next(n for n, one in enumerate(fields) if one.name == "arguments")
        sizes = list(segments.values)
        first, sizes[number] = sum(sizes[:number]), len(arguments) + len(values) - stop + start
        call.set_attribute(SEGMENT_SIZES, segment_sizes(*sizes))
    operands[first + start : first + stop] = values
    call.set_operands(operands)
    _splice_attributes(call, start, stop, len(values))


def _splice_attributes(op: Operation, start: int, stop: int, count: int) -> None:
    if isinstance(listed := op.attributes.get("arg_attrs"), ArrayAttr):
        items = list(listed.items)
        items[start:stop] = [DictionaryAttr({})] * count
        is_empty = all(item == DictionaryAttr({}) for item in items)
        op.set_attribute("arg_attrs", None if is_empty else ArrayAttr(items))


def refusal(function: Operation, reason: str) -> RewriteError:
    message = f"cannot change the arguments of @{function.symbol_name}: {reason}"
    return RewriteError(Diagnostic(message, function.span, op=function))
