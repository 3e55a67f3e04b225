"""Running the threads of a launch, one at a time, each until it must meet others."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator, Sequence
from math import prod
from typing import TYPE_CHECKING, Any, NamedTuple

from memrefkit import limits
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Note
from memrefkit.ir.interfaces.threads import Coordinate
from memrefkit.runtime.interpreter.faults import STOPS, ExecutionError, Fault, error_at
from memrefkit.runtime.interpreter.values.memory import release_all
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.races import Level

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.compiler import Compiler
    from memrefkit.runtime.interpreter.program import Frame, Program

SUBGROUP_SIZE = 32
_MOST_THREADS = 2**16

Ids = tuple[int, ...]
#: By the places of the threads in their block or subgroup.
Values = dict[int, Any]


class Meeting(NamedTuple):
    """An op at which a thread yields `(meeting, value)`, to wait for its block or its subgroup.

    `answer` gets the values by the threads' places in that group, and gives what each is sent.
    """

    op: Operation
    is_of_block: bool
    answer: Callable[[Values], Values]
    #: Of lanes that wait at different ops, those at the earlier go on, to catch up with the rest.
    rank: int


def meet(
    compiler: Compiler,
    op: Operation,
    answer: Callable[[Values], Values],
    value: str,
    is_of_block: bool = False,
) -> str:
    """The expression that waits for the other threads, and is then this one's answer."""
    device = compiler.device
    device.meetings += 1
    meeting = compiler.code.constant(Meeting(op, is_of_block, answer, device.meetings))
    return f"(yield ({meeting}, {value}))"


def wait_for_block(compiler: Compiler, op: Operation) -> None:
    if compiler.mode != "serial":
        compiler.code.line(meet(compiler, op, lambda values: values, "None", is_of_block=True))


class Thread:
    __slots__ = ("answer", "ids", "levels", "meeting", "number", "stack", "value")

    def __init__(self, number: int, ids: Ids, frame: Frame) -> None:
        self.number, self.ids, self.stack = number, ids, [frame]
        #: Where it waits, and with what. None before it begins, and once it has ended.
        self.meeting: Meeting | None = None
        self.value: Any = None
        self.answer: Any = None
        #: The parallel loops of its own that it waits in.
        self.levels: list[Level] = []


class Sizes(NamedTuple):
    grid: Ids
    block: Ids
    cluster: Ids
    shared_bytes: int


def _ids_of(number: int, sizes: Ids) -> Ids:
    """x counts fastest."""
    return number % sizes[0], number // sizes[0] % sizes[1], number // (sizes[0] * sizes[1])


