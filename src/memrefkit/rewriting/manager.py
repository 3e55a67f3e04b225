"""Running passes in order."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.dialects.builtin import ModuleOp
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, RewriteError, VerifyError
from memrefkit.rewriting.arguments import as_list, as_op, wrong_argument
from memrefkit.rewriting.catalog import Pass, find_pass, is_own, name_of


class PassError(RewriteError):
    """A pass left IR that does not verify. `diagnostics` has every error that was found in it."""

    def __init__(self, pass_name: str, diagnostics: list[Diagnostic]) -> None:
        first = diagnostics[0]
        message = f"pass '{pass_name}' broke the IR: {first.message}"
        super().__init__(Diagnostic(message, first.span, op=first.op, notes=first.notes))
        self.pass_name, self.diagnostics = pass_name, diagnostics
        for diagnostic in self.diagnostic, *diagnostics:
            diagnostic.after_pass = pass_name

    def __reduce__(self) -> tuple[object, ...]:
        return PassError, (self.pass_name, self.diagnostics)


class PassManager:
    """A list of passes. Each is a function that changes a module in place, or the name of one."""

    def __init__(self, passes: Iterable[Pass | str] = ()) -> None:
        self._passes: list[tuple[str, Pass]] = []
        for one in as_list(passes):
            self.add(one)

    def add(self, one: Pass | str) -> Self:
        if not (isinstance(one, str) or callable(one)):
            raise wrong_argument("a pass: a function of a module, or the name of one", one)
        self._passes.append((one, find_pass(one)) if isinstance(one, str) else (name_of(one), one))
        return self

    def run(self, module: Operation, *, verify_input: bool = True) -> None:
        """Raises `VerifyError` for a wrong input, and `PassError` for the pass that breaks it."""
        as_op(module)
        if verify_input and (errors := module.verify()):
            raise VerifyError(errors[0])
        for name, function in self._passes:
            try:
                result = function(module)
            except MemrefkitError as error:
                error.diagnostic.after_pass = error.diagnostic.after_pass or name
                raise
            if isinstance(result, ModuleOp) and result is not module:
                raise RewriteError(f"pass '{name}' returned a new module; change the given one")
            if not is_own(function):
                # It may have assigned to `value.type`, which leaves an earlier verdict standing.
                for op in module.walk():
                    op.is_as_written = False
            if errors := module.verify():
                raise PassError(name, errors)
