"""What the verifier would say if some values had other types."""

from __future__ import annotations

from collections.abc import Mapping

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.verification.verifier import first_error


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


def is_valid_with(op: Operation, types: Mapping[Value, Type]) -> bool:
    """Whether the op's own types would pass. Its regions and its place are not looked at."""
    with Assuming(types):
        return first_error(op) is None
