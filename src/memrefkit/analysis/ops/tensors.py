"""Following tensors: an updated one lies where its destination does, as a later version."""

from __future__ import annotations

from memrefkit.analysis.buffers import Buffer
from memrefkit.analysis.events import Expose
from memrefkit.analysis.state import Handler, State
from memrefkit.ir.builtin.types import I1, BaseTensorType, TensorType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.transforms import Cast
from memrefkit.ir.interfaces.values import DestinationStyle, ViewLike


def updated(tensor: Buffer, value: Value, version: int) -> Buffer:
    later = tensor.alias(value)
    later.version = max(version, tensor.version)
    return later


def tie_results(state: State, op: DestinationStyle) -> None:
    for result, destination in op.tied_results().items() if op.results else ():
        if type(op).effects is Operation.effects:  # so it may have written anything
            state.record(Expose(op, state.buffer(destination)))
        state.meanings[result] = updated(state.buffer(destination), result, len(state.log.entries))


def before_updates(value: Value) -> Value:
    """The tensor of which this one is an update or a cast; any other value itself."""
    while isinstance(value.type, BaseTensorType):
        op = value.op
        if isinstance(op, DestinationStyle) and value in (tied := op.tied_results()):
            value = tied[value]
        elif isinstance(op, ViewLike) and isinstance(op.transform(), Cast):
            value = op.operands[0]
        else:
            break
    return value


def or_elementwise(on_numbers: Handler | None) -> Handler:
    """The handler of an arithmetic op, which of tensors gives one of the same sizes."""

    def handle(state: State, op: Operation) -> None:
        last = op.operands[-1]
        if not isinstance(last.type, BaseTensorType) or op.operands[0].type == I1:
            if on_numbers is not None:
                on_numbers(state, op)
            return
        for result in op.results:
            if isinstance(result.type, TensorType) and result.type.shape == getattr(
                last.type, "shape", None
            ):
                places = state.buffer(result).places
                state.meanings[result] = Buffer(result, places, state.buffer(last).sizes)

    return handle
