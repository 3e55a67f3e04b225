"""The workgroup and private buffers that a kernel gets as its last block arguments."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.dialects.common import types_of
from memrefkit.dialects.gpu.types import PRIVATE, WORKGROUP
from memrefkit.dialects.signatures import Parameter, show_entries
from memrefkit.ir.builtin.attributes import ArrayAttr, DialectAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.draft import Argument, SyntaxFault
from memrefkit.ir.interfaces.threads import ThreadBody
from memrefkit.ir.printing import OpPrinter

WORKGROUP_COUNT = "workgroup_attributions"


def attributions(written: Sequence[Parameter]) -> list[Argument]:
    named = [Argument(name, type) for name, type, _, _ in written if name]
    if len(named) < len(written):
        raise SyntaxFault("expected SSA operand", "(")
    return named


class AttributingOp(ThreadBody):
    @property
    def first_attribution(self) -> int:
        """How many block arguments come before them."""
        raise NotImplementedError

    @property
    def workgroup_count(self) -> int:
        count = self.attributes.get(WORKGROUP_COUNT)
        return max(count.value, 0) if isinstance(count, IntegerAttr) else 0

    @property
    def _attributions(self) -> Sequence[Value]:
        blocks = self.regions[0].blocks
        return blocks[0].arguments[self.first_attribution :] if blocks else ()

    @property
    def workgroup_memory(self) -> Sequence[Value]:
        return self._attributions[: self.workgroup_count]

    @property
    def private_memory(self) -> Sequence[Value]:
        return self._attributions[self.workgroup_count :]

    def verify_attributions(self) -> None:
        for word, wanted, values in (
            ("workgroup", WORKGROUP, self.workgroup_memory),
            ("private", PRIVATE, self.private_memory),
        ):
            for type in types_of(values):
                if not isinstance(type, MemRefType):
                    raise self.error("expected memref type in attribution")
                space = type.memory_space
                if isinstance(space, DialectAttr) and space.name == wanted.name and space != wanted:
                    raise self.error(f"expected memory space {word} in attribution")

    def show_attributions(
        self, printer: OpPrinter, shared: ArrayAttr | None = None, own: ArrayAttr | None = None
    ) -> str:
        text = ""
        for word, values, attributes in (
            ("workgroup", self.workgroup_memory, shared),
            ("private", self.private_memory, own),
        ):
            if values:
                pairs = zip(
                    values, show_entries(printer, types_of(values), attributes), strict=True
                )
                text += f" {word}({', '.join(f'{printer.value(one)} : {it}' for one, it in pairs)})"
        return text
