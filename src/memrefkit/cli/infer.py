"""`memref infer`."""

from __future__ import annotations

import argparse
import re
import sys
from itertools import islice

from memrefkit.dialects.memref import ViewLikeOp
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, Note, ParseError, VerifyError
from memrefkit.ir.source import Source, Span
from memrefkit.report.inference import PLACEHOLDER, explained_refusal, result_types
from memrefkit.report.terminal import Terminal
from memrefkit.report.text import render
from memrefkit.report.text_safety import printable
from memrefkit.syntax.files import STDIN, load_source
from memrefkit.syntax.names import Undeclared
from memrefkit.syntax.reader import read

EXAMPLE = """\
memref infer 'memref.subview %a[0, 2, 0] [1, 8, 4] [1, 1, 1] : memref<8x16x4xf32>'
memref infer 'memref.collapse_shape %a [[0, 1]] : memref<4x6xf32, strided<[6, 1], offset: 12>>'"""

_MOST_TYPES = 256
_OPS = "subview|collapse_shape|expand_shape|transpose|reinterpret_cast"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "op", metavar="OP", help="a view op up to its source type, or - to read one from stdin"
    )


def run(options: argparse.Namespace) -> int:
    text = load_source(STDIN).text if options.op == STDIN else options.op
    # The name may be short, and the text may stop at the word that the result would follow.
    text = re.sub(rf"(?<![\w.%\"])(?=(?:{_OPS})\s*%)", "memref.", text.strip(), count=1)
    given = Source(re.sub(r"\s+(?:to|into)$", "", text), "<op>")
    try:
        op = _read_view(given)
        try:
            types = list(islice(result_types(op), _MOST_TYPES + 1))
        except VerifyError as error:
            raise VerifyError(explained_refusal(op, error)) from None
    except MemrefkitError as error:
        print(render(_within(given, error.diagnostic), Terminal.of(sys.stderr)), file=sys.stderr)
        return 1
    for type in types[:_MOST_TYPES]:
        print(printable(str(type)))
    if len(types) > _MOST_TYPES:
        print(f"memref infer: these are the first {_MOST_TYPES} of more types", file=sys.stderr)
    return 0


def _read_view(given: Source) -> ViewLikeOp:
    """The last op of the text, which need not have a result type."""
    is_reshape = re.search(r"(?:collapse|expand)_shape", given.text)
    completed = f"{given.text}\n  {'into' if is_reshape else 'to'} {PLACEHOLDER}"
    failures = []
    for text in given.text, completed:
        reading = read(Source(text, given.path))
        errors = [one for one in reading.diagnostics if not isinstance(one.cause, Undeclared)]
        if errors:
            failures.append(errors[0])
            continue
        op = reading.module.walk()[-1]
        if not isinstance(op, ViewLikeOp):
            ops = _OPS.replace("|", ", ")
            raise ParseError(
                Diagnostic(f"expected one of the memref ops {ops}", op.span, rule="syntax")
            )
        op.schema.verify(op)
        if text is completed and "expand_shape" in op.name and "output_shape" not in text:
            message = "expected 'output_shape [...]' after the groups, or a result type"
            raise ParseError(Diagnostic(message, op.span, rule="syntax"))
        return op
    # The reading that got further is the one that was meant.
    as_given, with_result = (one.span.start if one.span else 0 for one in failures)
    is_cut_short = as_given >= len(given.text) and with_result < len(given.text)
    raise ParseError(failures[is_cut_short])


def _within(given: Source, diagnostic: Diagnostic) -> Diagnostic:
    """Point into the text as it was given, which lacks the placeholder."""

    def moved(span: Span | None) -> Span | None:
        end = len(given.text)
        return span and Span(given, min(span.start, end), min(span.end, end))

    diagnostic.span = moved(diagnostic.span)
    diagnostic.notes = [Note(note.message, moved(note.span)) for note in diagnostic.notes]
    if label := diagnostic.label:
        diagnostic.label = Note(label.message, moved(label.span))
    return diagnostic
