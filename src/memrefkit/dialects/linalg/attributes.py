"""The dialect's own attributes, and the constraints that its ops share."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from memrefkit.ir.builtin.attributes import AffineMapAttr, ArrayAttr, DialectAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import TensorType
from memrefkit.ir.constraints import Constraint
from memrefkit.ir.core import Operation
from memrefkit.ir.directives import Directive
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.registry import bodies, register_body
from memrefkit.layout.affine import AffineMap

UNARY = "exp log abs ceil floor negf reciprocal round sqrt rsqrt square tanh erf".split()  # noqa: SIM905
BINARY = [
    *("add", "sub", "mul", "div", "div_unsigned"),
    *("max_signed", "min_signed", "max_unsigned", "min_unsigned", "powf"),
]
TERNARY = ["select"]
#: The kinds of `linalg.elementwise` that came after release 22.
LATER_KINDS = frozenset("sin cos tan acos acosh asin asinh atan atanh log10 log1p log2".split())  # noqa: SIM905


def _enum(mnemonic: str, words: list[str], cpp_name: str) -> DialectEnum:
    summary = f"allowed 32-bit signless integer cases: {', '.join(map(str, range(len(words))))}"
    return DialectEnum(f"linalg.{mnemonic}", words, summary, f"::mlir::{cpp_name}")


ITERATOR_TYPE = _enum("iterator_type", ["parallel", "reduction"], "utils::IteratorType")
TYPE_FN = _enum("type_fn", ["cast_signed", "cast_unsigned"], "linalg::TypeFn")
UNARY_FN = _enum("unary_fn", UNARY, "linalg::UnaryFn")
BINARY_FN = _enum("binary_fn", BINARY, "linalg::BinaryFn")
TERNARY_FN = _enum("ternary_fn", TERNARY, "linalg::TernaryFn")
ELEMENTWISE_KIND = _enum("elementwise_kind", UNARY + BINARY + TERNARY, "linalg::ElementwiseKind")
_KIND_OF_22 = bodies["#linalg.elementwise_kind"]


def _kind_of_any_release(words: Any) -> Any:
    if len(words) == 1 and words[0] in LATER_KINDS:
        return DialectAttr(f"#linalg.elementwise_kind<{words[0]}>")
    return _KIND_OF_22.parse(words)


register_body(
    "#linalg.elementwise_kind",
    Directive(_KIND_OF_22.rule, _kind_of_any_release, None, _KIND_OF_22.samples),
)

#: MLIR keeps a named op's maps under this name once it has worked them out, and trusts them.
MEMOIZED_MAPS = "linalg.memoized_indexing_maps"


def verify_dialect_attribute(op: Operation, name: str) -> None:
    if name != MEMOIZED_MAPS:
        message = f"attribute '\"{name}\"' not supported by the linalg dialect"
        raise op.error(message, prefixed=False)


ITERATOR_TYPES = Constraint(
    "Iterator type should be an enum.",
    ArrayAttr,
    lambda array: all(map(ITERATOR_TYPE.holds, array.items)),
)
MAPS = Constraint(
    "AffineMap array attribute",
    ArrayAttr,
    lambda array: all(isinstance(item, AffineMapAttr) for item in array.items),
)
RANKED = Constraint(
    "memref of any type values or ranked tensor of any type values",
    Type,
    lambda type: isinstance(type, (MemRefType, TensorType)),
)


def maps_attribute(maps: Iterable[AffineMap]) -> ArrayAttr:
    return ArrayAttr(map(AffineMapAttr, maps))


@lru_cache(maxsize=1024)
def maps_in(attribute: Attribute) -> tuple[AffineMap, ...]:
    items = attribute.items if isinstance(attribute, ArrayAttr) else ()
    return tuple([item.map for item in items if isinstance(item, AffineMapAttr)])
