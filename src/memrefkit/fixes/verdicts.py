"""What the verifier would say if some values had other types."""

from __future__ import annotations

from collections.abc import Mapping

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.symbols import SymbolTables


class Assuming:
    """Within `with`, the values have these types, and any that `assume` adds."""

    def __init__(self, types: Mapping[Value, Type]) -> None:
        self._types = types
        #: The type that each changed value has outside.
        self.written: dict[Value, Type] = {}

    def __enter__(self) -> Assuming:
        for value, type in self._types.items():
            self.assume(value, type)
        return self

    def assume(self, value: Value, type: Type) -> None:
        # `set_type` would mark the ops as rewritten, and they are not.
        self.written.setdefault(value, value.type)
        value.type = type

    def __exit__(self, *exception: object) -> None:
        for value, type in self.written.items():
            value.type = type


def first_error(op: Operation, symbols: SymbolTables | None = None) -> Diagnostic | None:
    """What is wrong with this op itself. Without `symbols`, only its own types are looked at."""
    if isinstance(op, OpaqueOp):
        return None
    try:
        op.schema.verify(op)
        op.verify_types()
        if symbols is not None:
            op.verify_context()
            op.verify_regions()
            op.verify_symbols(symbols)
    except VerifyError as error:
        return error.diagnostic
    except (LookupError, AttributeError, TypeError, ValueError, AssertionError):
        return Diagnostic("an op that it depends on is malformed", op.span, op=op)
    return None
