"""Turning functions into closures, so that an op is looked at once however often it runs.

A call has a frame, a list with a slot for each value. Each op becomes a step, which reads and
writes slots. Only what the entry function can reach is compiled, all of it before anything runs.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from math import prod
from operator import itemgetter
from typing import Any, NamedTuple, TextIO, TypeVar
from weakref import WeakSet

from memrefkit import limits
from memrefkit.dialects.func import FuncOp
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.element import Type
from memrefkit.ir.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.registry import dialect_modules
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.types import UNKNOWN, ComplexType, FunctionType, TensorType, VectorType
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.rewriting.resources import Resources
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.cells import check_scalar, codec_of
from memrefkit.runtime.interpreter.faults import Fault, Unsupported, UnsupportedError, error_at
from memrefkit.runtime.interpreter.memory import Allocation, MemRef

Frame = list[Any]
Step = Callable[[Frame], Any]
Reader = Callable[[Frame], Sequence[Any]]
#: Runs a region with values for its arguments, and gives the operands of its last terminator.
Runner = Callable[[Frame, Sequence[Any]], Sequence[Any]]
Handler = TypeVar("Handler", bound="Callable[[Compiler, Any], Step | None]")

#: The slot that holds the allocas of the innermost scope.
ALLOCAS = 0
_MOST_LANES = 2**24
_STOPS = (Fault, ZeroDivisionError, RecursionError, MemoryError, InvalidArgumentError)
_handlers: dict[str, Callable[[Compiler, Any], Step | None]] = {}


def runs(*names: str) -> Callable[[Handler], Handler]:
    """Decorator for the function that compiles these ops. It returns None if nothing is to do."""

    def register(handler: Handler) -> Handler:
        _handlers.update(dict.fromkeys(names, handler))
        return handler

    return register


class Function:
    """A function as a value. `call` takes a list of arguments and returns the results."""

    call: Callable[[Sequence[Any]], Sequence[Any]]


class Body(NamedTuple):
    """A block. Its arguments lie side by side in the frame."""

    arguments: slice
    #: Runs its ops. If the last is a branch, it returns the next block.
    run: Step
    #: The operands of its terminator.
    yielded: Reader


class Program:
    """What the functions of one run share."""

    def __init__(self, root: Operation, output: TextIO) -> None:
        self.output = output
        self.resources = Resources(root)
        self.symbols = SymbolTables()
        self.globals: dict[Operation, MemRef] = {}
        self._functions: dict[FuncOp, Function] = {}
        self._pending: list[FuncOp] = []
        self._refusals: dict[str, Operation] = {}

    def compile(self, entry: FuncOp) -> Function:
        compiled = self.function(entry)
        while self._pending:
            function = self._pending.pop()
            self._functions[function].call = Compiler(self).function(function)
        if self._refusals:
            (message, op), *others = sorted(self._refusals.items(), key=lambda one: one[1].offset)
            notes = [Note(text, other.span) for text, other in others]
            diagnostic = Diagnostic(message, op.span, rule="unsupported", op=op, notes=notes)
            raise UnsupportedError(diagnostic)
        return compiled

    def function(self, definition: FuncOp) -> Function:
        """Its `call` is there once the whole program has been compiled."""
        if definition not in self._functions:
            self._functions[definition] = Function()
            self._pending.append(definition)
        return self._functions[definition]

    def refuse(self, op: Operation, reason: Unsupported) -> None:
        self._refusals.setdefault(f"cannot run '{op.name}': {reason}", op)


class Compiler:
    """Compiles one function."""

    def __init__(self, program: Program) -> None:
        self.program = program
        #: The ops at whose end the memory of some alloca is gone.
        self.scopes: set[Operation] = set()
        #: A new frame, with the constants in it.
        self._frame: Frame = [None]
        self._slots: dict[Value, int] = {}
        self._blocks: dict[Block, slice] = {}

    def function(self, function: FuncOp) -> Callable[[Sequence[Any]], Sequence[Any]]:
        try:
            for type in (*function.signature.inputs, *function.signature.results):
                _check_type(type)
        except Unsupported as reason:
            self.program.refuse(function, reason)
        run, fresh = self.in_scope(function, self.region(function.body)), self._frame
        return lambda arguments: run(fresh.copy(), arguments)

    def in_scope(self, scope: Operation, run: Runner) -> Runner:
        return _with_allocas(run, scope) if scope in self.scopes else run

    # Slots

    def slot(self, value: Value | int) -> int:
        """Where a value lies in the frame; for a literal, a slot that holds it."""
        if isinstance(value, int):
            self._frame.append(value)
            return len(self._frame) - 1
        if value not in self._slots:
            if isinstance(value.owner, Block):
                self.arguments(value.owner)
            else:
                self._slots[value] = self.slot(0)
        return self._slots[value]

    def slots(self, values: Iterable[Value | int]) -> list[int]:
        return [self.slot(value) for value in values]

    def arguments(self, block: Block) -> slice:
        if block not in self._blocks:
            start = len(self._frame)
            self._slots.update({argument: self.slot(0) for argument in block.arguments})
            self._blocks[block] = slice(start, len(self._frame))
        return self._blocks[block]

    def define(self, value: Value, constant: object) -> None:
        self._frame[self.slot(value)] = constant

    def reader(self, values: Iterable[Value | int]) -> Reader:
        slots = self.slots(values)
        if len(slots) > 1:
            return itemgetter(*slots)
        return itemgetter(slice(slots[0], slots[0] + 1) if slots else slice(0))

    # Steps

    def step(self, op: Operation, compute: Callable[[Frame], Iterable[Any]]) -> Step:
        """The step that gives the op's results the values that `compute` returns."""
        slots = self.slots(op.results)

        def step(frame: Frame) -> None:
            for slot, value in zip(slots, compute(frame), strict=True):
                frame[slot] = value

        return step if slots else compute

    def apply(self, op: Operation, function: Callable[..., Any], *lists: Iterable[Any]) -> Step:
        """The step for a function of the op's operands, or of the given lists of values.

        The function returns the op's one result, or else all of them.
        """
        readers = [self.reader(values) for values in lists]
        read = (lambda f: [one(f) for one in readers]) if lists else self.reader(op.operands)
        if len(op.results) != 1:
            return self.step(op, lambda frame: function(*read(frame)))
        result = self.slot(op.results[0])

        def step(frame: Frame) -> None:
            frame[result] = function(*read(frame))

        return step

    def _compile(self, op: Operation) -> Step | None:
        try:
            is_unread = isinstance(op, OpaqueOp) and op.dialect in dialect_modules
            if op.name not in _handlers or is_unread:
                raise Unsupported("the interpreter does not know what it does")
            for result in op.results:
                _check_type(result.type)
            return _handlers[op.name](self, op)
        except Unsupported as reason:
            self.program.refuse(op, reason)
            return None
        except _STOPS as cause:
            raise error_at(op, cause) from None

    # Regions

    def body(self, block: Block) -> Body:
        ops: dict[Step, Operation] = {}
        for op in block:
            is_yield = op.is_terminator and not op.successors and op.name not in _handlers
            if not is_yield and (step := self._compile(op)):
                ops[step] = op
        steps = tuple(ops)

        def run(frame: Frame) -> Any:
            outcome = None
            try:
                for step in steps:
                    outcome = step(frame)
            except _STOPS as cause:
                raise error_at(ops[step], cause) from None
            return outcome

        return Body(
            self.arguments(block), run, self.reader(block.last.operands if block.last else ())
        )

    def region(self, region: Region) -> Runner:
        bodies = {block: self.body(block) for block in region.blocks}
        exits = {block for block in bodies if not (block.last and block.last.successors)}
        arguments, run, yielded = bodies[region.blocks[0]]

        def run_block(frame: Frame, values: Sequence[Any]) -> Sequence[Any]:
            frame[arguments] = values
            run(frame)
            return yielded(frame)

        def run_blocks(frame: Frame, values: Sequence[Any]) -> Sequence[Any]:
            frame[arguments] = values
            block = region.blocks[0]
            while block not in exits:
                block = bodies[block].run(frame)
            bodies[block].run(frame)
            return bodies[block].yielded(frame)

        return run_block if region.blocks[0] in exits else run_blocks


