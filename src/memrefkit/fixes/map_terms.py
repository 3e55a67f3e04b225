"""Giving a layout map other strides while it keeps its spelling."""

from __future__ import annotations

import re
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.draft import SyntaxFault
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout
from memrefkit.layout.symbolic import strides_and_offset
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.fragments import Fragments

_MAP = r"affine_map\s*<\s*\(([\w$.,\s]*)\)\s*(?:\[[\w$.,\s]*\]\s*)?->\s*\(([\w$.+*\s-]*)\)\s*>"
_TERM = r"(\s*[+-]?\s*)([\w$.]+)(?:\s*\*\s*(-?[\w$.]+))?"


class _Term(NamedTuple):
    """`d0 * 8`, `s0` or `3`, with the sign before it."""

    match: re.Match[str]
    #: The group of `match` that holds the number, if there is one.
    number: int | None
    value: Size


def restride_map(text: str, layout: Layout) -> tuple[list[Edit], AffineMapAttr] | None:
    """Edits to the numbers of a plain sum that give it these strides, and the map that results."""
    whole = re.fullmatch(_MAP, text)
    if whole is None:
        return None
    dims: list[str] = re.findall(r"[\w$.]+", whole[1])
    if len(dims) != layout.rank:
        return None
    matches = re.compile(_TERM).finditer(text, *whole.span(2))
    terms = dict(_read_term(match, dims) for match in matches)
    end = whole.start(2) + len(whole[2].rstrip())
    edits, added = [], ""
    for dim, wanted in zip([*dims, ""], [*layout.strides, layout.offset], strict=True):
        term = terms.get(dim)
        if wanted == (term.value if term else 0):
            continue
        if not isinstance(wanted, int) or (term and term.value is DYNAMIC):
            return None
        if term is None:
            added += f" {'-' if wanted < 0 else '+'} {f'{dim} * ' if dim else ''}{abs(wanted)}"
        else:
            edits.append(_renumbered(term, wanted))
    if added:
        edits.append(Edit(end, end, added))
    try:
        result = Fragments().read("named_attribute", apply_edits(text, edits))
    except SyntaxFault:
        return None
    # A dim that stands in two terms, for one, defeats the edits.
    is_right = strides_and_offset(result.map) == (tuple(layout.strides), layout.offset)
    return (edits, result) if is_right else None


def _read_term(match: re.Match[str], dims: list[str]) -> tuple[str, _Term]:
    """The term under the name of its dim; the offset has the empty name."""
    dim, number = "", None
    value: Size = -1 if "-" in match[1] else 1
    for group in 2, 3:
        factor = match[group]
        if factor in dims:
            dim = factor
        elif factor and re.fullmatch(r"-?[0-9]{1,19}", factor):
            number, value = group, value * int(factor)
        elif factor:
            value = DYNAMIC
    return dim, _Term(match, number, value)


def _renumbered(term: _Term, wanted: int) -> Edit:
    match = term.match
    written = -wanted if "-" in match[1] else wanted
    if term.number is None:
        return Edit(match.end(), match.end(), f" * {written}")
    return Edit(*match.span(term.number), str(written))
