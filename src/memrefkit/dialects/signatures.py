"""The signature of a function of any dialect: reading, checking and printing it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

from memrefkit.dialects.common import Attributes
from memrefkit.ir.builtin.attributes import ArrayAttr, DictionaryAttr, StringAttr, TypeAttr
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Operation
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.printing import OpPrinter

#: `%name: type {attributes} loc(...)`
Parameter = tuple[str | None, Type, Attributes | None, object]
Results = Type | Sequence[tuple[Type, Attributes | None]] | None


def function_draft(
    visibility: str | None,
    name: str,
    parameters: Sequence[Parameter],
    results: Results,
    written: Attributes | None,
    body: int | None,
) -> Draft:
    outputs: Sequence[tuple[Type, Attributes | None]]
    outputs = [(results, None)] if isinstance(results, Type) else results or ()
    named = [Argument(value, type) for value, type, _, _ in parameters if value]
    if 0 < len(named) < len(parameters):
        if parameters[0][0]:
            raise SyntaxFault("expected SSA identifier", in_op=True)
        raise SyntaxFault("expected type instead of SSA identifier", named[0].name, in_op=True)
    for argument in named:
        if "#" in argument.name:
            raise SyntaxFault("result number not allowed in argument list", argument.name)
    inputs, types = [entry[1] for entry in parameters], [entry[0] for entry in outputs]
    attributes = dict(written) if written else {}
    if (arguments := dictionaries_of(parameters)) is not None:
        attributes["arg_attrs"] = arguments
    if (returned := _dictionaries([entry[1] for entry in outputs])) is not None:
        attributes["res_attrs"] = returned
    attributes.update(signature_attributes(name, inputs, types, visibility))
    return Draft(attributes=attributes, regions=(body,), arguments=named)


def signature_attributes(
    name: str, inputs: Sequence[Type], results: Sequence[Type], visibility: str | None
) -> Attributes:
    attributes: dict[str, Attribute] = {
        "sym_name": StringAttr(name),
        "function_type": TypeAttr(FunctionType(tuple(inputs), tuple(results))),
    }
    if visibility:
        attributes["sym_visibility"] = StringAttr(visibility)
    return attributes


def dictionaries_of(parameters: Sequence[Parameter]) -> ArrayAttr | None:
    return _dictionaries([entry[2] for entry in parameters])


def _dictionaries(written: Sequence[Attributes | None]) -> ArrayAttr | None:
    if not any(written):
        return None
    return ArrayAttr(tuple(DictionaryAttr(one or {}) for one in written))


def show_entries(
    printer: OpPrinter, types: Sequence[Type], attributes: ArrayAttr | None
) -> list[str]:
    if attributes is None:
        return [printer.show(type) for type in types]
    dictionaries = cast("Sequence[DictionaryAttr]", attributes.items)
    return [
        printer.show(type) + printer.dictionary(dict(entries.items()))
        for type, entries in zip(types, dictionaries)
    ]


def verify_entry_block(op: Operation, inputs: tuple[Type, ...]) -> None:
    arguments = op.regions[0].blocks[0].arguments
    if len(arguments) != len(inputs):
        raise op.error(f"entry block must have {len(inputs)} arguments to match function signature")
    for position, argument in enumerate(arguments):
        if argument.type != (type := inputs[position]):
            raise op.error(
                f"type of entry block argument #{position}('{argument.type}') must match the "
                f"type of the corresponding argument in function signature('{type}')"
            )
