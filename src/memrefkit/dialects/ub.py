"""The ub dialect: values and places whose use is undefined."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DialectAttr
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Operation
from memrefkit.ir.directives import Directive, identity
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect, Unreachable
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import DefaultAttr, Result

registry.changing_dialects.add("ub")
registry.names_without_body.add("#ub.poison")


@register_op
class PoisonOp(Operation):
    name = "ub.poison"
    is_pure = True

    # Any dialect may have an attribute for a value that is poison only in part.
    value = DefaultAttr(
        Constraint("PoisonAttrInterface instance", DialectAttr), default=DialectAttr("#ub.poison")
    )
    result = Result()
    any_attribute = Directive(
        "attribute", identity, lambda printer, value: printer.show(value), ["#a.a"]
    )
    assembly_format = "attr-dict (`<` custom<any_attribute>($value)^ `>`)? `:` type($result)"

    @classmethod
    def build(cls, type: Type) -> Self:
        return cls((), [type], cls.schema.defaults)

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        if not isinstance(draft.attributes["value"], DialectAttr):
            raise SyntaxFault("invalid kind of attribute specified", "<", in_op=True)
        return draft


@register_op
class UnreachableOp(Operation):
    name = "ub.unreachable"
    is_terminator = True
    assembly_format = "attr-dict"

    @classmethod
    def build(cls) -> Self:
        return cls()

    def effects(self) -> Iterable[Effect]:
        return (Unreachable(),)
