"""`memref explain`."""

from __future__ import annotations

import argparse
import os
import re
import sys

from memrefkit.cli.explain_subjects import Subject, subject_of_type, subjects_on_line
from memrefkit.cli.process import CannotRun
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.diagnostics import MemrefkitError, ParseError
from memrefkit.report.layout_facts import address_formula, fact_lines
from memrefkit.report.pictures.as_svg import grid_svg
from memrefkit.report.pictures.as_text import grid_lines
from memrefkit.report.pictures.coverage import TooIrregular
from memrefkit.report.pictures.grid import Grid, grid_of_map, grid_of_scene
from memrefkit.report.terminal import BOLD, Terminal
from memrefkit.report.text import render
from memrefkit.report.text_safety import printable
from memrefkit.report.view_chain import chain_lines

EXAMPLE = """\
memref explain 'memref<4x4xf32, strided<[16, 1], offset: 36>>'
memref explain tile.mlir:4 --svg tile.svg"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "subject",
        metavar="TYPE|FILE:LINE",
        help="a memref or tensor type, or a line that has such values",
    )
    parser.add_argument("--svg", metavar="FILE", help="draw the picture in this file instead")


def run(options: argparse.Namespace) -> int:
    terminal = Terminal.of(sys.stdout)
    place = re.fullmatch(r"(.+?):(\d{1,18})(?::\d+)?:?", options.subject)
    try:
        subjects = (
            subjects_on_line(place[1], int(place[2]))
            if place
            else [subject_of_type(options.subject)]
        )
    except ParseError as error:
        print(render(error.diagnostic, Terminal.of(sys.stderr)), file=sys.stderr)
        return 1
    if options.svg is not None:
        if place and os.path.exists(options.svg) and os.path.samefile(options.svg, place[1]):
            raise CannotRun(f"--svg would overwrite the input, {place[1]}")
        _save(subjects[0], options.svg)
    is_drawn = options.svg is None
    print("\n\n".join("\n".join(_lines(subject, terminal, is_drawn)) for subject in subjects))
    return 0


def _grid(subject: Subject) -> Grid | str:
    """The picture, or why there is none."""
    type = subject.type
    if subject.chain and not subject.chain[-1].is_valid:
        return "the op is invalid, and `memref check` says why"
    if subject.scene is not None:
        try:
            return grid_of_scene(subject.scene)
        except TooIrregular:
            return "the view is large, and its elements follow no pattern in the rows"
    if not isinstance(type, MemRefType) or not isinstance(type.layout, AffineMapAttr):
        return "the type does not say where its elements lie"
    return grid_of_map(type) or "a layout without strides is drawn only if it is small and static"


def _lines(subject: Subject, terminal: Terminal, is_drawn: bool) -> list[str]:
    lines = [terminal.paint(printable(subject.title), BOLD)]
    lines += [f"  {printable(line)}" for line in fact_lines(subject.type)]
    if len(subject.chain) > 1:
        lines += ["", "views, from the buffer on"]
        lines += [f"  {printable(line)}" for line in chain_lines(subject.chain)]
    if is_drawn:
        grid = _grid(subject)
        lines += [
            "",
            *(grid_lines(grid, terminal) if isinstance(grid, Grid) else [f"no picture: {grid}"]),
        ]
    return lines


def _save(subject: Subject, path: str) -> None:
    grid, type = _grid(subject), subject.type
    if not isinstance(grid, Grid):
        raise MemrefkitError(f"no picture: {grid}")
    heading = [subject.title]
    if isinstance(type, MemRefType) and type.strided is not None:
        heading.append(address_formula(type, type.strided))
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.write(grid_svg(grid, heading))
