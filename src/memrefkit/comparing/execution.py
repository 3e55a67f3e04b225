"""Running one function many times, and taking down all that each run shows to its caller."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from memrefkit import limits
from memrefkit.comparing.data import can_fill
from memrefkit.comparing.probes import GARBAGE
from memrefkit.comparing.vector_elements import as_elements, as_lanes, lane_dims
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike, GlobalLike
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.runtime.buffer import Buffer
from memrefkit.runtime.dtypes import Array
from memrefkit.runtime.interpreter.budget import Budget
from memrefkit.runtime.interpreter.compiler import Probe
from memrefkit.runtime.interpreter.faults import STOPS, Fault, Unsupported, error_at
from memrefkit.runtime.interpreter.host.results import as_array, unwritten_in
from memrefkit.runtime.interpreter.program import Options, Program
from memrefkit.runtime.interpreter.values.layouts import spaced_layout
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import check_byte_count
from memrefkit.runtime.interpreter.values.tensors import Tensor
from memrefkit.runtime.memory import allocate


class Inputs(NamedTuple):
    """An array for each argument, with no dims for a number."""

    arguments: Sequence[Array]
    #: The contents of the globals that the module only declares.
    globals: Mapping[str, Array] = {}
    #: Whether a layout with a `?` gets an offset and gaps between its rows.
    has_gaps: bool = False


class Output(NamedTuple):
    values: Array
    unwritten: Array | None = None
    memref: MemRef | None = None


class Observation(NamedTuple):
    results: Sequence[Output]
    #: As the function left them; None for one that it has freed.
    arguments: Sequence[Output | None]
    globals: Mapping[str, Output]
    text: str
    steps: int
    #: Of the loops of its structured ops.
    points: int

    def to_keep(self, inputs: Inputs) -> Observation:
        """Without the interpreter's memory, and with no copy of an argument that is unchanged."""

        def bare(output: Output, given: Array | None = None) -> Output:
            is_same = given is not None and given.tobytes() == output.values.tobytes()
            return Output(
                given if given is not None and is_same else output.values, output.unwritten
            )

        pairs = zip(self.arguments, inputs.arguments, strict=True)
        return self._replace(
            results=list(map(bare, self.results)),
            arguments=[output and bare(output, given) for output, given in pairs],
        )


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() > limits.COMPARE_CHARACTERS:
            raise Fault("limit", f"prints more than {limits.COMPARE_CHARACTERS} characters")
        return super().write(text)


