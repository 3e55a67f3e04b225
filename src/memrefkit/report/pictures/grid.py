"""Memory as rows of cells, with a view's elements marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from math import isqrt, prod
from typing import Literal, NamedTuple

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.layout.strided import Layout
from memrefkit.phrasing import counted
from memrefkit.report.pictures.coverage import coverage
from memrefkit.report.pictures.scene import Scene

MOST_ROWS, MOST_COLUMNS = 32, 64
_MOST_LISTED = 20_000
_SHORT_ROW = 16

#: "none" is past the end of the memory; "outside" is there too, but the view reaches it.
Mark = Literal["none", "free", "partial", "full", "outside"]
Index = tuple[int, ...]


class Cell(NamedTuple):
    mark: Mark
    #: The index of the view's element there, such as `0,3`; `*` is any, and `+` adds others.
    label: str = ""


class Grid(NamedTuple):
    #: Each row with the position in memory of its first element.
    rows: list[tuple[int, list[Cell]]]
    #: How many positions make one row of memory.
    pitch: int
    #: How many rows and columns of memory a cell stands for.
    cell_height: int
    cell_width: int
    buffer_name: str | None = None
    examples: tuple[str, ...] = ()
    #: A position that the view reaches and the buffer does not have.
    overrun: int | None = None

    @property
    def cells(self) -> list[Cell]:
        return [cell for _, cells in self.rows for cell in cells]

    @property
    def caption(self) -> list[str]:
        memory = f"the memory of {self.buffer_name}" if self.buffer_name else "memory"
        lines = [f"{memory}, {counted(self.pitch, 'element')} to a row"]
        if self.cell_height * self.cell_width > 1:
            height, width = counted(self.cell_height, "row"), counted(self.cell_width, "column")
            lines[0] += f"; a cell is {height} by {width}"
        if self.examples:
            lines.append(f"as an example, with {', '.join(self.examples)}")
        if self.overrun is not None:
            lines.append(f"the view reaches position {self.overrun}, outside the buffer")
        return lines


def grid_of_scene(scene: Scene) -> Grid:
    """Raises `TooIrregular` for the rare large view that has no pattern in the rows."""
    view = scene.view
    low, high = view.bounds if 0 not in view.sizes else (0, 0)
    end = scene.buffer.bounds[1]
    pitch = _pitch(scene, max(high, end, -low))
    if not scene.is_whole:
        end = -(-max(high, end) // pitch) * pitch
    frame = _Frame(min(low, 0), max(high, end), end, pitch)
    moving = [size if stride else min(size, 1) for size, stride in zip(*view[:2], strict=True)]
    if prod(moving) <= _MOST_LISTED and frame.height == frame.width == 1:
        grid = frame.listing([(view.address(index), _label(view, index)) for index in _all(moving)])
    else:
        moved = view._replace(offset=view.offset - frame.start)
        grid = frame.grid(coverage(moved, pitch, frame.height, frame.width), {})
    overrun = low if low < 0 else high - 1 if high > end else None
    return grid._replace(buffer_name=scene.buffer_name, examples=scene.examples, overrun=overrun)


def grid_of_map(type: MemRefType) -> Grid | None:
    """For a small type with any affine map. Several results index a row-major array."""
    sizes = [size for size in type.shape if isinstance(size, int)]
    layout = type.affine_map
    if layout.num_symbols or len(sizes) != type.rank or not 0 < prod(sizes) <= _MOST_LISTED:
        return None
    indices = list(_all(sizes))
    try:
        images = [layout.evaluate(index) for index in indices]
    except ZeroDivisionError:
        return None
    array = Layout.row_major([max(max(column), 0) + 1 for column in zip(*images, strict=True)])
    addresses = [array.address(image) for image in images]
    low, high = min(*addresses, 0), max(*addresses, 0) + 1
    rows = array if array.rank > 1 else Layout.row_major(sizes)
    frame = _Frame(low, high, high, _pitch(Scene(rows, rows), high - low))
    labels = [",".join(map(str, index)) for index in indices]
    return frame.listing(list(zip(addresses, labels, strict=True)))


def _all(sizes: Sequence[int]) -> Iterator[Index]:
    return iter(()) if 0 in sizes else product(*map(range, sizes))


def _label(view: Layout, index: Index) -> str:
    parts = zip(index, view.sizes, view.strides, strict=True)
    return ",".join("*" if size > 1 and not stride else str(at) for at, size, stride in parts)


def _pitch(scene: Scene, length: int) -> int:
    """A row is as long as a stride of the buffer, or else of the view, so that columns line up."""
    ideal = max(isqrt(2 * length), _SHORT_ROW)
    for layout in scene.buffer, scene.view:
        steps = sorted({abs(s) for size, s in zip(*layout[:2], strict=True) if size > 1 and s})
        outer: list[int] = steps[1:]
        if outer:
            fitting = [p for p in outer if p <= MOST_COLUMNS and length <= p * MOST_ROWS]
            return min(fitting or outer, key=lambda pitch: max(pitch / ideal, ideal / pitch))
    step = max((abs(s) for size, s in zip(*scene.view[:2], strict=True) if size > 1), default=0)
    if length <= 2 * _SHORT_ROW:
        return max(length, 1)
    pitch = 1 << (ideal.bit_length() - 1)
    return step * max(pitch // step, 1) if 0 < step <= MOST_COLUMNS * pitch else pitch


class _Frame:
    """The rows that hold the positions `low` up to `high`, of which 0 up to `end` exist."""

    def __init__(self, low: int, high: int, end: int, pitch: int) -> None:
        self._end, self._pitch = end, pitch
        self.height = max(-(-(-(-high // pitch) - low // pitch) // MOST_ROWS), 1)
        self.width = -(-pitch // MOST_COLUMNS)
        band = self.height * pitch
        self.start = low // band * band
        self._row_starts = range(self.start, high, band)

    def listing(self, elements: Sequence[tuple[int, str]]) -> Grid:
        """The grid for these addresses, each with its label."""
        labels = {}
        for address, label in reversed(elements):
            labels[address] = label + "+" * (address in labels)
        counts = Counter(map(self._cell_of, labels))
        is_scaled = self.height * self.width > 1
        return self.grid(counts, {} if is_scaled else labels)

    def _cell_of(self, address: int) -> tuple[int, int]:
        row, column = divmod(address - self.start, self._pitch)
        return row // self.height, column // self.width

    def grid(self, counts: Counter[tuple[int, int]], labels: dict[int, str]) -> Grid:
        rows = []
        for row, start in enumerate(self._row_starts):
            cells = [
                Cell(self._mark(counts[row, column], start, left), labels.get(start + left, ""))
                for column, left in enumerate(range(0, self._pitch, self.width))
            ]
            rows.append((start, cells))
        return Grid(rows, self._pitch, self.height, self.width)

    def _mark(self, count: int, start: int, left: int) -> Mark:
        width = min(self.width, self._pitch - left)
        whole_rows, rest = divmod(self._end - start, self._pitch)
        capacity = min(whole_rows, self.height) * width
        if whole_rows < self.height:
            capacity += min(max(rest - left, 0), width)
        if start < 0 or capacity <= 0:
            return "outside" if count else "none"
        return "full" if count >= capacity else "partial" if count else "free"
