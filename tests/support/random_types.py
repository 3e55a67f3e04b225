"""Random memref types as text. The arithmetic here is its own, and only has to be mostly right."""

from typing import NamedTuple

HUGE = (2**31, 2**32, 2**62, 2**63 - 1, 3 * 2**61)
SIZES = (1, 1, 1, 1, 2, 3, 4, 4, 6, 8, 16, 0, None, None)
STRIDES = (1, 1, 1, 2, 3, 4, 8, 16, 64, 0, -1, -4, None, None)
OFFSETS = (0, 0, 0, 1, 2, 5, 64, -3, None)
ELEMENTS = ("f32", "f32", "f32", "i32", "i8", "index", "f16", "ui8", "vector<4xf32>")
SPACES = ("", "", "", "", "1", "3", "1 : i32", '"fast"', "#gpu.address_space<workgroup>")


def spell(number):
    """None is `?`."""
    return "?" if number is None else str(number)


def _wrap(number):
    number = (number + 2**63) % 2**64 - 2**63
    return None if number == -(2**63) else number


def times(first, second):
    if 0 in (first, second):
        return 0
    return None if None in (first, second) else _wrap(first * second)


def plus(first, second):
    return None if None in (first, second) else _wrap(first + second)


def dense_strides(shape, innermost=1):
    strides = []
    for size in reversed(shape):
        strides.insert(0, innermost)
        innermost = times(innermost, size or None)
    return strides


class Memref(NamedTuple):
    """`spelling` is "plain", "strided", "unranked", or the text of a layout."""

    shape: list
    strides: list
    offset: int | None
    element: str
    space: str
    spelling: str

    @property
    def rank(self):
        return len(self.shape)

    def __str__(self):
        sizes = "".join(f"{spell(size if size is None else abs(size))}x" for size in self.shape)
        strided = f"strided<[{', '.join(map(spell, self.strides))}], offset: {spell(self.offset)}>"
        layout = {"plain": "", "unranked": "", "strided": strided}.get(self.spelling, self.spelling)
        start = ("*x" if self.spelling == "unranked" else sizes) + self.element
        return f"memref<{', '.join(filter(None, (start, layout, self.space)))}>"


class Types:
    def __init__(self, random):
        self.random = random
        self.pick = random.choice

    def chance(self, probability):
        return self.random.random() < probability

    def number(self, usual):
        return self.pick(HUGE if self.chance(0.02) else usual)

    def numbers(self, usual, count):
        return [self.number(usual) for _ in range(count)]

    def plain(self, rank=None):
        shape = self.numbers(SIZES, self.pick((0, 1, 2, 2, 3, 3, 4)) if rank is None else rank)
        element, space = self.pick(ELEMENTS), self.pick(SPACES)
        return Memref(shape, dense_strides(shape), 0, element, space, "plain")

    def memref(self, rank=None):
        type = self.plain(rank)
        if self.chance(0.4):
            return type
        strides = dense_strides(type.shape, self.pick((1, 1, 2, None)))
        if self.chance(0.5):
            strides = self.numbers(STRIDES, type.rank)
        return self.spelt(type._replace(strides=strides, offset=self.number(OFFSETS)))

    def any_memref(self):
        return self.plain()._replace(spelling="unranked") if self.chance(0.15) else self.memref()

    def spelt(self, type):
        """The type with its strides written in one way or another."""
        is_dense = (type.strides, type.offset) == (dense_strides(type.shape), 0)
        if self.chance(0.5 if is_dense else 0.03):
            return type._replace(spelling="plain")
        if self.chance(0.03):
            return type._replace(spelling=self._odd_map(type.rank))
        return type._replace(spelling=self._strided_map(type) if self.chance(0.2) else "strided")

    def _strided_map(self, type):
        symbols, terms = [], []
        for dim, number in [(None, type.offset), *enumerate(type.strides)]:
            if number is None:
                number = f"s{len(symbols)}"
                symbols.append(number)
            terms.append(str(number) if dim is None else f"d{dim} * {number}")
        if self.chance(0.5):
            self.random.shuffle(terms)
        return _affine_map(type.rank, symbols, [" + ".join(terms)])

    def _odd_map(self, rank):
        dims = [f"d{dim}" for dim in range(rank)]
        last = dims[-1] if dims else "7"
        choices = (
            dims,
            dims[::-1],
            [*dims[:-1], f"{last} floordiv 4", f"{last} mod 4"],
            [" + ".join([*dims[:-1], f"{last} mod 4"])],
            [" + ".join([*dims[:-1], f"({last} floordiv 2) * 2 + {last} mod 2"])],
        )
        return _affine_map(rank, ["s0"] * self.chance(0.3), self.pick(choices))

    def changed(self, numbers, usual):
        """The list with one entry replaced, or two of them swapped."""
        numbers = list(numbers)
        if numbers:
            first, second = (self.random.randrange(len(numbers)) for _ in range(2))
            if self.chance(0.3):
                numbers[first], numbers[second] = numbers[second], numbers[first]
            else:
                numbers[first] = self.number(usual)
        return numbers

    def nearly(self, type, probability=0.45):
        """The type, perhaps with one field changed, and spelt anew."""
        if self.chance(probability):
            changes = (
                {"shape": self.changed(type.shape, SIZES)},
                {"strides": self.changed(type.strides, STRIDES)},
                {"strides": self.changed(type.strides, STRIDES)},
                {"offset": self.number(OFFSETS)},
                {"element": self.pick(ELEMENTS)},
                {"space": self.pick(SPACES)},
                {"shape": [1, *type.shape], "strides": [self.number(STRIDES), *type.strides]},
                {"shape": type.shape[1:], "strides": type.strides[1:]},
            )
            type = type._replace(**self.pick(changes))
        elif type.spelling in ("plain", "strided") and self.chance(0.7):
            return type
        return self.spelt(type)


def _affine_map(rank, symbols, results):
    dims = ", ".join(f"d{dim}" for dim in range(rank))
    return f"affine_map<({dims})[{', '.join(symbols)}] -> ({', '.join(results)})>"
