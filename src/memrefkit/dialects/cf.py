"""The cf dialect: branches between blocks, and assertions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Self, cast

from memrefkit.dialects.common import Attributes, TypedValues, typed_operands, with_inherent
from memrefkit.ir.builtin.attributes import DenseArrayAttr, StringAttr, wrap
from memrefkit.ir.builtin.dense import DenseElementsAttr
from memrefkit.ir.builtin.types import I32, IndexType, IntegerType, VectorType
from memrefkit.ir.constraints import I1_TYPE, I32_ARRAY_ATTR, STRING_ATTR, Constraint
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.control import BranchLike, Comparison, Guard
from memrefkit.ir.interfaces.control import Edge as Edge
from memrefkit.ir.interfaces.effects import Effect, Require
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Attr,
    Operand,
    OptionalAttr,
    Successor,
    VariadicOperand,
    VariadicSuccessor,
    segment_sizes,
)

_Destination = tuple[str, TypedValues | None]


@register_op
class AssertOp(Operation):
    name = "cf.assert"

    condition = Operand(I1_TYPE)
    msg = Attr(STRING_ATTR)
    assembly_format = "$condition `,` $msg attr-dict"

    @classmethod
    def build(cls, condition: Value, message: str) -> AssertOp:
        return cls([condition], (), {"msg": StringAttr(message)})

    def effects(self) -> Iterable[Effect]:
        return (Require(self.condition, self.msg.value),)


class Branch(BranchLike):
    def verify_context(self) -> None:
        for number, (block, values) in enumerate(self.edges):
            if len(values) != len(block.arguments):
                raise self.error(
                    f"branch has {len(values)} operands for successor #{number}, but target "
                    f"block has {len(block.arguments)}",
                    prefixed=False,
                )
            for position, value in enumerate(values):
                if value.type != block.arguments[position].type:
                    message = f"type mismatch for bb argument #{position} of successor #{number}"
                    raise self.error(message, prefixed=False)


def _branch_draft(
    selector: TypedValues, destinations: Sequence[_Destination], attributes: Attributes
) -> Draft:
    groups = [selector, *(typed_operands(typed) for _, typed in destinations)]
    return Draft(
        [name for names, _ in groups for name in names],
        [type for _, types in groups for type in types],
        attributes=attributes,
        successors=[block for block, _ in destinations],
    )


def _count(destination: _Destination) -> int:
    return len(destination[1][0]) if destination[1] else 0


def _show_edge(printer: OpPrinter, edge: Edge) -> str:
    block, values = edge
    passed = f"({printer.values(values)} : {printer.types(values)})" if values else ""
    return printer.block(block) + passed


@register_op
class BranchOp(Branch):
    name = "cf.br"

    values = VariadicOperand()
    destination = Successor()
    assembly_format = "$destination (`(` $values^ `:` type($values) `)`)? attr-dict"

    @classmethod
    def build(cls, destination: Block, values: Sequence[Value] = ()) -> BranchOp:
        return cls(values, successors=[destination])

    @property
    def edges(self) -> list[Edge]:
        return [Edge(self.successors[0], self.operands)]


@register_op
class CondBranchOp(Branch):
    name = "cf.cond_br"

    condition = Operand(I1_TYPE)
    true_values = VariadicOperand()
    false_values = VariadicOperand()
    branch_weights = OptionalAttr(I32_ARRAY_ATTR)
    true_destination = Successor()
    false_destination = Successor()
    assembly_format = """
        $condition (`weights` `(` $branch_weights^ `)`)?
        `,` $true_destination (`(` $true_values^ `:` type($true_values) `)`)?
        `,` $false_destination (`(` $false_values^ `:` type($false_values) `)`)? attr-dict
    """

    @classmethod
    def build(
        cls,
        condition: Value,
        true_destination: Block,
        false_destination: Block,
        true_values: Sequence[Value] = (),
        false_values: Sequence[Value] = (),
    ) -> CondBranchOp:
        return cls(
            [condition, *true_values, *false_values],
            attributes={SEGMENT_SIZES: segment_sizes(1, len(true_values), len(false_values))},
            successors=[true_destination, false_destination],
        )

    @property
    def edges(self) -> list[Edge]:
        on_true, on_false = self.successors
        return [Edge(on_true, self.true_values), Edge(on_false, self.false_values)]

    def guards(self) -> Sequence[Guard]:
        return self.condition, None

    def verify_types(self) -> None:
        weights = self.branch_weights.values if self.branch_weights else ()
        if len(weights) not in (0, 2):
            raise self.error(
                "expects number of branch weights to match number of successors: "
                f"{len(weights)} vs 2",
                prefixed=False,
            )
        if weights and not any(weights):
            raise self.error("branch weights cannot all be zero", prefixed=False)


def _switch_attributes(
    written: Attributes | None, type: Type, numbers: list[int], default: int, counts: list[int]
) -> Attributes:
    """`default` and `counts` say how many values go to each block."""
    values = None
    if numbers and isinstance(type, IntegerType):
        wrapped = [wrap(number, type) for number in numbers]
        values = DenseElementsAttr.from_values(wrapped, VectorType([len(numbers)], type))
    return with_inherent(
        written,
        case_values=values,
        case_operand_segments=DenseArrayAttr(I32, counts),
        operandSegmentSizes=segment_sizes(1, default, sum(counts)),
    )


@register_op
class SwitchOp(Branch):
    name = "cf.switch"

    flag = Operand(Constraint("integer", IntegerType))
    default_values = VariadicOperand()
    case_operands = VariadicOperand()
    case_values = OptionalAttr(
        Constraint(
            "integer elements attribute",
            DenseElementsAttr,
            lambda elements: isinstance(elements.element_type, IntegerType | IndexType),
        )
    )
    case_operand_segments = Attr(I32_ARRAY_ATTR)
    default_destination = Successor()
    case_destinations = VariadicSuccessor()

    @classmethod
    def build(cls, flag: Value, default: Edge, cases: Mapping[int, Edge]) -> Self:
        """An edge is a block, with the values for its arguments."""
        counts = [len(values) for _, values in cases.values()]
        attributes = _switch_attributes(None, flag.type, list(cases), len(default[1]), counts)
        edges = [default, *cases.values()]
        operands = [flag, *(value for _, values in edges for value in values)]
        return cls(operands, (), attributes, successors=[block for block, _ in edges])

    @property
    def cases(self) -> list[int]:
        """The flag's value for each edge after the first, which is the default."""
        return [int(value) for value in self.case_values.values] if self.case_values else []

    @property
    def edges(self) -> list[Edge]:
        operands = self.case_operands
        limits = pairwise(accumulate(self.case_operand_segments.values, initial=0))
        groups = [self.default_values, *(operands[start:end] for start, end in limits)]
        return list(map(Edge, self.successors, groups))

    def guards(self) -> Sequence[Guard]:
        return [None, *[[Comparison(self.flag, case)] for case in self.cases]]

    @classmethod
    def parse(
        cls,
        flag: str,
        type: Type,
        default: _Destination,
        cases: Sequence[tuple[int, _Destination]],
        written: Attributes | None,
    ) -> Draft:
        if not isinstance(type, IntegerType):
            message = (
                f"invalid kind of type specified: expected builtin.integer, but found '{type}'"
            )
            raise SyntaxFault(message, str(type), in_op=True)
        counts = [_count(destination) for _, destination in cases]
        numbers = [number for number, _ in cases]
        attributes = _switch_attributes(written, type, numbers, _count(default), counts)
        return _branch_draft(([flag], [type]), [default, *(case[1] for case in cases)], attributes)

    def verify_types(self) -> None:
        counts, operands = self.case_operand_segments.values, len(self.case_operands)
        if min(counts, default=0) < 0:
            raise self.error("'case_operand_segments' attribute cannot have negative elements")
        if sum(counts) != operands:
            raise self.error(
                f"caseOperands count ({operands}) does not match with the total size "
                f"({sum(counts)}) specified in attribute 'case_operand_segments'"
            )
        values, destinations = self.case_values, len(self.case_destinations)
        if values and values.element_type != self.flag.type:
            raise self.error(
                f"'flag' type ('{self.flag.type}') should match case value type "
                f"('{values.element_type}')"
            )
        for noun, count in ("values", values.count if values else 0), ("operands", len(counts)):
            if count != destinations:
                raise self.error(
                    f"number of case {noun} ({count}) should match number of case destinations "
                    f"({destinations})"
                )

    def print(self, printer: OpPrinter) -> None:
        flag, (default, *edges) = self.flag, self.edges
        printer.write(f" {printer.value(flag)} : {printer.show(flag.type)}, [")
        printer.newline()
        printer.write(f"  default: {_show_edge(printer, default)}")
        for case, edge in zip(self.cases, edges, strict=True):
            # MLIR writes the value unsigned, and at most 64 bits of it.
            unsigned = min(case % 2 ** cast("IntegerType", flag.type).width, 2**64 - 1)
            printer.write(",")
            printer.newline()
            printer.write(f"  {unsigned}: {_show_edge(printer, edge)}")
        if edges:
            printer.newline()
        printer.write("]" + printer.attributes(self, self.schema.attribute_names))
