"""`dense<...> : type`, the attribute that holds a constant's elements."""

from __future__ import annotations

import binascii
import io
import re
import struct
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, Protocol, cast

from memrefkit import limits
from memrefkit.ir.builtin.attributes import FloatAttr, IntegerAttr, quote, unescape, wrap
from memrefkit.ir.builtin.dense_literal import (
    Literal,
    Scalar,
    byte_width,
    chunks,
    decode,
    nest,
    struct_code,
    survey,
)
from memrefkit.ir.builtin.types import I1, I64, ComplexType, FloatType, TensorType
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute, Show, Type
from memrefkit.layout.dynamic import DYNAMIC

_MOST_ELEMENTS_LISTED = 100  # MLIR prints more than this as one hexadecimal string
#: Hex is decoded in parts, to spare a copy of hundreds of megabytes.
_HEX_AT_ONCE = 2**20
_WIDEST_DECIMAL = 3 * limits.NUMBER_LENGTH  # in bits; a wider number could not be read back
_HASHED_NUMBERS = 16
_STRING_OR_COMMENT = r'("(?:[^"\\\n]++|\\.)*+"?)|//[^\n]*+'


class _Shaped(Protocol):
    shape: tuple[int, ...]
    element_type: Type


class DenseElementsAttr(Attribute):
    """The elements of a tensor, vector or memref of static shape, in row-major order.

    Make one with `dense_attribute`, `from_bytes` or `from_values`. An element takes a whole number
    of bytes, so an `i1` takes one. Elements that are not numbers are strings.
    """

    def __init__(self, type: Type, content: bytes | tuple[str, ...] | str) -> None:
        self.type = type
        if isinstance(content, tuple) and len(set(content)) == 1:
            content = content[:1]
        elif isinstance(content, bytes):
            content = _without_repeats(content, self.element_size)
        #: Bytes or strings, of one element if all are equal; or list text yet to be decoded.
        self._content = content

    @classmethod
    def from_bytes(cls, data: bytes, type: Type) -> DenseElementsAttr:
        """From the little-endian bytes of every element, or of one element to repeat."""
        shape, element = _shape_and_element(type)
        scalar = _scalar(element)
        if scalar is None:
            raise VerifyError(f"elements of type '{element}' have no bytes")
        size = byte_width(scalar) * _parts(element)
        if len(data) not in (size, size * prod(shape)):
            raise VerifyError(f"elements hex data size is invalid for provided type: '{type}'")
        return cls(type, bytes(data))

    @classmethod
    def from_values(cls, values: Iterable[Any], type: Type) -> DenseElementsAttr:
        """From every element as a Python number, or from one element to repeat."""
        element = _shape_and_element(type)[1]
        scalar = _scalar(element)
        if scalar is None:
            raise VerifyError(f"elements of type '{element}' are not numbers")
        if isinstance(element, ComplexType):
            values = [part for value in values for part in (value.real, value.imag)]
        if isinstance(scalar, FloatType):
            patterns = [FloatAttr.of(value, scalar).bits for value in values]
        else:
            patterns = [IntegerAttr(int(value), scalar).value % 2**scalar.width for value in values]
        size = byte_width(scalar)
        return cls.from_bytes(b"".join(bits.to_bytes(size, "little") for bits in patterns), type)

    @property
    def shape(self) -> tuple[int, ...]:
        return cast(_Shaped, self.type).shape

    @property
    def element_type(self) -> Type:
        return cast(_Shaped, self.type).element_type

    @property
    def count(self) -> int:
        return prod(self.shape)

    @property
    def element_size(self) -> int:
        """The bytes that one element takes in `data`."""
        return byte_width(self._scalar) * _parts(self.element_type)

    @property
    def is_splat(self) -> bool:
        """Whether all elements are equal."""
        stored = self._stored()
        return len(stored) == (1 if isinstance(stored, tuple) else self.element_size)

    @property
    def stored_data(self) -> bytes:
        """Like `data`, but a splat gives just one element."""
        stored = self._stored()
        if isinstance(stored, tuple):
            raise VerifyError(f"elements of type '{self.element_type}' have no bytes")
        return stored

    @property
    def data(self) -> bytes:
        """The little-endian bytes of every element."""
        return self.stored_data * (self.count if self.is_splat else 1)

    @property
    def stored_values(self) -> list[Any]:
        """Like `values`, but a splat gives just one element."""
        stored = self._stored()
        if isinstance(stored, tuple):
            return list(stored)
        numbers = _numbers(stored, self._scalar)
        if isinstance(self.element_type, ComplexType):
            return list(map(complex, numbers[::2], numbers[1::2]))
        return list(numbers)

    @property
    def values(self) -> list[Any]:
        """Every element as an int, a float, a complex or a str."""
        return self.stored_values * (self.count if self.is_splat else 1)

    @property
    def _scalar(self) -> Scalar:
        scalar = _scalar(self.element_type)
        if scalar is None:
            raise VerifyError(f"elements of type '{self.element_type}' have no bytes")
        return scalar

    def _stored(self) -> bytes | tuple[str, ...]:
        content = self._content
        if isinstance(content, str):
            data = b"".join([decode(chunk, self._scalar) for chunk in chunks(content)])
            content = _without_repeats(data, self.element_size)
            self._content = content
        return content

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, DenseElementsAttr)
            and self.type == other.type
            and self._stored() == other._stored()
        )

    def __hash__(self) -> int:
        # Only the first few elements count, so that a dictionary need not decode what it holds.
        content = self._content
        if isinstance(content, tuple):
            return hash((self.type, content[:_HASHED_NUMBERS]))
        if isinstance(content, str):
            head = re.match(f"(?:[^,]*+,){{0,{_HASHED_NUMBERS - 1}}}[^,]*+", content)
            assert head
            content = decode(head[0].encode(), self._scalar)
        size = byte_width(self._scalar) * _HASHED_NUMBERS
        return hash((self.type, _without_repeats(content[:size], self.element_size)))

    def __reduce__(self) -> tuple[Any, ...]:
        return DenseElementsAttr, (self.type, self._content)

    def format(self, show: Show) -> str:
        return f"dense<{self.literal()}> : {show(self.type)}"

    def literal(self, *, allow_hex: bool = True) -> str:
        """The text between the angle brackets."""
        stored = self._stored()
        if isinstance(stored, tuple):
            elements = list(map(quote, stored))
        elif self._scalar.width > _WIDEST_DECIMAL or (
            allow_hex and self.count > _MOST_ELEMENTS_LISTED and not self.is_splat
        ):
            packed = _pack_bits(stored) if _is_bit(self.element_type) else stored
            return f'"0x{packed.hex().upper()}"'
        else:
            elements = _spellings(stored, self._scalar)
            if isinstance(self.element_type, ComplexType):
                elements = list(map("({},{})".format, elements[::2], elements[1::2]))
        if self.is_splat:
            return elements[0]
        return nest(elements, self.shape) if elements else ""


