"""Ops that we do not model."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from memrefkit.ir.builtin.attributes import DictionaryAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, RewriteError
from memrefkit.ir.element import Attribute, Element
from memrefkit.ir.schema_checks import Schema


class Slot(NamedTuple):
    """A place in a template for one of the op's operands, bindings, successors or regions."""

    kind: Literal["operand", "binding", "successor", "region"]
    position: int


class AliasSlot(NamedTuple):
    """A place in a template where an alias was written."""

    name: str
    value: Element


Template = Sequence[str | Slot | AliasSlot]


class OpaqueOp(Operation):
    """An op of another dialect. It may read, write or free its operands.

    In the generic form all its parts are known. In a custom form we know only the values and
    blocks that it mentions, and its text; its results have `UNKNOWN` type until a typed use, and
    a result that was given no name is missing from `results`.
    """

    name: str = ""  # type: ignore[misc]  # each op has its own
    #: The text after the name, for a custom form; None for the generic form.
    template: Callable[[], Template] | None = None
    #: The values that its own text introduces for use in its regions, such as `%i` in `%i = 0`.
    bindings: tuple[Value, ...] = ()
    #: The symbols that a custom form mentions, without `@`.
    mentioned_symbols: tuple[str, ...] = ()
    #: The one of them that it seems to define.
    defined_symbol: str | None = None
    #: The `<{...}>` of the generic form.
    properties: DictionaryAttr | None = None

    @property
    def is_well_formed(self) -> bool:
        return True

    @property
    def symbol_name(self) -> str | None:
        name = self.properties and self.properties.get("sym_name")
        return self.defined_symbol or getattr(name, "value", None) or super().symbol_name

    def set_attribute(self, name: str, value: Attribute | None) -> None:
        """One of the generic form's properties is changed where it stands."""
        if self.template is not None:
            message = f"cannot change the attribute '{name}' of '{self.name}', which is opaque"
            raise RewriteError(Diagnostic(message, self.span, op=self))
        if self.properties is not None and self.properties.get(name) is not None:
            entries = {**dict(self.properties.entries), name: value}
            kept = [(key, entry) for key, entry in entries.items() if entry is not None]
            self.properties, value = DictionaryAttr(kept) if kept else None, None
        super().set_attribute(name, value)


OpaqueOp.schema = Schema(OpaqueOp)
OpaqueOp.schema.is_opaque = True
OpaqueOp.schema.needs_context = True  # so that the verifier counts it
