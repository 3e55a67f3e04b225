"""The builtin attributes, except `dense<...>` (see `dense`)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, SupportsFloat

from memrefkit import limits
from memrefkit.frozen import Unchecked
from memrefkit.ir.builtin.types import F64, I1, I64, FloatType, IndexType, IntegerType, NoneType
from memrefkit.ir.diagnostics import Diagnostic, Note, VerifyError
from memrefkit.ir.element import Attribute, Foreign, Show, Type

if TYPE_CHECKING:
    from memrefkit.layout.affine import AffineMap, IntegerSet

_OUT_OF_RANGE = "integer constant out of range for attribute"


class IntegerAttr(Attribute):
    """`value` is signed, unless the type is unsigned or `i1`: `255 : i8` has the value -1."""

    def __init__(self, value: int, type: Unchecked[Type] = I64) -> None:
        if not isinstance(type, (IntegerType, IndexType)):
            raise VerifyError("integer literal not valid for specified type")
        if not fits(value, type):
            raise VerifyError(_OUT_OF_RANGE)
        self.value = wrap(value, type)
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.value, self.type

    def format(self, show: Show) -> str:
        if self.type == I1:
            return "true" if self.value else "false"
        return f"{self.value} : {show(self.type)}"


def fits(value: int, type: IntegerType | IndexType) -> bool:
    """Whether MLIR takes the number as a literal of the type. Signless types take either sign."""
    if value < 0:
        return type.signedness != "u" and (~value).bit_length() < type.width
    has_sign = type.signedness == "s" or isinstance(type, IndexType)
    return value == 0 or value.bit_length() + has_sign <= type.width


def wrap(value: int, type: IntegerType | IndexType) -> int:
    """The number that has the same low bits, as an attribute of the type holds it."""
    width = type.width
    if value >= 0 and value.bit_length() < width:
        return int(value)
    low = value & (1 << width) - 1
    is_unsigned = type.signedness == "u" or width == 0 or type == I1
    return low if is_unsigned or low.bit_length() < width else low - (1 << width)


class FloatAttr(Attribute):
    """A float as its exact bit pattern. `FloatAttr.of` makes one from a number."""

    def __init__(self, bits: Unchecked[int], type: FloatType) -> None:
        if not isinstance(bits, int):
            raise VerifyError(f"expected a bit pattern, but got {bits!r}; see FloatAttr.of")
        if bits < 0 or bits.bit_length() > type.width:
            raise VerifyError("hexadecimal float constant out of range for type")
        self.bits = bits
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.bits, self.type

    @classmethod
    def of(cls, value: SupportsFloat, type: Unchecked[Type] = F64) -> FloatAttr:
        """The value of the type that is nearest to `value`."""
        from memrefkit.ir.builtin.floats import to_bits

        if not isinstance(type, FloatType):
            raise VerifyError("floating point value not valid for specified type")
        return cls(to_bits(float(value), type.name), type)

    @property
    def value(self) -> float:
        from memrefkit.ir.builtin.floats import from_bits

        return from_bits(self.bits, self.type.name)

    @property
    def literal(self) -> str:
        from memrefkit.ir.builtin.floats import spell

        return spell(self.bits, self.type.name)

    def format(self, show: Show) -> str:
        return f"{self.literal} : {show(self.type)}"


def number_attribute(literal: str, type: Type | None = None) -> IntegerAttr | FloatAttr:
    """The attribute for a decimal, hexadecimal or float token, with an optional `-` before it."""
    if len(literal) > limits.NUMBER_LENGTH:
        raise VerifyError(limits.exceeded("the length of a number", limits.NUMBER_LENGTH))
    digits = literal.removeprefix("-").lstrip()
    negative = literal.startswith("-")
    if "." in digits:
        return FloatAttr.of(-float(digits) if negative else float(digits), type or F64)
    is_hex = digits.startswith("0x")
    magnitude = int(digits, 16 if is_hex else 10)
    if isinstance(type, FloatType):
        if not is_hex:
            message = "unexpected decimal integer literal for a floating point value"
            note = Note("add a trailing dot to make the literal a float")
            raise VerifyError(Diagnostic(message, notes=[note]))
        if negative:
            raise VerifyError("hexadecimal float literal should not have a leading minus")
        return FloatAttr(magnitude, type)
    if negative and isinstance(type, IntegerType) and type.signedness == "u":
        raise VerifyError("negative integer literal not valid for unsigned integer type")
    attribute = IntegerAttr(-magnitude if negative else magnitude, type or I64)
    if negative and magnitude == 0:
        raise VerifyError(_OUT_OF_RANGE)
    return attribute


def without_default_type(attribute: Attribute, show: Show) -> str:
    """The spelling inside an array or as a memory space, where `: i64` and `: f64` are left out."""
    if isinstance(attribute, IntegerAttr) and attribute.type == I64:
        return str(attribute.value)
    if isinstance(attribute, FloatAttr) and attribute.type == F64 and "." in attribute.literal:
        return attribute.literal
    return show(attribute)


class StringAttr(Attribute):
    """MLIR's strings are bytes; `value` is those bytes as UTF-8 with `surrogateescape`."""

    def __init__(self, value: str, type: Type | None = None) -> None:
        self.value = value
        self.type = None if isinstance(type, NoneType) else type

    def _fields(self) -> tuple[object, ...]:
        return self.value, self.type

    def format(self, show: Show) -> str:
        return quote(self.value) + ("" if self.type is None else f" : {show(self.type)}")


