"""`memref infer`."""

from __future__ import annotations

import argparse
import sys
from itertools import islice, pairwise

from memrefkit.dialects.shaped.reassociation import Expanding
from memrefkit.ir.diagnostics import Diagnostic, Edit, MemrefkitError, Note, ParseError, VerifyError
from memrefkit.ir.interfaces.values import ViewLike
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, Span
from memrefkit.report.inference import BEFORE_RESULT, PLACEHOLDERS, explained_refusal, result_types
from memrefkit.report.reasons.spans import list_span
from memrefkit.report.terminal import Terminal
from memrefkit.report.text import render
from memrefkit.report.text_safety import printable
from memrefkit.syntax.edits import apply_edits, insertion
from memrefkit.syntax.files import STDIN, load_source
from memrefkit.syntax.names import Undeclared
from memrefkit.syntax.places import loose_node
from memrefkit.syntax.reader import read

EXAMPLE = """\
memref infer 'memref.subview %a[0, 2, 0] [1, 8, 4] [1, 1, 1] : memref<8x16x4xf32>'
memref infer 'memref.collapse_shape %a [[0, 1]] : memref<4x6xf32, strided<[6, 1], offset: 12>>'
memref infer 'tensor.extract_slice %t[2, 0] [1, 8] [1, 1] : tensor<4x8xf32>'"""

_MOST_TYPES = 256
_SHORT_NAMES = (
    "subview",
    "collapse_shape",
    "expand_shape",
    "transpose",
    "reinterpret_cast",
    "extract_slice",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "op", metavar="OP", help="a view op up to its source type, or - to read one from stdin"
    )


def run(options: argparse.Namespace) -> int:
    text = load_source(STDIN).text if options.op == STDIN else options.op
    given = _in_full(text.strip())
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


def _in_full(text: str) -> Source:
    """The name may lack its dialect, and the text may stop at the word before the result."""
    tokens = loose_node(Span(Source(text), 0, len(text))).tokens
    is_tensor = any(token.text.startswith("tensor<") for token in tokens)
    edits = [
        insertion(name.span.start, "tensor." if is_tensor else "memref.")
        for name, following in pairwise(tokens)
        if name.text in _SHORT_NAMES and following.text[0] == "%"
    ][:1]
    if len(tokens) > 1 and tokens[-1].text in BEFORE_RESULT:
        edits.append(Edit(tokens[-2].span.end, len(text), ""))
    return Source(apply_edits(text, edits), "<op>")


def _read_view(given: Source) -> ViewLike:
    """The last op of the text, which need not have a result type."""
    failures = []
    tokens = loose_node(Span(given, 0, len(given.text))).tokens
    is_tensor = any(token.text.startswith("tensor.") for token in tokens)
    placeholder = PLACEHOLDERS["tensor" if is_tensor else "memref"]
    endings = "", *(f"\n  {word} {placeholder}" for word in BEFORE_RESULT)
    for ending in endings:
        reading = read(Source(given.text + ending, given.path))
        errors = [one for one in reading.diagnostics if not isinstance(one.cause, Undeclared)]
        if errors:
            failures.append(errors[0])
            continue
        op = reading.module.walk()[-1]
        if isinstance(op, OpaqueOp) and op.dialect == "tensor" and ending != endings[-1]:
            continue  # cut short, it passes for another release's op
        if not isinstance(op, ViewLike):
            message = f"expected one of the memref or tensor ops {', '.join(_SHORT_NAMES)}"
            raise ParseError(Diagnostic(message, op.span, rule="syntax"))
        op.schema.verify(op)
        if ending and isinstance(op, Expanding) and not list_span(op, "static_output_shape"):
            message = "expected 'output_shape [...]' after the groups, or a result type"
            raise ParseError(Diagnostic(message, op.span, rule="syntax"))
        return op
    # The reading that got further is the one that was meant.
    as_given, *with_result = failures
    within = [one for one in with_result if one.span and one.span.start < len(given.text)]
    is_cut_short = as_given.span and as_given.span.start >= len(given.text)
    raise ParseError(within[0] if is_cut_short and within else as_given)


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
