"""What the loops and conditionals of the scf and affine dialects share."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import cast

from memrefkit.dialects.regions import (
    new_body,
    terminator_of,
    verify_edge,
    verify_optional_block,
    verify_single_block,
)
from memrefkit.ir.builtin.types import FunctionType
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.draft import Argument, SyntaxFault
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.arithmetic import ConstantLike
from memrefkit.ir.interfaces.control import LoopLike, RegionChoice
from memrefkit.ir.printing import OpPrinter
from memrefkit.ir.registry import lookup
from memrefkit.ir.schema import RegionField, VariadicResult

#: `(%argument = %initial, ...)`
Assignments = Sequence[tuple[str, str]]
#: `iter_args(%argument = %initial, ...) -> (types)`
Carried = tuple[Assignments, Sequence[Type]]

_CARRIED_COUNT = "mismatch in number of loop-carried values and defined values"


def carried_values(
    written: Carried | None, mismatch: str = _CARRIED_COUNT
) -> tuple[list[Argument], list[str], Sequence[Type]]:
    """The block arguments, the initial values and the types of `iter_args`."""
    if written is None:
        return [], [], ()
    assignments, types = written
    if len(assignments) != len(types):
        raise SyntaxFault(mismatch, in_op=True)
    arguments = [Argument(pair[0], type) for pair, type in zip(assignments, types, strict=True)]
    return arguments, [initial for _, initial in assignments], types


def show_assignments(
    printer: OpPrinter, prefix: str, arguments: Sequence[Value], initial: Sequence[Value]
) -> str:
    """`prefix(%a = %x, %b = %y)`; nothing if there are no values."""
    pairs = [
        f"{printer.value(argument)} = {printer.value(value)}"
        for argument, value in zip(arguments, initial, strict=False)
    ]
    return f"{prefix}({', '.join(pairs)})" if pairs else ""


def show_result_list(printer: OpPrinter, op: Operation) -> str:
    """` -> (f32)`, always with parentheses; nothing if there are no results."""
    return f" -> ({printer.types(op.results)})" if op.results else ""


def show_arrow_types(printer: OpPrinter, op: Operation) -> str:
    """` -> f32` or ` -> (f32, i1)`; nothing if there are no results."""
    if len(op.results) == 1 and not isinstance(op.results[0].type, FunctionType):
        return f" -> {printer.types(op.results)}"
    return show_result_list(printer, op)


def print_body(printer: OpPrinter, op: Operation, region: Region) -> None:
    """Write a region whose arguments are named elsewhere, less a terminator that is implied."""
    last = region.blocks[0].last
    is_implied = (
        last is not None
        and last.name == op.implicit_terminator
        and not (op.results or last.operands)
        and not (last.regions and len(last.walk()) > 1)
    )
    printer.region(region, arguments=False, terminators=not is_implied)


class Loop(LoopLike):
    """An op with one region of one block, whose first arguments are induction variables."""

    outputs = VariadicResult()
    region = RegionField()

    @property
    def terminator(self) -> Operation:
        return cast("Operation", self.body.last)

    def verify_context(self) -> None:
        blocks = self.regions[0].blocks
        if len(blocks) != 1 or blocks[0].last is None:
            verify_single_block(self, 0, "region")

    def print_region(self, printer: OpPrinter, elided: Collection[str]) -> None:
        print_body(printer, self, self.regions[0])
        if self.attributes:
            printer.write(printer.attributes(self, elided))


class SequentialLoop(Loop):
    """A loop over one induction variable that may carry values from one iteration to the next."""

    @property
    def initial_values(self) -> Sequence[Value]:
        return self.operands[len(self.operands) - len(self.results) :]

    @property
    def induction_variable(self) -> Value:
        return self.body.arguments[0]

    @property
    def yielded_values(self) -> Sequence[Value]:
        last = self.terminator
        return last.operands if last.name == self.implicit_terminator else ()

    @property
    def induction_variables(self) -> Sequence[Value]:
        return self.body.arguments[:1]

    def verify_carried_values(self, initial: Sequence[Value]) -> None:
        arguments, yielded = self.iter_args, self.yielded_values
        for noun, first, second in (
            ("inits and region iter_args", initial, arguments),
            ("region iter_args and yielded values", arguments, yielded or arguments),
            ("loop results and region iter_args", self.results, arguments),
        ):
            if len(first) != len(second):
                raise self.error(f"different number of {noun}: {len(first)} != {len(second)}")
        for position, argument in enumerate(arguments):
            self._verify_same(position, "init", initial[position], "region iter_arg", argument)
            if yielded:
                passed = yielded[position]
                self._verify_same(position, "region iter_arg", argument, "yielded value", passed)
        for position, result in enumerate(self.results):
            argument = arguments[position]
            self._verify_same(position, "region iter_arg", argument, "loop result", result)

    def _verify_same(self, at: int, noun: str, value: Value, other_noun: str, other: Value) -> None:
        if value.type is not other.type and value.type != other.type:
            raise self.error(
                f"{at}-th {noun} and {at}-th {other_noun} have different type: "
                f"'{value.type}' != '{other.type}'"
            )

    def show_carried_values(self, printer: OpPrinter) -> str:
        if not self.results:
            return ""
        assignments = show_assignments(printer, " iter_args", self.iter_args, self.initial_values)
        return assignments + show_result_list(printer, self)


class Conditional(RegionChoice):
    """An op that runs one of two regions, of which the second may be empty."""

    outputs = VariadicResult()
    then_region = RegionField()
    else_region = RegionField()

    @property
    def then_block(self) -> Block:
        return self.regions[0].blocks[0]

    @property
    def else_block(self) -> Block | None:
        blocks = self.regions[1].blocks
        return blocks[0] if blocks else None

    @classmethod
    def new_regions(cls, result_types: Sequence[Type], with_else: bool) -> list[Region]:
        """Regions to build the op with. With results there are two blocks, and no yields yet."""
        terminator = cast("type[Operation]", lookup(cls.implicit_terminator or ""))
        return [
            new_body((), None if result_types else terminator()) if is_wanted else Region()
            for is_wanted in (True, with_else or result_types)
        ]

    def verify_context(self) -> None:
        verify_single_block(self, 0, "thenRegion")
        verify_optional_block(self, 1)
        for position, region in enumerate(self.regions):
            if region.blocks and region.blocks[0].arguments:
                raise self.error(f"region #{position} should have no arguments")

    def verify_regions(self) -> None:
        ends = [terminator_of(self, region) if region.blocks else self for region in self.regions]
        for end in ends:
            if end is not None:
                verify_edge(self, end, "parent", () if end is self else end.operands, self.results)

    def print_regions(self, printer: OpPrinter, elided: Collection[str] = ()) -> None:
        print_body(printer, self, self.regions[0])
        if self.regions[1].blocks:
            printer.write(" else ")
            print_body(printer, self, self.regions[1])
        printer.write(printer.attributes(self, elided))


def constant_integer(value: Value) -> int | None:
    """The number, if a constant defines the value."""
    op = value.owner
    if not isinstance(op, ConstantLike):
        return None
    number = getattr(op.attributes.get("value"), "value", None)
    return number if isinstance(number, int) else None


def show_paren_mixed(printer: OpPrinter, entries: Iterable[int | Value]) -> str:
    """`(%n, 4)`"""
    shown = [printer.value(entry) if isinstance(entry, Value) else str(entry) for entry in entries]
    return f"({', '.join(shown)})"
