"""A memref or a tensor of vectors is compared as an array with further dims for the lanes."""

from __future__ import annotations

from typing import Any

from memrefkit.ir.builtin.types import ComplexType, VectorType
from memrefkit.ir.element import Type
from memrefkit.runtime.dtypes import Array, dtype_of
from memrefkit.runtime.interpreter.values.vector_bytes import VectorBytes


def element_of(type: Type) -> Type:
    """Of a memref, a tensor or a vector; a number, real or complex, is its own."""
    return type if isinstance(type, ComplexType) else getattr(type, "element_type", type)


def lane_dims(type: Any) -> tuple[int, ...]:
    element = getattr(type, "element_type", None)
    return element.shape if isinstance(element, VectorType) and not element.scalable else ()


def as_elements(lanes: Array, type: Any) -> Array:
    """As `run` takes them, in raw bytes."""
    if not lane_dims(type):
        return lanes
    return VectorBytes(type.element_type).raw(lanes).view(dtype_of(type.element_type))


def as_lanes(elements: Array, type: Any) -> Array:
    return VectorBytes(type.element_type).lanes(elements) if lane_dims(type) else elements
