"""Running a user's Python: a function for an external call, or the `run` of a registered op."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from typing import Any

import numpy as np

from memrefkit.ir.core import Operation
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Read, UnknownEffect, Write
from memrefkit.ir.interfaces.running import Runnable
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.host.arguments import imported
from memrefkit.runtime.interpreter.host.results import exported, unwritten_in
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.arrays import mark_written
from memrefkit.runtime.interpreter.values.memrefs import MemRef


class PythonFunction:
    """Calls it with NumPy arrays and numbers, and takes back what it returns.

    Arguments are known by their positions. Those that it `reads` must have been written, and those
    that it `writes` have been afterwards. The others are read-only.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        op: Operation,
        inputs: Sequence[Type],
        results: Sequence[Type],
        reads: Container[int] = (),
        writes: Container[int] | None = None,
    ) -> None:
        self._function, self._op, self._inputs, self._results = function, op, inputs, results
        self._reads, self._writes = reads, writes

    def __call__(self, arguments: Sequence[Any]) -> Sequence[Any]:
        returned = self._function(*map(self._exported, range(len(arguments)), arguments))
        for at, value in enumerate(arguments):
            if isinstance(value, MemRef) and self._may_write(at, value):
                mark_written(value)
        count = len(self._results)
        results = () if not count else (returned,) if count == 1 else returned
        if not isinstance(results, tuple | list) or len(results) != count:
            raise InvalidArgumentError(f"its Python function must return {count} results")
        try:
            return [imported(*pair, self._op) for pair in zip(results, self._results, strict=True)]
        except InvalidArgumentError as error:
            types = ", ".join(map(str, self._results))
            raise InvalidArgumentError(
                f"its Python function must return {types}: {error}"
            ) from None

    def _may_write(self, at: int, memref: MemRef) -> bool:
        return bool(memref.window.writable) if self._writes is None else at in self._writes

    def _exported(self, at: int, value: Any) -> Any:
        is_written = isinstance(value, MemRef) and self._may_write(at, value)
        if isinstance(value, MemRef):
            value.check_all(is_written)
        if at in self._reads and (unwritten := unwritten_in(value)) is not None:
            element = np.argwhere(unwritten)[0].tolist()
            message = f"reads element {element} of operand #{at}, which has never been written"
            raise Fault("uninitialized-read", message)
        given = exported(value, self._inputs[at])
        if isinstance(given, np.ndarray) and not is_written:
            given = given.view()
            given.flags.writeable = False
        return given


@runs(Runnable, alone=True)
def _runnable(compiler: Compiler, op: Runnable) -> None:
    effects, code = list(op.effects()), compiler.code
    read = {one.value for one in effects if isinstance(one, Read) and one.elements is None}
    written = {one.value for one in effects if isinstance(one, Write)}
    reads, writes = (
        {at for at, one in enumerate(op.operands) if one in s} for s in (read, written)
    )
    inputs, results = ([value.type for value in values] for values in (op.operands, op.results))
    is_unknown = any(isinstance(effect, UnknownEffect) for effect in effects)
    function = PythonFunction(op.run, op, inputs, results, reads, None if is_unknown else writes)
    call = code.call(function, tuple_of(compiler.names(op.operands)))
    code.line(f"{tuple_of(compiler.names(op.results))} = {call}")
