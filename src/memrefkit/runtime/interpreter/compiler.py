"""Turning a function into a Python function, in which each value is a variable."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Literal, cast
from weakref import WeakSet

from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import BaseTensorType
from memrefkit.ir.core import Block, Operation, Region, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces.control import passed_by
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.symbols import CallLike, FunctionLike
from memrefkit.ir.interfaces.threads import ThreadBody
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.verification.dominance import reverse_postorder
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.endless_loops import LoopWatch, watches_of_cycles
from memrefkit.runtime.interpreter.faults import STOPS, Unsupported, error_at
from memrefkit.runtime.interpreter.handlers import handlers_of
from memrefkit.runtime.interpreter.python_code import Code, tuple_of
from memrefkit.runtime.interpreter.values.cells import check_type
from memrefkit.runtime.interpreter.values.memory import release_all
from memrefkit.runtime.interpreter.values.memrefs import check_not_returned
from memrefkit.runtime.interpreter.values.numbers import TypeT, scaled

if TYPE_CHECKING:
    from memrefkit.runtime.interpreter.device import Device
    from memrefkit.runtime.interpreter.program import Program

#: What runs an op: the program alone, an iteration of a parallel loop, or a thread of a launch.
Mode = Literal["serial", "parallel", "thread"]

#: Python compiles at most 20 loops inside each other. A deeper op gets a function of its own.
_MOST_DEPTH = 16


class Probe:
    """Writes lines of its own around each op that is no terminator, to watch or to steer a run."""

    def watches(self, op: Operation) -> bool:
        """Whether it has lines for a scalar op that matter even in a nest that runs on arrays."""
        return False

    def before(self, compiler: Compiler, op: Operation) -> None:
        pass

    def after(self, compiler: Compiler, op: Operation) -> None:
        pass


class Compiler:
    """Writes one Python function. Its methods take and give values as Python's text for them."""

    def __init__(self, program: Program, code: Code) -> None:
        self.program, self.code = program, code
        #: Whether the next lines may run often, so that longer and faster ones pay.
        self.is_in_loop = False
        self.mode: Mode = "serial"
        #: The set that holds the stack memory of the innermost scope.
        self.allocas = "None"
        #: Each op that is the scope of some stack memory.
        self._scopes: set[Operation] = set()
        self._names: dict[Value, str] = {}
        self._written_regions: set[Region] = set()
        self._region_depth = 0
        #: For each region of several blocks around here: its variable, and each block's number.
        self._block_numbers: list[tuple[str, dict[Block, int]]] = []
        self._watches: dict[Block, LoopWatch] = {}
        #: The line before each loop around here, and how many are around each definition.
        self._loop_entries: list[int] = []
        self._loop_depths: dict[str, int] = {}
        #: The line after each memref's definition.
        self._definitions: dict[Value, int] = {}
        self._descriptors: dict[Value, tuple[str, Layout]] = {}

    @property
    def device(self) -> Device:
        """For an op that only a thread can run."""
        if self.mode != "thread":
            raise Unsupported("it is not inside a launch")
        return self.program.device

    def sized(self, type: TypeT) -> TypeT:
        """A scalable vector with the lanes that it has in this run; any other type itself."""
        return scaled(type, self.program.vscale()) if getattr(type, "scalable", ()) else type

    # Values

    def name(self, value: Value) -> str:
        """The value's variable, or its constant."""
        name = self._names.get(value)
        if name is None:
            name = self._names[value] = self.code.new_name()
        return name

    def names(self, values: Iterable[Value]) -> list[str]:
        return [self.name(value) for value in values]

    def define(self, value: Value, expression: str) -> None:
        self.code.line(f"{self.name(value)} = {expression}")

    def define_constant(self, value: Value, constant: object) -> None:
        self._names[value] = self.code.constant(constant)

    def apply(self, op: Operation, function: Callable[..., Any], *arguments: str) -> None:
        """Call a function that returns the op's one result, or else all of them."""
        call = self.code.call(function, *arguments)
        self.code.line(f"{', '.join(self.names(op.results))} = {call}" if op.results else call)

    def descriptor(self, memref: Value) -> tuple[str, Layout]:
        """Variables for the parts of `MemRef.unpacked`, which are set where it is defined."""
        if memref not in self._descriptors:
            assert isinstance(memref.type, MemRefType)
            window, offset, *rest = (self.code.new_name() for _ in range(2 + 2 * memref.type.rank))
            sizes, strides = tuple(rest[::2]), tuple(rest[1::2])
            parts = f"{window}, ({tuple_of(sizes)}, {tuple_of(strides)}, {offset})"
            self.code.add_to_line(
                self._definitions[memref], f"{parts} = {self.name(memref)}.unpacked()"
            )
            self._descriptors[memref] = window, Layout(sizes, strides, offset)
        return self._descriptors[memref]

    def _note_definitions(self, values: Iterable[Value]) -> None:
        for value in values:
            self._loop_depths[self.name(value)] = len(self._loop_entries)
            if isinstance(value.type, MemRefType):
                self._definitions[value] = self.code.reserve_line()

    # Functions

    def function(self, function: FunctionLike, mode: Mode) -> None:
        signature, self.mode = function.signature, mode
        self.is_in_loop = mode == "thread"
        try:
            for type in (*signature.inputs, *signature.results):
                check_type(type)
        except Unsupported as reason:
            self.program.refuse(function, reason)
        self._scopes = set(_scopes_in(function))
        results = [self.code.new_name() for _ in signature.results]
        with self.generator(self.names(function.arguments), results):
            self._count_step()
            self.region(function.regions[0], results)

    @contextmanager
    def generator(self, parameters: Sequence[str], results: Sequence[str]) -> Iterator[None]:
        with self.code.block(f"def {self.code.name}({', '.join(parameters)})"):
            yield
            self.code.line(f"return {tuple_of(results)}")
            self.code.line("yield")

    def call(self, function: str, arguments: Sequence[str], results: Iterable[Value]) -> None:
        self.code.line(
            f"{tuple_of(self.names(results))} = yield {function}({', '.join(arguments)})"
        )

    def outline(
        self, op: Operation, write: Callable[[Compiler], None], results: Sequence[Value] = ()
    ) -> tuple[str, list[str]]:
        """A function that `write` fills with an op or its regions, and the arguments for it."""
        used = dict.fromkeys(value for one in op.walk() for value in one.operands)
        free = defined_outside([op], used)
        is_in_loop, mode = self.is_in_loop, self.mode
        self._written_regions.update(op.regions)

        def write_function(inner: Compiler) -> None:
            inner.is_in_loop, inner.mode, inner._scopes = is_in_loop, mode, self._scopes
            inner.allocas = inner.code.new_name()
            with inner.generator([inner.allocas, *inner.names(free)], inner.names(results)):
                inner._note_definitions(free)
                write(inner)

        return self.program.add_function(op, write_function), [self.allocas, *self.names(free)]

    # Ops

    def _op(self, op: Operation) -> None:
        code = self.code
        code.op = op
        try:
            is_deep = max(code.depth, self._region_depth) >= _MOST_DEPTH
            if is_deep and op.regions and not op.is_terminator:
                self.call(*self.outline(op, lambda inner: inner._op(op), op.results), op.results)
            elif (probe := self.program.options.probe) and not op.is_terminator:
                probe.before(self, op)
                self._handle(op)
                code.op = op
                probe.after(self, op)
            else:
                self._handle(op)
        except Unsupported as reason:
            self.program.refuse(op, reason)
        except VerifyError as error:  # MLIR accepts it, but it has no meaning
            reason_given = error.diagnostic.message.removeprefix(f"'{op.name}' op ")
            self.program.refuse(op, Unsupported(reason_given))
        except STOPS as cause:
            raise error_at(op, cause) from None
        code.op = op
        self._note_definitions(op.results)

    def _handle(self, op: Operation) -> None:
        for value in () if isinstance(op, OpaqueOp) else (*op.operands, *op.results):
            check_type(self.sized(value.type))
        if self.mode != "serial" and touches_memory(op):
            self.note_site(op)
        for handler in handlers_of(cast("Any", type(op))):
            handler(self, op)
        # The regions of a terminator are for the op around it to run.
        regions = [one for one in op.regions if one.blocks and not op.is_terminator]
        if not self._written_regions.issuperset(regions) or any(
            result not in self._names for result in op.results
        ):
            raise Unsupported

    def note_site(self, op: Operation) -> None:
        """A race names the op that was noted last."""
        if self.mode != "serial":
            races = self.program.races
            self.code.line(f"{self.code.constant(races)}.site = {races.site_of(op)}")

    # Regions

    @contextmanager
    def loop(self, header: str) -> Iterator[None]:
        """Each loop of the program is written through this."""
        outer, self.is_in_loop = self.is_in_loop, True
        self._loop_entries.append(self.code.reserve_line())
        with self.code.block(header):
            self._count_step()
            yield
        self._loop_entries.pop()
        self.is_in_loop = outer

    def _count_step(self) -> None:
        if budget := self.program.options.budget:
            name = self.code.constant(budget)
            self.code.line(f"{name}.left -= 1")
            self.code.line(f"if {name}.left < 0: {name}.refill()")

    def is_invariant(self, name: str) -> bool:
        """Whether it is known before the innermost loop."""
        depth = len(self._loop_entries)
        return (self._loop_depths.get(name, depth) if name.isidentifier() else 0) < depth

    def before_loop(self, expression: str) -> str:
        """A variable for an expression of invariants that cannot fail."""
        name = self.code.new_name()
        self.code.add_to_line(self._loop_entries[-1], f"{name} = {expression}")
        return name

    def region(self, region: Region, results: Sequence[str] = ()) -> None:
        """Run a region whose arguments are set. What it yields goes to `results`, if any."""
        if not region.blocks:
            return
        code, op, outer = self.code, self.code.op, self.allocas
        self._written_regions.add(region)
        self._region_depth += 1
        if is_scope := region.parent in self._scopes:
            # Weak, or an alloca in a `while` would pile up memory that nothing can reach.
            self.allocas = code.named(code.call(WeakSet))
        if isinstance(region.parent, ThreadBody):
            self._attribute_memory(region.parent)
        entry = region.blocks[0]
        if entry.last and entry.last.successors:
            self._blocks(reverse_postorder(entry), results)
        else:
            self._block(entry, results)
        if is_scope:
            code.line(code.call(release_all, self.allocas, code.constant(region.parent)))
        self._region_depth -= 1
        code.op, self.allocas = op, outer

    def _attribute_memory(self, op: ThreadBody) -> None:
        from memrefkit.runtime.interpreter.interfaces.allocations import (
            allocate,  # which imports us
        )

        try:
            for value in (*op.workgroup_memory, *op.private_memory):
                check_type(value.type)
                allocate(self, op, Allocate(value, on_stack=True), value in op.workgroup_memory)
        except Unsupported as reason:
            self.program.refuse(op, reason)

    def _blocks(self, blocks: Sequence[Block], results: Sequence[str]) -> None:
        def write_block(number: int) -> None:
            self._block(block := blocks[number], results)
            if not (block.last and block.last.successors):
                self.code.line("break")

        variable, numbers = self.code.new_name(), {block: at for at, block in enumerate(blocks)}
        self._block_numbers.append((variable, numbers))
        for header, watch in watches_of_cycles(self, numbers).items():
            self._watches[header] = watch
            watch.write_entry()
        write_block(0)  # to which nothing branches
        with self.loop("while True"):
            self.code.switch(variable, range(1, len(blocks)), write_block)
        self._block_numbers.pop()

    def go_to(self, source: Block, block: Block, values: Iterable[Value]) -> None:
        variable, numbers = self._block_numbers[-1]
        self.code.assign(self.names(block.arguments), self.names(values))
        self.code.line(f"{variable} = {numbers[block]}")
        if watch := self._watches.get(block):
            (watch.write_trip if numbers[block] <= numbers[source] else watch.write_entry)()

    def _block(self, block: Block, results: Sequence[str]) -> None:
        self._note_definitions(block.arguments)
        dying = _tensors_by_last_user(block)
        for op in block:
            self._op(op)
            self.code.forget(self.names(dying.get(op, ())))
        if (passed := passed_by(block)) is None:
            return
        if results and len(passed) != len(results):
            raise Unsupported(f"its region yields {len(passed)} values, not {len(results)}")
        if block.parent_op in self._scopes and isinstance(block.parent_op, FunctionLike):
            memrefs = self.names(one for one in passed if isinstance(one.type, BaseMemRefType))
            self.code.line(self.code.call(check_not_returned, self.allocas, *memrefs))
        self.code.assign(results, self.names(passed))


