"""The `ins(...) outs(...)` of an op: reading, printing and checking them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.linalg import indexing
from memrefkit.dialects.linalg.causes import UntiedResult
from memrefkit.dialects.linalg.indexing import element_of, shape_of
from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.builtin.types import BaseTensorType, TensorType, format_results
from memrefkit.ir.core import Block, Operation, Region, Value, types_of
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import SEGMENT_SIZES, segment_sizes
from memrefkit.syntax.formats.parser import check_type_count

#: What the grammar gives for `(%a, %b : f32, f32)`: a name, a type or both for each item.
Items = Sequence[Type | tuple[str | None, Type | None]]


class Operands:
    """The names and types of `ins(...)` and then `outs(...)`."""

    def __init__(self, groups: Sequence[Items | None]) -> None:
        self.names: list[str] = []
        self.types: list[Type] = []
        self.input_count = self._add(groups[0] if len(groups) == 2 else None)
        self.output_count = self._add(groups[-1] if groups else None)

    def _add(self, items: Items | None) -> int:
        names: list[str] = []
        types: list[Type] = []
        for item in items or ():
            name, type = (None, item) if isinstance(item, Type) else item
            if name is not None and types:
                raise SyntaxFault("expected non-function type", name)
            if name is None and not types:
                raise SyntaxFault("expected SSA operand" if names else "expected ':'", str(type))
            if name is not None:
                names.append(name)
            if type is not None:
                types.append(type)
        if items is not None and not types:
            raise SyntaxFault("expected ':'", names[-1] if names else "(")
        check_type_count(names, types)
        self.names += names
        self.types += types
        return len(names)

    @property
    def tensor_outputs(self) -> list[Type]:
        return [type for type in self.types[self.input_count :] if isinstance(type, TensorType)]

    def draft(self, results: Sequence[Type] | None, attributes: Attributes, **rest: Any) -> Draft:
        """For an op that says in `operandSegmentSizes` where its outputs begin."""
        sizes = segment_sizes(self.input_count, self.output_count)
        attributes = {**attributes, SEGMENT_SIZES: sizes}
        return Draft(self.names, self.types, results or (), attributes, **rest)


def merged(*dictionaries: Attributes | None) -> Attributes:
    attributes: dict[str, Any] = {}
    for dictionary in filter(None, dictionaries):
        for name in dictionary.keys() & attributes.keys():
            message = f"attribute '{name}' occurs more than once in the attribute list"
            raise SyntaxFault(message, in_op=True, rule="verify")
        attributes.update(dictionary)
    return attributes


def show_operands(printer: OpPrinter, op: StructuredOp) -> str:
    groups = ("ins", op.inputs), ("outs", op.destinations)
    return "".join(
        [
            f" {word}({printer.values(some)} : {printer.types(some)})"
            for word, some in groups
            if some
        ]
    )


def show_results(printer: OpPrinter, op: Operation) -> str:
    return f" -> {format_results(types_of(op.results), printer.show)}" if op.results else ""


def tensor_types(outputs: Iterable[Value]) -> list[Type]:
    """The result types of an op with these outputs."""
    return [value.type for value in outputs if isinstance(value.type, TensorType)]


def new_region(operands: Iterable[Value]) -> Region:
    """An empty block, with an argument for the element of each operand."""
    return Region([Block([element_of(value.type) for value in operands])])


def verify_destinations(op: DestinationStyle) -> None:
    destinations, tensors = op.destinations, []
    for value in destinations:
        if isinstance(value.type, BaseTensorType):
            tensors.append(value)
        elif not isinstance(value.type, BaseMemRefType):
            position = _position(op, value)
            raise op.error(f"expected that operand #{position} is a tensor or a memref")
    results = [result for result in op.results if isinstance(result.type, BaseTensorType)]
    if len(results) != len(tensors):
        raise op.error(
            f"expected the number of tensor results ({len(results)}) to be equal to the number "
            f"of output tensors ({len(tensors)})"
        )
    for result, value in zip(op.results, tensors):
        if result.type != value.type:
            raise op.error(
                f"expected type of operand #{_position(op, value)} ('{value.type}') to match type "
                f"of corresponding result ('{result.type}')",
                cause=UntiedResult(result.position, _position(op, value)),
            )


def _position(op: DestinationStyle, destination: Value) -> int:
    return len(op.operands) - len(op.destinations) + list(op.destinations).index(destination)


def verify_structure(op: StructuredOp) -> None:
    """All that MLIR checks of a structured op once its body has verified, but for that body."""
    verify_destinations(op)
    types = types_of(op.operands)
    has_tensor = any(isinstance(type, BaseTensorType) for type in types)
    if types and has_tensor == any(isinstance(type, BaseMemRefType) for type in types):
        raise op.error("expected to have pure tensor or buffer semantics")
    shapes = tuple([shape_of(type) for type in types])
    fault = indexing.first_fault(tuple(op.indexing_maps), len(op.iterator_types), shapes)
    if fault is not None:
        raise op.error(fault.message, cause=fault.cause)


def verify_arguments(op: StructuredOp, arguments: Sequence[Value]) -> None:
    if len(arguments) != len(op.operands):
        raise op.error(
            "expected as many non-induction variable region arguments as the number of "
            "input/output operands"
        )
    for position, (argument, operand) in enumerate(zip(arguments, op.operands)):
        if argument.type != (element := element_of(operand.type)):
            raise op.error(
                f"expected type of bb argument #{position} ('{argument.type}') to match "
                f"element or self type of the corresponding operand ('{element}')"
            )
