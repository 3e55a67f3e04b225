"""A difference as a diagnostic: where it is, on which input, and which op made it."""

from __future__ import annotations

from textwrap import shorten
from typing import Any

import numpy as np

from memrefkit.comparing.differences import Changed, Difference, Printed, output_at
from memrefkit.comparing.execution import can_have_gaps
from memrefkit.comparing.probes import LastWriter
from memrefkit.comparing.signatures import Slot
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.control import Forwarding, passed_out_of
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.phrasing import counted
from memrefkit.report.wording import listed
from memrefkit.runtime.dtypes import Array, is_float
from memrefkit.runtime.interpreter import ExecutionError

_LONGEST_LINE = 100


def described(difference: Difference, seconds: float) -> Diagnostic:
    function, what = difference.second.function, difference.what
    if isinstance(what, Diagnostic):
        diagnostic = what
    elif isinstance(what, Printed):
        diagnostic = _printed(what, function)
    else:
        diagnostic = _changed(difference, what, seconds)
    diagnostic.explanation.append(_input(difference, function))
    if diagnostic.rule == "endless-loop":
        steps = counted(difference.case.expected.steps, "step")
        diagnostic.explanation.append(f"the first side ends after {steps}")
    if (vscale := difference.second.vscale) > 1:
        diagnostic.explanation.append(f"with vscale = {vscale}; they agree with vscale = 1")
    return diagnostic


def _finding(message: str, op: Operation) -> Diagnostic:
    return Diagnostic(message, op.span, rule="changed-result", op=op)


def _printed(printed: Printed, function: FunctionLike) -> Diagnostic:
    at, *lines = printed.lines[0]
    old, new = ("nothing" if not one else repr(shorten(one, _LONGEST_LINE)) for one in lines)
    message = f"@{function.symbol_name} prints {new} on line {at + 1}, but printed {old}"
    diagnostic = _finding(message, function)
    count = len(printed.lines)
    diagnostic.explanation.append(
        f"{counted(count, 'line')} {'differs' if count == 1 else 'differ'}"
    )
    return diagnostic


def _changed(difference: Difference, changed: Changed, seconds: float) -> Diagnostic:
    place, expected, actual, wrong = changed
    function, shape = difference.second.function, expected.values.shape
    subject = f"{place.name} of @{function.symbol_name}"
    if isinstance(place.new, str):
        subject = f"{place.name} after @{function.symbol_name}"
    if actual is None:
        return _finding(f"{subject} is now freed", function)
    if wrong is None:
        now, was = listed(actual.values.shape), listed(shape)
        return _finding(
            f"{subject} has the sizes {now}, but had {was}", _producer(function, place.new)
        )
    first = tuple(map(int, np.unravel_index(wrong.argmax(), shape)))
    positions = np.arange(actual.values.size).reshape(actual.values.shape)
    own = tuple(map(int, np.unravel_index(place.as_old(positions, shape)[first], positions.shape)))
    is_unwritten = actual.unwritten is not None and actual.unwritten[own]
    now = "never written" if is_unwritten else number_text(actual.values[own])
    element = f"element {listed(first)} of " if shape else ""
    message = f"{element}{subject} is {now}, but was {number_text(expected.values[first])}"
    if actual.memref is None:
        op, label = _producer(function, place.new), "the value comes from here"
        label = "" if op is function else label
    elif is_unwritten:
        op, label = actual.memref.window.allocation.birth, "its memory comes from here"
    else:
        op, label = _last_writer(difference, place.new, LastWriter(actual.memref, own), seconds)
    diagnostic = _finding(message, op)
    diagnostic.label = Note(label, op.span) if label else None
    if shape:
        count = int(wrong.sum())
        verb = "differs" if count == 1 else "differ"
        diagnostic.explanation.append(
            f"{count} of its {' x '.join(map(str, shape))} elements {verb}"
        )
    if str(place.old) != str(place.new):
        diagnostic.explanation.append(f"{place.name} is taken to have become {place.new}")
    return diagnostic


def _last_writer(
    difference: Difference, slot: Slot | str, probe: LastWriter, seconds: float
) -> tuple[Operation, str]:
    """With a label for it; or the function, if there is none or it takes too long to find."""
    second = difference.second
    try:
        output = output_at(slot, second.with_probe(probe).run(difference.inputs, seconds))
    except ExecutionError:
        return second.function, ""
    writer = output and output.memref and probe.writer_of(output.memref)
    return (writer, "this op last wrote it") if writer else (second.function, "no op changes it")


def _producer(function: FunctionLike, slot: Slot | str) -> Operation:
    """The op that gives a result, seen through the loops and branches that only hand it on."""
    returns = passed_out_of(function.regions[0])
    if isinstance(slot, str) or not slot.is_result or len(returns) != 1:
        return function
    value: Value = returns[0][slot.position]
    while isinstance(op := value.op, Forwarding):
        sources = {
            passed[list(received).index(value)]
            for flow in op.flows()
            for received in flow.received
            if value in received
            for passed in flow.passed
        }
        inner = [one for one in sources if one.op and op in one.op.ancestors()]
        if len(inner) != 1:
            break
        value = inner[0]
    return value.op or function


def _input(difference: Difference, function: FunctionLike) -> str:
    arguments = difference.inputs.arguments
    if not arguments:
        return "it has no arguments"
    text = f"the input: {', '.join(map(_argument_text, function.arguments, arguments))}"
    if difference.inputs.has_gaps and any(map(can_have_gaps, function.signature.inputs)):
        text += "; where a layout has a `?`, there is an offset, and a gap after each row"
    return text


def _argument_text(argument: Value, array: Array) -> str:
    name = argument.name or f"argument {argument.position + 1}"
    if array.ndim:
        return f"{name} of sizes {listed(array.shape)}"
    return f"{name} = {number_text(array[()])}"


def number_text(number: Any) -> str:
    if isinstance(number, np.bool_):
        return "true" if number else "false"
    if not is_float(np.asarray(number)):
        return str(int(number))
    return str(number) if np.asarray(number).dtype.kind in "fc" else repr(float(number))
