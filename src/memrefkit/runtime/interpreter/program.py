"""Compiling all that an entry function can reach, and running it."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, TextIO

import numpy as np

from memrefkit import limits
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Note
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike, GlobalLike
from memrefkit.ir.interfaces.threads import is_kernel
from memrefkit.ir.symbols import SymbolTables
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.budget import Budget
from memrefkit.runtime.interpreter.compiler import Compiler, Mode, Probe
from memrefkit.runtime.interpreter.device import Device
from memrefkit.runtime.interpreter.faults import (
    STOPS,
    ExecutionError,
    Fault,
    Unsupported,
    UnsupportedError,
    error_at,
)
from memrefkit.runtime.interpreter.host.arguments import Arguments
from memrefkit.runtime.interpreter.host.results import check_results
from memrefkit.runtime.interpreter.python_code import Code, Namespace
from memrefkit.runtime.interpreter.values.globals import new_global
from memrefkit.runtime.interpreter.values.leaks import check_leaks
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.quota import QUOTA, Quota
from memrefkit.runtime.interpreter.values.races import RACES, Races
from memrefkit.syntax.blobs import Resources

#: A function that is running. To call another it yields that one's frame, and is sent the results.
#: So calls take no room on Python's stack, and a stack of frames can be put aside and taken up:
#: a thread yields a tuple where it must wait for others.
Frame = Generator["Frame | tuple[Any, ...]", Any, Sequence[Any]]

_MOST_FRAMES = 100_000
_MOST_NOTES = 8
_LARGEST_VSCALE = 1024


class Options(NamedTuple):
    budget: Budget | None = None
    #: By name, a Python function for each that the module only declares.
    externals: Mapping[str, Callable[..., Any]] = {}
    probe: Probe | None = None
    #: Give a global that is only declared memory of its own, for the caller to fill.
    defines_globals: bool = False
    finds_leaks: bool = False
    #: Gives nanoseconds, in place of the real time.
    clock: Callable[[], int] | None = None
    max_memory: int = limits.RUN_BYTES
    vscale: int = 1
    #: Those of the module, for many programs to share.
    symbols: SymbolTables | None = None


class Return(NamedTuple):
    """The interpreter's own values."""

    results: Sequence[Any]
    #: As the function left them.
    arguments: Sequence[Any]


class Program:
    """A verified function, ready to run. Making it raises `UnsupportedError` if it cannot be."""

    def __init__(self, entry: FunctionLike, output: TextIO, options: Options) -> None:
        if not 1 <= options.vscale <= _LARGEST_VSCALE:
            raise InvalidArgumentError(f"vscale must be from 1 to {_LARGEST_VSCALE}")
        if options.max_memory < 0:
            raise InvalidArgumentError("the memory of a run must not be negative")
        self.entry, self.output, self.options = entry, output, options
        #: Whether what it does may depend on `vscale`.
        self.is_scalable = False
        self.resources = Resources(entry)
        self.symbols = options.symbols or SymbolTables()
        self.globals: dict[Operation, MemRef] = {}
        self.races = Races()
        self.device = Device(self)
        self._namespace = Namespace()
        self._names: dict[tuple[Operation, Mode], str] = {}
        self._code: dict[str, Code] = {}
        self._pending: list[Callable[[], None]] = []
        self._refusals: dict[str, Operation] = {}
        self._main = self._launcher(entry) if is_kernel(entry) else self.function(entry)
        with self._running():  # which makes the globals and the constants
            while self._pending:
                self._pending.pop()()
        if self._refusals:
            (message, op), *others = sorted(self._refusals.items(), key=lambda one: one[1].offset)
            notes = [Note(text, other.span) for text, other in others]
            diagnostic = Diagnostic(message, op.span, rule="unsupported", op=op, notes=notes)
            raise UnsupportedError(diagnostic)
        for code in self._code.values():
            code.define()

    def vscale(self) -> int:
        self.is_scalable = True
        return self.options.vscale

    def _launcher(self, kernel: FunctionLike) -> str:
        from memrefkit.runtime.interpreter.dialects.gpu.launches import launch_entry

        return self.add_function(kernel, partial(launch_entry, kernel=kernel))

    def function(self, definition: FunctionLike, mode: Mode = "serial") -> str:
        """The name of its Python function. There is one for each mode in which it is called."""
        if (definition, mode) not in self._names:
            write = partial(Compiler.function, function=definition, mode=mode)
            self._names[definition, mode] = self.add_function(definition, write)
        return self._names[definition, mode]

    def memory_of(self, definition: GlobalLike) -> MemRef:
        if definition not in self.globals:
            if definition.is_declaration and not self.options.defines_globals:
                raise Unsupported(f"@{definition.symbol_name} is defined elsewhere")
            elements = self.resources.elements(definition.contents)
            self.globals[definition] = new_global(definition, elements)
        return self.globals[definition]

    def add_function(self, op: Operation, write: Callable[[Compiler], None]) -> str:
        """The name of a new Python function, which is written once the present one has been."""
        name = self._namespace.new_name()
        code = self._code[name] = Code(self._namespace, name, op)
        self._pending.append(lambda: write(Compiler(self, code)))
        return name

    def refuse(self, op: Operation, reason: Unsupported) -> None:
        self._refusals.setdefault(f"cannot run '{op.name}': {reason}", op)

    def run(self, given: Sequence[Any]) -> Return:
        """On NumPy arrays and numbers."""
        self.races.levels.clear()
        with self._running() as quota, Arguments(self.entry, given, self.options.vscale) as values:
            results = self.resume([self._namespace.objects[self._main](*values)], None)
        if self.options.finds_leaks:
            check_leaks(quota.unfreed, [*results, *values, *self.globals.values()])
        check_results(self.entry, results)
        return Return(results, values)

    @contextmanager
    def _running(self) -> Iterator[Quota]:
        quota = Quota(self.options.max_memory)
        outer_races, outer_quota = RACES.set(self.races), QUOTA.set(quota)
        try:
            with np.errstate(all="ignore"):  # an infinity or a wrapped integer is a result
                yield quota
        finally:
            RACES.reset(outer_races)
            QUOTA.reset(outer_quota)

    def resume(self, stack: list[Frame], results: Any) -> tuple[Any, ...]:
        """Run until the stack is empty, and give the results; or else what a thread waits with."""
        try:
            while stack:
                try:
                    callee = stack[-1].send(results)
                except StopIteration as returned:
                    results = returned.value
                    stack.pop()
                    continue
                if isinstance(callee, tuple):
                    return callee
                if len(stack) == _MOST_FRAMES:
                    raise Fault("limit", "is nested in too many calls")
                stack.append(callee)
                results = None
        except STOPS as cause:
            raise self._error(stack, cause) from None
        return tuple(results)

    def _error(self, stack: Sequence[Any], cause: Exception) -> ExecutionError:
        """The line that each frame has reached tells its op."""
        traceback: Any = cause.__traceback__
        ops = []
        for frame in reversed(stack):
            if code := self._code.get(frame.__name__):  # and not a function of the library
                line = frame.gi_frame.f_lineno if frame.gi_frame else traceback.tb_next.tb_lineno
                ops.append(code.ops[line - 1])
        error = error_at(ops[0], cause)
        notes = error.diagnostic.notes
        calls = [op for op in ops[1:] if isinstance(op, CallLike)]
        notes += [Note("called from here", op.span) for op in calls[: _MOST_NOTES - len(notes)]]
        return error
