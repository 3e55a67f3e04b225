"""A grid in ASCII."""

from __future__ import annotations

from memrefkit.report.pictures.grid import Cell, Grid, Mark
from memrefkit.report.terminal import CYAN, FAINT, RED, Terminal

_WIDTH_IN_A_FILE = 120
_SIGNS: dict[Mark, str] = {"none": " ", "free": ".", "partial": "+", "full": "#", "outside": "!"}
_STYLES: dict[Mark, str] = {"partial": CYAN, "full": CYAN, "outside": RED}
_MEANINGS: dict[Mark, str] = {
    "full": "in the view",
    "partial": "partly in the view",
    "outside": "in the view, but outside the buffer",
}


def grid_lines(grid: Grid, terminal: Terminal) -> list[str]:
    """Each of the view's elements shows its index, if the lines have room for that."""
    if not grid.rows:
        return ["the buffer is empty"]
    margin = max(len(str(start)) for start, _ in grid.rows)
    room = ((terminal.columns or _WIDTH_IN_A_FILE) - margin - len("   |")) // len(grid.rows[0][1])
    longest = max(len(_text(cell, is_labelled=True)) for cell in grid.cells)
    is_labelled = longest < room and any(cell.label for cell in grid.cells)
    width = longest + 1 if is_labelled else 2 if room >= 2 and grid.cell_width == 1 else 1
    lines = grid.caption
    for start, cells in grid.rows:
        drawn = [
            terminal.paint(_text(cell, is_labelled).rjust(width), _STYLES.get(cell.mark, FAINT))
            for cell in cells
        ]
        lines.append(f"  {start:>{margin}} |{''.join(drawn)}".rstrip())
    marks = {cell.mark for cell in grid.cells}
    legend = [
        f"{_SIGNS[mark]} {meaning}"
        for mark, meaning in _MEANINGS.items()
        if mark in marks and not (is_labelled and mark == "full")
    ]
    if is_labelled and any(cell.label.endswith("+") for cell in grid.cells):
        legend.append("+ other elements lie here too")
    return [*lines, "; ".join(legend)] if legend else lines


def _text(cell: Cell, is_labelled: bool) -> str:
    if not (is_labelled and cell.label):
        return _SIGNS[cell.mark]
    return cell.label + _SIGNS["outside"] * (cell.mark == "outside")
