"""`scf.parallel` and its reductions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from memrefkit.dialects.common import (
    Attributes,
    ValueYield,
    check_type_count,
    typed_operands,
    types_of,
    with_inherent,
)
from memrefkit.dialects.control_flow import Loop, constant_integer, show_arrow_types
from memrefkit.dialects.regions import new_body
from memrefkit.dialects.scf.branches import YieldOp
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import INDEX_TYPE
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.draft import Argument, Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Range, Reduction
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    VariadicOperand,
    VariadicRegion,
    segment_sizes,
)

#: Marks an `scf.reduce` in the spelling before release 18, until its loop has merged it.
_OLD_REDUCTION = "scf.old_reduction"


@register_op
class ParallelOp(Loop):
    name = "scf.parallel"
    is_parallel = finishes_generic = True
    implicit_terminator = "scf.reduce"

    lower_bounds = VariadicOperand(INDEX_TYPE)
    upper_bounds = VariadicOperand(INDEX_TYPE)
    steps = VariadicOperand(INDEX_TYPE)
    inits = VariadicOperand()

    @classmethod
    def build(
        cls,
        lower_bounds: Sequence[Value],
        upper_bounds: Sequence[Value],
        steps: Sequence[Value],
        inits: Sequence[Value] = (),
    ) -> ParallelOp:
        """With `inits`, the caller ends the body with an `scf.reduce`; without, that is there."""
        sizes = segment_sizes(len(lower_bounds), len(upper_bounds), len(steps), len(inits))
        body = new_body([INDEX] * len(steps), None if inits else ReduceOp())
        operands = [*lower_bounds, *upper_bounds, *steps, *inits]
        return cls(operands, types_of(inits), {SEGMENT_SIZES: sizes}, [body])

    def ranges(self) -> Sequence[Range]:
        return list(map(Range, self.lower_bounds, self.upper_bounds, self.steps))

    def result_reductions(self) -> Sequence[Reduction]:
        return list(map(Reduction, self.terminator.regions, self.inits))

    @classmethod
    def parse(
        cls,
        variables: Sequence[str],
        lower: Sequence[str],
        upper: Sequence[str],
        steps: Sequence[str],
        inits: Sequence[str] | None,
        results: Sequence[Type] | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        rank, inits, results = len(variables), inits or (), results or ()
        for names in lower, upper, steps:
            if len(names) != rank:
                raise SyntaxFault(f"expected {rank} operands", f"({', '.join(names)})", in_op=True)
        check_type_count(inits, results)
        return Draft(
            (*lower, *upper, *steps, *inits),
            (*[INDEX] * (3 * rank), *results),
            results,
            with_inherent(written, operandSegmentSizes=segment_sizes(rank, rank, rank, len(inits))),
            (body,),
            [Argument(name, INDEX) for name in variables],
        )

    def finish_parsing(self) -> None:
        """Upgrade a body from before release 18: a reduce for each value, and then a yield."""
        if not self.regions or len(self.region.blocks) != 1 or (last := self.body.last) is None:
            return
        # In the generic form only the yield after them tells that they are old.
        is_yield = isinstance(last, YieldOp) and not last.operands
        old: list[Operation] = [
            op for op in self.body if isinstance(op, ReduceOp) and (op.is_old or is_yield)
        ]
        if not last.operands and (isinstance(last, YieldOp) or (old and last.name == "scf.reduce")):
            old.append(last)
        if old:
            values = [value for op in old for value in op.operands]
            merged = ReduceOp(values, regions=[region for op in old for region in op.regions])
            merged.replaced = old
            self.body.insert(merged.locate_at(old[0]))
            for op in old:
                op.detach().set_operands(())

    def verify_context(self) -> None:
        super().verify_context()
        steps, variables = self.steps, self.body.arguments
        if not steps:
            raise self.error("needs at least one tuple element for lowerBound, upperBound and step")
        for step in steps:
            if (number := constant_integer(step)) is not None and number <= 0:
                raise self.error("constant step operand must be positive")
        for bounds in steps, self.lower_bounds, self.upper_bounds:
            if len(variables) != len(bounds):
                raise self.error(
                    f"expects the same number of induction variables: {len(variables)} as bound "
                    f"and step values: {len(bounds)}"
                )
        if any(variable.type != INDEX for variable in variables):
            raise self.error("expects arguments for the induction variable to be of index type")
        if not isinstance(self.terminator, OpaqueOp):
            self._verify_reductions(self.terminator)

    def _verify_reductions(self, reduce: Operation) -> None:
        if not isinstance(reduce, ReduceOp):
            note = Note("terminator here", reduce.span)
            raise self.error("expects body to terminate with 'scf.reduce'", note)
        for noun, count in ("reductions", len(reduce.regions)), ("initial values", len(self.inits)):
            if count != len(self.results):
                raise self.error(
                    f"expects number of results: {len(self.results)} to be the same as number of "
                    f"{noun}: {count}"
                )
        for at, (value, result) in enumerate(zip(reduce.operands, self.results, strict=False)):
            if value.type != result.type:
                raise reduce.error(
                    f"expects type of {at}-th reduction operand: '{value.type}' to be the same as "
                    f"the {at}-th result type: '{result.type}'"
                )

    def print(self, printer: OpPrinter) -> None:
        names = printer.values
        inits = f" init ({names(self.inits)})" if self.inits else ""
        printer.write(
            f" ({names(self.body.arguments)}) = ({names(self.lower_bounds)}) to "
            f"({names(self.upper_bounds)}) step ({names(self.steps)}){inits}"
            f"{show_arrow_types(printer, self)} "
        )
        printer.region(self.region, arguments=False)
        printer.write(printer.attributes(self))


@register_op
class ReduceOp(Operation):
    name = "scf.reduce"
    is_terminator = True
    parents = ("scf.parallel",)

    values = VariadicOperand()
    reductions = VariadicRegion(blocks=1)

    #: The ops of an older release that were written in its place.
    replaced: Sequence[Operation] = ()

    @classmethod
    def build(cls, values: Sequence[Value] = ()) -> Self:
        """Each value has a region of two arguments, to be ended with an `scf.reduce.return`."""
        return cls(values, regions=[new_body([value.type] * 2, None) for value in values])

    @property
    def is_old(self) -> bool:
        return _OLD_REDUCTION in self.attributes

    @classmethod
    def parse(cls, reductions: Sequence[Any] | None, written: Attributes | None) -> Draft:
        if reductions is None:
            return Draft(attributes=written or {})
        if isinstance(reductions[1], Type):
            name, type, region = reductions
            return Draft((name,), (type,), (), {_OLD_REDUCTION: UNIT}, (region,))
        return Draft(*typed_operands(reductions[0]), (), written or {}, reductions[1:])

    def verify_regions(self) -> None:
        if len(self.regions) != len(self.operands):
            raise self.error(
                f"expects number of reduction regions: {len(self.regions)} to be the same as "
                f"number of reduction operands: {len(self.operands)}"
            )
        for at, (value, region) in enumerate(zip(self.operands, self.regions, strict=True)):
            block = region.blocks[0]
            if types_of(block.arguments) != (value.type, value.type):
                raise self.error(
                    f"expected two block arguments with type '{value.type}' in the {at}-th "
                    "reduction region"
                )
            if not isinstance(block.last, ReduceReturnOp | OpaqueOp):
                message = "reduction bodies must be terminated with an 'scf.reduce.return' op"
                raise self.error(message)

    def print(self, printer: OpPrinter) -> None:
        values = self.operands
        printer.write(f"({printer.values(values)} : {printer.types(values)}) " if values else " ")
        for number, region in enumerate(self.regions):
            printer.write(", " if number else "")
            printer.region(region)
        printer.write(printer.attributes(self))


@register_op
class ReduceReturnOp(ValueYield):
    name = "scf.reduce.return"
    parents = ("scf.reduce",)

    def verify_context(self) -> None:
        inputs = self.parent.arguments if self.parent else ()
        if inputs and isinstance(self.parent_op, ReduceOp) and inputs[0].type != self.value.type:
            message = f"must have type '{inputs[0].type}' (the type of the reduction inputs)"
            raise self.error(message)
