"""What a memref type is made of: sizes, an element type, a layout and a memory space."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod

from memrefkit.frozen import Unchecked
from memrefkit.ir.builtin.attributes import (
    AffineMapAttr,
    DialectAttr,
    DictionaryAttr,
    IntegerAttr,
    StringAttr,
    TypedDialectAttr,
)
from memrefkit.ir.builtin.sizes import as_size, as_sizes
from memrefkit.ir.builtin.types import (
    ComplexType,
    FloatType,
    IndexType,
    IntegerType,
    VectorType,
)
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Attribute, Show, Type
from memrefkit.layout.dynamic import Size

# A dialect attribute whose name has one of these is a memory space, not a layout.
_SPACE_WORDS = (
    "space",
    "storage_class",
    "descriptor_type",
    "shared_memory",
    "tensor_memory",
    "private_memory",
)


class StridedLayout(Attribute):
    """`strided<[8, 1], offset: 2>`"""

    def __init__(self, strides: Iterable[Size], offset: Unchecked[Size] = 0) -> None:
        self.offset = as_size(offset, "the offset")
        self.strides = as_sizes(strides, "strides")

    def _fields(self) -> tuple[object, ...]:
        return self.strides, self.offset

    def format(self, show: Show) -> str:
        offset = f", offset: {self.offset}" if self.offset != 0 else ""
        return f"strided<[{', '.join(map(str, self.strides))}]{offset}>"


def normal_layout(layout: object, rank: int) -> StridedLayout | AffineMapAttr | DialectAttr | None:
    """The layout as a type of this rank holds it."""
    if isinstance(layout, StridedLayout):
        if len(layout.strides) != rank:
            raise VerifyError("expected the number of strides to match the rank")
    elif isinstance(layout, AffineMapAttr):
        if (dims := layout.map.num_dims) != rank:
            raise VerifyError(
                f"memref layout mismatch between rank and affine map: {rank} != {dims}"
            )
        if layout.map.is_identity and not layout.map.num_symbols:
            return None
    elif not isinstance(layout, DialectAttr):
        raise VerifyError(f"expected a strided layout or an affine map, but got {layout!r}")
    return layout


def normal_space(space: object) -> Attribute | None:
    """The memory space as a type holds it."""
    if isinstance(space, int):
        space = IntegerAttr(space)
    if isinstance(space, IntegerAttr):
        return space if space.value else None
    if not isinstance(space, (DialectAttr, StringAttr, DictionaryAttr, TypedDialectAttr)):
        raise VerifyError("unsupported memory space Attribute")
    return space


def may_be_layout(attribute: Attribute | None) -> bool:
    """Whether this is a dialect attribute that is not known to be a memory space."""
    if not isinstance(attribute, DialectAttr):
        return False
    name = attribute.name.lower()
    return not any(word in name for word in _SPACE_WORDS)


def sort_written(
    attributes: list[Attribute], *, is_ranked: bool
) -> tuple[Attribute | None, Attribute | None]:
    """The layout and the memory space among the attributes that end a written type."""
    layout = space = None
    for position, attribute in enumerate(attributes, 1):
        if isinstance(attribute, (StridedLayout, AffineMapAttr)) or (
            position < len(attributes) and is_ranked and may_be_layout(attribute)
        ):
            if not is_ranked:
                raise VerifyError("cannot have affine map for unranked memref type")
            if space is not None:
                raise VerifyError("expected memory space to be last in memref type")
            layout = attribute
        elif space is not None:
            raise VerifyError("multiple memory spaces specified in memref type")
        else:
            space = attribute
    return layout, space


def element_bytes(element: Type) -> int | None:
    """The distance between neighbouring elements on a 64-bit target, or None if we cannot tell."""
    if isinstance(element, (IntegerType, IndexType, FloatType)):
        # Scalars are aligned to at most 16 bytes.
        width = element.width
        return _power_of_two_bytes(width) if width <= 128 else -(-width // 128) * 16
    if isinstance(element, ComplexType):
        part = element_bytes(element.element_type)
        return part and 2 * part
    if isinstance(element, VectorType) and not element.scalable:
        lane = element.element_type
        if isinstance(lane, (IntegerType, IndexType, FloatType)):
            *outer, lanes = element.shape or (1,)
            return prod(outer) * _power_of_two_bytes(lanes * lane.width)
    return None


def _power_of_two_bytes(bits: int) -> int:
    return 1 << (max(bits - 1, 0) // 8).bit_length()
