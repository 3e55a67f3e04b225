"""The IR before and after each pass, as `--mlir-print-ir-after-all` prints it."""

from __future__ import annotations

from collections.abc import Callable

from memrefkit.ir import hooks
from memrefkit.ir.core import Operation

#: Where a dump comes in MLIR's order: the numbers of steps and of ops, from the outside in.
Order = tuple[int, ...]

#: MLIR's class for a pass, where that is not its name in capitals with `Pass` after it.
_TITLES = {"cse": "CSE", "fold-memref-alias-ops": "FoldMemRefAliasOpsPass"}


class Dumps:
    """We run a pass on all functions before the next. MLIR takes one function at a time."""

    def __init__(
        self, write: Callable[[str], object], before: bool, after: bool, **print_options: bool
    ) -> None:
        self._write, self._print_options = write, print_options
        self._wanted = {"Before": before, "After": after}
        self._waiting: list[tuple[Order, str]] = []

    def add(self, when: str, name: str, op: Operation, order: Order, failed: bool = False) -> None:
        if self._wanted[when]:
            title = _TITLES.get(name) or f"{name.title().replace('-', '')}Pass"
            header = f"// -----// IR Dump {when} {title}{' Failed' * failed} ({name}) //----- //"
            text = hooks.print_op(op, **self._print_options | ({"generic": True} if failed else {}))
            end = "\n" if text.endswith("\n") else "\n\n"
            self._waiting.append(((*order, when == "After"), f"{header}\n{text}{end}"))

    def flush(self) -> None:
        for _, text in sorted(self._waiting):
            self._write(text)
        self._waiting.clear()
