"""Running launches, and the ops that tell a thread where it is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from memrefkit.dialects import gpu
from memrefkit.ir.builtin.types import I8
from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.threads import (
    COUNT_OF,
    KNOWN_SIZES,
    Coordinate,
    Launch,
    SharedMemory,
    ThreadQuery,
    known_size,
    owner_of,
)
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.device import COORDINATES, Sizes
from memrefkit.runtime.interpreter.dialects.gpu.asynchronous import define_token
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.values.memrefs import MemRef, new_memref


@runs(gpu.LaunchOp, alone=True)
def _launch(compiler: Compiler, op: gpu.LaunchOp) -> None:
    def write(inner: Compiler) -> None:
        inner.mode, inner.is_in_loop = "thread", True
        for value, (coordinate, axis) in op.coordinates().items():
            if value.is_used:
                inner.define(value, _coordinate(inner, coordinate, axis))
        inner.region(op.body)

    function, used = compiler.outline(op, write)
    _start(compiler, op, _sizes(compiler, op), function, used)
    define_token(compiler, op)


@runs(gpu.LaunchFuncOp, alone=True)
def _launch_function(compiler: Compiler, op: gpu.LaunchFuncOp) -> None:
    kernel = compiler.program.symbols.resolve(op, op.kernel)
    if not isinstance(kernel, FunctionLike) or kernel.is_declaration:
        raise Unsupported(f"it is not known what {op.kernel} is")
    if [value.type for value in op.arguments] != list(kernel.signature.inputs):
        raise Unsupported(f"its operands are not those that {op.kernel} takes")
    sizes = compiler.code.call(partial(_as_promised, kernel), _sizes(compiler, op))
    function = compiler.program.function(kernel, "thread")
    _start(compiler, op, sizes, function, compiler.names(op.arguments))
    define_token(compiler, op)


def launch_entry(compiler: Compiler, kernel: FunctionLike) -> None:
    """Write a function that runs a kernel on the sizes that it states."""
    block, grid, cluster = [known_size(kernel, count) for count in KNOWN_SIZES]
    if not (block and grid):
        reason = "it is a kernel with no known_block_size and known_grid_size, so it needs a launch"
        compiler.program.refuse(kernel, Unsupported(reason))
        return
    sizes = Sizes(tuple(grid), tuple(block), tuple(cluster or (1, 1, 1)), 0)
    names, function = compiler.names(kernel.arguments), compiler.program.function(kernel, "thread")
    with compiler.generator(names, ()):
        _start(compiler, kernel, compiler.code.constant(sizes), function, names)


def _sizes(compiler: Compiler, op: Launch) -> str:
    levels = [compiler.names(one) for one in (op.grid_size, op.block_size, op.cluster_size)]
    shared = compiler.name(op.shared_bytes) if op.shared_bytes else "0"
    return compiler.code.call(Sizes, *[tuple_of(one or ["1"] * 3) for one in levels], shared)


def _as_promised(kernel: FunctionLike, sizes: Sizes) -> Sizes:
    for count, given in zip(KNOWN_SIZES, (sizes.block, sizes.grid, sizes.cluster), strict=True):
        if (known := known_size(kernel, count)) and tuple(known) != given:
            message = f"has the sizes {given}, but the {KNOWN_SIZES[count]} is {tuple(known)}"
            raise Fault("undefined-behavior", message)
    return sizes


def _start(
    compiler: Compiler, op: Operation, sizes: str, function: str, arguments: Sequence[str]
) -> None:
    if compiler.mode == "thread":
        raise Unsupported("a thread cannot launch others")
    code = compiler.code
    outside = {
        one for inner in op.walk() for one in inner.operands if owner_of(one.type) == "block"
    }
    own = tuple_of([name for name in compiler.names(outside) if name in arguments])
    launch = partial(compiler.program.device.launch, op)
    code.line(code.call(launch, sizes, own, function, *arguments))


def _coordinate(compiler: Compiler, coordinate: Coordinate, axis: int) -> str:
    device = compiler.code.constant(compiler.device)
    return compiler.code.call(COORDINATES[coordinate], device, str(axis))


@runs(ThreadQuery, alone=True)
def _query(compiler: Compiler, op: ThreadQuery) -> None:
    code, result = compiler.code, compiler.name(op.results[0])
    compiler.define(op.results[0], _coordinate(compiler, op.coordinate, op.axis))
    # What subgroups are like is our choice, and no fault of the program's.
    if op.limit is not None and "subgroup" not in op.coordinate and op.coordinate != "lane_id":
        is_id = op.coordinate in (*COUNT_OF, "global_id")
        failure = code.call(_exceed, result, code.constant(op.limit))
        code.line(f"if {result} > {code.constant(op.limit - is_id)}: {failure}")


def _exceed(value: int, limit: int) -> None:
    raise Fault("undefined-behavior", f"gives {value}, but its upper_bound is {limit}")


@runs(SharedMemory, alone=True)
def _shared_memory(compiler: Compiler, op: SharedMemory) -> None:
    device = compiler.device

    def new() -> MemRef:
        return new_memref(Layout.row_major([device.sizes.shared_bytes]), I8, "stack", op)

    compiler.apply(op, partial(device.of_block, SharedMemory, new))
