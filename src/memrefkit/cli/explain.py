"""`memref explain`."""

from __future__ import annotations

import argparse
import os
import re
import sys
from typing import NamedTuple

from memrefkit.cli.process import CannotRun
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, ParseError
from memrefkit.ir.interfaces.values import BufferType
from memrefkit.ir.source import Source, Span
from memrefkit.ir.unresolved import defined_value
from memrefkit.ir.verification.verifier import verify
from memrefkit.parsing import parse_type
from memrefkit.report.layout_facts import address_formula, fact_lines
from memrefkit.report.pictures.as_svg import grid_svg
from memrefkit.report.pictures.as_text import grid_lines
from memrefkit.report.pictures.coverage import TooIrregular
from memrefkit.report.pictures.examples import scene_at
from memrefkit.report.pictures.grid import Grid, grid_of_map, grid_of_scene
from memrefkit.report.pictures.scene import Scene, scene_of_type
from memrefkit.report.terminal import BOLD, Terminal
from memrefkit.report.text import render
from memrefkit.report.text_safety import printable
from memrefkit.report.view_chain import Link, chain_lines, view_chain
from memrefkit.report.wording import name_of
from memrefkit.syntax import places
from memrefkit.syntax.chunks import split_for_checking
from memrefkit.syntax.files import load_source
from memrefkit.syntax.reader import read

EXAMPLE = """\
memref explain 'memref<4x4xf32, strided<[16, 1], offset: 36>>'
memref explain tile.mlir:4 --svg tile.svg"""


class _Subject(NamedTuple):
    title: str
    type: BufferType
    scene: Scene | None
    chain: tuple[Link, ...] = ()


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
        subjects = _on_line(place[1], int(place[2])) if place else [_of_type(options.subject)]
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


def _of_type(text: str) -> _Subject:
    if "<" not in text:
        hint = f"; add a line, as in {text}:1" if os.path.isfile(text) else ""
        raise CannotRun(f"expected a memref type or FILE:LINE, but got '{text}'{hint}")
    try:
        type = parse_type(text)
    except ParseError as error:
        if error.diagnostic.span:
            error.diagnostic.span.source.path = "<type>"
        raise
    if not isinstance(type, BufferType):
        raise MemrefkitError(f"'{type}' is not a memref type, nor a tensor type")
    return _Subject(str(type), type, scene_of_type(type))


def _on_line(path: str, number: int) -> list[_Subject]:
    source = load_source(path)
    count = len(source.line_starts) - 1 - source.text.endswith("\n")
    if not 1 <= number <= count:
        raise CannotRun(f"{path} has no line {number}; its last is {count}")
    line = source.line(number)
    end = source.line_starts[number - 1] + len(line)
    span = Span(source, end - len(line.lstrip()), end)
    ops, errors, faulty = _read_line(source, span)
    users = {value: op for op in reversed(ops) for value in _memrefs_of(op)}
    values = dict.fromkeys(value for op in ops for value in _memrefs_of(op))
    subjects = [
        _Subject(
            f"{name_of(last.value)} : {last.type}",
            last.type,
            scene_at(users[value], chain, faulty),
            (*chain,),
        )
        for value in values
        for chain in [view_chain(value)]
        for last in chain[-1:]
    ] or [
        _Subject(str(type), type, scene_of_type(type))
        for op in ops
        if (statement := places.of(op))
        for type in dict.fromkeys(statement.type_values.values())
        if isinstance(type, BufferType)
    ]
    if not subjects and errors:
        raise ParseError(errors[0])
    if not subjects:
        raise MemrefkitError(Diagnostic("there is no memref on this line, nor a tensor", span))
    return subjects


def _read_line(
    source: Source, line: Span
) -> tuple[list[Operation], list[Diagnostic], list[Operation]]:
    """The ops that begin on the line or else run through it, its syntax errors, and faulty ops."""
    chunks = [one for one in split_for_checking(source.text) if one.start <= line.start <= one.end]
    if not chunks or not line.text or line.text.startswith(("//", "}")):
        return [], [], []
    reading = read(source, chunks[0].start, chunks[0].end, chunks[0].dump is not None)
    ops = [op for op in places.written_ops(reading.module) if line.start <= op.offset < line.end]
    around = places.op_at(reading.module, line.start)
    errors = [
        error
        for error in reading.diagnostics
        if error.rule == "syntax" and error.span and line.start <= error.span.start <= line.end
    ]
    faulty = [*reading.faulty, *[one.op for one in verify(reading.module).diagnostics if one.op]]
    return [] if errors else ops or ([around] if around else []), errors, faulty


def _memrefs_of(op: Operation) -> list[Value]:
    """What the op makes; or else what it uses; or else the arguments of its body."""
    arguments = [value for region in op.regions for b in region.blocks[:1] for value in b.arguments]
    for values in op.results, map(defined_value, op.operands), arguments:
        if memrefs := [value for value in values if isinstance(value.type, BufferType)]:
            return memrefs
    return []


def _grid(subject: _Subject) -> Grid | str:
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


def _lines(subject: _Subject, terminal: Terminal, is_drawn: bool) -> list[str]:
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


def _save(subject: _Subject, path: str) -> None:
    grid, type = _grid(subject), subject.type
    if not isinstance(grid, Grid):
        raise MemrefkitError(f"no picture: {grid}")
    heading = [subject.title]
    if isinstance(type, MemRefType) and type.strided is not None:
        heading.append(address_formula(type, type.strided))
    with open(path, "w", encoding="utf-8", newline="\n") as file:
        file.write(grid_svg(grid, heading))
