"""Printing one op for a place in someone's text."""

from __future__ import annotations

from collections.abc import Mapping

from memrefkit.ir.core import Operation, Value
from memrefkit.ir.element import Element
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.syntax.printer.ops import Printer


def print_around_regions(
    op: Operation, generic: bool, names: Mapping[Value, str], spellings: Mapping[Element, str]
) -> list[str] | None:
    """Its text from the name on, cut at each region; None if it has no valid custom form."""
    printer = Printer(OpaqueOp(), generic, True, False)
    if not (generic or printer._is_custom(op)):
        return None
    printer._value_names.update(names)
    printer.aliases.spell_as(spellings)
    printer.op_after_results(op)
    runs, depth = [""], 0
    for piece in printer.pieces:
        if piece == "{":
            depth += 1
            runs += [""] * (depth == 1)
        elif piece[:1] == "\n" and piece.strip() == "}":
            depth -= 1
        elif not depth:
            runs[-1] += piece
    return runs