def defined_outside(ops: Iterable[Operation], values: Iterable[Value]) -> list[Value]:
    inside = [one for op in ops for one in op.walk()]
    owners = {*inside, *(block for op in inside for one in op.regions for block in one.blocks)}
    return [value for value in values if value.owner not in owners]


def touches_memory(op: Operation) -> bool:
    has_memref = any(isinstance(value.type, BaseMemRefType) for value in op.operands)
    return (has_memref and not op.is_pure) or isinstance(op, CallLike)


def _tensors_by_last_user(block: Block) -> dict[Operation, list[Value]]:
    """Of those that only ops of the block use. Their memory can go after that op."""
    tensors = [one for op in block for one in op.results if isinstance(one.type, BaseTensorType)]
    positions = {op: at for at, op in enumerate(block)} if tensors else {}
    dying: dict[Operation, list[Value]] = {}
    for tensor in tensors:
        users = list(tensor.users)
        if users and all(user in positions and user is not block.last for user in users):
            dying.setdefault(max(users, key=positions.__getitem__), []).append(tensor)
    return dying


def _scopes_in(function: FunctionLike) -> Iterator[Operation]:
    for op in function.walk():
        if isinstance(op, ThreadBody) and op.private_memory:
            yield op
        if any(isinstance(result.type, BaseMemRefType) for result in op.results) and any(
            isinstance(effect, Allocate) and effect.on_stack for effect in op.effects()
        ):
            yield next((one for one in op.ancestors() if one.is_allocation_scope), function)
