"""Running a nest on whole arrays. On any doubt it is left to its loops, which find the fault."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from math import prod
from operator import mul
from typing import Any

import numpy as np

from memrefkit.ir.core import Block, Value
from memrefkit.ir.interfaces.control import LoopLike
from memrefkit.ir.interfaces.quantities import Extreme, Quantity, Smallest
from memrefkit.layout.affine import AffineMap, dim
from memrefkit.layout.strided import Layout
from memrefkit.runtime.interpreter.budget import Budget
from memrefkit.runtime.interpreter.compiler import Compiler, Probe
from memrefkit.runtime.interpreter.faults import Unsupported
from memrefkit.runtime.interpreter.loop_nests.nest import Element, Nest
from memrefkit.runtime.interpreter.loop_nests.polynomials import Polynomial
from memrefkit.runtime.interpreter.python_code import tuple_of
from memrefkit.runtime.interpreter.structured.indexing import Indexing
from memrefkit.runtime.interpreter.structured.whole_arrays import ArrayRun
from memrefkit.runtime.interpreter.values.arrays import unwritten_elements
from memrefkit.runtime.interpreter.values.memrefs import MemRef
from memrefkit.runtime.interpreter.values.numbers import Ints
from memrefkit.runtime.interpreter.values.tensors import Tensor

#: With fewer points in all, or at once, compiled lines are faster than NumPy's calls.
_FEWEST_POINTS, _FEWEST_AT_ONCE = 1024, 64
#: Of one loop, whose counter may become an array.
_MOST_TRIPS = 2**25
#: Below this no bound has wrapped around, and no counter does.
_FAR = 2**62


def attempt_on_arrays(compiler: Compiler, loop: LoopLike) -> str | None:
    """Write lines that try to run the nest. Gives a variable that says whether they have."""
    if compiler.mode != "serial":
        return None
    code, probe = compiler.code, compiler.program.options.probe or Probe()
    try:
        nest = Nest(loop)
        call = _call(compiler, nest)
    except Unsupported:
        return None
    # A probe may take all the trips of a single store for one.
    watched = [one for op in nest.ops for one in op.walk() if probe.watches(one)]
    if watched[1:] or any(op.results for op in watched):
        return None
    for op in watched:
        probe.before(compiler, op)
    is_done = code.named(call)
    for op in watched:
        probe.after(compiler, op)
    return is_done


def _call(compiler: Compiler, nest: Nest) -> str:
    code = compiler.code

    def text(polynomial: Polynomial) -> str:
        products = (" * ".join([str(n), *compiler.names(some)]) for some, n in polynomial.items())
        return f"({' + '.join(products) or 0})"

    def bound(quantity: Quantity) -> str:
        if isinstance(quantity, Extreme):
            pick = min if isinstance(quantity, Smallest) else max
            return code.call(pick, tuple_of(list(map(bound, quantity.choices))))
        polynomial = nest.polynomials.of(quantity)
        if any(one in nest.variables for factors in polynomial for one in factors):
            raise Unsupported
        return text(polynomial)

    def place(element: Element) -> str:
        subscripts = [tuple_of(list(map(text, parts))) for parts in element.subscripts]
        return tuple_of([compiler.name(element.memref), tuple_of(subscripts)])

    bounds = [[bound(one.lower), bound(one.upper), bound(one.step)] for one in nest.ranges]
    run = _NestRun(nest, compiler.program.options.budget)
    lists = map(tuple_of, bounds), map(place, run.elements), compiler.names(nest.captured)
    volume = " * ".join(f"({upper} - {lower})" for lower, upper, _ in bounds)
    return (
        f"{volume} >= {_FEWEST_POINTS} and {code.call(run, *[tuple_of([*one]) for one in lists])}"
    )


class _NestRun:
    """Its operands are the induction variables, the captured values, and then the `elements`."""

    def __init__(self, nest: Nest, budget: Budget | None) -> None:
        self._nest, self._budget = nest, budget
        stored = [element for element, _ in nest.stores]
        self.elements = [*(one for one in nest.loads.values() if one not in stored), *stored]
        self._first_stored = len(self.elements) - len(stored)
        self._loops = [one.loops for one in self.elements]
        self._is_loaded = [one in nest.loads.values() for one in self.elements]

    @cached_property
    def _arrays(self) -> ArrayRun | None:
        from memrefkit.dialects.scf import YieldOp
        from memrefkit.rewriting.cloning import clone

        nest, count = self._nest, len(self._nest.variables)
        scalars = [*nest.variables, *nest.captured]
        types: list[Any] = [one.memref.type for one in self.elements]
        body = Block([*(one.type for one in scalars), *(one.element_type for one in types)])
        mapping: dict[Value, Value] = dict(zip(scalars, body.arguments, strict=False))
        for value, element in nest.loads.items():
            mapping[value] = body.arguments[len(scalars) + self.elements.index(element)]
        for op in nest.computing:
            body.insert(clone(op, mapping))
        body.insert(YieldOp([mapping[value] for _, value in nest.stores]))
        loops = [*([at] for at in range(count)), *[[]] * len(nest.captured), *self._loops]
        indexings = [Indexing(AffineMap(count, 0, map(dim, some))) for some in loops]
        with suppress(Unsupported):
            return ArrayRun(body, indexings, len(nest.stores), self._budget, _FEWEST_AT_ONCE)
        return None

    def __call__(
        self, bounds: Sequence[Ints], places: Sequence[Any], captured: Sequence[Any]
    ) -> bool:
        if not all(
            -_FAR < lower < upper < _FAR and 0 < step < _FAR for lower, upper, step in bounds
        ):
            return False
        ranges, budget = [range(*one) for one in bounds], self._budget
        sizes = list(map(len, ranges))
        if (
            prod(sizes) < _FEWEST_POINTS
            or max(sizes) > _MOST_TRIPS
            or (arrays := self._arrays) is None
        ):
            return False
        views = [self._view(at, memref, parts, ranges) for at, (memref, parts) in enumerate(places)]
        steps = sum(accumulate(sizes, mul))
        if None in views or (budget and not budget.allows(steps)):
            return False
        end = budget.steps + steps if budget else 0
        counters = [
            Tensor(np.arange(*one, dtype=np.int64)) if variable.is_used else None
            for one, variable in zip(bounds, arrays.arguments, strict=False)
        ]
        if arrays([*counters, *captured, *views], sizes, ()) is None:
            return False
        if budget:
            budget.take(max(end - budget.steps, 0))
        return True

    def _view(
        self, at: int, memref: MemRef, subscripts: Sequence[Ints], ranges: Sequence[range]
    ) -> MemRef | None:
        """With a dim for each loop on which the element depends."""
        window, (sizes, strides, offset) = memref
        steps = [0] * len(ranges)
        for (*factors, rest), size, stride in zip(subscripts, sizes, strides, strict=True):
            ends = [(n * one[0], n * one[-1]) for n, one in zip(factors, ranges, strict=True)]
            if rest + sum(map(min, ends)) < 0 or rest + sum(map(max, ends)) >= size:
                return None
            offset += stride * (rest + sum(first for first, _ in ends))
            for loop, factor in enumerate(factors):
                steps[loop] += stride * factor * ranges[loop].step
        loops = self._loops[at]
        shape = tuple([len(ranges[loop]) for loop in loops])
        view = MemRef(window, Layout(shape, tuple([steps[loop] for loop in loops]), offset))
        if not view.is_in_memory or (at >= self._first_stored and not window.writable):
            return None
        return None if self._is_loaded[at] and unwritten_elements(view) is not None else view
