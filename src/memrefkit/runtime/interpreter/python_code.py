"""Writing Python functions.

No text of the user's gets into them. They hold only the fixed words of this package, integers, and
names that are made up here; any other object is given to them under such a name.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from types import CodeType
from typing import Any

from memrefkit.ir.core import Operation

_MOST_CACHED_LINES = 1000
_INFIX: dict[object, str] = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.floordiv: "//",
    operator.mod: "%",
    operator.and_: "&",
    operator.or_: "|",
    operator.xor: "^",
    operator.eq: "==",
    operator.ne: "!=",
    operator.lt: "<",
    operator.le: "<=",
    operator.gt: ">",
    operator.ge: ">=",
}


def tuple_of(items: Sequence[str]) -> str:
    """A tuple, to read or to assign to."""
    return f"({', '.join(items)}{',' * (len(items) == 1)})"


class Namespace:
    """The globals of some functions."""

    def __init__(self) -> None:
        self.objects: dict[str, Any] = {"__builtins__": {}}
        self._names: dict[int, str] = {}
        self._numbers = count()

    def new_name(self) -> str:
        return f"v{next(self._numbers)}"

    def constant(self, value: object) -> str:
        """A literal or a name for any object."""
        if type(value) is int and value.bit_length() <= 128:
            return str(value)
        name = self._names.get(id(value))
        if name is None:
            name = self._names[id(value)] = self.new_name()
            self.objects[name] = value
        return name


class Code:
    """The text of one generator function, and the op that each of its lines stands for."""

    def __init__(self, namespace: Namespace, name: str, op: Operation) -> None:
        self.name, self._namespace = name, namespace
        self.new_name, self.constant = namespace.new_name, namespace.constant
        #: What the next lines stand for.
        self.op = op
        #: The op of each line.
        self.ops: list[Operation] = []
        self.depth = 0
        self._lines: list[str] = []
        self._additions: dict[int, list[str]] = {}

    def line(self, text: str) -> None:
        self._lines.append(" " * self.depth + text)
        self.ops.append(self.op)

    def reserve_line(self) -> int:
        """A place for `add_to_line`."""
        self.line("pass")
        return len(self._lines) - 1

    def add_to_line(self, place: int, statement: str) -> None:
        self._additions.setdefault(place, []).append(statement)

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.line(f"{header}:")
        self.depth, start = self.depth + 1, len(self._lines)
        try:
            yield
            if len(self._lines) == start:
                self.line("pass")
        finally:
            self.depth -= 1

    def assign(self, targets: Sequence[str], sources: Sequence[str]) -> None:
        """All at once."""
        if targets:
            self.line(f"{', '.join(targets)} = {', '.join(sources)}")

    def forget(self, names: Sequence[str]) -> None:
        """Let go of what some variables hold."""
        if variables := [name for name in names if name not in self._namespace.objects]:
            self.line(f"{' = '.join(variables)} = None")

    def named(self, expression: str) -> str:
        name = self.new_name()
        self.line(f"{name} = {expression}")
        return name

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        """The expression for a call; for one of `operator`'s functions, with its sign."""
        if function in _INFIX:
            return f"({arguments[0]} {_INFIX[function]} {arguments[1]})"
        return f"{self.constant(function)}({', '.join(arguments)})"

    def switch(self, number: str, cases: range, write_case: Callable[[int], None]) -> None:
        """Write the cases in order. The one that `number` names runs; halving finds it."""
        if len(cases) == 1:
            write_case(cases[0])
            return
        half = len(cases) // 2
        with self.block(f"if {number} < {cases[half]}"):
            self.switch(number, cases[:half], write_case)
        with self.block("else"):
            self.switch(number, cases[half:], write_case)

    def define(self) -> None:
        """Put the function in the namespace."""
        for place, statements in self._additions.items():
            self._lines[place] = self._lines[place].replace("pass", "; ".join(statements))
        compiled = _compiled if len(self._lines) <= _MOST_CACHED_LINES else _compiled.__wrapped__
        exec(compiled("\n".join(self._lines)), self._namespace.objects)


@lru_cache(maxsize=64)
def _compiled(text: str) -> CodeType:
    """For a small function that is run again, this would take longer than the run."""
    return compile(text, "<memref run>", "exec")
