"""Pieces of syntax, and small bases of ops, that several dialects share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import ClassVar, Self

from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.core import types_of as types_of
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import Operand, VariadicOperand
from memrefkit.syntax.formats.parser import check_type_count as check_type_count

Attributes = Mapping[str, Attribute]
TypedValues = tuple[Sequence[str], Sequence[Type]]

CAST_FORMAT = "$source attr-dict `:` type($source) `to` type($result)"


def with_inherent(written: Attributes | None, **inherent: Attribute | None) -> Attributes:
    """An op's `{...}` together with the attributes that its custom form spells in other ways."""
    attributes = {name: value for name, value in inherent.items() if value is not None}
    return {**written, **attributes} if written else attributes


def typed_operands(typed: TypedValues | None) -> TypedValues:
    """The names and types of an optional `%a, %b : f32, f32`."""
    names, types = typed or ((), ())
    check_type_count(names, types)
    return names, types


def show_signature(printer: OpPrinter, inputs: Iterable[Value], results: Iterable[Value]) -> str:
    return printer.show(FunctionType(types_of(inputs), types_of(results)))


class ReturnLike(Operation):
    is_terminator = True
    values = VariadicOperand()
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    @classmethod
    def build(cls, values: Iterable[Value] = ()) -> Self:
        return cls(values)


class ValueYield(Operation):
    """A terminator with just one operand."""

    is_terminator = True

    value = Operand()
    assembly_format = "$value attr-dict `:` type($value)"

    @classmethod
    def build(cls, value: Value) -> Self:
        return cls([value])


class NamedResult(Operation):
    #: The name that MLIR's printer gives the first result.
    result_name: ClassVar[str | None] = None

    def result_names(self) -> Iterable[str | None]:
        return (self.result_name,) if self.result_name else ()
