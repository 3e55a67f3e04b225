"""Running a structured op: on whole arrays where that gives the same, and else point by point."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from math import prod
from typing import Any

from memrefkit.ir.core import Operation
from memrefkit.ir.interfaces.effects import SameSize, UnknownEffect
from memrefkit.ir.interfaces.quantities import SizeOf
from memrefkit.ir.interfaces.structured import LoopIndex, StructuredOp
from memrefkit.runtime.interpreter.compiler import Compiler
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.handlers import runs
from memrefkit.runtime.interpreter.interfaces.quantities import number, numbers
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.structured.indexing import Indexing
from memrefkit.runtime.interpreter.structured.points import PointRun
from memrefkit.runtime.interpreter.structured.whole_arrays import ArrayRun
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.tensors import Tensor


def write_size_checks(compiler: Compiler, op: Operation) -> None:
    """Of the sizes that an op needs to agree."""
    code = compiler.code
    for effect in op.effects():
        if isinstance(effect, UnknownEffect):
            raise Unsupported("the shapes of its operands are not known")
        if isinstance(effect, SameSize):
            size, needed = number(compiler, effect.size), number(compiler, effect.needed)
            failure = code.call(_refuse, code.constant(op), code.constant(effect), size, needed)
            code.line(f"if {size} != {needed}: {failure}")


def _refuse(op: Operation, effect: SameSize, size: int, needed: int) -> None:
    def place(one: SizeOf) -> str:
        return f"dim {one.dim} of operand #{op.operands.index(one.value)}"

    other = f"{place(effect.needed)} has" if isinstance(effect.needed, SizeOf) else "it needs"
    message = f"has the size {size} in {place(effect.size)}, but {other} {needed}"
    raise Fault("shape-mismatch", message)


@runs(StructuredOp, alone=True)
def _structured(compiler: Compiler, op: StructuredOp) -> None:
    write_size_checks(compiler, op)
    regions = op.regions or op.implicit_regions()
    if not regions:
        raise Unsupported("its body is not known")
    code, body = compiler.code, regions[0].blocks[0]
    indexings = list(map(Indexing, op.indexing_maps))
    touched = [at for at, one in enumerate(body.arguments) if one.is_used or at >= len(op.inputs)]
    arrays, budget = None, compiler.program.options.budget
    with suppress(Unsupported):
        arrays = ArrayRun(body, indexings, len(op.destinations), budget, fewest_free=4)

    def run_whole(operands: Sequence[Any], sizes: Sequence[int], *captured: Any) -> Any:
        if 0 in sizes:
            return operands[len(operands) - len(op.results) :]
        if budget:
            budget.points += prod(sizes)
        for at in touched:
            if isinstance(one := operands[at], MemRef | Tensor):
                shape = one.shape if isinstance(one, Tensor) else one.layout.sizes
                indexings[at].check_bounds(at, shape, sizes)
        return arrays and arrays(operands, sizes, captured)

    operands = code.named(tuple_of(compiler.names(op.operands)))
    sizes = code.named(tuple_of(numbers(compiler, op.loop_sizes())))
    captured = compiler.names(arrays.body.captured if arrays else ())
    results = code.named(code.call(run_whole, operands, sizes, *captured))
    with code.block(f"if {results} is None"):
        points = PointRun(op, body)
        held = code.named(code.call(points.in_memory, operands))
        point, yielded = code.new_name(), [code.new_name() for _ in op.destinations]
        arguments = tuple_of(compiler.names(body.arguments))
        with compiler.loop(f"for {point}, {arguments} in {code.call(points.points, held, sizes)}"):
            for inner in body:
                if isinstance(inner, LoopIndex):
                    compiler.define(inner.results[0], f"{point}[{inner.loop}]")
            compiler.region(regions[0], yielded)
            compiler.note_site(op)  # which the ops of the body have changed
            code.line(code.call(points.store, held, point, *yielded))
        code.line(f"{results} = {code.call(points.results, held)}")
        code.forget([held])
    if op.results:
        code.line(f"{tuple_of(compiler.names(op.results))} = {results}")
        code.forget([operands, results])
