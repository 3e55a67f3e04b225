"""The nested lists inside `dense<...>`.

Weights make these lists hundreds of megabytes long, so no Python code runs for each element: the
text is cut at commas, and only the distinct forms of the pieces are looked at.
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from memrefkit import limits
from memrefkit.ir.builtin.attributes import FloatAttr, fits, number_attribute
from memrefkit.ir.builtin.types import FloatType, IndexType, IntegerType
from memrefkit.ir.diagnostics import VerifyError

Scalar = IntegerType | IndexType | FloatType

_CHUNK = 2**18
_SPACE = b" \t\r\n"
_DIGITS_TO_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b"[](),"))
_NUMBER = rb"0x[0-9a-fA-F]++|\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?"
#: What stands between two commas. A string has been replaced by one quote.
_PIECE = rb"[\s\[]*+(\(?)\s*+((?:-\s*+)?(?:" + _NUMBER + rb')|true|false|"|)\s*+\)?[\s\]]*+'
_NO_ELEMENT = "expected element literal of primitive type"
_RAGGED = "tensor literal is invalid; ranks are not consistent between elements"
_OUT_OF_RANGE = "integer constant out of range for type"


class Literal(NamedTuple):
    """What a well-formed literal holds, whatever its type."""

    #: Empty for a lone element.
    shape: tuple[int, ...]
    #: How many numbers or strings there are; a complex element has two.
    length: int
    #: The first element that does not suit the type. MLIR reports a wrong shape before it.
    fault: VerifyError | None


def byte_width(type: Scalar) -> int:
    return max((type.width + 7) // 8, 1)


def struct_code(type: Scalar) -> str | None:
    """The `struct` format character for a type, if there is one."""
    if isinstance(type, FloatType):
        return {"f16": "e", "f32": "f", "f64": "d"}.get(type.name)
    code = {8: "b", 16: "h", 32: "i", 64: "q"}.get(type.width)
    return code.upper() if code and type.signedness == "u" else code


def chunks(text: str, size: int = _CHUNK) -> Iterator[bytes]:
    """The text in parts of about `size`, without the commas between the parts."""
    start = 0
    while (end := text.find(",", start + size)) >= 0:
        yield text[start:end].encode(errors="surrogateescape")
        start = end + 1
    yield text[start:].encode(errors="surrogateescape")


def survey(text: str, type: Scalar | None) -> Literal:
    """Check a literal's syntax, and its elements against `type` unless that is None."""
    structure = bytearray()
    fault = None
    kinds: set[bool] = set()
    for chunk in chunks(text):
        structure += chunk.translate(None, _NOT_STRUCTURE) + b","
        forms = set(chunk.translate(_DIGITS_TO_ONES).split(b","))
        has_hex = b"x" in chunk
        elements = {_element(form) for form in forms if b"x" not in form}
        if has_hex:
            elements.update(_element(piece) for piece in set(chunk.split(b",")) if b"x" in piece)
        kinds.update(map(bool, elements))
        if type is not None and fault is None and any(elements):
            try:
                _check_elements(chunk, elements, type)
            except VerifyError as error:
                fault = error
    del structure[-1]
    length = structure.count(b",") + 1 if True in kinds else 0
    if b"(" in structure or b")" in structure:
        structure = structure.replace(b"(,)", b"")
        if b"(" in structure or b")" in structure:
            is_pair = b"()" not in structure
            raise VerifyError(
                "expected ')' after complex elements"
                if is_pair
                else "expected ',' between complex elements"
            )
    shape = _shape(structure)
    if len(kinds) > 1:
        raise VerifyError(_RAGGED)
    return Literal(shape if length else (*shape[:-1], 0), length, fault)


def _element(piece: bytes) -> bytes:
    """The number, word or quote in a piece; nothing for an empty list."""
    if piece.count(b"[") > limits.BRACKET_DEPTH:
        raise VerifyError(limits.exceeded("the nesting of brackets", limits.BRACKET_DEPTH))
    found = re.match(_PIECE, piece)
    assert found  # every part of the pattern is optional
    if not found[2] and (found.end() < len(piece) or not re.search(rb"\[\s*+\]", piece)):
        after_minus = piece[found.end() :].startswith(b"-")
        raise VerifyError(
            "expected integer or floating point literal" if after_minus else _NO_ELEMENT
        )
    if found.end() < len(piece):
        if found[1]:
            raise VerifyError("expected ',' between complex elements")
        raise VerifyError("expected ']'" if b"[" in piece or b"]" in piece else "expected '>'")
    if len(found[2]) > limits.NUMBER_LENGTH:
        raise VerifyError(limits.exceeded("the length of a number", limits.NUMBER_LENGTH))
    return found[2]


