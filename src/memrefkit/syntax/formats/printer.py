"""Printing an op by its format, with the spaces that MLIR's generated printers put."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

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
        self._segment = -1 if field is None or field.segment is None else field.segment
        self._key: Any = field.key if field else slice(None)

    def members(self, op: Operation) -> tuple[Any, ...]:
        items: tuple[Any, ...]
        if self._part == "operands":
            items = op.operands
        else:
            items = op.results if self._part == "results" else getattr(op, self._part)
        if self._segment >= 0:
            segments: Any = op.attributes[SEGMENT_SIZES]
            sizes: tuple[int, ...] = segments.values
            start = 0
            for number in range(self._segment):
                start += sizes[number]
            return items[start : start + sizes[self._segment]]
        key = self._key
        return (items[key],) if isinstance(key, int) else tuple(items[key])

    def get(self, op: Operation) -> Any:
        if self._attribute:
            return op.attributes.get(self._attribute, self._default)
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
    """Writes what follows the literal text `before`. The base class writes no more."""

    before = ""

    def run(self, op: Operation, printer: Printer) -> None:
        pass


class _Variable(_Step):
    def __init__(self, variable: Variable) -> None:
        self._getter = _Getter(variable)
        self._is_type, self._part = variable.is_type, variable.part

    def run(self, op: Operation, printer: Printer) -> None:
        members = self._getter.members(op)
        for position in range(len(members)):
            if position:
                printer.write(", ")
            if self._is_type:
                printer.write(printer.show(members[position].type))
            elif self._part == "operands":
                printer.write(printer.value(members[position]))
            elif self._part == "regions":
                printer.region(members[position], terminators=False)
            else:
                printer.write(printer.block(members[position]))


class _Directive(_Step):
    def __init__(self, part: Part, print: Callable[..., str], is_attribute: bool) -> None:
        self._getters = [_Getter(variable) for variable in part.variables]
        self._print, self._is_attribute = print, is_attribute

    def run(self, op: Operation, printer: Printer) -> None:
        arguments = [getter.get(op) for getter in self._getters]
        if not (self._is_attribute and arguments[0] is None):
            printer.write(self._print(printer, *arguments))


class _Dictionary(_Step):
    def __init__(self, definition: type[Operation], keyword: str) -> None:
        self._keyword = keyword
        parts = parts_of(elements_of(definition), only_printed=True)
        self._elided = {v.attribute.name for part in parts for v in part.variables if v.attribute}
        if definition.schema.has_segments:
            self._elided.add(SEGMENT_SIZES)
        self._defaults = {one.name: one.default for one in definition.schema.attributes}

    def run(self, op: Operation, printer: Printer) -> None:
        attributes = op.attributes
        kept: dict[str, Attribute] = {}
        for name in attributes:
            if name not in self._elided and attributes[name] != self._defaults.get(name):
                kept[name] = attributes[name]
        if kept:
            printer.write(self._keyword + printer.dictionary(kept))


class _Group(_Step):
    def __init__(self, anchor: Part, steps: list[_Step]) -> None:
        self._anchors = [_Getter(variable) for variable in anchor.variables]
        self._steps = steps

    def run(self, op: Operation, printer: Printer) -> None:
        for anchor in self._anchors:
            if anchor.is_present(op):
                _run(self._steps, op, printer)
                return


class _Newline(_Step):
    def run(self, op: Operation, printer: Printer) -> None:
        printer.newline()


def _run(steps: list[_Step], op: Operation, printer: Printer) -> None:
    for step in steps:
        if step.before:
            printer.write(step.before)
        step.run(op, printer)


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
        return _Variable(part.variables[0])
    if directive.print is None:
        return _Step()
    is_attribute = len(part.variables) == 1 and part.variables[0].attribute is not None
    return _Directive(part, directive.print, is_attribute)