def dense_attribute(body: str, type: Type) -> DenseElementsAttr:
    """Check the text between `dense<` and `>` against its type. Lists are decoded on first use."""
    shape, element = _shape_and_element(type)
    scalar = _scalar(element)
    text, strings = _without_strings_and_comments(body)
    if not text or text.isspace():
        if prod(shape):
            raise VerifyError(f"parsed zero elements, but type ('{type}') expected at least 1")
        return DenseElementsAttr(type, b"" if scalar else ())
    if scalar and strings and text.strip() == '"':
        return _from_hex(body, strings[0], type)
    literal = survey(text, scalar)
    if literal.shape and literal.shape != shape:
        raise VerifyError(
            f"inferred shape of elements literal ({list(literal.shape)}) "
            f"does not match type ({list(shape)})"
        )
    if scalar is None:
        if other := re.search(r'[^\s\[\](),"]++', text):
            raise VerifyError(f"expected string token, got {other[0].lstrip('-')}")
        return DenseElementsAttr(type, tuple(unescape(body[part]) for part in strings))
    _check_length(literal, type)
    if literal.fault:
        raise literal.fault
    return DenseElementsAttr(type, text if literal.length else b"")


def canonical_sparse_body(body: str, type: Type) -> str:
    """The indices and values of a `sparse<...>` attribute, as MLIR prints them."""
    shape, element = _shape_and_element(type)
    text = re.sub(_STRING_OR_COMMENT, r"\1", body).strip()
    if not text:
        return ""
    # The indices are a number, a list or a list of lists.
    parts = re.fullmatch(r"(?s)(\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\]|[^,\[]*+)\s*+,(.*)", text)
    if parts is None:
        raise VerifyError("expected ','")
    index_shape = survey(parts[1], None).shape or (1, len(shape))
    value_shape = survey(_without_strings_and_comments(parts[2])[0], None).shape or index_shape[:1]
    indices = dense_attribute(parts[1], TensorType(index_shape, I64))
    values = dense_attribute(parts[2], TensorType(value_shape, element))
    if len(value_shape) != 1:
        raise VerifyError("expected 1-d tensor for sparse element values")
    if (index_shape[1:] or (1,)) != (len(shape),) or index_shape[0] != value_shape[0]:
        raise VerifyError(
            f"expected shape ({list(shape)}); inferred shape of indices literal "
            f"({list(index_shape)}); inferred shape of values literal ({list(value_shape)})"
        )
    flat = indices.values
    for number in range(index_shape[0]):
        index = flat[number * len(shape) : (number + 1) * len(shape)]
        if not all(0 <= at < size for at, size in zip(index, shape, strict=True)):
            raise VerifyError(
                f"sparse index #{number} is not contained within the value shape, "
                f"with index={index}, and type='{type}'"
            )
    return f"{indices.literal(allow_hex=False)}, {values.literal()}" if indices.count else ""


