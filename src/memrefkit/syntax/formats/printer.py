"""Printing an op by its format, with the spaces that MLIR's generated printers put."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from memrefkit.ir.accessors import Accessor, members_of
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Attribute
from memrefkit.ir.schema import SEGMENT_SIZES
from memrefkit.syntax.formats.elements import (
    Dictionary,
    Element,
    Group,
    Literal,
    Part,
    Variable,
    elements_of,
    parts_of,
)

if TYPE_CHECKING:
    from memrefkit.syntax.printer.ops import Printer


class _Getter:
    """Finds what a variable stands for in an op."""

    def __init__(self, variable: Variable) -> None:
        field, attribute = variable.field, variable.attribute
        self._part, self._is_type, self._is_list = variable.part, variable.is_type, variable.is_list
        self._attribute = attribute.name if attribute else ""
        self._default: Attribute | None = attribute.default if attribute else None
        self._field: Accessor | None = field

    def members(self, op: Operation) -> tuple[Any, ...]:
        return getattr(op, self._part) if self._field is None else members_of(self._field, op)

    def get(self, op: Operation) -> Any:
        if self._attribute:
            name = self._attribute
            return op.attributes[name] if name in op.attributes else self._default  # noqa: SIM401
        members = self.members(op)
        if self._is_type:
            members = tuple([value.type for value in members])
        return members if self._is_list else members[0] if members else None

    def is_present(self, op: Operation) -> bool:
        if self._attribute:
            value = self.get(op)
            return value is not self._default and value != self._default
        members = self.members(op)
        return bool(members[0].blocks) if self._part == "regions" else len(members) > 0


class _Step:
    """Gives the text that follows the literal text `before`. The base class gives none.

    One that holds regions or line breaks writes to the printer instead.
    """

    def __init__(self) -> None:
        self.before = ""

    def text(self, op: Operation, printer: Printer) -> str:
        return ""


class _Single(_Step):
    """The commonest case: the name or the type of one operand or result at a fixed position."""

    def __init__(self, variable: Variable, position: int) -> None:
        super().__init__()
        self._position, self._is_type = position, variable.is_type
        self._is_operand = variable.part == "operands"

    def text(self, op: Operation, printer: Printer) -> str:
        value = (op.operands if self._is_operand else op.results)[self._position]
        return printer.aliases.show(value.type) if self._is_type else printer.value(value)


class _Variable(_Step):
    def __init__(self, variable: Variable) -> None:
        super().__init__()
        self._getter = _Getter(variable)
        self._is_type, self._part = variable.is_type, variable.part

    def text(self, op: Operation, printer: Printer) -> str:
        members = self._getter.members(op)
        if self._is_type:
            return printer.types(members)
        return printer.values(members) if self._part == "operands" else printer.block(members[0])


class _Directive(_Step):
    def __init__(self, part: Part, print: Callable[..., str], is_attribute: bool) -> None:
        super().__init__()
        self._getters = [_Getter(variable) for variable in part.variables]
        self._print, self._is_attribute = print, is_attribute

    def text(self, op: Operation, printer: Printer) -> str:
        arguments = [getter.get(op) for getter in self._getters]
        if self._is_attribute and arguments[0] is None:
            return ""
        return self._print(printer, *arguments)


class _Dictionary(_Step):
    def __init__(self, definition: type[Operation], keyword: str) -> None:
        super().__init__()
        self._keyword = keyword
        parts = parts_of(elements_of(definition), only_printed=True)
        self._elided = {v.attribute.name for part in parts for v in part.variables if v.attribute}
        if definition.schema.has_segments:
            self._elided.add(SEGMENT_SIZES)
        self._defaults = {one.name: one.default for one in definition.schema.attributes}

    def text(self, op: Operation, printer: Printer) -> str:
        if self._elided.issuperset(op.attributes):
            return ""
        kept = {
            name: value
            for name, value in op.attributes.items()
            if name not in self._elided and value != self._defaults.get(name)
        }
        return self._keyword + printer.dictionary(kept) if kept else ""


class _Region(_Step):
    def __init__(self, variable: Variable) -> None:
        super().__init__()
        self._getter = _Getter(variable)

    def text(self, op: Operation, printer: Printer) -> str:
        printer.region(self._getter.get(op), terminators=False)
        return ""


class _Newline(_Step):
    def text(self, op: Operation, printer: Printer) -> str:
        printer.newline()
        return ""


class _Group(_Step):
    def __init__(self, anchor: Part, steps: list[_Step]) -> None:
        super().__init__()
        self._anchors = [_Getter(variable) for variable in anchor.variables]
        self._steps = steps

    def text(self, op: Operation, printer: Printer) -> str:
        for anchor in self._anchors:
            if anchor.is_present(op):
                _run(self._steps, op, printer)
                break
        return ""


def _run(steps: list[_Step], op: Operation, printer: Printer) -> None:
    pieces = printer.pieces
    for step in steps:
        if step.before:
            pieces.append(step.before)
        if text := step.text(op, printer):
            pieces.append(text)


class FormatPrinter:
    def __init__(self, definition: type[Operation]) -> None:
        self._definition = definition
        # As in MLIR, spacing goes by the format alone, whichever groups an op leaves out.
        self._may_space, self._follows_mark = True, False
        self._steps = self._steps_for(elements_of(definition))

    def print(self, op: Operation, printer: Printer) -> None:
        _run(self._steps, op, printer)

    def _steps_for(self, elements: list[Element]) -> list[_Step]:
        steps: list[_Step] = []
        text = ""
        for element in elements:
            step: _Step | None = None
            if isinstance(element, Literal):
                if element.text == "\\n":
                    step = _Newline()
                else:
                    text += self._spaced(element)
            elif isinstance(element, Dictionary):
                step, self._follows_mark = _Dictionary(self._definition, element.keyword), False
            elif isinstance(element, Group) and element.anchor is not None:
                step = _Group(element.anchor, self._steps_for(element.elements))
            elif isinstance(element, Part) and not element.is_keyword:
                text += " " if self._may_space or not self._follows_mark else ""
                self._may_space, self._follows_mark = True, False
                step = _step_for(element)
            if step is not None:
                step.before, text = text, ""
                steps.append(step)
        if text:
            steps.append(_Step())
            steps[-1].before = text
        return steps

    def _spaced(self, literal: Literal) -> str:
        text = literal.text
        if literal.is_space:
            self._may_space, self._follows_mark = False, not text
            return text
        clings = len(text) == 1 and text in (">)}]," if self._follows_mark else "<>(){}[],")
        space = " " if self._may_space and not clings else ""
        self._may_space = text not in ("<", "(", "{", "[")
        self._follows_mark = not (text[0].isalpha() or text[0] == "_")
        return space + text


def _step_for(part: Part) -> _Step:
    directive = part.directive
    if directive is None:
        variable, field = part.variables[0], part.variables[0].field
        if variable.part == "regions":
            return _Region(variable)
        if field is None or field.segment is not None or variable.part == "successors":
            return _Variable(variable)
        return _Single(variable, field.key) if isinstance(field.key, int) else _Variable(variable)
    if directive.print is None:
        return _Step()
    is_attribute = len(part.variables) == 1 and part.variables[0].attribute is not None
    return _Directive(part, directive.print, is_attribute)
