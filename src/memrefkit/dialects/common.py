"""Pieces of parsing and printing that several dialects share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import VariadicOperand

Attributes = Mapping[str, Attribute]
TypedValues = tuple[Sequence[str], Sequence[Type]]


def with_inherent(written: Attributes | None, **inherent: Attribute | None) -> Attributes:
    """An op's `{...}` together with the attributes that its custom form spells in other ways."""
    attributes = {name: value for name, value in inherent.items() if value is not None}
    return {**written, **attributes} if written else attributes


def check_type_count(names: Sequence[str], types: Sequence[Type]) -> None:
    if len(names) != len(types):
        raise SyntaxFault(
            f"number of operands and types do not match: got {len(names)} operands and "
            f"{len(types)} types",
            names[0] if names else "",
            in_op=True,
        )


def typed_operands(typed: TypedValues | None) -> TypedValues:
    """The names and types of an optional `%a, %b : f32, f32`."""
    names, types = typed or ((), ())
    check_type_count(names, types)
    return names, types


def show_typed_values(printer: OpPrinter, values: Sequence[Value]) -> str:
    """` %a, %b : f32, f32` with its leading space; nothing if there are no values."""
    return f" {printer.values(values)} : {printer.types(values)}" if values else ""


def types_of(values: Iterable[Value]) -> tuple[Type, ...]:
    return tuple([value.type for value in values])


def show_signature(printer: OpPrinter, inputs: Iterable[Value], results: Iterable[Value]) -> str:
    return printer.show(FunctionType(types_of(inputs), types_of(results)))


class ReturnLike(Operation):
    """A terminator written `name {attributes} %a, %b : f32, f32`."""

    is_terminator = True
    values = VariadicOperand()

    @classmethod
    def parse(cls, attributes: Attributes | None, typed: TypedValues | None) -> Draft:
        return Draft(*typed_operands(typed), attributes=attributes or {})

    def print(self, printer: OpPrinter) -> None:
        printer.write(printer.attributes(self) + show_typed_values(printer, self.operands))
