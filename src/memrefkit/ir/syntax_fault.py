"""The exceptions for a statement that cannot be read. They have subclasses, so are not compiled."""

from __future__ import annotations

from memrefkit.ir.diagnostics import Note, VerifyError


class IsOpaque(Exception):
    """The statement is an op whose syntax we do not know, such as another release's form of it."""


class SyntaxFault(Exception):
    """Raised while a statement is read; the reader turns it into a diagnostic with a place.

    `at` is the text to point at, such as an operand's name. With `in_op`, the message gets MLIR's
    `custom op 'name'` in front. `rule` is `verify` where the text is well formed but breaks a
    rule, as a layout of the wrong rank does.
    """

    def __init__(
        self, message: str, at: str = "", *, in_op: bool = False, rule: str = "syntax"
    ) -> None:
        super().__init__(message)
        self.message = message
        self.at = at
        self.in_op = in_op
        self.rule = rule
        #: How far into `at` the fault lies.
        self.offset = 0
        self.notes: list[Note] = []
        #: The text does not follow the op's rule.
        self.is_mismatch = False

    @classmethod
    def of(cls, error: VerifyError, at: str = "") -> SyntaxFault:
        """The fault for a type or an attribute that is invalid."""
        fault = cls(error.diagnostic.message, at, rule="verify")
        fault.notes = error.diagnostic.notes
        return fault