def _shape(structure: bytearray) -> tuple[int, ...]:
    """The shape of nested lists, given their brackets and commas alone."""
    rank = structure[: limits.BRACKET_DEPTH].partition(b",")[0].count(b"[")
    unclosed = structure.count(b"[") - structure.count(b"]")
    if unclosed:
        raise VerifyError("expected ']'" if unclosed > 0 else "expected '>'")
    # Each level's first list tells its length; all the others must look the same.
    shape: list[int] = []
    expected = b""
    for depth in range(1, rank + 1):
        end = structure.find(b"]" * depth)
        if end < 0:
            raise VerifyError(_RAGGED)
        size = max((end + 2 * depth - rank - 1) // (len(expected) + 1), 1)
        shape.insert(0, size)
        expected = b"[" + (expected + b",") * (size - 1) + expected + b"]"
    if structure != expected:
        raise VerifyError("expected '>'" if structure.startswith(expected) else _RAGGED)
    return tuple(shape)


def _check_elements(chunk: bytes, forms: set[bytes], type: Scalar) -> None:
    """`forms` are the chunk's distinct elements, the decimal ones with ones for digits."""
    if isinstance(type, FloatType):
        if all(b"." in form for form in forms):
            return
    elif all(form.removeprefix(b"-").isdigit() for form in forms) and b"-0" not in chunk:
        widest = (int(form.replace(b"1", b"9")) for form in forms)
        if all(fits(number, type) for number in widest):
            return
        numbers = list(map(int, set(_tokens(chunk))))
        if fits(min(numbers), type) and fits(max(numbers), type):
            return
    for token in dict.fromkeys(_tokens(chunk)):
        _bits(token, type)


def _tokens(chunk: bytes) -> list[bytes]:
    return chunk.translate(None, _SPACE + b"[]()").split(b",")


def _bits(token: bytes, type: Scalar) -> int:
    """The bit pattern of one element."""
    text = token.decode()
    is_number = text[-1:] != '"' and text not in ("true", "false", "")
    if isinstance(type, FloatType):
        if not is_number:
            raise VerifyError("expected floating point literal")
        attribute = number_attribute(text, type)
        assert isinstance(attribute, FloatAttr)
        return attribute.bits
    if text.startswith("-") and type.signedness == "u":
        raise VerifyError("expected unsigned integer elements, but parsed negative value")
    if "." in text:
        raise VerifyError("expected integer elements, but parsed floating-point")
    if text in ("true", "false"):
        if type.width != 1:
            raise VerifyError("expected i1 type for 'true' or 'false' values")
        return int(text == "true")
    if not is_number:
        raise VerifyError(_OUT_OF_RANGE)
    value = int(text, 16 if "x" in text else 10)
    if not fits(value, type) or (value == 0 and text.startswith("-")):
        raise VerifyError(_OUT_OF_RANGE)
    return value & (1 << type.width) - 1


def decode(chunk: bytes, type: Scalar) -> bytes:
    """The little-endian bytes of the elements in a chunk that `survey` has accepted."""
    tokens = _tokens(chunk)
    code = struct_code(type)
    if code and b"x" not in chunk:
        numbers = map(float if isinstance(type, FloatType) else int, tokens)
        try:
            return struct.pack(f"<{len(tokens)}{code}", *numbers)
        except (OverflowError, struct.error):
            pass  # a float that rounds to infinity, or a signless integer written unsigned
    size = byte_width(type)
    encoded = {token: _bits(token, type).to_bytes(size, "little") for token in set(tokens)}
    return b"".join(map(encoded.__getitem__, tokens))


def nest(elements: list[str], shape: tuple[int, ...]) -> str:
    """Row-major elements as nested lists."""
    assert len(elements) == prod(shape)
    for size in reversed(shape):
        starts = range(0, len(elements), size)
        elements = [f"[{', '.join(elements[start : start + size])}]" for start in starts]
    return elements[0]