#: Each gets the device and an axis.
COORDINATES: dict[Coordinate, Callable[[Device, int], int]] = {
    "thread_id": lambda at, axis: at.thread.ids[axis],
    "block_dim": lambda at, axis: at.sizes.block[axis],
    "block_id": lambda at, axis: at.block[axis],
    "grid_dim": lambda at, axis: at.sizes.grid[axis],
    "global_id": lambda at, axis: at.block[axis] * at.sizes.block[axis] + at.thread.ids[axis],
    "cluster_id": lambda at, axis: at.block[axis] // at.sizes.cluster[axis],
    "cluster_dim": lambda at, axis: at.sizes.grid[axis] // at.sizes.cluster[axis],
    "cluster_block_id": lambda at, axis: at.block[axis] % at.sizes.cluster[axis],
    "cluster_dim_blocks": lambda at, axis: at.sizes.cluster[axis],
    "lane_id": lambda at, axis: at.thread.number % SUBGROUP_SIZE,
    "subgroup_size": lambda at, axis: SUBGROUP_SIZE,
    "subgroup_id": lambda at, axis: at.thread.number // SUBGROUP_SIZE,
    "num_subgroups": lambda at, axis: -(-prod(at.sizes.block) // SUBGROUP_SIZE),
}


class Device:
    """For races, blocks are parallel; so are subgroups between two barriers; and so are the lanes
    of one between two ops at which they meet.
    """

    sizes: Sizes
    block: Ids
    thread: Thread

    def __init__(self, program: Program) -> None:
        self._program, self._races = program, program.races
        self._shared: dict[Hashable, MemRef] = {}
        #: Since the last barrier: when each turn of a thread began, and whose it was.
        self._times: list[int] = []
        self._turns: list[Thread] = []
        self.meetings = 0

    def of_block(self, key: Hashable, new: Callable[..., MemRef], *arguments: Any) -> MemRef:
        """Memory that the first thread of a block makes, and all others get too."""
        if key not in self._shared:
            self._shared[key] = new(*arguments)
        return self._shared[key]

    def launch(
        self,
        op: Operation,
        sizes: Sizes,
        own: Sequence[MemRef],
        start: Callable[..., Frame],
        *given: Any,
    ) -> None:
        """The `own` buffers come from outside, but on a device each block would have its own."""
        if not _runs_at_all(sizes):
            return
        self.sizes, races = sizes, self._races
        ids = [_ids_of(number, sizes.block) for number in range(prod(sizes.block))]
        races.enter(op, lambda number, _: f"block {_ids_of(number, sizes.grid)}")
        for number in range(prod(sizes.grid)):
            races.next_iteration()
            self.block, self._shared = _ids_of(number, sizes.grid), {}
            for memref in own:
                memref.window.stamps[...] = 0
            threads = [Thread(at, one, start(*given)) for at, one in enumerate(ids)]
            try:
                self._run_block(op, threads)
            except ExecutionError as error:
                error.diagnostic.notes.append(
                    Note(f"launched here, in block {self.block}", op.span)
                )
                raise
            release_all([one.window.allocation for one in self._shared.values()], op)
        races.leave()

    def _run_block(self, op: Operation, threads: Sequence[Thread]) -> None:
        races = self._races
        while True:
            self._times, self._turns = [], []
            races.enter(op, self._whose_turn)
            early_reads: list[ExecutionError] = []
            for first in range(0, len(threads), SUBGROUP_SIZE):
                races.next_iteration()
                early_reads += self._run_subgroup(op, threads[first : first + SUBGROUP_SIZE])
            races.leave()
            if early_reads:
                raise early_reads[0]
            waiting = next((one for one in threads if one.meeting), None)
            if waiting is None:
                return
            _check_convergence(waiting, threads)
            self._meet({one.number: one for one in threads})

    def _run_subgroup(self, op: Operation, lanes: Sequence[Thread]) -> Iterator[ExecutionError]:
        """Yields reads of unwritten memory, which are races if another thread goes on to write."""
        ready, races = lanes, self._races
        while ready:
            races.enter(op, self._whose_turn)
            for thread in ready:
                if early_read := self._take_turn(thread):
                    yield early_read
            races.leave()
            open = [one.meeting for one in lanes if one.meeting and not one.meeting.is_of_block]
            first = min(open, key=lambda meeting: meeting.rank, default=None)
            ready = [one for one in lanes if first and one.meeting is first]
            if ready:
                self._meet({one.number % SUBGROUP_SIZE: one for one in ready})

    def _take_turn(self, thread: Thread) -> ExecutionError | None:
        races, self.thread = self._races, thread
        races.next_iteration()
        self._times.append(races.now)
        self._turns.append(thread)
        depth = len(races.levels)
        if thread.levels:
            races.levels += thread.levels
            races.order(thread.levels)
        try:
            if budget := self._program.options.budget:
                budget.step()
            yielded = self._program.resume(thread.stack, thread.answer)
        except ExecutionError as error:
            thread.meeting = None
            if error.diagnostic.rule != "data-race":
                error.diagnostic.message += f", in thread {thread.ids}"
            if error.diagnostic.rule != "uninitialized-read":
                raise
            return error
        finally:
            thread.levels, races.levels[depth:] = races.levels[depth:], ()
        thread.meeting, thread.value = yielded if thread.stack else (None, None)
        return None

    def _whose_turn(self, number: int, time: int) -> str:
        return f"thread {self._turns[bisect_right(self._times, time) - 1].ids}"

    def _meet(self, group: dict[int, Thread]) -> None:
        meeting = next(iter(group.values())).meeting
        assert meeting is not None
        self._races.site = self._races.site_of(meeting.op)
        try:
            answers = meeting.answer({place: one.value for place, one in group.items()})
        except STOPS as cause:
            raise error_at(meeting.op, cause) from None
        for place, thread in group.items():
            thread.answer = answers.get(place)


def _runs_at_all(sizes: Sizes) -> bool:
    grid, block, cluster, shared_bytes = sizes
    if min(*grid, *block, shared_bytes) < 0:
        message = f"has a negative size in {grid} blocks of {block} threads, {shared_bytes} bytes"
        raise Fault("undefined-behavior", message)
    if min(cluster) < 1 or any(count % size for count, size in zip(grid, cluster, strict=True)):
        raise Fault("undefined-behavior", f"cannot split {grid} blocks into clusters of {cluster}")
    if prod(block) > _MOST_THREADS:
        what = f"the number of threads in a block of {block}"
        raise Fault("limit", f"cannot be run: {limits.exceeded(what, _MOST_THREADS)}")
    return 0 not in (*grid, *block)


def _check_convergence(waiting: Thread, threads: Sequence[Thread]) -> None:
    meeting = waiting.meeting
    other = next((one for one in threads if one.meeting is not meeting), None)
    if meeting is not None and other is not None:
        notes = [Note("it waits here", other.meeting.op.span)] if other.meeting else []
        message = f"is reached by thread {waiting.ids}, but not by thread {other.ids}, which " + (
            "waits at another op" if notes else "has ended"
        )
        raise error_at(meeting.op, Fault("undefined-behavior", message, *notes))
