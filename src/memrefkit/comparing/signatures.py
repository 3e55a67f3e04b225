"""Matching the arguments and results of a function to those that a pass has left it with."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice, product
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from memrefkit import limits
from memrefkit.comparing.execution import Inputs, Observation, Output
from memrefkit.comparing.probes import GARBAGE
from memrefkit.comparing.vector_elements import element_of, lane_dims
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import IndexType, IntegerType
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.errors import InvalidArgumentError
from memrefkit.runtime.interpreter.values.quota import count_without_zeros
from memrefkit.runtime.interpreter.values.tensors import fits_shape

_MOST_MATCHES = 32


class Placement(NamedTuple):
    """Where the elements of a value of the old type are in one of the new type."""

    type: Type
    #: They are in the same order, under another shape.
    is_reshaped: bool = False
    #: They are where the old type's layout put them, less the `offset`.
    map: AffineMap | None = None
    offset: int = 0

    def to_new(self, array: Array) -> Array:
        shape: Sequence[Any] = getattr(self.type, "shape", ())
        if self.map is not None:
            places = self._places(array.shape)
            sizes = [
                int(place.max(initial=0)) + 1 if size is DYNAMIC else size
                for size, place in zip(shape, places, strict=True)
            ]
            if count_without_zeros(sizes) > limits.COMPARE_ELEMENTS:
                what = f"the number of elements of '{self.type}'"
                raise InvalidArgumentError(limits.exceeded(what, limits.COMPARE_ELEMENTS))
            old, array = array, np.zeros(sizes, array.dtype)
            try:
                array[places] = old
            except IndexError:
                raise InvalidArgumentError(f"the old layout reaches past '{self.type}'") from None
        elif self.is_reshaped:
            try:
                array = array.reshape([-1 if size is DYNAMIC else size for size in shape])
            except ValueError:
                raise InvalidArgumentError(
                    f"{array.size} elements do not fill '{self.type}'"
                ) from None
        element = element_of(self.type)
        return (
            array.view(dtype_of(element)) if isinstance(element, IntegerType | IndexType) else array
        )

    def to_old(self, array: Array, shape: tuple[int, ...]) -> Array:
        """An array that cannot have that shape keeps its own."""
        if self.map is not None:
            places = self._places(shape)
            fits = all((one < size).all() for one, size in zip(places, array.shape, strict=True))
            return np.asarray(array[places]) if fits else array
        return (
            array.reshape(shape) if self.is_reshaped and array.size == math.prod(shape) else array
        )

    def _places(self, shape: tuple[int, ...]) -> tuple[Array, ...]:
        assert self.map is not None
        indices = list(np.indices(shape))
        return tuple(
            np.broadcast_to(one.evaluate(indices) - self.offset, shape) for one in self.map.results
        )


class Slot(NamedTuple):
    """An argument or a result of the new function."""

    is_result: bool
    position: int
    placement: Placement

    def of(self, observation: Observation) -> Output | None:
        return (observation.results if self.is_result else observation.arguments)[self.position]

    def __str__(self) -> str:
        return f"{'result' if self.is_result else 'argument'} {self.position + 1}"


class Match(NamedTuple):
    #: What each old argument has become; None if it was unused, and is gone.
    arguments: Sequence[Slot | None]
    #: Where each old result is to be found.
    results: Sequence[Slot]

    def inputs_for(self, inputs: Inputs, expected: Observation) -> Inputs:
        """The inputs as the new function takes them. An out-argument starts as garbage."""
        given = {
            slot.position: slot.placement.to_new(array)
            for slot, array in zip(self.arguments, inputs.arguments, strict=True)
            if slot
        }
        for slot, (values, _, _) in zip(self.results, expected.results, strict=True):
            if not slot.is_result and slot.position not in given:
                garbage = np.full(
                    values.nbytes, GARBAGE[0] if values.dtype != bool else 1, np.uint8
                )
                given[slot.position] = slot.placement.to_new(
                    garbage.view(values.dtype).reshape(values.shape)
                )
        return inputs._replace(arguments=[given[at] for at in range(len(given))])


def matches(old: FunctionLike, new: FunctionLike) -> list[Match]:
    """The ways in which the signatures can correspond, the likeliest first."""
    return list(islice(_matches(old, new), _MOST_MATCHES))


def _matches(old: FunctionLike, new: FunctionLike) -> Iterator[Match]:
    olds, news = old.signature.inputs, new.signature.inputs
    for positions in _argument_positions(old, len(news)):
        choices: list[Sequence[Slot | None]] = [
            [None] if at is None else [Slot(False, at, one) for one in _placements(type, news[at])]
            for type, at in zip(olds, positions, strict=True)
        ]
        extra = [at for at in range(len(news)) if at not in positions]
        if not all(isinstance(news[at], BaseMemRefType) for at in extra):
            continue
        results = list(islice(_result_slots(old.signature.results, new, extra), _MOST_MATCHES))
        # A pass treats all its arguments alike, so the last choices are as likely as the first.
        alike = [[some[-1] for some in choices]] if all(choices) and results else []
        for arguments in (*islice(product(*choices), _MOST_MATCHES // 2), *alike):
            yield from (Match(tuple(arguments), slots) for slots in results)
            if all(len(some) == 1 for some in choices):
                break


def _argument_positions(old: FunctionLike, count: int) -> Iterator[Sequence[int | None]]:
    """Out-arguments come last or first, and only unused arguments go."""
    added = count - len(old.arguments)
    for start in dict.fromkeys([0, added]) if added >= 0 else ():
        yield range(start, start + len(old.arguments))
    used = [at for at, value in enumerate(old.arguments) if value.is_used]
    if len(used) <= count and len(used) < len(old.arguments) and added < 0:
        yield [used.index(at) if at in used else None for at in range(len(old.arguments))]


def _result_slots(
    olds: Sequence[Type], new: FunctionLike, extra: Sequence[int], returned: int = 0
) -> Iterator[tuple[Slot, ...]]:
    """Results keep their order, whether they stay, become `extra` arguments, or are dropped."""
    inputs, results = new.signature.inputs, new.signature.results
    to_drop = len(olds) - len(extra) - len(results) + returned
    if to_drop < 0 or not olds:
        yield from [()] * (to_drop == 0)
        return
    # Each way: the slot's kind and position, and the out-arguments and results that are then left.
    ways = [(True, returned, extra, returned + 1)] * (returned < len(results))
    ways += [(False, at, extra[1:], returned) for at in extra[:1]]
    ways += [
        (False, at, extra, returned)
        for at in reversed(range(len(inputs)))
        if to_drop and at not in extra
    ]
    for is_result, at, later_extra, later_returned in ways:
        for placement in _placements(olds[0], (results if is_result else inputs)[at]):
            for rest in _result_slots(olds[1:], new, later_extra, later_returned):
                yield Slot(is_result, at, placement), *rest


def _placements(old: Type, new: Type) -> list[Placement]:
    if old == new:
        return [Placement(new)]
    if not _are_alike(element_of(old), element_of(new)):
        return []
    before, after = _shape(old), _shape(new)
    if before is None or after is None:
        return [Placement(new)]
    found = []
    if fits_shape(before, after):
        found.append(Placement(new))
    if lane_dims(old):
        return found
    if isinstance(old, MemRefType) and isinstance(new, MemRefType) and not old.has_identity_layout:
        found += _by_layout(old, new)
    if len(before) != len(after) and _is_regrouping(before, after):
        found.append(Placement(new, is_reshaped=True))
    return found


def _by_layout(old: MemRefType, new: MemRefType) -> list[Placement]:
    """As `normalize-memrefs` and flattening leave the memory as it is."""
    map = old.affine_map
    is_packed = new.has_identity_layout or (new.is_strided and tuple(new.strides) == (1,))
    if map.num_symbols or len(map.results) != new.rank or not is_packed:
        return []
    return [Placement(new, map=map, offset=new.offset)] if isinstance(new.offset, int) else []


def _is_regrouping(first: Sequence[Any], second: Sequence[Any]) -> bool:
    """Whether one shape merges neighbouring dims of the other, and `second` can be worked out."""
    if DYNAMIC in first or DYNAMIC in second:
        return second.count(DYNAMIC) == 1 or (DYNAMIC not in second and DYNAMIC in first)
    edges = [{1, *accumulate(shape, mul)} for shape in (first, second)]
    return math.prod(first) == math.prod(second) and (edges[0] <= edges[1] or edges[1] <= edges[0])


def _shape(type: Type) -> Sequence[Any] | None:
    """None if it is unranked."""
    return getattr(type, "shape", None if element_of(type) is not type else ())


def _are_alike(old: Type, new: Type) -> bool:
    if isinstance(old, IntegerType | IndexType) and isinstance(new, IntegerType | IndexType):
        return old.width == new.width
    return old == new
