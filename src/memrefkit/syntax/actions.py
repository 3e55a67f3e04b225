"""What the grammar's rules mean. A rule with no action here means the tuple of its children."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import Any

from memrefkit import limits
from memrefkit.ir.builtin import attributes as attrs
from memrefkit.ir.builtin import types
from memrefkit.ir.builtin.memref_type import MemRefType, StridedLayout, UnrankedMemRefType
from memrefkit.ir.draft import Argument, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.layout.dynamic import DYNAMIC, DYNAMIC_SENTINEL, Size
from memrefkit.syntax import affine_actions
from memrefkit.syntax.literals import check_length, integer, whole_number
from memrefkit.syntax.mixed import mixed_list

#: An attribute such as `dense<1>`, which needs its type from what follows or from its op.
Untyped = Callable[[Type], Attribute]


class Dimensions:
    def __init__(
        self, shape: tuple[Size, ...] = (), scalable: tuple[int, ...] = (), is_ranked: bool = True
    ) -> None:
        self.shape, self.scalable, self.is_ranked = shape, scalable, is_ranked


def dimensions(text: str) -> Dimensions:
    written = (re.sub("//.*", "", text) if "/" in text else text).split("x")[:-1]
    if len(written) > limits.RANK:
        raise SyntaxFault(limits.exceeded("the rank", limits.RANK))
    if "*" in text and len(written) == 1 and "*" in written[0]:
        return Dimensions(is_ranked=False)
    scalable = tuple(at for at, size in enumerate(written) if "[" in size) if "[" in text else ()
    return Dimensions(tuple(_size(size) for size in written), scalable)


def _size(text: str) -> Size:
    digits = text.strip(" \t\r\n[]")
    if digits == "?":
        return DYNAMIC
    if digits == "*" or (size := whole_number(digits)) >= 2**63:
        raise SyntaxFault("invalid dimension", digits)
    return size


def _fixed(written: Dimensions | None) -> Dimensions:
    if written and written.scalable:
        raise SyntaxFault("expected non-function type", "[")
    return written or Dimensions()


def _memref_type(written: Dimensions | None, element_type: Type, *attributes: Attribute) -> Type:
    sizes = _fixed(written)
    if sizes.is_ranked:
        return MemRefType.from_written(sizes.shape, element_type, list(attributes))
    return UnrankedMemRefType.from_written(element_type, list(attributes))


def _tensor_type(written: Dimensions | None, element: Type, encoding: Attribute | None) -> Type:
    sizes = _fixed(written)
    if sizes.is_ranked:
        return types.TensorType(sizes.shape, element, encoding)
    if encoding is not None:
        raise SyntaxFault("cannot apply encoding to unranked tensor")
    return types.UnrankedTensorType(element)


def _vector_type(written: Dimensions | None, element_type: Type) -> Type:
    sizes = written or Dimensions()
    shape = tuple(size for size in sizes.shape if isinstance(size, int))
    if not sizes.is_ranked or shape != sizes.shape:
        raise SyntaxFault("expected non-function type", "?" if sizes.is_ranked else "*")
    return types.VectorType(shape, element_type, sizes.scalable)


def _typed_attribute(attribute: Attribute | Untyped, type: Type | None) -> Attribute:
    if not isinstance(attribute, Attribute):
        if type is None:
            raise SyntaxFault("expected ':'")
        return attribute(type)
    if type is None:
        return attribute
    if not isinstance(attribute, attrs.DialectAttr):
        raise SyntaxFault(f"unexpected type '{type}' after this attribute")
    return attrs.TypedDialectAttr(attribute, type)


def _initializer(attribute: Attribute | Untyped) -> Untyped:
    return (lambda type: attribute) if isinstance(attribute, Attribute) else attribute


def _attribute_list(*entries: tuple[str, Attribute | None]) -> Mapping[str, Attribute]:
    attributes: dict[str, Attribute] = {}
    for name, value in entries:
        if not name:
            raise SyntaxFault("expected valid attribute name", '""')
        if name in attributes:
            raise SyntaxFault(f"duplicate key '{name}' in dictionary attribute")
        attributes[name] = attrs.UNIT if value is None else value
    return MappingProxyType(attributes)


def _strided_layout(strides: Sequence[Size], offset: Size | None) -> StridedLayout:
    if DYNAMIC_SENTINEL in strides or offset == DYNAMIC_SENTINEL:
        raise SyntaxFault("expected a 64-bit signed integer or '?'", "-")
    return StridedLayout(tuple(strides), 0 if offset is None else offset)


def _dense_array(element_type: Type, body: str | None) -> attrs.DenseArrayAttr:
    if not isinstance(element_type, types.IntegerType | types.FloatType):
        raise SyntaxFault(f"expected integer or float type, got: '{element_type}'")
    if element_type != types.I1 and element_type.width % 8:
        raise SyntaxFault("element type bitwidth must be a multiple of 8")
    literals = "".join(re.sub("//.*", "", body).split()).split(",") if body else []
    values = {literal: _array_element(literal, element_type) for literal in dict.fromkeys(literals)}
    return attrs.DenseArrayAttr(element_type, tuple(map(values.__getitem__, literals)))


def _array_element(literal: str, type: Type) -> Any:
    if literal in ("true", "false") and type == types.I1:
        return literal == "true"
    if type == types.I1:
        raise SyntaxFault("expected 'true' or 'false' values for i1 type", literal)
    if not re.fullmatch(r"-?(0x[0-9A-Fa-f]+|[0-9]+(\.[0-9]*([eE][-+]?[0-9]+)?)?)", literal):
        raise SyntaxFault("expected integer literal", literal)
    number = attrs.number_attribute(check_length(literal), type)
    return number if isinstance(type, types.FloatType) else number.value  # keeps a NaN's bits


def _dense_elements(body: str | None) -> Untyped:
    from memrefkit.ir.builtin.dense import dense_attribute

    return lambda type: dense_attribute(body or "", type)


def _sparse_elements(body: str | None) -> Untyped:
    from memrefkit.ir.builtin.dense import canonical_sparse_body

    return lambda type: attrs.SparseElementsAttr(canonical_sparse_body(body or "", type), type)


def _symbol(token: str) -> str:
    return attrs.unescape(token[1:]) if token[1] == '"' else token[1:]


def _result(name: str, count: str | None) -> tuple[str, int]:
    number = 1 if count is None else whole_number(count)
    if "#" in name:
        raise SyntaxFault("expected '=' after SSA name", name)
    if number == 0:
        raise SyntaxFault("expected named operation to have at least 1 result", name)
    return name, number


def _results(*groups: tuple[str, int]) -> list[str]:
    """The name of each result: `%a:2` defines `%a` and `%a#1`."""
    names: list[str] = []
    for name, number in groups:
        if len(names) + number > limits.RESULTS:
            raise SyntaxFault(limits.exceeded("the number of results", limits.RESULTS), name)
        names += [name, *[f"{name}#{position}" for position in range(1, number)]]
    return names


def _misplaced_region() -> None:
    raise SyntaxFault("expected '{' to begin a region")


ACTIONS: dict[str, Callable[..., Any]] = {
    "operation": lambda op, location: op,
    "results": _results,
    "result": _result,
    "region": _misplaced_region,
    "argument": lambda name, type, location: Argument(name, type),
    "bound_name": lambda name, location: name,
    "symbol": _symbol,
    "string": attrs.unescape,
    "integer": integer,
    "number": lambda minus, digits: check_length(f"-{digits}" if minus else digits),
    "dynamic": lambda: DYNAMIC,
    "arrow_types": lambda types: (types,) if isinstance(types, Type) else types,
    "square_mixed_list": mixed_list,
    "paren_mixed_list": mixed_list,
    "function_type": types.FunctionType,
    "memref_type": _memref_type,
    "tensor_type": _tensor_type,
    "vector_type": _vector_type,
    "complex_type": types.ComplexType,
    "tuple_type": lambda *members: types.TupleType(members),
    "typed_attribute": _typed_attribute,
    "initializer": _initializer,
    "number_attribute": attrs.number_attribute,
    "string_attribute": attrs.StringAttr,
    "true_attribute": lambda: attrs.TRUE,
    "false_attribute": lambda: attrs.FALSE,
    "unit_attribute": lambda: attrs.UNIT,
    "type_attribute": attrs.TypeAttr,
    "attribute_list": _attribute_list,
    "dictionary_attribute": attrs.DictionaryAttr,
    "array_list": lambda *items: attrs.ArrayAttr(items),
    "symbol_reference": lambda root, *nested: attrs.SymbolRefAttr(root, nested),
    "distinct_attribute": lambda number, attribute: attrs.DistinctAttr(
        whole_number(number), attribute or attrs.UNIT
    ),
    "strided_layout": _strided_layout,
    "old_strided_layout": lambda offset, strides: _strided_layout(strides, offset),
    "dense_array": _dense_array,
    "dense_elements": _dense_elements,
    "sparse_elements": _sparse_elements,
    "dense_resource": lambda handle: partial(attrs.DenseResourceAttr, handle),
    **affine_actions.ACTIONS,
}