def _shape_and_element(type: Type) -> tuple[tuple[int, ...], Type]:
    if isinstance(type, ComplexType) or not hasattr(type, "element_type"):
        raise VerifyError("elements literal must be a shaped type")
    shape = getattr(type, "shape", None)
    if shape is None or DYNAMIC in shape:
        raise VerifyError("elements literal type must have static shape")
    return shape, type.element_type


def _scalar(element: Type) -> Scalar | None:
    """The type of the numbers that make up an element."""
    scalar = element.element_type if isinstance(element, ComplexType) else element
    return scalar if isinstance(scalar, Scalar) else None


def _parts(element: Type) -> int:
    return 2 if isinstance(element, ComplexType) else 1


def _is_bit(element: Type) -> bool:
    return getattr(element, "width", None) == 1


def _check_length(literal: Literal, type: Type) -> None:
    element = cast(_Shaped, type).element_type
    expected = prod(literal.shape) * _parts(element)
    if literal.length != expected:
        blamed = type if literal.shape else element
        raise VerifyError(
            f"parsed {literal.length} elements, but type ('{blamed}') expected {expected} elements"
        )


def _without_strings_and_comments(body: str) -> tuple[str, list[slice]]:
    """The text with one quote for each string, and where the strings were."""
    strings: list[slice] = []

    def lift(found: re.Match[str]) -> str:
        if found.start(1) < 0:
            return " "
        strings.append(slice(*found.span()))
        return '"'

    if '"' not in body and "/" not in body:
        return body, strings
    if body[0] == '"' and body.find('"', 1) == len(body) - 1 and not ("\\" in body or "\n" in body):
        return '"', [slice(0, len(body))]  # the usual hex data, which may be huge
    text = re.sub(_STRING_OR_COMMENT, lift, body)
    if text.count('"') != len(strings):
        raise VerifyError("expected '\"' in string literal")
    return text, strings


def _from_hex(body: str, string: slice, type: Type) -> DenseElementsAttr:
    malformed = VerifyError("expected string containing hex digits starting with `0x`")
    if not body.startswith('"0x', string.start):
        raise malformed
    decoded, end = io.BytesIO(), string.stop - 1
    try:
        for start in range(string.start + 3, end, _HEX_AT_ONCE):
            decoded.write(binascii.a2b_hex(body[start : min(start + _HEX_AT_ONCE, end)]))
    except ValueError:
        raise malformed from None
    data = decoded.getvalue()
    shape, element = _shape_and_element(type)
    if _is_bit(element):
        count = prod(shape)
        if data in (b"\x00", b"\xff"):
            data = bytes([data[0] & 1])
        elif len(data) == (count + 7) // 8:
            data = _unpack_bits(data)[:count]
        else:
            raise VerifyError(f"elements hex data size is invalid for provided type: '{type}'")
    return DenseElementsAttr.from_bytes(data, type)


def _unpack_bits(packed: bytes) -> bytes:
    digits = f"{int.from_bytes(packed, 'little'):0{8 * len(packed)}b}"[::-1]
    return digits.encode().translate(bytes.maketrans(b"01", b"\0\1"))


def _pack_bits(flags: bytes) -> bytes:
    digits = flags[::-1].translate(b"01" * 128)
    return int(digits, 2).to_bytes((len(flags) + 7) // 8, "little")


def _without_repeats(data: bytes, size: int) -> bytes:
    is_repeated = len(data) > size and data.startswith(memoryview(data)[size:])
    return data[:size] if is_repeated else data


def _patterns(data: bytes, scalar: Scalar) -> list[int]:
    size, mask = byte_width(scalar), (1 << scalar.width) - 1
    starts = range(0, len(data), size)
    return [int.from_bytes(data[start : start + size], "little") & mask for start in starts]


def _numbers(data: bytes, scalar: Scalar) -> Sequence[Any]:
    if code := struct_code(scalar):
        return struct.unpack(f"<{len(data) // byte_width(scalar)}{code}", data)
    if isinstance(scalar, FloatType):
        patterns = _patterns(data, scalar)
        values = {bits: FloatAttr(bits, scalar).value for bits in set(patterns)}
        return list(map(values.__getitem__, patterns))
    return [wrap(bits, scalar) for bits in _patterns(data, scalar)]


def _spellings(data: bytes, scalar: Scalar) -> list[str]:
    if isinstance(scalar, FloatType):
        return [FloatAttr(bits, scalar).literal for bits in _patterns(data, scalar)]
    if _is_bit(scalar):
        return ["true" if bit else "false" for bit in _patterns(data, I1)]
    return list(map(str, _numbers(data, scalar)))
