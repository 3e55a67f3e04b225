"""Where control goes, and which values go with it. An op's own effects exclude its regions'."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple, TypeAlias

from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.interfaces.effects import Effect
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.record import Record


def passed_by(block: Block) -> Sequence[Value] | None:
    """What a block hands to the op around it. None if it branches, or ends in an opaque op."""
    last = block.last
    return last.operands if last and last.is_terminator and not last.successors else None


def passed_out_of(*regions: Region) -> list[Sequence[Value]]:
    lists = (passed_by(block) for region in regions for block in region.blocks)
    return [values for values in lists if values is not None]


class Flow(Record):
    """At each position, a value of one of the `passed` lists reaches the `received` unchanged."""

    __slots__ = ("passed", "received")

    def __init__(
        self, passed: Sequence[Sequence[Value]], received: Sequence[Sequence[Value]]
    ) -> None:
        self.passed, self.received = passed, received


class Forwarding(Operation):
    """An op that hands values on unchanged: to block arguments, or to its results."""

    def flows(self) -> Iterable[Flow]:
        raise NotImplementedError

    def effects(self) -> Iterable[Effect]:
        return ()


class Comparison(Record):
    """`quantity == bound`; or, if it is no equality, `quantity >= bound`."""

    __slots__ = ("quantity", "bound", "is_equality")

    def __init__(self, quantity: Quantity, bound: int, is_equality: bool = True) -> None:
        self.quantity, self.bound, self.is_equality = quantity, bound, is_equality


#: When a way is taken: if an i1 is true, if all comparisons hold, or, for None, if no other is.
Guard: TypeAlias = Value | Sequence[Comparison] | None


class RegionChoice(Forwarding):
    """An op that runs one of its regions once, and gives what that yields."""

    is_allocation_scope = False

    def guards(self) -> Sequence[Guard]:
        """One for each region. The first that holds is taken; a region may be empty."""
        return [()]

    def flows(self) -> Iterable[Flow]:
        yield Flow(passed_out_of(*self.regions), [self.results])


class Edge(NamedTuple):
    """A block to go to, and the values for its arguments."""

    block: Block
    values: Sequence[Value] = ()


class BranchLike(Forwarding):
    """A terminator that goes on to one of its `edges`."""

    is_terminator = True

    @property
    def edges(self) -> list[Edge]:
        """One for each successor, in order."""
        raise NotImplementedError

    def guards(self) -> Sequence[Guard]:
        """One for each edge. The first that holds is taken."""
        return [()]

    def flows(self) -> Iterable[Flow]:
        return [Flow([values], [block.arguments]) for block, values in self.edges]


class Range(Record):
    """From `lower` up to, and not including, `upper`."""

    __slots__ = ("lower", "upper", "step")

    def __init__(self, lower: Quantity, upper: Quantity, step: Quantity = 1) -> None:
        self.lower, self.upper, self.step = lower, upper, step


class Reduction(Record):
    """How one result gathers what the iterations of a parallel loop yield.

    `combiner` is a region that takes two values, or an atomic kind such as `addf`. With no
    `initial` value it starts from that kind's neutral one.
    """

    __slots__ = ("combiner", "initial")

    def __init__(self, combiner: Region | str, initial: Value | None = None) -> None:
        self.combiner, self.initial = combiner, initial


class LoopLike(Forwarding):
    """An op that runs the one block of its first region for each point of its `ranges`.

    The block's arguments are an induction variable for each range, and then the `iter_args`. Those
    start as the `initial_values`, go on as what the block yields, and end as the results.
    """

    #: The iterations may run in any order, or at once.
    is_parallel: ClassVar[bool] = False

    def ranges(self) -> Sequence[Range]:
        raise NotImplementedError

    def result_reductions(self) -> Sequence[Reduction]:
        """One for each result of a loop that reduces what it yields, and does not carry it."""
        return ()

    @property
    def is_unsigned(self) -> bool:
        """Whether the bounds and the steps are read as unsigned."""
        return False

    @property
    def initial_values(self) -> Sequence[Value]:
        return ()

    @property
    def body(self) -> Block:
        return self.regions[0].blocks[0]

    @property
    def induction_variables(self) -> Sequence[Value]:
        arguments = self.body.arguments
        return arguments[: len(arguments) - len(self.initial_values)]

    @property
    def iter_args(self) -> Sequence[Value]:
        return self.body.arguments[len(self.induction_variables) :]

    @property
    def yielded_values(self) -> Sequence[Value]:
        return passed_by(self.regions[0].blocks[0]) or ()

    def flows(self) -> Iterable[Flow]:
        if self.initial_values and self.regions and self.regions[0].blocks:
            passed = [self.initial_values, *filter(None, passed_out_of(self.regions[0]))]
            yield Flow(passed, [self.iter_args, self.results])


class WhileLike(Forwarding):
    """A loop of two regions, whose operands are the first arguments of the first.

    The first yields an i1 and some values. While that is true, the values go to the second, which
    yields the next arguments of the first; in the end they are the results.
    """

    is_allocation_scope = False

    @property
    def before_block(self) -> Block:
        return self.regions[0].blocks[0]

    @property
    def after_block(self) -> Block:
        return self.regions[1].blocks[0]

    def flows(self) -> Iterable[Flow]:
        if len(self.regions) == 2 and all(region.blocks for region in self.regions):
            before, after = self.regions
            yield Flow([self.operands, *passed_out_of(after)], [self.before_block.arguments])
            forwarded = [values[1:] for values in passed_out_of(before)]
            yield Flow(forwarded, [self.after_block.arguments, self.results])
