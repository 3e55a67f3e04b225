"""The body of a structured op as steps on whole arrays, if all its ops have such a form."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from memrefkit.ir.builtin.attributes import FloatAttr, IntegerAttr
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.interfaces.arithmetic import Arithmetic, ConstantLike
from memrefkit.ir.interfaces.control import RegionChoice, passed_by
from memrefkit.ir.interfaces.effects import Elements, Read
from memrefkit.ir.interfaces.quantities import AffineResult
from memrefkit.ir.interfaces.structured import LoopIndex
from memrefkit.ir.interfaces.values import Computation
from memrefkit.layout.affine import AffineBinary, AffineConstant
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.operators.array import lanes_function
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.arrays import Lanes, either, scalar_array
from memrefkit.runtime.interpreter.values.numbers import is_number

#: With these, the order of the two operands does not matter, and `folded` keeps that of floats.
_COMBINERS = frozenset(
    "addf mulf maximumf minimumf addi muli andi ori xori maxs maxu mins minu".split()  # noqa: SIM905
)


class Step(NamedTuple):
    op: Operation
    #: From `Lanes` to `Lanes`, or to a list of them for several results.
    function: Callable[..., Any]
    operands: Sequence[Value]


class ArrayBody:
    """Raises `Unsupported` for a body that has to run point by point."""

    def __init__(self, body: Block, output_count: int) -> None:
        self.yielded = passed_by(body) or ()
        self.constants: dict[Value, Lanes] = {}
        self.counters: dict[Value, int] = {}
        self.steps: list[Step] = []
        *ops, _ = body
        for op in ops:
            self._add(op)
        used = dict.fromkeys(
            [*[one for step in self.steps for one in step.operands], *self.yielded]
        )
        #: The numbers that it takes from outside, and the memrefs and tensors that it reads.
        self.captured = [one for one in used if one.owner is not body and one.op not in ops]
        if len(self.yielded) != output_count or not all(
            is_number(one.type) for one in (*body.arguments, *self.yielded)
        ):
            raise Unsupported
        outputs = body.arguments[len(body.arguments) - output_count :]
        found = list(map(_combiner, outputs, self.yielded)) if body.arguments else []
        #: If each output is only combined with a term: the ops that do so, and those terms.
        self.combiners = [one for one in found if one] if all(found) else []

    def _add(self, op: Operation) -> None:
        if not op.results or not all(is_number(one.type) for one in op.results):
            raise Unsupported
        result = op.results[0]
        if op.regions:
            self.steps.append(_choice_step(op))
        elif isinstance(op, LoopIndex):
            self.counters[result] = op.loop
        elif isinstance(op, ConstantLike) and isinstance(op.constant, IntegerAttr | FloatAttr):
            number = numbers.number_of(op.constant, result.type)
            self.constants[result] = scalar_array(number, result.type), None
        elif isinstance(op, Arithmetic) and all(is_number(one.type) for one in op.operands):
            self.steps.append(Step(op, lanes_function(TypedOperator.of(op)), op.operands))
        else:
            self.steps.append(_affine_step(op) if isinstance(op, Computation) else _load_step(op))

    def run(self, values: dict[Value, Any], skipped: Sequence[Operation] = ()) -> None:
        """Add the results of its steps to the `values`."""
        for op, function, operands in self.steps:
            if op not in skipped:
                result = function(*[values[one] for one in operands])
                if len(op.results) == 1:
                    values[op.results[0]] = result
                else:
                    values.update(zip(op.results, result, strict=True))


def _combiner(output: Value, yielded: Value) -> tuple[Arithmetic, Value] | None:
    op = yielded.op
    if not (isinstance(op, Arithmetic) and op.computes in _COMBINERS and op.parent is output.owner):
        return None
    if [use.op for use in output.uses] != [op] or len(yielded.uses) != 1:
        return None
    return op, op.operands[op.operands[0] is output]


def _choice_step(op: Operation) -> Step:
    """Both branches run. Where one is not taken, its inputs count as unwritten: no fault."""
    guard, *others = op.guards() if isinstance(op, RegionChoice) else [None]
    if not isinstance(guard, Value) or others != [None]:
        raise Unsupported
    if any(len(region.blocks) != 1 for region in op.regions):
        raise Unsupported
    branches = [ArrayBody(region.blocks[0], len(op.results)) for region in op.regions]
    captured = list(dict.fromkeys(one for branch in branches for one in branch.captured))
    selects = [
        lanes_function(TypedOperator("select", (guard.type, one.type, one.type), (one.type,)))
        for one in op.results
    ]

    def choose(condition: Lanes, *inputs: Lanes) -> Any:
        yielded = []
        for branch, is_off in zip(branches, (~condition[0], condition[0]), strict=True):
            values = dict(branch.constants)
            for value, (array, unwritten) in zip(captured, inputs, strict=True):
                flags = either(unwritten, is_off, condition[1])
                is_indexed = not is_number(value.type)
                values[value] = (array, unwritten) if is_indexed else _of_one_shape(array, flags)
            branch.run(values)
            yielded.append([values[one] for one in branch.yielded])
        results = [
            select(condition, *pair) for select, *pair in zip(selects, *yielded, strict=True)
        ]
        return results if len(results) > 1 else results[0]

    return Step(op, choose, [guard, *captured])


def _affine_step(op: Computation) -> Step:
    formula = op.formulas().get(op.results[0])
    if len(op.results) != 1 or not isinstance(formula, AffineResult):
        raise Unsupported
    operands = [one for one in formula.operands if isinstance(one, Value)]
    expr, dims = formula.map.results[formula.position], formula.map.num_dims
    divisors = [
        one.rhs for one in expr.walk() if isinstance(one, AffineBinary) and one.kind not in "+*"
    ]
    is_safe = all(isinstance(one, AffineConstant) and one.value > 0 for one in divisors)
    if not is_safe or len(operands) != len(formula.operands):
        raise Unsupported

    def apply(*inputs: Lanes) -> Lanes:
        values = [one for one, _ in inputs]
        result = np.asarray(expr.evaluate(values[:dims], values[dims:]), np.int64)
        return _of_one_shape(result, either(*[unwritten for _, unwritten in inputs]))

    return Step(op, apply, operands)


def _load_step(op: Operation) -> Step:
    effects = list(op.effects())
    read = effects[0] if len(effects) == 1 else None
    if not isinstance(read, Read) or read.data is not op.results[0] or read.alignment:
        raise Unsupported
    block = read.elements
    if not isinstance(block, Elements) or block.extents or read.is_atomic:
        raise Unsupported
    indices = [one for one in block.indices if isinstance(one, Value)]
    if len(indices) != len(block.indices):
        raise Unsupported
    return Step(op, _gather, [read.value, *indices])


def _gather(source: Lanes, *indices: Lanes) -> Lanes:
    """Like a scalar load, it faults on an unwritten element; but not at an unwritten index."""
    values, unwritten = source
    is_lost = either(*[flags for _, flags in indices])
    key = tuple([one if is_lost is None else np.where(is_lost, 0, one) for one, _ in indices])
    for index, size in zip(key, values.shape, strict=True):
        if np.min(index) < 0 or np.max(index) >= size:
            raise Fault("out-of-bounds", f"reads out of bounds for the size {size}")
    if unwritten is not None and np.any(unwritten[key] & (True if is_lost is None else ~is_lost)):
        raise Fault("uninitialized-read", "reads an element that has never been written")
    return _of_one_shape(values[key], is_lost)


def _of_one_shape(values: Any, unwritten: Any) -> Lanes:
    if unwritten is None:
        return values, None
    values, unwritten = np.broadcast_arrays(values, unwritten)
    return values, unwritten
