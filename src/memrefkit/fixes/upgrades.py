"""Release 22's spelling for what other releases write."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from memrefkit.fixes import form_upgrades, tensor_upgrades
from memrefkit.fixes.form_upgrades import FreshNames
from memrefkit.fixes.old_spelling import RULE
from memrefkit.fixes.statement_text import StatementText, Upgrade
from memrefkit.fixes.type_fields import layout_fields, split_memref
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.edits import removal
from memrefkit.syntax.spellings import SHORT_NAMES
from memrefkit.syntax.tokens import COMMENT, GAP, STRING, PastLimit, closing

_NUMBER = rf"(?:-{GAP})?(?:\w++|\?)"
_OLD_LAYOUT = rf"offset{GAP}:{GAP}{_NUMBER}{GAP},{GAP}strides{GAP}:{GAP}(\[(?:{COMMENT}|[^\]])*+\])"

#: What took the place of ops that are gone. Only the first has kept its form.
_SUCCESSORS = {"memref.clone": "bufferization.clone", "scf.foreach_thread": "scf.forall"}


class Upgrades:
    """The warnings for one chunk."""

    def __init__(self, source: Source, start: int, end: int, suspects: Sequence[Operation]) -> None:
        self._source, self._start, self._end = source, start, end
        self._suspects = suspects
        self._names = FreshNames(Span(source, start, end))

    def of_ops(self) -> Iterator[Diagnostic]:
        for op in self._suspects:
            # An op that the reader has added, such as a terminator, has another's origin.
            if getattr(op.origin, "definition", None) is not type(op):
                continue
            text = StatementText(op)
            if isinstance(op, OpaqueOp):
                upgrades = self._of_opaque(text)
            else:
                upgrades = [*self._of_name(text), *form_upgrades.of_form(text, self._names)]
            yield from (_warning(upgrade, op) for upgrade in upgrades)

    def of_layouts(self) -> Iterator[Diagnostic]:
        """These are found in the text, since aliases and opaque ops have them too."""
        text = self._source.text
        opening = re.compile(rf"{COMMENT}|{STRING}|(?<![\w$.#!@%^])(memref){GAP}<")
        for match in opening.finditer(text, self._start, self._end):
            try:
                end = closing(text, match.end() - 1, self._end) if match[1] else None
            except PastLimit:
                return
            if end is not None and text.find("strides", match.end(), end) >= 0:
                for part in split_memref(Span(self._source, match.start(), end))[1][1:]:
                    yield from (_warning(upgrade) for upgrade in _of_layout(part))

    def _of_name(self, text: StatementText) -> Iterator[Upgrade]:
        op, written = text.op, text.origin.written_name
        if written.strip('"') == op.name or "\\" in written:
            return
        problem = f"release 22 has no op '{written.strip(chr(34))}'; it is now '{op.name}'"
        if not text.is_generic and "." not in written:
            if _may_be_foreign(op) and not self._is_of_2021:
                return
            if written in SHORT_NAMES:
                around = next(_custom_ops_around(op), None)
                if (around.default_dialect if around else "builtin") == op.dialect:
                    return
                problem = f"release 22 takes '{written}' here only as '{op.name}'"
        yield _renaming(text, op.name, problem)

    def _of_opaque(self, text: StatementText) -> list[Upgrade]:
        name = text.op.name
        if name in _SUCCESSORS:
            problem = f"release 22 has no op '{name}'; it is now '{_SUCCESSORS[name]}'"
            upgrade = _renaming(text, _SUCCESSORS[name], problem)
            return [upgrade if name == "memref.clone" else upgrade._replace(edits=())]
        if name in tensor_upgrades.SUCCESSORS:
            is_ours = "." in name or (self._is_of_2021 and not _may_be_foreign(text.op))
            return [tensor_upgrades.of_moved_op(text)] if is_ours else []
        if name == "module_terminator":
            edit = removal(Span(self._source, text.whole[0].start, text.whole[-1].end))
            return [
                Upgrade(text.name, "release 22 has no terminator for a module", "remove it", [edit])
            ]
        is_of_tensor = any(token.startswith("tensor") for token in text.origin.tokens)
        if name in ("dim", "rank") and is_of_tensor and self._is_of_2021:
            problem = f"release 22 has no op '{name}'; for a tensor it is now 'tensor.{name}'"
            return [_renaming(text, f"tensor.{name}", problem)]
        return []

    @cached_property
    def _is_of_2021(self) -> bool:
        """Whether a `func` with no prefix stands where no unknown dialect can own it."""
        return any(
            op.name == "func.func"
            and op.origin is not None
            and op.origin.written_name == "func"
            and not _may_be_foreign(op)
            for op in self._suspects
        )


def _custom_ops_around(op: Operation) -> Iterator[Operation]:
    """The first decides which dialect's ops need no prefix; a generic form has no say in that."""
    return (one for one in op.ancestors() if one.origin and one.origin.written_name[0] != '"')


def _may_be_foreign(op: Operation) -> bool:
    """Whether a name with no prefix may belong to the dialect of an opaque op around it."""
    for outer in _custom_ops_around(op):
        if isinstance(outer, OpaqueOp) or (outer.origin and "." in outer.origin.written_name):
            return isinstance(outer, OpaqueOp)
    return False


def _renaming(text: StatementText, name: str, problem: str) -> Upgrade:
    written = f'"{name}"' if text.is_generic else name
    edit = Edit(text.name.start, text.name.end, written)
    return Upgrade(text.name, problem, f"write {name}", [edit])


def _of_layout(span: Span) -> Iterator[Upgrade]:
    match = re.fullmatch(_OLD_LAYOUT, span.text)
    fields = layout_fields(span) if match else None
    if match is None or fields is None or fields.offset is None:
        return
    offset = "" if fields.offset.text == "0" else f", offset: {fields.offset.text}"
    layout = f"strided<{match[1]}{offset}>"
    comments = "".join(re.findall(rf"{COMMENT}\s*", span.text[: match.start(1)]))
    problem = "release 22 does not take 'offset: ..., strides: [...]' as a layout"
    title = f"write strided<[{', '.join(stride.text for stride in fields.strides)}]{offset}>"
    yield Upgrade(span, problem, title, [Edit(span.start, span.end, comments + layout)])


def _warning(upgrade: Upgrade, op: Operation | None = None) -> Diagnostic:
    warning = Diagnostic(upgrade.problem, upgrade.span, rule=RULE, severity="warning", op=op)
    warning.help.append(upgrade.advice)
    if upgrade.edits:
        warning.fix = Fix(upgrade.advice, tuple(sorted(upgrade.edits)))
    return warning
