"""From one set of sizes on which a function runs, to others that test it better."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from random import Random
from typing import NamedTuple

from memrefkit.comparing.search import Attempt, Point, Variable, furthest

#: Sizes that can only change together.
Group = tuple[Variable, ...]

_MOST_SUBSETS, _MOST_PARTNERS = 500, 100
#: The product of all sizes that is aimed at, and that is allowed so as to pass the end of a tile.
_USUAL_VOLUME, _LARGEST_VOLUME = 8000, 60_000


def varied(
    anchor: Point, groups: Sequence[Group], attempt: Attempt, tile: int, rng: Random
) -> Iterator[Point]:
    """Points that do not fail: small, ragged, even, of ones, and long in each dim in turn."""
    if not groups:
        return
    bounded = [group for group in groups if attempt(shifted(anchor, group, 9))]
    walk, count = _Walk(groups, bounded, attempt), len(groups)
    # One size may be that of several loops, as in a square matrix.
    depth = max(count, min(sum(one.is_size for one in anchor), 3))
    side = round(_USUAL_VOLUME ** (1 / depth))
    if (tile + 3) ** depth <= _LARGEST_VOLUME:
        side = max(side, tile + 3)
    side = max(min(side, 2 * tile + 7), 3)
    odd = [size for size in range(side, 2, -1) if size % 2 or side < 8] * count
    even = tile if tile <= side else 1 << side.bit_length() - 1
    smalls = [*range(2, min(count + 2, 6))] * count

    yield (small := walk.toward(anchor, rng.sample(smalls[:count], count)))
    yield walk.tightened(walk.toward(small, rng.sample(odd[:count], count)), rng)
    yield walk.toward(small, [even * 2 if even * 2 <= side else even] * count)
    yield walk.toward(small, [1] * count)
    for long in rng.sample(groups, min(count, 8)):
        is_square = len({one.argument for one in long}) < len(long)
        length = tile + 3 if is_square and tile > 8 else 2 * tile + 3
        length = max(length, 3 * small[long[0]])
        targets = [length if group is long else small[group[0]] for group in groups]
        yield walk.tightened(walk.toward(small, targets), rng)
    yield walk.tightened(walk.toward(small, [rng.randint(1, side) for _ in groups]), rng)
    yield walk.toward(small, [odd[0]] * count)


def shifted(point: Point, group: Group, amount: int) -> Point:
    return {**point, **{one: point[one] + amount for one in group}}


def _scaled(point: Point, group: Group, first: int) -> Point:
    """With the `first` of the group set, and the others in proportion."""
    old = max(point[group[0]], 1)
    return {**point, **{one: point[one] * first // old for one in group}}


def groups_of(anchor: Point, attempt: Attempt) -> list[Group]:
    """Found by trial, so ties of more than three sizes that are equal may be taken for one."""
    sizes = [one for one in anchor if one.is_size]

    def can_move(group: Group, point: Point) -> bool:
        return not (attempt(shifted(point, group, 1)) and attempt(shifted(point, group, -1)))

    groups: list[Group] = [(one,) for one in sizes if not attempt(shifted(anchor, (one,), 1))]
    # A window can grow only once the image has.
    roomy = shifted(anchor, tuple(one for (one,) in groups), 4)
    roomy = anchor if attempt(roomy) else roomy
    equal: dict[int, list[Variable]] = {}
    for one in sizes:
        if (one,) not in groups:
            equal.setdefault(anchor[one], []).append(one)
    stuck: list[Group] = []
    for left in equal.values():
        for subset in islice(_subsets(left), _MOST_SUBSETS):
            if can_move(subset, roomy):
                groups.append(subset)
                left[:] = [one for one in left if one not in subset]
        if left:
            (groups if can_move(tuple(left), roomy) else stuck).append(tuple(left))
    # What is left is tied to something unequal: by a padding, a factor or a product.
    units = list(dict.fromkeys([*stuck, *((one,) for one in anchor if not one.is_lower_end)]))
    for start in [*stuck, *((one,) for some in stuck for one in some)]:
        if any(start[0] in group for group in groups):
            continue
        others = [unit for unit in units if set(unit).isdisjoint(start)]
        partners = (some for count in range(3) for some in combinations(others, count))
        for some in islice(partners, _MOST_PARTNERS):
            group = tuple(dict.fromkeys(sum(some, start)))
            doubled = _scaled(anchor, group, 2 * anchor[start[0]])
            if not attempt(shifted(anchor, group, 1)) or not attempt(doubled):
                groups.append(group)
                break
    return groups


def _subsets(left: list[Variable]) -> Iterator[Group]:
    """Of what is `left` at the time: the small ones, and those of one dim in all arguments."""
    for count in 1, 2, None, 3:
        dims = sorted({one.dim or 0 for one in left})
        alike = [tuple(one for one in left if one.dim == dim) for dim in dims]
        for subset in combinations(tuple(left), count) if count else alike:
            if set(subset) < set(left):
                yield subset


class _Walk(NamedTuple):
    groups: Sequence[Group]
    #: Those that cannot grow at will.
    bounded: Sequence[Group]
    attempt: Attempt

    def toward(self, start: Point, targets: Sequence[int]) -> Point:
        """With the first size of each group as near to its target as it can be."""
        pairs = list(zip(self.groups, targets, strict=True))
        point = start
        for group, target in pairs:
            point = shifted(point, group, target - point[group[0]])
        if not self.attempt(point):
            return point
        # Make room for those that are bounded, and take back what they do not need.
        free = [group[0] for group in self.groups if len(group) == 1 and group not in self.bounded]
        most = max((target for group, target in pairs if group in self.bounded), default=0)
        rooms = [most, most + 4, 2 * most + 4, 4 * most] if free and most else []
        roomy = ({**point, **{one: max(point[one], room) for one in free}} for room in rooms)
        point = next((one for one in roomy if not self.attempt(one)), start)
        for group, target in sorted(pairs, key=lambda pair: pair[0] in self.bounded) * 2:
            point = self._moved(point, group, target)
        return point

    def _moved(self, point: Point, group: Group, target: int) -> Point:
        now = point[group[0]]
        nearest = furthest(point, group, target, self.attempt)
        if nearest[group[0]] == target or (len(group) == 1 and nearest[group[0]] != now):
            return nearest
        # It may have to be a multiple of something, or be a factor of the others.
        near = {*range(target, target + 8), *(now >> n for n in range(1, 8)), 2 * now, 3 * now}
        for size in sorted(near - {0}, key=lambda size: (abs(size - target), size))[:12]:
            if abs(size - target) >= abs(nearest[group[0]] - target):
                break
            if not self.attempt(scaled := _scaled(point, group, size)):
                return scaled
        return nearest

    def tightened(self, point: Point, rng: Random) -> Point:
        """With no room to spare, so that an access that goes too far is out of bounds."""
        for group in rng.sample(self.bounded, len(self.bounded)):
            limit = point[group[0]] + 40
            tight = furthest(point, group, limit, self.attempt)
            point = tight if tight[group[0]] < limit else point
        return point
