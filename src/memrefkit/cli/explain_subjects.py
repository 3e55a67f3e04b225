"""What `memref explain` is asked about: a type, or the buffers on a line of a file."""

from __future__ import annotations

import os
from typing import NamedTuple

from memrefkit.cli.process import CannotRun
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, ParseError
from memrefkit.ir.interfaces.values import BufferType
from memrefkit.ir.source import Source, Span
from memrefkit.ir.unresolved import defined_value
from memrefkit.ir.verification.verifier import verify
from memrefkit.parsing import parse_type
from memrefkit.report.pictures.examples import scene_at
from memrefkit.report.pictures.scene import Scene, scene_of_type
from memrefkit.report.view_chain import Link, view_chain
from memrefkit.report.wording import name_of
from memrefkit.syntax import places
from memrefkit.syntax.chunks import split_for_checking
from memrefkit.syntax.files import load_source
from memrefkit.syntax.reader import read


class Subject(NamedTuple):
    title: str
    type: BufferType
    scene: Scene | None
    chain: tuple[Link, ...] = ()


def subject_of_type(text: str) -> Subject:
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
    return _type_alone(type)


def _type_alone(type: BufferType) -> Subject:
    return Subject(str(type), type, scene_of_type(type))


def subjects_on_line(path: str, number: int) -> list[Subject]:
    source = load_source(path)
    count = len(source.line_starts) - 1 - source.text.endswith("\n")
    if not 1 <= number <= count:
        raise CannotRun(f"{path} has no line {number}; its last is {count}")
    line = source.line(number)
    end = source.line_starts[number - 1] + len(line)
    span = Span(source, end - len(line.lstrip()), end)
    ops, faulty = _read_line(source, span)
    first_ops: dict[Value, Operation] = {}
    for op in ops:
        for value in _buffers_of(op):
            first_ops.setdefault(value, op)
    subjects = []
    for value, op in first_ops.items():
        if chain := view_chain(value):
            title = f"{name_of(chain[-1].value)} : {chain[-1].type}"
            scene = scene_at(op, chain, faulty)
            subjects.append(Subject(title, chain[-1].type, scene, tuple(chain)))
    subjects = subjects or [
        _type_alone(type)
        for op in ops
        if (statement := places.of(op))
        for type in dict.fromkeys(statement.type_values.values())
        if isinstance(type, BufferType)
    ]
    if not subjects:
        raise MemrefkitError(Diagnostic("there is no memref on this line, nor a tensor", span))
    return subjects


def _read_line(source: Source, line: Span) -> tuple[list[Operation], list[Operation]]:
    """The ops that begin on the line or else run through it, and the module's faulty ops."""
    chunks = [one for one in split_for_checking(source.text) if one.start <= line.start <= one.end]
    if not chunks or not line.text or line.text.startswith(("//", "}")):
        return [], []
    reading = read(source, chunks[0].start, chunks[0].end, chunks[0].dump is not None)
    for error in reading.diagnostics:
        if error.rule == "syntax" and error.span and line.start <= error.span.start <= line.end:
            raise ParseError(error)
    ops = [op for op in places.written_ops(reading.module) if line.start <= op.offset < line.end]
    around = places.op_at(reading.module, line.start)
    faulty = [*reading.faulty, *[one.op for one in verify(reading.module).diagnostics if one.op]]
    return ops or ([around] if around else []), faulty


def _buffers_of(op: Operation) -> list[Value]:
    """What the op makes; or else what it uses; or else the arguments of its body."""
    arguments = [value for region in op.regions for b in region.blocks[:1] for value in b.arguments]
    for values in op.results, map(defined_value, op.operands), arguments:
        if buffers := [value for value in values if isinstance(value.type, BufferType)]:
            return buffers
    return []
