"""Where in a statement a syntax error is reported."""

from __future__ import annotations

from collections.abc import Sequence

from memrefkit.ir.diagnostics import Diagnostic
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.source import Span
from memrefkit.syntax.hints import STRAY_CHARACTER, Unexpected, is_in_mixed_list
from memrefkit.syntax.spellings import SHORT_NAMES


def fault_diagnostic(fault: SyntaxFault, span: Span | None, op_name: str) -> Diagnostic:
    is_custom = not op_name.startswith(('"', "#", "!", "^"))
    custom_op = f"custom op '{SHORT_NAMES.get(op_name, op_name)}' " if is_custom else ""
    prefix = custom_op if fault.in_op else ""
    diagnostic = Diagnostic(prefix + fault.message, span, rule=fault.rule, notes=fault.notes)
    if is_in_mixed_list(fault):
        diagnostic.follow_ups = [f"{custom_op}expected SSA value or integer"]
    stray = span.text[:1] if span and fault.message == STRAY_CHARACTER else ""
    if stray and not (stray.isascii() and stray.isprintable()):
        diagnostic.help.append(f"this is {_describe(stray)}; only strings and comments may hold it")
    return diagnostic


def _describe(character: str) -> str:
    from unicodedata import name

    if "\udc80" <= character <= "\udcff":
        return f"the byte 0x{ord(character) & 0xFF:X}, which is not UTF-8"
    return f"U+{ord(character):04X} ({name(character, 'a control character').lower()})"


def fault_span(fault: SyntaxFault, tokens: Sequence[str], spans: list[Span], name: int) -> Span:
    source = spans[0].source
    if isinstance(fault, Unexpected):
        if fault.position >= len(spans) or (fault.follows_previous and fault.position):
            end = spans[min(fault.position, len(spans)) - 1].end
            return Span(source, end, end)
        span = spans[fault.position]
        return Span(source, span.start + fault.offset, span.end)
    if fault.at:
        order = [*range(name, len(tokens)), *range(name)]
        holders = [position for position in order if fault.at in tokens[position]]
        if holders:
            found = min(holders, key=lambda position: tokens[position] != fault.at)
            start = spans[found].start + tokens[found].find(fault.at)
            return Span(source, start + fault.offset, start + len(fault.at))
    return spans[name]
