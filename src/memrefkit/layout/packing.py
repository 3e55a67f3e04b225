"""The order of a layout's dims in memory, and whether it has gaps or repeats. Integers only."""

from __future__ import annotations

from memrefkit.layout.strided import Layout


def dimension_order(layout: Layout) -> list[int]:
    """The dims from the outermost in memory to the innermost, whichever way each one runs."""
    sizes, strides, _ = layout
    return sorted(range(layout.rank), key=lambda dim: (-abs(strides[dim]), sizes[dim] <= 1))


def packed(layout: Layout) -> Layout:
    """The layout at offset 0 with the same order of dims and no gaps. A zero stride stays."""
    strides = [0] * layout.rank
    run = 1
    for dim in reversed(dimension_order(layout)):
        if layout.strides[dim]:
            strides[dim] = run
            run *= max(layout.sizes[dim], 1)
    return Layout(layout.sizes, tuple(strides))


def may_repeat(layout: Layout) -> bool:
    """False only if no two elements share an address."""
    if 0 in layout.sizes:
        return False
    reach = 0
    for dim in reversed(dimension_order(layout)):
        if layout.sizes[dim] > 1 and abs(layout.strides[dim]) <= reach:
            return True
        reach += (layout.sizes[dim] - 1) * abs(layout.strides[dim])
    return False


def is_dense(layout: Layout) -> bool:
    """Whether the elements fill one range of addresses, each once and in any order."""
    return layout.span == layout.num_elements and not may_repeat(layout)


def same_steps(first: Layout, second: Layout) -> bool:
    """Whether two layouts of one shape agree on each stride that an address depends on."""
    return 0 in first.sizes or all(
        size == 1 or ours == theirs
        for size, ours, theirs in zip(first.sizes, first.strides, second.strides, strict=True)
    )
