"""Seeded numbers to fill the inputs with."""

from __future__ import annotations

import math
from enum import Enum, auto

import numpy as np
from numpy.random import Generator

from memrefkit.comparing.traits import Traits
from memrefkit.ir.builtin.types import I1, INDEX, ComplexType, IndexType, IntegerType
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.values.numbers import is_number

#: Floats of fewer bits than this round even small sums.
_AMPLE_PRECISION = 24
#: A larger array repeats them. It is a prime, so that no tile or row is like the one before.
_MOST_DRAWN = 1_000_003


class Flavour(Enum):
    """All but the last have few bits, so that sums of products are exact in any order."""

    #: Whole, of either sign, and never zero.
    SMALL = auto()
    #: Fractions below 2, on which `exp` and its kin do not saturate.
    EIGHTHS = auto()
    #: Zeros, larger numbers, and those next to the program's constants.
    EDGES = auto()
    POSITIVE = auto()
    #: For a maximum that starts from 0, or is padded with it.
    NEGATIVE = auto()
    #: All the bits of the type.
    FULL = auto()


def flavours_for(traits: Traits) -> list[Flavour]:
    if traits.needs_small_naturals:
        return [Flavour.POSITIVE]
    if (traits.precision or _AMPLE_PRECISION) < _AMPLE_PRECISION:
        return [one for one in Flavour if one not in (Flavour.EIGHTHS, Flavour.FULL)]
    return list(Flavour)


def can_fill(element: Type) -> bool:
    return is_number(element) and dtype_of(element).type is not np.void


def filled(
    shape: tuple[int, ...], element: Type, flavour: Flavour, traits: Traits, rng: Generator
) -> Array:
    drawn = _drawn_shape(shape)
    return _repeated(_drawn(drawn, max([*shape, 1]), element, flavour, traits, rng), shape)


def _drawn_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    return shape if math.prod(shape) <= _MOST_DRAWN else (_MOST_DRAWN,)


def _repeated(drawn: Array, shape: tuple[int, ...]) -> Array:
    return drawn if drawn.shape == shape else np.resize(drawn, shape)


def _drawn(
    shape: tuple[int, ...],
    longest: int,
    element: Type,
    flavour: Flavour,
    traits: Traits,
    rng: Generator,
) -> Array:
    """The `longest` dim is taken for the length of a sum."""
    if element == I1:
        # An `and` or an `or` of many must come out either way.
        chance = {Flavour.POSITIVE: 0.97, Flavour.NEGATIVE: 0.03}.get(flavour, 0.5)
        return np.asarray(rng.random(shape) < chance)
    if flavour is Flavour.NEGATIVE and getattr(element, "signedness", "") != "u":
        positive = _drawn(shape, longest, element, Flavour.POSITIVE, traits, rng)
        return np.asarray(-positive, positive.dtype)
    if isinstance(element, IntegerType | IndexType):
        return wrapped(_integers(shape, element, flavour, traits, rng), element)
    values = _floats(shape, longest, flavour, traits, rng)
    if isinstance(element, ComplexType):
        values = values + 1j * _floats(shape, longest, flavour, traits, rng)
    with np.errstate(all="ignore"):
        return np.asarray(values).astype(dtype_of(element))


def spanning(shape: tuple[int, ...], element: Type, ends: tuple[int, int], rng: Generator) -> Array:
    """Indices that reach both ends. Half the time none is repeated, as far as the range allows."""
    low, high = sorted(ends)
    count = math.prod(drawn := _drawn_shape(shape))
    inner = rng.choice(max(high - low - 1, 1), count, count >= high - low or rng.random() < 0.5)
    values = np.concatenate([[high, low], np.minimum(low + 1 + inner, high)])[:count]
    if count >= 2 * (high - low):  # the ends as often as the rest
        values[2:] = rng.integers(low, high + 1, max(count - 2, 0))
    return _repeated(wrapped(rng.permutation(values).reshape(drawn), element), shape)


def wrapped(integers: Array, element: Type) -> Array:
    assert isinstance(element, IntegerType | IndexType)
    spare = np.int64(64 - element.width)
    shifted = np.asarray(integers, np.int64) << spare
    if element.signedness == "u":
        return np.asarray(shifted.view(np.uint64) >> np.uint64(spare)).astype(dtype_of(element))
    return np.asarray(shifted >> spare).astype(dtype_of(element))


def _integers(
    shape: tuple[int, ...], element: Type, flavour: Flavour, traits: Traits, rng: Generator
) -> Array:
    if flavour is Flavour.FULL and traits.takes_any_integer and element != INDEX:
        return np.asarray(rng.integers(-(2**63), 2**63, shape))
    if flavour is Flavour.EDGES:
        return np.floor(_edges(shape, traits, rng))
    largest = {Flavour.POSITIVE: 7, Flavour.SMALL: 9}.get(flavour, 9 if traits.precision else 100)
    is_signed = flavour is not Flavour.POSITIVE and getattr(element, "signedness", "") != "u"
    return _whole(shape, largest, is_signed, rng)


def _floats(
    shape: tuple[int, ...], longest: int, flavour: Flavour, traits: Traits, rng: Generator
) -> Array:
    precision = traits.precision or _AMPLE_PRECISION
    if precision < _AMPLE_PRECISION:
        values = _whole(shape, 2 if precision < 11 else 3, flavour is not Flavour.POSITIVE, rng)
        # A long sum stays exact only if most of its terms are zero.
        kept = min(2**precision / 8 / longest, 1.0)
        if flavour is Flavour.EDGES:
            values = np.where(rng.random(shape) < 0.1, _edges(shape, traits, rng), values / 2)
        return np.where(rng.random(shape) < kept, values, 0.0)
    match flavour:
        case Flavour.SMALL:
            return _whole(shape, 5, True, rng)
        case Flavour.EIGHTHS:
            return _whole(shape, 15, True, rng) / 8
        case Flavour.POSITIVE:
            return _whole(shape, 16, False, rng) / 4
        case Flavour.EDGES:
            return _edges(shape, traits, rng)
    return np.asarray(rng.uniform(-1, 1, shape))


def _whole(shape: tuple[int, ...], largest: int, is_signed: bool, rng: Generator) -> Array:
    values = rng.integers(-largest if is_signed else 0, largest, shape, np.int8)
    return np.asarray(values + (values >= 0))


def _edges(shape: tuple[int, ...], traits: Traits, rng: Generator) -> Array:
    eighths = np.round(np.array([0, *traits.constants]) * 8) / 8
    constants, way = rng.choice(eighths, shape), rng.integers(0, 5, shape)
    near = constants + rng.integers(-1, 2, shape)
    beyond = constants * rng.choice([-2, -1, 2], shape)
    return np.where(way < 2, near, np.where(way < 3, beyond, rng.integers(-12, 13, shape)))
