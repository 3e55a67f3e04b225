"""The sequential loops: `scf.for` and `scf.while`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.common import (
    Attributes,
    show_signature,
    types_of,
    with_inherent,
)
from memrefkit.dialects.constraints import is_signless_or_index
from memrefkit.dialects.control_flow import (
    Assignments,
    Carried,
    SequentialLoop,
    carried_values,
    show_assignments,
)
from memrefkit.dialects.regions import new_body, terminator_of, verify_edge, verify_single_block
from memrefkit.dialects.scf.branches import YieldOp
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.types import INDEX, FunctionType, IndexType
from memrefkit.ir.constraints import I1_TYPE, UNIT_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.draft import Argument, Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import Range, WhileLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, OptionalAttr, RegionField, VariadicOperand, VariadicResult

_COUNTER = Constraint("signless integer or index", Type, is_signless_or_index)


@register_op
class ForOp(SequentialLoop):
    name = "scf.for"
    implicit_terminator = "scf.yield"
    has_local_checks = True

    lower_bound = Operand(_COUNTER)
    upper_bound = Operand(_COUNTER)
    step = Operand(_COUNTER)
    inits = VariadicOperand()
    unsigned_cmp = OptionalAttr(UNIT_ATTR, "unsignedCmp")

    @classmethod
    def build(
        cls, lower_bound: Value, upper_bound: Value, step: Value, inits: Sequence[Value] = ()
    ) -> ForOp:
        """With `inits`, the caller ends the body with a yield; without, the yield is there."""
        types = types_of(inits)
        body = new_body([lower_bound.type, *types], None if inits else YieldOp())
        return cls([lower_bound, upper_bound, step, *inits], types, None, [body])

    @property
    def is_unsigned(self) -> bool:
        """Whether the induction variable is compared with the upper bound as unsigned."""
        return self.unsigned_cmp is not None

    def ranges(self) -> Sequence[Range]:
        return (Range(*self.operands[:3]),)

    @classmethod
    def parse(
        cls,
        unsigned: str | None,
        variable: str,
        lower: str,
        upper: str,
        step: str,
        carried: Carried | None,
        counter_type: Type | None,
        body: int,
        written: Attributes | None,
    ) -> Draft:
        arguments, inits, types = carried_values(carried)
        type = counter_type or INDEX
        return Draft(
            (lower, upper, step, *inits),
            (type, type, type, *types),
            types,
            with_inherent(written, unsignedCmp=UNIT) if unsigned else written or {},
            (body,),
            (Argument(variable, type), *arguments),
        )

    def verify_types(self) -> None:
        lower, upper, step = self.operands[:3]
        if not (lower.type is upper.type is step.type or lower.type == upper.type == step.type):
            message = "failed to verify that all of {lowerBound, upperBound, step} have same type"
            raise self.error(message)
        if len(self.operands) - 3 != len(self.results):
            raise self.error("mismatch in number of loop-carried values and defined values")

    def verify_context(self) -> None:
        blocks = self.regions[0].blocks
        if len(blocks) != 1 or blocks[0].last is None:
            verify_single_block(self, 0, "region")
        if not blocks[0].arguments:
            raise self.error("expected body to have an argument for the induction variable")

    def verify_regions(self) -> None:
        body = self.regions[0].blocks[0]
        last, arguments = body.last, body.arguments
        if type(last) is not YieldOp or last.operands or self.results or len(arguments) > 1:
            end = terminator_of(self, self.region)
            self.verify_carried_values(self.inits)
            if end is not None:
                verify_edge(self, end, "Region #0", end.operands, self.iter_args)
        counter_type = self.operands[0].type
        if arguments[0].type is not counter_type and arguments[0].type != counter_type:
            raise self.error("expected induction variable to be same type as bounds and step")

    def print(self, printer: OpPrinter) -> None:
        name, operands = printer.value, self.operands
        variable = self.regions[0].blocks[0].arguments[0]
        type = "" if isinstance(variable.type, IndexType) else f" : {printer.show(variable.type)} "
        printer.write(
            f"{' unsigned' if 'unsignedCmp' in self.attributes else ''} {name(variable)} = "
            f"{name(operands[0])} to {name(operands[1])} step {name(operands[2])}"
            f"{self.show_carried_values(printer) if self.results else ''} {type}"
        )
        self.print_region(printer, ("unsignedCmp",))


@register_op
class ConditionOp(Operation):
    name = "scf.condition"
    is_terminator = True
    parents = ("scf.while",)

    condition = Operand(I1_TYPE)
    values = VariadicOperand()
    assembly_format = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"

    @classmethod
    def build(cls, condition: Value, values: Iterable[Value] = ()) -> ConditionOp:
        return cls([condition, *values])


@register_op
class WhileOp(WhileLike):
    name = "scf.while"

    inits = VariadicOperand()
    outputs = VariadicResult()
    before = RegionField()
    after = RegionField()

    @classmethod
    def build(cls, inits: Sequence[Value], result_types: Sequence[Type]) -> WhileOp:
        """The caller ends `before_block` with a condition and `after_block` with a yield."""
        regions = [new_body(types_of(inits), None), new_body(result_types, None)]
        return cls(inits, result_types, None, regions)

    @classmethod
    def parse(
        cls,
        assignments: Assignments | None,
        type: FunctionType,
        before: int,
        after: int,
        written: Attributes | None,
    ) -> Draft:
        mismatch = (
            f"expected as many input types as operands (expected {len(assignments or ())} got "
            f"{len(type.inputs)})"
        )
        arguments, inits, types = carried_values((assignments or (), type.inputs), mismatch)
        return Draft(inits, types, type.results, written or {}, (before, after), arguments)

    def verify_context(self) -> None:
        verify_single_block(self, 0, "before")
        verify_single_block(self, 1, "after")
        for region, block, wanted in (
            ("before", self.before_block, "scf.condition"),
            ("after", self.after_block, "scf.yield"),
        ):
            last = block.last
            if last is not None and last.name != wanted and not isinstance(last, OpaqueOp):
                raise self.error(
                    f"expects the '{region}' region to terminate with '{wanted}'",
                    Note("terminator here", last.span),
                )

    def verify_regions(self) -> None:
        before, after = self.before_block, self.after_block
        verify_edge(self, self, "Region #0", self.operands, before.arguments)
        if isinstance(before.last, ConditionOp):
            verify_edge(self, before.last, "parent", before.last.values, self.results)
            verify_edge(self, before.last, "Region #1", before.last.values, after.arguments)
        if isinstance(after.last, YieldOp):
            verify_edge(self, after.last, "Region #0", after.last.operands, before.arguments)

    def print(self, printer: OpPrinter) -> None:
        assignments = show_assignments(printer, " ", self.before_block.arguments, self.operands)
        printer.write(f"{assignments} : {show_signature(printer, self.operands, self.results)} ")
        printer.region(self.before, arguments=False)
        printer.write(" do ")
        printer.region(self.after)
        if attributes := printer.attributes(self):
            printer.write(f" attributes{attributes}")
