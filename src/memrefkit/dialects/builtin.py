"""The builtin dialect's ops."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from memrefkit.ir.constraints import STRING_ATTR
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Effect
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import OptionalAttr, RegionField, VariadicOperand, VariadicResult
from memrefkit.ir.source import Span
from memrefkit.ir.symbols import verify_symbol


class ModuleLike(Operation):
    """A table of symbols in one block, with no terminator."""

    is_isolated = is_symbol_table = has_graph_regions = True
    is_allocation_scope = False

    body_region = RegionField(blocks=1, name="bodyRegion")

    @property
    def body(self) -> Block:
        return self.body_region.blocks[0]

    def effects(self) -> Iterable[Effect]:
        return ()

    def finish_parsing(self) -> None:
        if not self.body_region.blocks:
            self.body_region.append(Block())


@register_op
class ModuleOp(ModuleLike):
    """`builtin.module`: what `parse` returns."""

    name = "builtin.module"
    default_dialect = "builtin"

    sym_name = OptionalAttr(STRING_ATTR)
    sym_visibility = OptionalAttr(STRING_ATTR)

    #: The `{-# ... #-}` blocks of the file.
    metadata: Sequence[Span] = ()
    assembly_format = "($sym_name^)? attr-dict-with-keyword $body_region"

    @classmethod
    def build(cls) -> ModuleOp:
        return cls(regions=[Region([Block()])])

    def verify_types(self) -> None:
        for name in sorted(self.attributes):
            if "." not in name and name not in self.schema.attribute_names:
                raise self.error(
                    f"can only contain attributes with dialect-prefixed names, found: '{name}'"
                )

    def verify_context(self) -> None:
        if self.sym_name is not None:
            verify_symbol(self)
        if self.body.arguments:
            raise self.error("region should have no arguments")


@register_op
class UnrealizedConversionCastOp(Operation):
    name = "builtin.unrealized_conversion_cast"
    is_pure = True

    inputs = VariadicOperand()
    outputs = VariadicResult()
    assembly_format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict"

    @classmethod
    def build(cls, inputs: Iterable[Value], result_types: Iterable[Type]) -> Self:
        return cls(inputs, result_types)

    def verify_types(self) -> None:
        if not self.results:
            raise self.error("expected at least one result for cast operation")
