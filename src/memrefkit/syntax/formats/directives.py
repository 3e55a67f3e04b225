"""The directives that every format has, and how a format writes each kind of attribute."""

from __future__ import annotations

from functools import partial
from typing import Any, Final

from memrefkit.ir.builtin import attributes as attrs
from memrefkit.ir.builtin.types import I1, FunctionType, IntegerType, format_signature
from memrefkit.ir.constraints import UNIT_ATTR
from memrefkit.ir.core import Value
from memrefkit.ir.directives import Directive, identity
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum, IntegerEnum
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.schema import OptionalAttr
from memrefkit.ir.syntax_fault import SyntaxFault
from memrefkit.layout.dynamic import DYNAMIC_SENTINEL


def _show(printer: OpPrinter, attribute: Attribute) -> str:
    return printer.show(attribute)


def _print_mixed(
    printer: OpPrinter, values: tuple[Value, ...], static: attrs.DenseArrayAttr
) -> str:
    entries, used = [], 0
    numbers: tuple[int, ...] = static.values
    for number in numbers:
        # An op that does not verify may have too few values.
        if number == DYNAMIC_SENTINEL and used < len(values):
            entries.append(printer.value(values[used]))
            used += 1
        else:
            entries.append(str(number))
    return "[" + ", ".join(entries) + "]"


def _print_paren_mixed(
    printer: OpPrinter, values: tuple[Value, ...], static: attrs.DenseArrayAttr
) -> str:
    return f"({_print_mixed(printer, values, static)[1:-1]})"


def _parse_signature(type: FunctionType) -> tuple[object, object]:
    return type.inputs, type.results


def _print_signature(printer: OpPrinter, inputs: Any, results: Any) -> str:
    return format_signature(_as_list(inputs), _as_list(results), printer.show)


def _as_list(types: Any) -> Any:
    return () if types is None else (types,) if isinstance(types, Type) else types


FUNCTIONAL_TYPE: Final = Directive(
    "function_type", _parse_signature, _print_signature, ["(f32) -> f32", "(f32) -> ()"]
)
KEYWORD: Final = Directive("", lambda word: attrs.UNIT)
CUSTOM: Final = {
    "DynamicIndexList": Directive(
        "square_mixed_list", identity, _print_mixed, ["[%v, 0, -1]", "[]"]
    ),
    "ParenIndexList": Directive("paren_mixed_list", identity, _print_paren_mixed, ["(%v, 0, -1)"]),
}


def later_keyword(name: str) -> OptionalAttr[attrs.UnitAttr]:
    """A unit attribute that the op does not declare, since release 22 does not have it."""
    return OptionalAttr(UNIT_ATTR, name)


def _integer(type: Type, number: int) -> Attribute:
    return attrs.IntegerAttr(number, type)


def _integers(type: Any, numbers: tuple[int, ...]) -> Attribute:
    if any(attrs.wrap(number, type) != number for number in numbers):
        raise SyntaxFault("integer value too large", in_op=True)
    return attrs.DenseArrayAttr(type, numbers)


def _complete(attribute: object) -> Attribute:
    if not isinstance(attribute, Attribute):  # such as `dense<1>` with no type
        raise SyntaxFault("invalid kind of attribute specified", in_op=True)
    return attribute


def of_attribute(field: OptionalAttr[Any]) -> Directive:
    """What the constraint makes plain is left out: `4` for `4 : i64`, `[1]` for `array<i64: 1>`."""
    constraint = field.constraint
    kind, type = constraint.kind, constraint.type
    if isinstance(constraint, (IntegerEnum, DialectEnum)):
        return constraint.directive(field.name)
    if kind is attrs.UnitAttr:
        return KEYWORD
    if kind is attrs.IntegerAttr and type == I1:
        rule = '(word{"true"} | word{"false"})'
        truth = {"true": attrs.TRUE, "false": attrs.FALSE}
        return Directive(rule, truth.__getitem__, _show, list(truth))
    if kind is attrs.IntegerAttr and type is not None:
        return Directive(
            "integer", partial(_integer, type), lambda _, number: str(number.value), ["0", "-1"]
        )
    if kind is attrs.DenseArrayAttr and isinstance(type, IntegerType):
        return Directive(
            "integer_list",
            partial(_integers, type),
            lambda _, array: str(list(array.values)),
            ["[0, -1]", "[]"],
        )
    if kind is attrs.StringAttr and field.name == "sym_name":
        return Directive(
            "symbol", attrs.StringAttr, lambda _, name: str(attrs.SymbolRefAttr(name.value)), ["@s"]
        )
    if kind is attrs.StringAttr:
        return Directive("string", attrs.StringAttr, _show, ['"s"'])
    if kind is attrs.SymbolRefAttr and constraint.condition is not None:
        return Directive("symbol", attrs.SymbolRefAttr, _show, ["@s"])
    if kind is attrs.SymbolRefAttr:
        return Directive("symbol_reference", identity, _show, ["@s", "@s::@s"])
    if kind is attrs.TypeAttr:
        return Directive("type", attrs.TypeAttr, _show, ["f32"])
    if kind is attrs.ArrayAttr:
        return Directive("array_attribute", _complete, _show, ["[0]", "#a.a"])
    if kind in (attrs.AffineMapAttr, attrs.IntegerSetAttr, attrs.DialectAttr):
        return Directive("named_attribute", _complete, _show, ["#a.a"])
    samples = ["0 : i32", "-1 : i32", "0.0 : f32", "-1.0 : f32", "#a.a : f32", "true", "false"]
    return Directive("attribute", identity, _show, [*samples, "0", "0.0", "#a.a"])