class Executable:
    """Making it raises `UnsupportedError` if the function cannot be run."""

    def __init__(self, function: FunctionLike, options: Options) -> None:
        self.function, self.vscale = function, options.vscale
        self.budget, self._printed, self._looks = Budget(), _Printed(), 0
        self._options = options._replace(
            budget=self.budget,
            defines_globals=True,
            clock=self._time,
            max_memory=limits.COMPARE_RUN_BYTES,
        )
        self._program = Program(function, self._printed, self._options)
        #: Those that it reads, and that the inputs must fill.
        self.declared = {
            str(op.symbol_name): op.type
            for op in self._program.globals
            if isinstance(op, GlobalLike) and op.is_declaration
        }
        #: The globals that it uses, but for the constants of the module.
        self.variables = {
            str(op.symbol_name): memref
            for op, memref in self._program.globals.items()
            if isinstance(op, GlobalLike) and (op.is_declaration or not op.is_constant)
        }
        self._initial = [
            (one, one.memory.copy(), one.marks.copy(), one.is_written)
            for one in (memref.window.allocation for memref in self.variables.values())
            if one.memory.flags.writeable
        ]

    @property
    def is_scalable(self) -> bool:
        return self._program.is_scalable

    def with_probe(self, probe: Probe) -> Executable:
        return Executable(self.function, self._options._replace(probe=probe))

    def with_vscale(self, vscale: int) -> Executable:
        return Executable(self.function, self._options._replace(vscale=vscale))

    def _time(self) -> int:
        """A millisecond passes at each look, so that both sides measure the same times."""
        self._looks += 1
        return self._looks * 10**6

    def untouched(self, definitions: Sequence[Operation]) -> Output | None:
        """What a variable that it does not use holds after each run, if that is known."""
        for op in definitions:
            if (
                isinstance(op, GlobalLike)
                and op.is_well_formed
                and not (op.is_declaration or op.is_constant)
            ):
                with suppress(Unsupported, *STOPS):
                    memref = self._program.memory_of(op)
                    return _kept(memref) if can_fill(memref.window.element) else None
        return None

    def run(
        self, inputs: Inputs, seconds: float, steps: int | None = None, trips: int | None = None
    ) -> Observation:
        """Raises `ExecutionError`, or `InvalidArgumentError` if the inputs do not fit."""
        self._reset(inputs)
        given = [
            _own_copy(as_elements(array, type), type, inputs.has_gaps)
            for array, type in zip(inputs.arguments, self.function.signature.inputs, strict=True)
        ]
        self.budget.restart(steps, seconds, trips)
        results, values = self._program.run(given)
        try:
            return self._observed(inputs, results, values)
        except STOPS as cause:
            raise error_at(self.function, cause) from None

    def _observed(
        self, inputs: Inputs, results: Sequence[Any], values: Sequence[Any]
    ) -> Observation:
        signature = self.function.signature
        return Observation(
            list(map(_output, results, signature.results)),
            list(map(_left_in, inputs.arguments, values, signature.inputs)),
            {
                name: _kept(one)
                for name, one in self.variables.items()
                if can_fill(one.window.element)
            },
            self._printed.getvalue(),
            self.budget.steps,
            self.budget.points,
        )

    def _reset(self, inputs: Inputs) -> None:
        self._looks = 0
        self._printed.seek(0)
        self._printed.truncate()
        for allocation, memory, marks, is_written in self._initial:
            allocation.memory[:], allocation.marks[:] = memory, marks
            allocation.note_written(is_written)
        for name, array in inputs.globals.items():
            memref = self.variables.get(name)
            if (
                memref
                and name in self.declared
                and array.shape == memref.layout.sizes
                and can_fill(memref.window.element)
            ):
                memory = memref.window.allocation.memory
                is_writable, memory.flags.writeable = memory.flags.writeable, True
                memory[:] = np.frombuffer(array.tobytes(), np.uint8)
                memory.flags.writeable = is_writable
                memref.window.allocation.mark_written()


def _output(value: Any, type: Type) -> Output:
    memref = value if isinstance(value, MemRef) else None
    if isinstance(value, MemRef | Tensor):
        sizes = value.layout.sizes if isinstance(value, MemRef) else value.shape
        check_byte_count((*sizes, *lane_dims(type)), 1)
    values, unwritten = as_lanes(as_array(value, type), type), unwritten_in(value)
    if unwritten is not None and (dims := lane_dims(type)):
        unwritten = np.broadcast_to(unwritten[..., *[None] * len(dims)], values.shape)
    return Output(values, unwritten, memref)


def _left_in(given: Array, value: Any, type: Type) -> Output | None:
    if not isinstance(value, MemRef):
        return Output(given)
    return _output(value, type) if value.window.allocation.death is None else None


def _kept(variable: MemRef) -> Output:
    """The next run uses the same memory."""
    output = _output(variable, variable.window.element)
    return output._replace(values=output.values.copy())


def can_have_gaps(type: Type) -> bool:
    if not isinstance(type, MemRefType) or type.has_identity_layout or not type.is_strided:
        return False
    return DYNAMIC in (type.offset, *type.strides)


def _own_copy(array: Array, type: Type, has_gaps: bool) -> Any:
    if not isinstance(type, BaseMemRefType):
        return array
    if not (has_gaps and isinstance(type, MemRefType) and can_have_gaps(type)):
        return array.copy()
    if array.ndim != type.rank or not array.size:
        return array.copy()
    layout = spaced_layout(type, array.shape, gap=1)
    size = layout.bounds[1] * array.itemsize
    if min(layout.strides, default=1) <= 0 or size > limits.COMPARE_RUN_BYTES:
        return array.copy()
    memory = allocate(size)
    memory[:] = GARBAGE[0]
    buffer = Buffer(memory, layout, type.element_type)
    buffer.to_numpy()[...] = array
    return buffer
