"""A grid as SVG, on its own white ground so that it reads on any page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from textwrap import wrap

from memrefkit.report.pictures.grid import Grid, Mark
from memrefkit.report.text_safety import printable

_FILLS: dict[Mark, str] = {
    "free": "#e8ebef",
    "partial": "#93b8ec",
    "full": "#1f63c6",
    "outside": "#cf222e",
}
_MEANINGS: dict[Mark, str] = {"partial": "partly in the view", "outside": "outside the buffer"}
_INK, _FAINT_INK = "#1f2328", "#59636e"
_FONT = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace"
_TEXT_SIZE, _LABEL_SIZE = 13, 10
#: The width of a character, as a part of the font's size.
_ADVANCE = 0.61
_LINE, _PADDING, _WIDEST_GRID, _LONGEST_LINE = 19, 16, 900, 110


def grid_svg(grid: Grid, heading: Sequence[str]) -> str:
    """A picture under the lines of `heading`, the first of which is its title."""
    picture = _Picture()
    picture.paragraph(heading[:1], f'fill="{_INK}" font-weight="bold"')
    picture.paragraph(heading[1:], f'fill="{_INK}"')
    if grid.rows:
        picture.grid(grid)
    picture.paragraph(grid.caption, f'fill="{_FAINT_INK}"')
    picture.legend({cell.mark for cell in grid.cells})
    width, height = picture.right + _PADDING, picture.bottom + _PADDING
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" role="img" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONT}" font-size="{_TEXT_SIZE}">',
        f"<title>{escape(printable(heading[0]))}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
        *picture.elements,
        "</svg>",
    ]
    return "\n".join(lines) + "\n"


def _extent(characters: int, size: int) -> int:
    return round(characters * size * _ADVANCE)


def _text(x: int, y: int, text: object, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}"{attributes and " "}{attributes}>{escape(str(text))}</text>'


def _group(attributes: str, elements: Sequence[str]) -> Iterator[str]:
    if elements:
        yield from (f"<g {attributes}>", *elements, "</g>")


class _Picture:
    """Elements, each placed under those before it."""

    def __init__(self) -> None:
        self.elements: list[str] = []
        self.right, self.bottom = _PADDING, _PADDING - 6

    def paragraph(self, lines: Sequence[str], attributes: str) -> None:
        for line in lines:
            for part in wrap(printable(line), _LONGEST_LINE, break_on_hyphens=False):
                self.bottom += _LINE
                self.right = max(self.right, _PADDING + _extent(len(part), _TEXT_SIZE))
                self.elements.append(_text(_PADDING, self.bottom, part, attributes))

    def grid(self, grid: Grid) -> None:
        columns = len(grid.rows[0][1])
        longest = max(len(cell.label) for cell in grid.cells)
        width = max(_extent(longest, _LABEL_SIZE) + 10, 24)
        is_labelled = longest > 0 and width * columns <= _WIDEST_GRID
        width = width if is_labelled else min(24, _WIDEST_GRID // columns)
        height = min(width, 24)
        margin = _extent(max(len(str(start)) for start, _ in grid.rows), _LABEL_SIZE)
        left, top = _PADDING + margin + 6, self.bottom + 30
        spacing = 1
        while spacing * width < _extent(len(str(grid.pitch - 1)), _LABEL_SIZE) + 6:
            spacing *= 2
        column_numbers = [
            _text(left + column * width + width // 2, top - 5, column * grid.cell_width)
            for column in range(0, columns, spacing)
        ]
        row_starts, labels = [], []
        for row, (start, cells) in enumerate(grid.rows):
            y, baseline = top + row * height, top + row * height + height // 2 + 3
            row_starts.append(_text(left - 6, baseline, start))
            x = left
            for mark, run in groupby(cell.mark for cell in cells):
                length = len(list(run)) * width
                if mark != "none":
                    place = f'x="{x}" y="{y}" width="{length}" height="{height}"'
                    self.elements.append(f'<rect {place} fill="{_FILLS[mark]}"/>')
                x += length
            labels += [
                _text(left + column * width + width // 2, baseline, cell.label)
                for column, cell in enumerate(cells)
                if is_labelled and cell.label
            ]
        right, bottom = left + columns * width, top + len(grid.rows) * height
        rules = [f"M{x} {top}V{bottom}" for x in range(left, right + 1, width)]
        rules += [f"M{left} {y}H{right}" for y in range(top, bottom + 1, height)]
        self.elements.append(f'<path d="{"".join(rules)}" stroke="#ffffff" stroke-width="2"/>')
        small = f'font-size="{_LABEL_SIZE}" text-anchor='
        self.elements += _group(f'{small}"middle" fill="{_FAINT_INK}"', column_numbers)
        self.elements += _group(f'{small}"end" fill="{_FAINT_INK}"', row_starts)
        self.elements += _group(f'{small}"middle" fill="#ffffff"', labels)
        self.right, self.bottom = max(self.right, right), bottom + 2

    def legend(self, marks: set[Mark]) -> None:
        for mark, meaning in _MEANINGS.items():
            if mark in marks:
                self.bottom += _LINE
                place = f'x="{_PADDING}" y="{self.bottom - 11}" width="12" height="12"'
                self.elements.append(f'<rect {place} fill="{_FILLS[mark]}"/>')
                self.elements.append(
                    _text(_PADDING + 18, self.bottom, meaning, f'fill="{_FAINT_INK}"')
                )