def unescape(token: str) -> str:
    """The text of a string literal, which is given with its quotes."""
    if "\\" not in token:
        return token[1:-1]

    def byte(escape: re.Match[bytes]) -> bytes:
        code = escape[1]
        if len(code) == 2:
            return bytes([int(code, 16)])
        if not code:
            raise VerifyError("unknown escape in string literal")
        return {b"n": b"\n", b"t": b"\t"}.get(code, code)

    escaped = token[1:-1].encode(errors="surrogateescape")
    return re.sub(rb'\\([0-9A-Fa-f]{2}|["\\nt]|)', byte, escaped).decode(errors="surrogateescape")


def quote(text: str) -> str:
    """The string literal for a text."""
    if text.isascii() and text.isprintable() and '"' not in text and "\\" not in text:
        return f'"{text}"'
    escapes = {code: f"\\{code:02X}" for code in (*range(32), ord('"'), *range(127, 256))}
    escapes[ord("\\")] = "\\\\"
    return f'"{text.encode(errors="surrogateescape").decode("latin-1").translate(escapes)}"'


def name_or_string(name: str) -> str:
    """A symbol or a dictionary key: bare if it can be, else quoted."""
    plain = name[:1] + name[1:].replace(".", "_").replace("$", "_")
    return name if plain.isascii() and plain.isidentifier() else quote(name)


class UnitAttr(Attribute):
    def format(self, show: Show) -> str:
        return "unit"


class TypeAttr(Attribute):
    def __init__(self, type: Type) -> None:
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return (self.type,)

    def format(self, show: Show) -> str:
        return show(self.type)


class ArrayAttr(Attribute):
    def __init__(self, items: Iterable[Attribute]) -> None:
        self.items = tuple(items)

    def _fields(self) -> tuple[object, ...]:
        return (self.items,)

    def format(self, show: Show) -> str:
        return f"[{', '.join([without_default_type(item, show) for item in self.items])}]"


class DictionaryAttr(Attribute):
    """Made from a mapping or from pairs; `entries` holds the pairs sorted by name."""

    def __init__(self, entries: Mapping[str, Attribute] | Iterable[tuple[str, Attribute]]) -> None:
        self.entries = tuple(sorted(dict(entries).items()))

    def _fields(self) -> tuple[object, ...]:
        return (self.entries,)

    def get(self, name: str) -> Attribute | None:
        return next((value for key, value in self.entries if key == name), None)

    def items(self) -> tuple[tuple[str, Attribute], ...]:
        return self.entries

    def format(self, show: Show) -> str:
        return format_entries(self.entries, show)


def format_entries(entries: Iterable[tuple[str, Attribute]], show: Show) -> str:
    """`{a = 1 : i64, b}`, in the order given."""
    spelt = [
        name_or_string(name) + ("" if isinstance(value, UnitAttr) else f" = {show(value)}")
        for name, value in entries
    ]
    return f"{{{', '.join(spelt)}}}"


