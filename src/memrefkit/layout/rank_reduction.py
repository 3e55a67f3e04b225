"""Which unit dims a rank-reducing subview drops. Answers are sorted tuples of dims."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from memrefkit.layout.strided import Layout, Number, drop_dims

Dims = tuple[int, ...]


def _unmatched(
    sizes: Sequence[Number], full: Sequence[object], kept: Sequence[object]
) -> Dims | None:
    # Matching greedily loses nothing: an equal entry further on could stand in for this one.
    # Going right to left drops the leftmost of equal dims, as MLIR does.
    dropped = []
    waiting = len(kept)
    for dim in reversed(range(len(full))):
        if waiting and full[dim] == kept[waiting - 1]:
            waiting -= 1
        elif sizes[dim] == 1:
            dropped.append(dim)
        else:
            return None
    return None if waiting else tuple(reversed(dropped))


def dropped_by_shape(sizes: Sequence[Number], reduced_sizes: Sequence[Number]) -> Dims | None:
    """A choice of unit dims whose removal leaves `reduced_sizes`, if there is one."""
    return _unmatched(sizes, sizes, reduced_sizes)


def dropped_dims(full: Layout, reduced: Layout) -> Dims | None:
    """A choice of unit dims whose removal leaves both the sizes and the strides of `reduced`."""
    return _unmatched(full.sizes, _dims_of(full), _dims_of(reduced))


def _dims_of(layout: Layout) -> list[tuple[Number, Number]]:
    return list(zip(layout.sizes, layout.strides, strict=True))


def mlir_dropped_dims(full: Layout, reduced: Layout) -> Dims | None:
    """MLIR 22's choice, or None where it finds a "mismatch of result layout" in the strides.

    It counts equal strides and ignores the shape, so it can be wrong either way.
    """
    dropped = dropped_by_counting(full, reduced)
    is_right = dropped is not None and drop_dims(full, dropped).strides == reduced.strides
    return dropped if is_right else None


def dropped_by_counting(full: Layout, reduced: Layout) -> Dims | None:
    """MLIR 22's guess, unchecked. Its lowerings make it from the strides before any steps."""
    dropped = [dim for dim, size in enumerate(full.sizes) if size == 1]
    if full.rank == reduced.rank:
        dropped = []
    elif len(dropped) != full.rank - reduced.rank:
        surplus = Counter(full.strides)
        surplus.subtract(reduced.strides)
        units, dropped = dropped, []
        for dim in units:
            if surplus[full.strides[dim]] < 0:
                return None
            if surplus[full.strides[dim]] > 0:
                surplus[full.strides[dim]] -= 1
                dropped.append(dim)
    return tuple(dropped)


def rank_reductions(full: Layout, rank: int | None = None) -> Iterator[Dims]:
    """One choice of dropped dims for each distinct reduced layout, highest rank first.

    There can be exponentially many, so they are made on demand. `rank` keeps those of one rank.
    """
    dims = _dims_of(full)
    units_before = [0]
    for size in full.sizes:
        units_before.append(units_before[-1] + (size == 1))
    counts = range(units_before[-1] + 1) if rank is None else [full.rank - rank]
    for count in counts:
        # Each state has decided the dims from `end` on. As in `dropped_dims`, the next dim kept
        # is the nearest of its kind, which makes each layout come up once.
        states: list[tuple[int, Dims]] = [(full.rank, ())]
        while states:
            end, dropped = states.pop()
            missing = count - len(dropped)
            if missing == 0:
                yield dropped
            elif missing == end == units_before[end]:
                yield (*range(end), *dropped)
            elif 0 < missing <= units_before[end]:
                choices: dict[object, tuple[int, Dims]] = {}
                for keep in range(end - 1, max(end - missing - 2, -1), -1):
                    choices.setdefault(dims[keep], (keep, (*range(keep + 1, end), *dropped)))
                    if full.sizes[keep] != 1:
                        break
                states += reversed(choices.values())
