"""The scf ops that run a region at most once, and `scf.yield`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

from memrefkit.dialects.common import Attributes, ReturnLike, with_inherent
from memrefkit.dialects.control_flow import Conditional, show_arrow_types, show_result_list
from memrefkit.dialects.regions import new_body, verify_edge, verify_single_block
from memrefkit.ir.builtin.attributes import UNIT, DenseArrayAttr
from memrefkit.ir.builtin.types import I1, I64, INDEX
from memrefkit.ir.constraints import I1_TYPE, I64_ARRAY_ATTR, INDEX_TYPE, UNIT_ATTR
from memrefkit.ir.core import Region, Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Comparison, Guard, RegionChoice
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    Attr,
    Operand,
    OptionalAttr,
    RegionField,
    VariadicRegion,
    VariadicResult,
)


@register_op
class YieldOp(ReturnLike):
    name = "scf.yield"
    parents = ("scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while")


@register_op
class IfOp(Conditional):
    name = "scf.if"
    implicit_terminator = "scf.yield"

    condition = Operand(I1_TYPE)

    @classmethod
    def build(
        cls, condition: Value, result_types: Sequence[Type] = (), *, with_else: bool = False
    ) -> IfOp:
        """With results it has both blocks, and the caller ends each with a yield."""
        return cls([condition], result_types, None, cls.new_regions(result_types, with_else))

    def guards(self) -> Sequence[Guard]:
        return self.condition, None

    @classmethod
    def parse(
        cls,
        condition: str,
        results: Sequence[Type] | None,
        then: int,
        otherwise: int | None,
        written: Attributes | None,
    ) -> Draft:
        return Draft((condition,), (I1,), results or (), written or {}, (then, otherwise))

    def verify_context(self) -> None:
        super().verify_context()
        if self.results and not self.regions[1].blocks:
            raise self.error("must have an else block if defining values")

    def print(self, printer: OpPrinter) -> None:
        printer.write(f" {printer.value(self.operands[0])}{show_result_list(printer, self)} ")
        self.print_regions(printer)


@register_op
class IndexSwitchOp(RegionChoice):
    name = "scf.index_switch"
    implicit_terminator = "scf.yield"

    flag = Operand(INDEX_TYPE)
    case_values = Attr(I64_ARRAY_ATTR, "cases")
    outputs = VariadicResult()
    default_region = RegionField()
    case_regions = VariadicRegion()

    @classmethod
    def build(cls, flag: Value, cases: Sequence[int], result_types: Sequence[Type] = ()) -> Self:
        """With results, the caller ends each region with a yield; without, the yield is there."""
        regions = [new_body((), None if result_types else YieldOp()) for _ in (None, *cases)]
        return cls([flag], result_types, {"cases": DenseArrayAttr(I64, cases)}, regions)

    @property
    def cases(self) -> Sequence[int]:
        """The flag's value for each of `case_regions`."""
        return self.case_values.values

    def guards(self) -> Sequence[Guard]:
        return [None, *[[Comparison(self.flag, case)] for case in self.cases]]

    @classmethod
    def parse(
        cls,
        flag: str,
        written: Attributes | None,
        results: Sequence[Type] | None,
        cases: Sequence[tuple[int, int]],
        default: int,
    ) -> Draft:
        attributes = with_inherent(written, cases=DenseArrayAttr(I64, [case[0] for case in cases]))
        regions = [default, *(case[1] for case in cases)]
        return Draft((flag,), (INDEX,), results or (), attributes, regions)

    def finish_parsing(self) -> None:
        """Only the default region may leave out its yield, so take back those of the cases."""
        for region in self.case_regions:
            last = region.blocks[-1].last
            if last is not None and last.origin is self.origin and isinstance(last, YieldOp):
                last.detach()
                if region.blocks[0].first is None and not region.blocks[0].name:
                    region.blocks.clear()

    def verify_context(self) -> None:
        for position in range(len(self.regions)):
            verify_single_block(self, position, "caseRegions" if position else "defaultRegion")
        if len(self.cases) != len(self.case_regions):
            count = len(self.case_regions)
            raise self.error(f"has {count} case regions but {len(self.cases)} case values")
        seen: set[int] = set()
        for case in self.cases:
            if case in seen:
                raise self.error(f"has duplicate case value: {case}")
            seen.add(case)
        self._verify_yield(self.default_region, "default region")
        for number, region in enumerate(self.case_regions):
            self._verify_yield(region, f"case region #{number}")

    def _verify_yield(self, region: Region, name: str) -> None:
        last = region.blocks[0].last
        if last is None or isinstance(last, OpaqueOp):
            return
        if not isinstance(last, YieldOp):
            raise self.error(f"expected region to end with scf.yield, but got {last.name}")
        if len(last.operands) != len(self.results):
            raise self.error(
                f"expected each region to return {len(self.results)} values, but {name} returns "
                f"{len(last.operands)}",
                Note("see yield operation here", last.span),
            )
        for position, (value, result) in enumerate(zip(last.operands, self.results, strict=True)):
            if value.type != result.type:
                raise self.error(
                    f"expected result #{position} of each region to be '{result.type}'",
                    Note(f"{name} returns '{value.type}' here", last.span),
                )

    def verify_regions(self) -> None:
        for position, region in enumerate(self.regions):
            # The custom form has no place for arguments, which nothing would pass.
            if region.blocks[0].arguments:
                raise self.error(f"region #{position} should have no arguments")

    def print(self, printer: OpPrinter) -> None:
        attributes = printer.attributes(self, ["cases"])
        results = f" -> {printer.types(self.results)}" if self.results else ""
        printer.write(f" {printer.value(self.flag)}{attributes}{results} ")
        for case, region in zip(self.cases, self.case_regions, strict=True):
            printer.newline()
            printer.write(f"case {case} ")
            printer.region(region)
        printer.newline()
        printer.write("default ")
        last = self.default_region.blocks[0].last
        is_implied = isinstance(last, YieldOp) and not (last.operands or last.attributes)
        printer.region(self.default_region, terminators=not is_implied)


@register_op
class ExecuteRegionOp(RegionChoice):
    name = "scf.execute_region"

    no_inline = OptionalAttr(UNIT_ATTR)
    outputs = VariadicResult()
    region = RegionField()

    @classmethod
    def build(cls, result_types: Sequence[Type] = ()) -> Self:
        """Its one block is empty."""
        return cls((), result_types, regions=[new_body((), None)])

    @classmethod
    def parse(
        cls,
        results: Sequence[Type] | None,
        no_inline: str | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        attributes = with_inherent(written, no_inline=UNIT if no_inline else None)
        return Draft((), (), results or (), attributes, (body,))

    def verify_context(self) -> None:
        if not self.region.blocks:
            raise self.error("region needs to have at least one block")
        if self.region.blocks[0].arguments:
            raise self.error("region cannot have any arguments")

    def verify_regions(self) -> None:
        for block in self.region.blocks:
            if isinstance(block.last, YieldOp):
                verify_edge(self, block.last, "parent", block.last.operands, self.results)

    def print(self, printer: OpPrinter) -> None:
        printer.write(show_arrow_types(printer, self) + (" no_inline " if self.no_inline else " "))
        printer.region(self.region, arguments=False)
        printer.write(printer.attributes(self, ["no_inline"]))
