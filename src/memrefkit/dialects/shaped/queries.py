"""The bases of `dim` and `rank`. A subclass says which types its `source` may have."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Self

from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import INDEX_TYPE
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.quantities import Quantity, RankOf, SizeOf
from memrefkit.ir.interfaces.values import Computation
from memrefkit.ir.schema import Operand, Result


class DimQuery(Computation):
    source = Operand()
    index = Operand(INDEX_TYPE)
    result = Result(INDEX_TYPE)

    @classmethod
    def build(cls, source: Value, index: Value) -> Self:
        return cls([source, index], [INDEX])

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: SizeOf(self.source, self.index)}


class RankQuery(Computation):
    source = Operand()
    result = Result(INDEX_TYPE)
    assembly_format = "$source attr-dict `:` type($source)"

    @classmethod
    def build(cls, source: Value) -> Self:
        return cls([source], [INDEX])

    def formulas(self) -> Mapping[Value, Quantity]:
        return {self.result: RankOf(self.source)}
