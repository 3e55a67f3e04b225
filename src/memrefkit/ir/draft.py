"""What an op's `parse` hands to the reader, or raises."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Final

from memrefkit.frozen import Frozen
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.syntax_fault import SyntaxFault as SyntaxFault


class Argument(Frozen):
    """A block argument that an op's custom form names before the region."""

    def __init__(self, name: str, type: Type) -> None:
        self.name = name
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.name, self.type


_NO_ATTRIBUTES: Final[Mapping[str, Attribute]] = MappingProxyType({})
_DRAFT_FIELDS = (
    "operands",
    "operand_types",
    "result_types",
    "attributes",
    "regions",
    "arguments",
    "successors",
    "outdated",
)


class Draft:
    """An op with names in place of its values and blocks. Ops written alike share one."""

    def __init__(
        self,
        operands: Sequence[str] = (),
        operand_types: Sequence[Type] = (),
        result_types: Sequence[Type] = (),
        attributes: Mapping[str, Attribute] | None = None,
        regions: Sequence[int | None] = (),
        arguments: Sequence[Argument] = (),
        successors: Sequence[str] = (),
        outdated: str = "",
    ) -> None:
        self.operands = tuple(operands)
        self.operand_types = tuple(operand_types)
        self.result_types = tuple(result_types)
        self.attributes = MappingProxyType(attributes) if attributes else _NO_ATTRIBUTES
        #: For each of the op's regions, which of the written regions it is (what the grammar's
        #: `region` evaluates to), or None for one that is left out and so stays empty.
        self.regions = tuple(regions)
        #: The entry arguments of the first region.
        self.arguments = tuple(arguments)
        self.successors = tuple(successors)
        #: If the text is another release's: the end of "in release 22 'the.op' ...".
        self.outdated = outdated

    def replace(self, **changes: Any) -> Draft:
        """A copy with other values for some of the constructor's parameters."""
        return Draft(**{**{name: getattr(self, name) for name in _DRAFT_FIELDS}, **changes})
