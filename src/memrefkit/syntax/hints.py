"""Wording a syntax error as MLIR does."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.tokens import TYPE_KEYWORDS

# Of the things that could have come, MLIR names the one that is not optional. That is the first
# of these that is among them.
_WANTED = (
    ("$END", "expected operation name in quotes"),
    ("'unit'", "expected attribute value"),
    ("':'", "expected ':'"),
    ("SCALAR_TYPE", "expected non-function type"),
    ("VALUE", "expected SSA operand"),
    ("SYMBOL", "expected valid '@'-identifier for symbol name"),
    ("BLOCK", "expected block name"),
    ("'?'", "expected a 64-bit signed integer or '?'"),
    ("INTEGER", "expected integer value"),
    ("NAME", "expected bare identifier"),
    *((f"'{mark}'", f"expected '{mark}'") for mark in (")", "]", ">", "}")),
)
_LAST_RESORT = ("'='", "'->'", "'('", "'['", "'<'", "','", "'{'")

UNCLOSED_STRING = "expected '\"' in string literal"
STRAY_CHARACTER = "unexpected character"
_BY_KIND = {
    kind.UNCLOSED_STRING: UNCLOSED_STRING,
    kind.UNCLOSED_BODY: "expected '>' to close this '<'",
    kind.STRAY: STRAY_CHARACTER,
}

# Inside these lists and `<>` bodies MLIR has words of its own, again by what could have come.
_IN_MIXED_LIST = (
    ("VALUE", "expected integer value"),
    ("INTEGER", "expected integer value"),
    ("']'", "expected ']' in dynamic index list"),
)
_IN_VALUE_LIST = (("']'", "expected ']'"), ("')'", "expected ')'"))
_WANTED_INSIDE = {
    "square_mixed_list": _IN_MIXED_LIST,
    "paren_affine_list": (
        ("VALUE", "expected affine expression"),
        ("')'", "expected ')' in affine map range"),
    ),
    "array_list": (("'unit'", "expected attribute value"), ("']'", "expected ',' or ']'")),
    "size_list": (("INTEGER", "expected a 64-bit signed integer or '?'"),),
    "attribute_list": (
        ("'unit'", "expected attribute value"),
        ("NAME", "expected attribute name"),
        ("'}'", "expected '}' in attribute dictionary"),
    ),
    "strided": (
        ("'offset'", "expected 'offset' after comma"),
        ("':'", "expected ':' after 'offset'"),
        ("INTEGER", "expected a 64-bit signed integer or '?'"),
        ("','", "expected ','"),
    ),
    "vector": (("'>'", "expected '>' in vector type"),),
    "tensor": (("'>'", "expected '>' in tensor type"),),
    "complex": (("'>'", "expected '>' in complex type"),),
    "tuple": (("'>'", "expected '>' in tuple type"),),
}
_OPS_WITH_MIXED_LISTS = "memref.subview", "memref.reinterpret_cast", "memref.expand_shape"


class Unexpected(SyntaxFault):
    """The grammar has no place for the token at `position`, or the tokens end too soon.

    `rule` is what the skeleton was parsed as.
    """

    def __init__(
        self, position: int, skeleton: str, expected: Collection[str], rule: str = ""
    ) -> None:
        words = skeleton.split(" ") if skeleton else []
        self.position = position
        self.is_incomplete = position >= len(words)
        #: What came before it is complete.
        self.is_surplus = "$END" in expected
        #: MLIR points just after the last good token, unless it misses a keyword.
        self.follows_previous = False
        found = "" if self.is_incomplete else words[position]
        keywords = [word for word in expected if word[0] == "'" and word[1].isalpha()]
        if found in _BY_KIND:
            super().__init__(_BY_KIND[found])
        elif not expected:  # a list has ended before the bracket that was taken for its end
            super().__init__("unbalanced brackets")
        elif wanted := _in_context(words[:position], found, expected, rule):
            super().__init__(wanted, in_op=wanted == _IN_MIXED_LIST[0][1])
            self.follows_previous = not self.in_op
        elif wanted := _first_wanted(_WANTED, expected):
            super().__init__(wanted)
            self.follows_previous = not self.is_surplus
        elif keywords:
            super().__init__(f"expected {' or '.join(keywords)}", in_op=True)
        else:
            mark = next((mark for mark in _LAST_RESORT if mark in expected), None)
            super().__init__(f"expected {mark or ' or '.join(expected).lower()}")
            self.follows_previous = True
        # A value or a number too many or too few is a slip, and not the form of another release.
        is_after_item = words[position - 1 : position] in (["%v"], ["0"])
        is_extra = position > 0 and words[position : position + 2] == [",", words[position - 1]]
        # But an op may have gained its indices.
        is_extra &= list(expected) != ["'['"] or any(word[0] == "[" for word in words[position:])
        self.is_mismatch = not (is_after_item and (is_extra or list(expected) == ["','"]))


def is_in_mixed_list(fault: SyntaxFault) -> bool:
    """Then MLIR reports the list as well."""
    is_of_entry = fault.in_op and fault.message == _IN_MIXED_LIST[0][1]
    return is_of_entry or fault.message.endswith("in dynamic index list")


def _first_wanted(choices: Iterable[tuple[str, str]], expected: Collection[str]) -> str | None:
    return next((text for name, text in choices if name in expected), None)


def _in_context(before: list[str], found: str, expected: Collection[str], rule: str) -> str | None:
    """The message where it depends on what the tokens `before` have begun."""
    if not before:
        return None
    first, last = before[0], before[-1]
    if rule == "results" and "'='" in expected:
        return "expected '=' after SSA name"
    if "'callsite'" in expected:
        return "expected location instance"
    if first == '"s"' and last == ":" and found == kind.TYPE:
        return "expected function type"
    if last == "builtin.module":
        return "expected '{' to begin a region"
    if "'<'" in expected and (last in TYPE_KEYWORDS or last == "strided"):
        return (
            "expected '<' after 'strided'" if last == "strided" else f"expected '<' in {last} type"
        )
    if "'dense'" in expected and "'unit'" not in expected:
        return "expected attribute value"
    if last in "[(" and "VALUE" in expected and "INTEGER" not in expected:
        # A list of operands may be empty, so what MLIR misses is its end.
        return _first_wanted(_IN_VALUE_LIST, expected)
    if first in _OPS_WITH_MIXED_LISTS and "to" not in before[3:] and "'unit'" not in expected:
        if list(expected) == ["'['"]:
            return "expected '[' in dynamic index list"
        if before.count("[") > before.count("]") and "':'" not in expected:
            return _first_wanted(_IN_MIXED_LIST, expected)
    if before[1:2] == ["<"] and first in ("memref", "tensor", "vector"):
        if found in ("0", "?", "*") and "SCALAR_TYPE" in expected and "," not in before:
            return "expected 'x' in dimension list"
        if first == "memref":
            return _in_memref_type(before, found, expected)
    inside = first if before[1:2] == ["<"] else rule
    return _first_wanted(_WANTED_INSIDE.get(inside, ()), expected)


def _in_memref_type(before: list[str], found: str, expected: Collection[str]) -> str | None:
    commas = before.count(",")
    if found == ">" and commas == 1 and before[-1] == ",":
        return "expected list element"
    if "'>'" in expected:
        return "expected ',' or '>'" if commas else "expected ',' or '>' in memref type"
    return None
