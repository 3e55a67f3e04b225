"""The ops whose syntax or attributes have changed between releases."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from math import prod

from memrefkit.dialects.memref import ExpandShapeOp
from memrefkit.dialects.memref.atomics import RENAMED_KINDS
from memrefkit.dialects.memref.slices import STATIC_LISTS
from memrefkit.fixes.old_reductions import merged_reductions
from memrefkit.fixes.statement_text import (
    StatementText,
    Upgrade,
    addition_to,
    inside,
)
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.schema import SEGMENT_SIZES
from memrefkit.ir.source import Span
from memrefkit.ir.unresolved import UnresolvedValue
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL


class FreshNames:
    """Names for values that a chunk does not have, and that no other fix for it adds."""

    def __init__(self, chunk: Span) -> None:
        self._chunk = chunk
        self._numbers: dict[str, Iterator[int]] = {}

    @cached_property
    def _taken(self) -> set[str]:
        return set(re.findall(r"%[\w$.-]+", self._chunk.text))

    def new(self, stem: str) -> str:
        numbers = self._numbers.setdefault(stem, count())
        names = (f"%{stem}_{number}" if number else f"%{stem}" for number in numbers)
        return next(name for name in names if name not in self._taken)


def of_form(text: StatementText, names: FreshNames) -> Iterator[Upgrade]:
    op = text.op
    if isinstance(op, ExpandShapeOp):
        yield from _output_shape(text, op, names)
    if text.is_generic:
        yield from _attributes(text)
        if op.name == "memref.assume_alignment":
            yield from _missing_result(text)
    elif op.name in ("memref.atomic_rmw", "affine.parallel"):
        yield from _atomic_kinds(text)
    elif op.name == "scf.parallel":
        yield from merged_reductions(text)
    elif "alignment" in op.attributes:
        yield from _alignment(text)


def _output_shape(text: StatementText, op: ExpandShapeOp, names: FreshNames) -> Iterator[Upgrade]:
    if "output_shape" in text.origin.tokens or "static_output_shape" in text.entries:
        return
    if not (op.operands and op.results and isinstance(op.result_type, MemRefType)):
        return
    problem = "release 22 needs an 'output_shape' on 'memref.expand_shape'"
    shape = op.result_type.shape
    # The reader has supplied the dynamic sizes if they follow from the source's.
    is_known = len(op.dynamic_sizes) == shape.count(DYNAMIC)
    has_faulty_source = DYNAMIC in shape and isinstance(op.source, UnresolvedValue)
    if not is_known or has_faulty_source or (text.is_generic and not text.dictionaries):
        advice = "add output_shape [...], with a value for each dynamic size"
        yield Upgrade(text.name, problem, advice, ())
        return
    statements: list[str] = []
    values = list(_dynamic_sizes(text, op, names, statements)) if op.dynamic_sizes else []
    edits = [text.insertion_before(statements)] if statements else []
    if text.is_generic:
        numbers = ", ".join(str(DYNAMIC_SENTINEL if size is DYNAMIC else size) for size in shape)
        clause = f"static_output_shape = array<i64{': ' * bool(shape)}{numbers}>"
        edits.append(addition_to(text.dictionaries[0], clause))
        if values and (colon := text.index(":")) is not None:
            edits.append(addition_to(text.parts[0], ", ".join(values)))
            edits.append(addition_to(text.parts[colon + 1], ", ".join(["index"] * len(values))))
    else:
        pending = iter(values)
        sizes = [next(pending) if size is DYNAMIC else str(size) for size in shape]
        clause = f"output_shape [{', '.join(sizes)}]"
        edits.append(Edit(text.parts[1].end, text.parts[1].end, f" {clause}"))
    yield Upgrade(text.name, problem, f"add {clause}", edits)


def _dynamic_sizes(
    text: StatementText, op: ExpandShapeOp, names: FreshNames, statements: list[str]
) -> Iterator[str]:
    """The name of each dynamic size; the statements that compute them are added to the list."""

    def define(stem: str, expression: str) -> str:
        name = names.new(stem)
        statements.append(f"{name} = {expression}")
        return name

    source = (inside(text.parts[0])[0] if text.is_generic else text.parts[0]).text
    written = text.origin.written_types(op)
    type = written[-2].span.text if len(written) > 1 else op.source_type
    for dim, group in enumerate(op.reassociation):
        sizes = [op.result_type.shape[inner] for inner in group]
        if DYNAMIC in sizes:
            index = define(f"c{dim}", f"arith.constant {dim} : index")
            size = define("dim", f"memref.dim {source}, {index} : {type}")
            if (divisor := prod(size for size in sizes if isinstance(size, int))) > 1:
                constant = define(f"c{divisor}", f"arith.constant {divisor} : index")
                size = define("size", f"arith.divsi {size}, {constant} : index")
            yield size


def _attributes(text: StatementText) -> Iterator[Upgrade]:
    """Attributes of the generic form that the reader has brought up to date."""
    op, entries = text.op, text.entries
    edits: list[Edit] = []
    old = []

    def rewrite(name: str, new: str, value: object = None, after: str = "") -> None:
        entry = entries[name]
        old.append(f"'{name}'")
        spelt = f"{new} = {entry.value.text if value is None else value}{after}"
        edits.append(Edit(entry.name.start, entry.value.end, spelt))

    segments = op.attributes.get(SEGMENT_SIZES)
    entry = entries.get("operand_segment_sizes")
    # Release 22 passes over the old value, which does no harm if there are no operands.
    if entry and entry.value.text.startswith("dense") and segments and op.operands:
        rewrite("operand_segment_sizes", SEGMENT_SIZES, segments)
    for name in STATIC_LISTS:
        is_array = name in entries and entries[name].value.text[0] == "["
        if is_array and str(value := op.attributes.get(name)).startswith("array"):
            rewrite(name, name, value)
    if op.name == "affine.for" and "lower_bound" in entries and "lower_bound" not in op.attributes:
        rewrite("lower_bound", "lowerBoundMap")
        rewrite("upper_bound", "upperBoundMap", None, f", {SEGMENT_SIZES} = {segments}")
    if op.name == "func.func" and "type" in entries and "function_type" not in entries:
        rewrite("type", "function_type")
    if edits:
        problem = f"release 22 does not take this spelling of {', '.join(old)}"
        advice = f"write {', '.join(edit.text for edit in edits)}"
        yield Upgrade(Span(text.source, edits[0].start, edits[0].end), problem, advice, edits)


def _missing_result(text: StatementText) -> Iterator[Upgrade]:
    arrow, written = text.index("->"), text.origin.written_types(text.op)
    if (
        arrow is not None
        and len(written) == 1
        and (results := text.parts[arrow + 1]).text[0] == "("
    ):
        type = written[0].span.text
        problem = "in release 22 'memref.assume_alignment' has a result"
        yield Upgrade(
            results, problem, f"write -> {type}", [Edit(results.start, results.end, type)]
        )


def _atomic_kinds(text: StatementText) -> Iterator[Upgrade]:
    kinds = text.parts[:1]
    if text.op.name == "affine.parallel":
        keyword = text.index("reduce")
        kinds = [] if keyword is None else inside(text.parts[keyword + 1])
    for kind in kinds:
        if new := RENAMED_KINDS.get(old := kind.text.strip('"')):
            edit = Edit(kind.start, kind.end, kind.text.replace(old, new))
            problem = f"release 22 has no kind '{old}'; it is now '{new}'"
            yield Upgrade(kind, problem, f"write {new}", [edit])


def _alignment(text: StatementText) -> Iterator[Upgrade]:
    if (keyword := text.index("alignment")) is None:
        return
    parts = text.parts
    last = keyword + 2 + (parts[keyword + 2].text == "-")
    clause = Span(text.source, parts[keyword].start, parts[last].end)
    edit = Edit(clause.start, clause.end, f"{{{clause.text}}}")
    following = parts[last + 1] if last + 1 < len(parts) else None
    if following is not None and following.text[0] == "{":
        gap = text.source.text[clause.end : following.start].lstrip(" \t")
        comma = ", " if inside(following) else ""
        edit = Edit(clause.start, following.start + 1, f"{gap}{{{clause.text}{comma}")
    problem = "release 22 takes the alignment only in braces; later releases write it so"
    edits = [] if "alignment" in text.entries else [edit]
    yield Upgrade(clause, problem, f"write {{{clause.text}}}", edits)
