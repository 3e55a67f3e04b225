"""What an op's `assembly_format` cannot say by itself: syntax of its own, and unwritten types."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from memrefkit.ir.element import Type


class Directive:
    """A part of a format with syntax of its own: `custom<name>($a, type($b))`.

    `rule` is lark's syntax for one child, such as `[paren_value_list]`. `parse` gets that child's
    value and gives the directive's argument, or a tuple if it has several: the names of operands,
    types, or an attribute, and None for what is absent. `print` gets the printer and the same
    arguments, with values for names, and gives the text. `samples` are its usual spellings.
    """

    def __init__(
        self,
        rule: str,
        parse: Callable[[Any], Any],
        print: Callable[..., str] | None = None,
        samples: Sequence[str] = (),
    ) -> None:
        self.rule = rule
        self.parse = parse
        self.print = print
        self.samples = samples


class Derived:
    """The type of an operand or a result, where the custom form does not write it.

    `function` gets the type of each operand or result field in `sources`, or the value of an
    attribute field. It gives one type, or one for each value of a variadic field. With `check`,
    the verifier holds every op to it, and says "failed to verify that" and these words.
    """

    def __init__(self, function: Callable[..., Any], *sources: str, check: str = "") -> None:
        self.function = function
        self.sources = sources
        self.check = check


def identity(value: Any) -> Any:
    return value


def same_as(field: str, check: str = "") -> Derived:
    return Derived(identity, field, check=check)


def _element_type(type: Any) -> Type:
    element: Type = getattr(type, "element_type", type)
    return element


def element_type_of(field: str, check: str = "") -> Derived:
    return Derived(_element_type, field, check=check)
