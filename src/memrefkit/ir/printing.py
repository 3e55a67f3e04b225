"""What an op's `print` may ask of the printer. `syntax/printer/ops.py` implements it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from memrefkit.ir.core import Block, Operation, Region, Value
    from memrefkit.ir.element import Attribute, Element


class OpPrinter(Protocol):
    """`write`, `newline` and `region` add to the output; the others only return text."""

    def write(self, text: str) -> None: ...

    def newline(self) -> None:
        """Start a line at the current op's indentation."""

    def indented(self) -> AbstractContextManager[None]:
        """Within it, lines and regions start one level further in."""

    def region(self, region: Region, *, arguments: bool = True, terminators: bool = True) -> None:
        """Write `{ ... }`, with or without the entry block's arguments and the terminators."""

    def without_new_aliases(self, template: str, attribute: Attribute) -> None:
        """Write it in the `{}` of the template, with only the aliases that other text causes."""

    def op_after_results(self, op: Operation) -> None:
        """Write an op from its name on."""

    def value(self, value: Value) -> str: ...

    def values(self, values: Iterable[Value]) -> str:
        """`%a, %b`"""

    def location(self, argument: Value) -> str:
        """` loc(...)` for a block's argument, if locations are being printed."""

    def block(self, block: Block) -> str:
        """`^bb1`"""

    def show(self, element: Element) -> str:
        """A type or an attribute, with aliases such as `#map`."""

    def types(self, values: Iterable[Value]) -> str:
        """The types of values: `f32, index`."""

    def dictionary(self, entries: Mapping[str, Attribute]) -> str:
        """` {a = 1 : i64, b}` with its leading space; nothing if there are no entries."""

    def attributes(self, op: Operation, elided: Collection[str] = ()) -> str:
        """`dictionary` of the op's attributes, less `elided` and `operandSegmentSizes`."""