class SymbolRefAttr(Attribute):
    """`@root::@nested`; the names are held without `@`."""

    def __init__(self, root: str, nested: Iterable[str] = ()) -> None:
        self.root = root
        self.nested = tuple(nested)

    def _fields(self) -> tuple[object, ...]:
        return self.root, self.nested

    def format(self, show: Show) -> str:
        return "::".join(f"@{name_or_string(name)}" for name in (self.root, *self.nested))


class AffineMapAttr(Attribute):
    def __init__(self, map: AffineMap) -> None:
        self.map = map

    def _fields(self) -> tuple[object, ...]:
        return (self.map,)

    def format(self, show: Show) -> str:
        return f"affine_map<{self.map}>"


class IntegerSetAttr(Attribute):
    def __init__(self, set: IntegerSet) -> None:
        self.set = set

    def _fields(self) -> tuple[object, ...]:
        return (self.set,)

    def format(self, show: Show) -> str:
        return f"affine_set<{self.set}>"


class DenseArrayAttr(Attribute):
    """`array<i64: 1, 2>`. `values` are Python numbers; the caller keeps integers in range.

    Floats may be given as `FloatAttr`s, which keeps the payload of a NaN.
    """

    def __init__(self, element_type: Type, values: Iterable[float | FloatAttr]) -> None:
        self.element_type = element_type
        # Equality goes by the bits: 0.0 is not -0.0, and a NaN is itself.
        self._exact: tuple[Any, ...] = tuple(values)
        numbers = self._exact
        if isinstance(element_type, FloatType):
            self._exact = tuple(
                [v if isinstance(v, FloatAttr) else FloatAttr.of(v, element_type) for v in numbers]
            )
            numbers = tuple([number.value for number in self._exact])
        self.values = numbers

    def _fields(self) -> tuple[object, ...]:
        return self.element_type, self._exact

    def format(self, show: Show) -> str:
        type = self.element_type
        if isinstance(type, FloatType):
            spelt = [number.literal for number in self._exact]
        elif type == I1:
            spelt = ["true" if value else "false" for value in self.values]
        else:
            spelt = list(map(str, self.values))
        return f"array<{show(type)}{': ' if spelt else ''}{', '.join(spelt)}>"


class DialectAttr(Attribute, Foreign):
    """An attribute such as `#gpu.address_space<workgroup>`."""


class TypedDialectAttr(Attribute):
    """`#complex.number<:f32 1.0, 0.0> : complex<f32>`"""

    def __init__(self, attribute: Attribute, type: Type) -> None:
        self.attribute = attribute
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.attribute, self.type

    def format(self, show: Show) -> str:
        return f"{show(self.attribute)} : {show(self.type)}"


class LocationAttr(Attribute, Foreign):
    """`loc(...)`"""


class DistinctAttr(Attribute):
    """`distinct[0]<attribute>`"""

    def __init__(self, id: int, attribute: Attribute) -> None:
        self.id = id
        self.attribute = attribute

    def _fields(self) -> tuple[object, ...]:
        return self.id, self.attribute

    def format(self, show: Show) -> str:
        inside = "" if isinstance(self.attribute, UnitAttr) else show(self.attribute)
        return f"distinct[{self.id}]<{inside}>"


class DenseResourceAttr(Attribute):
    """`dense_resource<handle> : type`. The handle is held without quotes."""

    def __init__(self, handle: str, type: Type) -> None:
        self.handle = handle
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.handle, self.type

    def format(self, show: Show) -> str:
        return f"dense_resource<{name_or_string(self.handle)}> : {show(self.type)}"


class SparseElementsAttr(Attribute):
    """`sparse<indices, values> : type`. `body` is what MLIR prints between the angle brackets."""

    def __init__(self, body: str, type: Type) -> None:
        self.body = body
        self.type = type

    def _fields(self) -> tuple[object, ...]:
        return self.body, self.type

    def format(self, show: Show) -> str:
        return f"sparse<{self.body}> : {show(self.type)}"


TRUE = IntegerAttr(1, I1)
FALSE = IntegerAttr(0, I1)
UNIT = UnitAttr()
