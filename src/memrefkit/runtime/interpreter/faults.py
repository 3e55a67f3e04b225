"""Why a program is stopped, or never started."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, Note
from memrefkit.runtime.errors import InvalidArgumentError


class ExecutionError(MemrefkitError):
    """The program did something that has no meaning, such as an access out of bounds."""


class UnsupportedError(MemrefkitError):
    """The program has an op that the interpreter cannot run. None of it has run."""


class Fault(Exception):
    """Raised by a running op, which the program then names. `rule` is the diagnostic's."""

    def __init__(self, rule: str, message: str, *notes: Note) -> None:
        super().__init__(message)
        self.rule, self.message, self.notes = rule, message, notes


class Unsupported(Exception):
    """Raised while an op is compiled, with the reason."""

    def __init__(self, reason: str = "the interpreter does not know what it does") -> None:
        super().__init__(reason)


#: What `error_at` takes.
STOPS = (Fault, ZeroDivisionError, MemoryError, InvalidArgumentError)


def division_by_zero() -> Fault:
    return Fault("undefined-behavior", "divides by zero")


def error_at(op: Operation, cause: Exception) -> ExecutionError:
    if isinstance(cause, Fault):
        fault = cause
    elif isinstance(cause, ZeroDivisionError):
        fault = division_by_zero()
    else:
        fault = Fault("limit", f"cannot be run: {str(cause) or 'out of memory'}")
    message = f"'{op.name}' {fault.message}"
    return ExecutionError(Diagnostic(message, op.span, rule=fault.rule, op=op, notes=fault.notes))


def action_on(element: Sequence[int], is_write: bool) -> str:
    return f"{'writes' if is_write else 'reads'} element {list(element)} of"


def check_indices(
    element: Sequence[int],
    kind: str,
    sizes: Sequence[int],
    is_write: bool,
    lane: Sequence[int] = (),
) -> None:
    """The `kind` is "memref" or "tensor"."""
    for dim, size in enumerate(sizes):
        if not 0 <= element[dim] < size:
            in_lane = f" in lane {list(lane)}" if lane else ""
            raise Fault(
                "out-of-bounds",
                f"{action_on(element, is_write)} a {kind} of sizes {list(sizes)}{in_lane}: "
                f"index {element[dim]} is out of bounds for dim {dim}",
            )
