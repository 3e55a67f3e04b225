"""The named ops of older releases, and the ways in which those wrote `fill` and `copy`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.linalg import indexing
from memrefkit.dialects.linalg.attributes import (
    BINARY_FN,
    ELEMENTWISE_KIND,
    MEMOIZED_MAPS,
    TYPE_FN,
    UNARY_FN,
    maps_attribute,
)
from memrefkit.dialects.linalg.contractions import BatchMatmulOp, MatmulOp
from memrefkit.dialects.linalg.indexing import element_of, shape_of
from memrefkit.dialects.linalg.loop_nests import LoopNest
from memrefkit.dialects.linalg.named import CopyOp, ElementwiseOp, FillOp, NamedOp
from memrefkit.dialects.linalg.operands import Operands, merged
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.releases import other_form
from memrefkit.ir.syntax_fault import IsOpaque

_IN_PARENTHESES = "takes its operands in `ins(...)` and `outs(...)`"


def _pair(
    op: type[NamedOp],
    names: Sequence[str],
    attributes: Attributes | None,
    types: Sequence[Type],
    results: Sequence[Type] | None,
) -> Draft:
    if len(names) != 2 or len(types) != 2 or any("Permutation" in key for key in attributes or ()):
        raise IsOpaque
    groups = [[pair] for pair in zip(names, types, strict=True)]
    if op is FillOp and element_of(types[0]) != types[0]:
        groups.reverse()  # before release 13 the output came first
    return op.draft(None, None, attributes, groups, None, results)


@other_form(_IN_PARENTHESES)
class _Call(FillOp):
    syntax = 'paren_value_list [attribute_list] ":" types [arrow_types]'

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return _pair(FillOp, *parts)


@other_form(_IN_PARENTHESES)
class _Pair(CopyOp):
    syntax = _Call.syntax

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return _pair(CopyOp, *parts)


def _less(attributes: Attributes | None, *names: str) -> Attributes:
    return {name: value for name, value in (attributes or {}).items() if name not in names}


def _define_matmul(op: type[MatmulOp | BatchMatmulOp], suffix: str, indices: str | None) -> None:
    """With no `indices`, it is the one that reads integers as unsigned."""

    def parse(
        maps: Any, properties: Any, before: Any, groups: Any, after: Any, results: Any
    ) -> Draft:
        if indices is None:
            spelt: Attributes = {"cast": TYPE_FN.attribute("cast_unsigned")}
        else:
            spelt = {"indexing_maps": maps_attribute(LoopNest(op.nest.loops, indices).maps())}
        return op.draft(spelt, properties, _less(before, MEMOIZED_MAPS), groups, after, results)

    members = {"name": f"{op.name}_{suffix}", "parse": staticmethod(parse)}
    other_form()(type(suffix, (op,), members))


_define_matmul(MatmulOp, "unsigned", None)
_define_matmul(MatmulOp, "transpose_a", "K m, K n, m n")
_define_matmul(MatmulOp, "transpose_b", "m K, n K, m n")
_define_matmul(BatchMatmulOp, "transpose_a", "b K m, b K n, b m n")
_define_matmul(BatchMatmulOp, "transpose_b", "b m K, b n K, b m n")


def _elementwise(functions: DialectEnum, parts: Sequence[Any]) -> Draft:
    """It cast its inputs, and repeated those of rank 0. The first function was the default."""
    properties, before, groups, after, results = parts
    attributes, types = merged(properties, before, after), Operands(groups).types
    function: Any = attributes.get("fun", functions.attribute(functions.words[0]))
    if not functions.holds(function) or len(set(map(element_of, types))) != 1:
        raise IsOpaque
    spelt: dict[str, Any] = {"kind": ELEMENTWISE_KIND.attribute(functions.word(function))}
    loops = len(shape_of(types[-1]))
    if loops and not all(map(shape_of, types)):
        whole, none = indexing.identity(loops), indexing.projection(loops, ())
        spelt["indexing_maps"] = maps_attribute(whole if shape_of(one) else none for one in types)
    return ElementwiseOp.draft(spelt, None, _less(attributes, "fun", "cast"), groups, None, results)


@other_form()
class _Unary(ElementwiseOp):
    name = "linalg.elemwise_unary"
    syntax = "_named_operands"

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return _elementwise(UNARY_FN, parts)


@other_form()
class _Binary(ElementwiseOp):
    name = "linalg.elemwise_binary"
    syntax = "_named_operands"

    @classmethod
    def parse(cls, *parts: Any) -> Draft:
        return _elementwise(BINARY_FN, parts)
