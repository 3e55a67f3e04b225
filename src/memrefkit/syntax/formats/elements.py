"""The elements of an assembly format. The notation is MLIR's, over the class's field names."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import Any, Final, TypeVar

from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.ir.directives import Directive
from memrefkit.ir.schema import Field, OptionalAttr
from memrefkit.syntax.formats import directives

T = TypeVar("T")

_VALUE_LISTS: Final = {"[]": "square_value_list", "()": "paren_value_list"}


class Variable:
    """`$name`, or `type($name)`. In `type(operands)` and `type(results)` it has no field."""

    def __init__(self, name: str, member: object, is_type: bool) -> None:
        self.name = name
        self.is_type = is_type
        self.field: Field[Any] | None = member if isinstance(member, Field) else None
        self.attribute: OptionalAttr[Any] | None = (
            member if isinstance(member, OptionalAttr) else None
        )
        #: `operands`, `results`, `regions`, `successors` or `attributes`.
        self.part: str = self.field.part if self.field else "attributes" if member else name
        is_optional = self.field is not None and self.field.is_optional
        self.is_list = member is None or (
            self.field is not None and self.field.is_variadic and not is_optional
        )
        self.may_be_absent = (
            self.is_list or is_optional or bool(self.attribute and not self.attribute.is_required)
        )


class Element:
    """`rule` is its part of the op's lark rule, and `samples` are its usual spellings."""

    def __init__(self, rule: str, samples: list[str]) -> None:
        self.rule = rule
        self.samples = samples


class Literal(Element):
    """A keyword or a mark; or `` , ` ` or `\\n`, which only the printer heeds."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_space = text in ("", " ", "\\n")
        super().__init__("" if self.is_space else f'"{text}"', ["" if self.is_space else text])


class Part(Element):
    """An element that is one child of the rule. Without a directive, that child is the variable."""

    def __init__(
        self,
        rule: str,
        samples: list[str],
        variables: list[Variable],
        directive: Directive | None = None,
    ) -> None:
        super().__init__(rule, samples)
        self.variables = variables
        self.directive = directive
        #: A type of the wrong kind for its field is a syntax error.
        self.checks_kind = False
        #: It is an attribute that stands for the keyword before it, and prints nothing.
        self.is_keyword = False
        self.is_anchor = False


class Dictionary(Part):
    """`attr-dict` or `attr-dict-with-keyword`."""

    def __init__(self, has_keyword: bool) -> None:
        self.keyword = " attributes" if has_keyword else ""
        rule = "[keyword_attributes]" if has_keyword else "[attribute_list]"
        super().__init__(rule, ["", f"{self.keyword} {{a = 1}}", f"{self.keyword} {{a}}"], [])


class Group(Element):
    """`(...)?`, which is printed if its `anchor` is there; or `accepts(...)`, which never is."""

    def __init__(self, elements: list[Element]) -> None:
        super().__init__(f"[{rule_of(elements)}]", [])
        self.elements = elements
        self.anchor = _anchor_of(elements)


def _anchor_of(elements: list[Element]) -> Part | None:
    return next((one for one in elements if isinstance(one, Part) and one.is_anchor), None)


def rule_of(elements: list[Element]) -> str:
    return " ".join([element.rule for element in elements if element.rule])


def parts_of(elements: list[Element], only_printed: bool = False) -> list[Part]:
    """One for each child of the rule, in order."""
    parts: list[Part] = []
    for element in elements:
        if isinstance(element, Part):
            parts.append(element)
        elif isinstance(element, Group) and (element.anchor or not only_printed):
            parts += parts_of(element.elements, only_printed)
    return parts


def uses_format(definition: type[Operation], method: str) -> bool:
    """Whether the op's `parse` or `print` follows from a format, or a nearer class defines it."""
    for base in definition.__mro__:
        if base is Operation or method in vars(base):
            return False
        if "assembly_format" in vars(base):
            return definition.assembly_format is not None
    return False


def per_class(function: Callable[[type[Operation]], T]) -> Callable[[type[Operation]], T]:
    """`functools.cache`, whose own annotations do not take a class."""
    return cache(function)  # type: ignore[return-value]


@per_class
def elements_of(definition: type[Operation]) -> list[Element]:
    return _FormatReader(definition).read()


def format_error(definition: type[Operation], problem: str) -> MemrefkitError:
    return MemrefkitError(f"the assembly format of '{definition.name}' {problem}")


