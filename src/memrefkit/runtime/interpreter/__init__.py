"""An interpreter that stops at the first memory error."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any, TextIO

from memrefkit import limits
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.parsing import parse, parse_file
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.budget import Budget
from memrefkit.runtime.interpreter.faults import ExecutionError, UnsupportedError
from memrefkit.runtime.interpreter.host.results import exported
from memrefkit.runtime.interpreter.interfaces import (  # noqa: F401 - each registers its handlers
    branches,
    calls,
    effects,
    elementwise,
    loops,
    views,
)
from memrefkit.runtime.interpreter.program import Options, Program
from memrefkit.runtime.interpreter.structured import handler  # noqa: F401

__all__ = ["ExecutionError", "UnsupportedError", "run"]


class _StandardOutput(io.StringIO):
    """A program may print bytes that are no UTF-8, which a text stream would refuse."""

    def write(self, text: str) -> int:
        data = text.encode(errors="surrogateescape")
        return sys.stdout.write(data.decode(errors="backslashreplace"))


def run(
    module: Operation | str | os.PathLike[str],
    *arguments: Any,
    entry: str = "main",
    output: TextIO | None = None,
    externals: Mapping[str, Callable[..., Any]] | None = None,
    max_steps: int | None = None,
    timeout: float | None = None,
    max_memory: int = limits.RUN_BYTES,
    leaks: bool = False,
    vscale: int = 1,
) -> Any:
    """Call a function of a module, its text or its `Path`, with NumPy arrays and numbers.

    Like a Python function, it returns None, its one result, or a tuple of them. What the program
    prints goes to `output`, by default to standard output. `externals` has Python functions for
    those that the module only declares. It is stopped after `max_steps` loop trips and calls, after
    `timeout` seconds, or if it holds more than `max_memory` bytes. With `leaks`, heap memory that
    is neither freed nor returned is an error. `vscale` multiplies the scalable dims of vectors.
    """
    root = parse(module) if isinstance(module, str) else module
    root = parse_file(root) if isinstance(root, os.PathLike) else root
    if not isinstance(root, Operation):
        raise InvalidArgumentError(f"expected a module, its text or its path, but got {module!r}")
    if errors := root.verify():
        raise VerifyError(errors[0])
    function = find_entry(root, entry)
    budget = None if max_steps is None and timeout is None else Budget(max_steps, timeout)
    options = Options(
        budget, externals or {}, finds_leaks=leaks, max_memory=max_memory, vscale=vscale
    )
    results = Program(function, output or _StandardOutput(), options).run(arguments).results
    converted = tuple(map(exported, results, function.signature.results))
    return converted if len(converted) > 1 else next(iter(converted), None)


def find_entry(root: Operation, name: str) -> FunctionLike:
    """The function of that name that is least deep in nested modules."""
    name = name.removeprefix("@")
    functions = [function for function in root.walk(FunctionLike) if not function.is_declaration]
    if found := [function for function in functions if function.symbol_name == name]:
        return min(found, key=lambda function: len(list(function.ancestors())))
    names = ", ".join(f"@{function.symbol_name}" for function in functions[:10])
    others = f"; the module has {names}{', ...' * (len(functions) > 10)}" if names else ""
    raise InvalidArgumentError(f"there is no function @{name} with a body{others}")
