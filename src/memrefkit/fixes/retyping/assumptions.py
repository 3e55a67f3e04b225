"""What the verifier would say if some values had other types."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from memrefkit.ir.builtin.attributes import TypeAttr
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.verification.verifier import first_error


class Assuming:
    """Within `with`, the values have these types, and any that `assume` adds."""

    def __init__(self, types: Mapping[Value, Type]) -> None:
        self._types = types
        #: The type that each changed value has outside.
        self.written: dict[Value, Type] = {}
        self._attributes: dict[Operation, Mapping[str, Attribute]] = {}

    def __enter__(self) -> Assuming:
        for value, type in self._types.items():
            self.assume(value, type)
        return self

    def assume(self, value: Value, type: Type) -> None:
        # `set_type` would mark the ops as rewritten, and they are not.
        self.written.setdefault(value, value.type)
        value.type = type
        if function := _function_of(value):
            self._attributes.setdefault(function, function.attributes)
            retype_signature(value, type)

    def __exit__(self, *exception: object) -> None:
        for value, type in self.written.items():
            value.type = type
        for function, attributes in self._attributes.items():
            function.attributes = attributes


def result_slots(function: FunctionLike) -> Sequence[Value]:
    """Values that stand for the results in a signature, as its arguments do for the inputs."""
    region = Region([Block(function.signature.results)])
    region.parent = function
    return region.blocks[0].arguments


def _function_of(value: Value) -> FunctionLike | None:
    block = value.owner
    if isinstance(block, Block) and isinstance(function := block.parent_op, FunctionLike):
        return function if block.parent and block.parent.blocks[0] is block else None
    return None


def place_in_signature(value: Value) -> tuple[FunctionLike, bool, int] | None:
    """For an argument or a result slot: the function, whether it is a result, and which."""
    function = _function_of(value)
    if function is None or not function.is_well_formed:
        return None
    is_result = value not in function.regions[0].blocks[0].arguments
    count = len(function.signature.results if is_result else function.signature.inputs)
    return (function, is_result, value.position) if value.position < count else None


def retype_signature(value: Value, type: Type) -> FunctionLike | None:
    """If the value has a place in a signature, put the type there, and give the function."""
    if (place := place_in_signature(value)) is None:
        return None
    function, is_result, position = place
    types = [list(function.signature.inputs), list(function.signature.results)]
    types[is_result][position] = type
    signature = TypeAttr(FunctionType(*map(tuple, types)))
    function.attributes = MappingProxyType({**function.attributes, "function_type": signature})
    return function


def is_valid_with(op: Operation, types: Mapping[Value, Type]) -> bool:
    """Whether the op's own types would pass. Its regions and its place are not looked at."""
    with Assuming(types):
        return first_error(op) is None