class _FormatReader:
    def __init__(self, definition: type[Operation]) -> None:
        self._definition = definition
        text = definition.assembly_format or ""
        self._words: list[str] = re.findall(r"`[^`]*`|\$?[\w-]+|\S", text)[::-1]
        self._is_printed = True

    def read(self) -> list[Element]:
        elements = self._elements(False)
        if self._words or _anchor_of(elements):
            raise self._error(f"has a stray '{self._words[-1] if self._words else '^'}'")
        if sum([isinstance(part, Dictionary) for part in parts_of(elements)]) != 1:
            raise self._error("needs one 'attr-dict'")
        return elements

    def _error(self, problem: str) -> MemrefkitError:
        return format_error(self._definition, problem)

    def _next(self) -> str:
        if not self._words:
            raise self._error("ends too soon")
        return self._words.pop()

    def _takes(self, word: str) -> bool:
        is_next = self._words[-1:] == [word]
        if is_next:
            self._words.pop()
        return is_next

    def _expect(self, word: str) -> None:
        if (found := self._next()) != word:
            raise self._error(f"has '{found}' where '{word}' should be")

    def _elements(self, in_group: bool) -> list[Element]:
        elements: list[Element] = []
        while self._words and self._words[-1] != ")":
            element = self._element(in_group)
            if self._takes("^"):
                if not isinstance(element, Part):
                    raise self._error("has a '^' after what is no variable")
                element.is_anchor = True
            elements.append(element)
            self._join_with_literals(elements)
        return elements

    def _join_with_literals(self, elements: list[Element]) -> None:
        """A list of values owns its brackets, as the reader has it; a unit attribute its word."""
        last = elements[-1]
        before = elements[-2] if len(elements) > 1 else None
        if isinstance(last, Part) and last.is_keyword:
            if not (isinstance(before, Literal) and before.rule):
                raise self._error(f"needs a keyword before '${last.variables[0].name}'")
            last.rule, last.samples = f"word{{{before.rule}}}", before.samples
            before.rule, before.samples = "", [""]
        elif isinstance(last, Literal) and isinstance(before, Part) and len(elements) > 2:
            opener = elements[-3]
            rule = _VALUE_LISTS.get(opener.text + last.text) if isinstance(opener, Literal) else ""
            if rule and before.rule in ("values", "[values]"):
                before.rule, before.samples = rule, ["%v", ""]
                opener.rule = last.rule = ""

    def _element(self, in_group: bool) -> Element:
        word = self._next()
        if word[0] == "`":
            return Literal(word[1:-1])
        if word in ("attr-dict", "attr-dict-with-keyword"):
            return Dictionary(word != "attr-dict")
        if word in ("(", "accepts"):
            return self._group(word == "(")
        if word == "custom":
            self._expect("<")
            name = self._next()
            self._expect(">")
            directive = getattr(self._definition, name, None) or directives.CUSTOM.get(name)
            if not isinstance(directive, Directive):
                raise self._error(f"names '{name}', which is no directive of the class")
            return _directed(directive, self._arguments())
        if word == "functional-type":
            types = [self._type_of(one) for one in self._arguments()]
            return _directed(directives.FUNCTIONAL_TYPE, types)
        if word == "qualified":
            return self._part(self._arguments()[0], in_group)
        self._words.append(word)
        variable = self._variable()
        part = self._part(variable, in_group)
        part.checks_kind = variable.is_type and not variable.may_be_absent
        return part

    def _group(self, is_printed: bool) -> Group:
        outer, self._is_printed = self._is_printed, is_printed
        if not is_printed:
            self._expect("(")
        group = Group(self._elements(True))
        self._expect(")")
        if is_printed:
            self._expect("?")
        if is_printed != (group.anchor is not None):
            raise self._error("needs a '^' in each '(...)?', and none in 'accepts(...)'")
        self._is_printed = outer
        return group

    def _arguments(self) -> list[Variable]:
        self._expect("(")
        variables = [self._variable()]
        while self._takes(","):
            variables.append(self._variable())
        self._expect(")")
        return variables

    def _variable(self) -> Variable:
        word = self._next()
        if word == "type":
            return self._type_of(self._arguments()[0])
        if word in ("operands", "results"):
            return Variable(word, None, False)
        member = getattr(self._definition, word[1:], None) if word[0] == "$" else None
        if member is None and word[0] == "$" and not self._is_printed:
            member = directives.later_keyword(word[1:])
        if not isinstance(member, (Field, OptionalAttr)):
            raise self._error(f"has '{word}', which is no field of the class")
        return Variable(word[1:], member, False)

    def _type_of(self, variable: Variable) -> Variable:
        if variable.part not in ("operands", "results"):
            raise self._error(f"has the type of '{variable.name}', which is no operand or result")
        return Variable(variable.name, variable.field, True)

    def _part(self, variable: Variable, in_group: bool) -> Part:
        if variable.attribute is not None:
            directive = directives.of_attribute(variable.attribute)
            part = _directed(directive, [variable])
            part.is_keyword = directive is directives.KEYWORD
        elif variable.is_type:
            sample = "f32{, f32}" if variable.is_list else "f32"
            return Part("types" if variable.is_list else "type", [sample], [variable])
        elif variable.part == "operands" and variable.field is not None:
            sample = "%v{, %v}" if variable.is_list else "%v"
            part = Part("values" if variable.is_list else "VALUE", [sample], [variable])
        elif variable.part == "regions" and not variable.is_list:
            part = Part("region", ["{\n}"], [variable])
        elif variable.part == "successors" and not variable.is_list:
            part = Part("BLOCK", ["^b"], [variable])
        else:
            raise self._error(f"cannot write '{variable.name}' without a directive")
        if variable.may_be_absent and not in_group:
            part.rule, part.samples = f"[{part.rule}]", [*part.samples, ""]
        return part


def _directed(directive: Directive, variables: list[Variable]) -> Part:
    return Part(directive.rule, list(directive.samples), variables, directive)
