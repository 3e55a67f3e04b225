"""Which symbols an op names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from memrefkit.ir.builtin.attributes import (
    ArrayAttr,
    DictionaryAttr,
    DistinctAttr,
    SymbolRefAttr,
    TypedDialectAttr,
)
from memrefkit.ir.core import Operation
from memrefkit.ir.element import Element, Foreign
from memrefkit.ir.opaque import AliasSlot, OpaqueOp
from memrefkit.syntax.opaque.mentions import symbol_name
from memrefkit.syntax.tokens import SYMBOL


def symbols_named_by(
    op: Operation, besides: str = "", seen: set[int] | None = None
) -> Iterator[str]:
    """Each name after an `@` in the op's text or attributes, but for the attribute `besides`.

    Calls that share a `seen` set look at an element that their ops share only once.
    """
    pending: list[Element] = [value for key, value in op.attributes.items() if key != besides]
    if isinstance(op, OpaqueOp):
        yield from op.mentioned_symbols
        if op.properties is not None:
            pending.append(op.properties)
        if op.template is not None:
            pending += [part.value for part in op.template() if isinstance(part, AliasSlot)]
    seen = set() if seen is None else seen
    while pending:
        element = pending.pop()
        if id(element) in seen:  # aliases can share one element exponentially often
            continue
        seen.add(id(element))
        if isinstance(element, SymbolRefAttr):
            yield from (element.root, *element.nested)
        elif isinstance(element, ArrayAttr):
            pending += element.items
        elif isinstance(element, DictionaryAttr):
            pending += [value for _, value in element.entries]
        elif isinstance(element, TypedDialectAttr | DistinctAttr):
            pending.append(element.attribute)
        elif isinstance(element, Foreign):
            pending += [value for _, value in element.aliases]
            yield from map(symbol_name, re.findall(SYMBOL, element.text))