def _with_allocas(run: Runner, scope: Operation) -> Runner:
    """`run`, after which the stack memory that it allocated is gone."""

    def run_in_scope(frame: Frame, values: Sequence[Any]) -> Sequence[Any]:
        # Weak, or an alloca in a loop would pile up memory that nothing can reach.
        allocas: WeakSet[Allocation] = WeakSet()
        outer, frame[ALLOCAS] = frame[ALLOCAS], allocas
        results = run(frame, values)
        frame[ALLOCAS] = outer
        for allocation in allocas:
            allocation.release(scope)
        return results

    return run_in_scope


def _check_type(type: Type) -> None:
    if isinstance(type, BaseMemRefType):
        codec_of(type.element_type)
        if isinstance(type, MemRefType) and not any(one.is_strided for one in type.readings()):
            raise Unsupported(f"the layout of '{type}' is not strided")
    elif isinstance(type, VectorType | TensorType):
        if DYNAMIC in type.shape or (isinstance(type, VectorType) and type.scalable):
            raise Unsupported(f"the shape of '{type}' is not fixed")
        if prod(size for size in type.shape if isinstance(size, int)) > _MOST_LANES:
            raise Unsupported(limits.exceeded(f"the number of elements of '{type}'", _MOST_LANES))
        check_scalar(type.element_type)
    elif isinstance(type, ComplexType):
        codec_of(type)
    elif not isinstance(type, FunctionType) and type is not UNKNOWN:
        check_scalar(type)
