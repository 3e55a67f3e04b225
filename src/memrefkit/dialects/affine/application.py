"""An affine map together with the values of its dims and symbols."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.core import Value
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.quantities import Quantity, affine_results
from memrefkit.ir.printing import OpPrinter
from memrefkit.layout.affine import AffineMap

#: `#map(%i, %j)[%n]`
WrittenApplication = tuple[Attribute, Sequence[str], Sequence[str] | None]


class Application(NamedTuple):
    """A map and its operands: the dims, then the symbols."""

    map: AffineMap
    operands: Sequence[Value] = ()

    @property
    def dims(self) -> Sequence[Value]:
        return self.operands[: self.map.num_dims]

    @property
    def symbols(self) -> Sequence[Value]:
        return self.operands[self.map.num_dims :]

    def show_results(self, printer: OpPrinter) -> str:
        """`%i + 1, symbol(%n)`"""
        return _template(self.map).format(*map(printer.value, self.operands))

    @property
    def results(self) -> list[Quantity]:
        return affine_results(self.map, self.operands)


@lru_cache(maxsize=4096)
def _template(map: AffineMap) -> str:
    dims = [f"{{{position}}}" for position in range(map.num_dims)]
    symbols = [f"symbol({{{position}}})" for position in range(map.num_dims, map.num_inputs)]
    return ", ".join([result.format(dims, symbols) for result in map.results])


def written_map(attribute: Attribute) -> AffineMap:
    if not isinstance(attribute, AffineMapAttr):
        raise SyntaxFault("invalid kind of attribute specified", in_op=True)
    return attribute.map


def check_operand_counts(application: WrittenApplication, dims: int, symbols: int, of: str) -> None:
    for noun, names, count in ("dim", application[1], dims), ("symbol", application[2], symbols):
        if len(names or ()) != count:
            message = f"{noun} operand count and {of} {noun} count must match"
            raise SyntaxFault(message, in_op=True)


def show_dims_and_symbols(printer: OpPrinter, operands: Sequence[Value], dims: int) -> str:
    """`(%i, %j)[%n]`"""
    if len(operands) <= dims:
        return f"({printer.values(operands)})"
    return f"({printer.values(operands[:dims])})[{printer.values(operands[dims:])}]"
