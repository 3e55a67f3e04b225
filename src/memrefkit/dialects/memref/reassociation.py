"""`memref.collapse_shape` and `memref.expand_shape`"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import Any, cast

from memrefkit.dialects.memref.base import (
    STRIDED_MEMREF,
    Mixed,
    RankedViewOp,
    Refusal,
    as_ranked,
    first_difference,
    has_unknown_layout,
    join_mixed,
    literals_of,
    ranked_type,
    refuse_other_type,
    split_mixed,
    static_array,
)
from memrefkit.dialects.memref.causes import BadReassociation, NonContiguous, ResultMismatch
from memrefkit.ir import registry
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import ArrayAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import I64_ARRAY_ATTR, I64_ATTR, INDEX_TYPE, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute
from memrefkit.ir.interfaces.transforms import Collapse, Expand, Transform
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, Result, VariadicOperand
from memrefkit.layout.dynamic import DYNAMIC, wrap64

Groups = tuple[tuple[int, ...], ...]

_REASSOCIATION_ATTR = Constraint(
    "Array of 64-bit integer array attributes",
    ArrayAttr,
    lambda groups: all(
        isinstance(group, ArrayAttr) and all(map(I64_ATTR.holds, group.items))
        for group in groups.items
    ),
)
_OUTPUT_SHAPE = "static_output_shape"


class ReassociatingOp(RankedViewOp):
    """A collapse or an expansion."""

    source = Operand(STRIDED_MEMREF)
    result = Result(STRIDED_MEMREF)
    reassociation_attr = Attr(_REASSOCIATION_ATTR, "reassociation")

    @property
    def reassociation(self) -> Groups:
        """For each dim of the collapsed type, its dims in the expanded type."""
        groups = cast("Any", self.reassociation_attr.items)
        return tuple([tuple([dim.value for dim in group.items]) for group in groups])

    def _check_groups(self, collapsed: MemRefType, expanded: MemRefType) -> None:
        groups = self.reassociation
        message = _grouping_message(collapsed.shape, expanded.shape, groups)
        if message is None:
            return
        is_empty = message.endswith("is empty")
        help = (
            "each dim of the collapsed type needs a dim of the expanded type; MLIR 22 accepts an "
            "empty group or crashes on it, depending on the layout"
        )
        raise Refusal(message, self._cause(expanded), True, help if is_empty else None).at(self)

    def _cause(self, expanded: MemRefType) -> ResultMismatch | BadReassociation:
        """Why the shapes do not fit: the groups themselves, or else the result's shape."""
        if _grouping_message(None, expanded.shape, self.reassociation):
            return BadReassociation(self.reassociation)
        try:
            expected = self.infer_result_type(self.source_type)
        except VerifyError:
            return ResultMismatch("sizes", None)
        if expected.rank != self.result_type.rank:
            return ResultMismatch("rank", expected)
        dim = first_difference(expected.shape, self.result_type.shape)
        return ResultMismatch("sizes", expected, dim)

    def infer_result_type(self, source: BaseMemRefType) -> MemRefType:
        raise NotImplementedError

    def _refuse_ranks(self, what: str, comparison: str, expanded: MemRefType) -> VerifyError:
        source, result = self.source_type.rank, self.result_type.rank
        return self.error(
            f"has source rank {source} and result rank {result}. This is not {what} "
            f"({source} {comparison} {result}).",
            cause=self._cause(expanded),
        )


def _grouping_message(
    collapsed: rules.Sizes | None, expanded: rules.Sizes, groups: Groups
) -> str | None:
    try:
        rules.check_reassociation(collapsed, expanded, groups)
    except VerifyError as error:
        return error.diagnostic.message
    return None


def _groups_attribute(groups: Iterable[Iterable[int]]) -> ArrayAttr:
    return ArrayAttr(ArrayAttr(IntegerAttr(int(dim)) for dim in group) for group in groups)


def _refuse_result(
    word: str, source: MemRefType, result: MemRefType, expected: MemRefType | None
) -> Refusal | None:
    """`expected` is None for a source whose layout is unknown."""
    if expected is None or has_unknown_layout(result):
        if result.with_shape(()) == source.with_shape(()):
            return None
        expected = expected or source.with_shape(result.shape)
    if expected == result:
        return None
    message = f"expected {word} type to be '{expected}' but found '{result}'"
    return refuse_other_type(message, expected, result)


@register_op
class CollapseShapeOp(ReassociatingOp):
    name = "memref.collapse_shape"
    result_name = "collapse_shape"
    assembly_format = "$source $reassociation_attr attr-dict `:` type($source) `into` type($result)"

    @classmethod
    def build(cls, source: Value, reassociation: Iterable[Iterable[int]]) -> CollapseShapeOp:
        groups = [tuple(group) for group in reassociation]
        result = ranked_type(source).collapse(groups)
        return cls([source], [result], {"reassociation": _groups_attribute(groups)})

    def infer_result_type(self, source: BaseMemRefType) -> MemRefType:
        return as_ranked(source).collapse(self.reassociation)

    def transform(self) -> Transform:
        return Collapse(self.reassociation)

    def verify_types(self) -> None:
        if self.source_type.rank < self.result_type.rank:
            raise self._refuse_ranks("a collapse", "<", self.source_type)
        self._check_groups(self.result_type, self.source_type)
        self.check(_refuse_collapse, self.reassociation)


def _refuse_collapse(source: MemRefType, result: MemRefType, groups: Groups) -> Refusal | None:
    if source.strided is None:
        return _refuse_result("collapsed", source, result, None)
    gap = None if source.has_identity_layout else rules.collapse_gap(source.strided, groups)
    if gap is not None:
        group = next(group for group in groups if gap.dim in group)
        message = "invalid source layout map or collapsing non-contiguous dims"
        return Refusal(message, NonContiguous(group, *gap), prefixed=True)
    return _refuse_result("collapsed", source, result, source.collapse(groups))


@register_op
class ExpandShapeOp(ReassociatingOp):
    name = "memref.expand_shape"
    result_name = "expand_shape"
    finishes_generic = True

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    static_output_shape = Attr(I64_ARRAY_ATTR)
    assembly_format = """
        $source $reassociation_attr (`output_shape`
        custom<DynamicIndexList>($dynamic_sizes, $static_output_shape)^)? attr-dict `:`
        type($source) `into` type($result)
    """

    @classmethod
    def build(
        cls, source: Value, reassociation: Iterable[Iterable[int]], output_shape: Iterable[Mixed]
    ) -> ExpandShapeOp:
        groups = [tuple(group) for group in reassociation]
        shape, values = split_mixed(output_shape)
        result = ranked_type(source).expand(groups, shape)
        attributes = {
            "reassociation": _groups_attribute(groups),
            _OUTPUT_SHAPE: static_array(shape),
        }
        return cls([source, *values], [result], attributes)

    @property
    def output_shape(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_output_shape, self.dynamic_sizes)

    def infer_result_type(self, source: BaseMemRefType) -> MemRefType:
        """The written shape, unless `output_shape` contradicts it or alone fits the source."""
        type, groups = as_ranked(source), self.reassociation
        listed, shape = literals_of(self.static_output_shape.values), self.result_type.shape
        fits = len(listed) == len(shape) and _first_unlisted(shape, listed) is None
        if not fits or _grouping_message(type.shape, shape, groups):
            shape = listed
        return type.expand(groups, shape)

    def transform(self) -> Transform:
        return Expand(self.reassociation, self.output_shape)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 19 there was no `output_shape`. A static one is the result's shape."""
        result = draft.result_types[0] if draft.result_types else None
        is_static = isinstance(result, MemRefType) and result.has_static_shape
        if _OUTPUT_SHAPE in draft.attributes or not is_static:
            return draft
        shape = static_array(cast("MemRefType", result).shape)
        return draft.replace(attributes={**draft.attributes, _OUTPUT_SHAPE: shape})

    complete_custom = complete_generic

    def finish_parsing(self) -> None:
        """Compute the dynamic sizes of a missing `output_shape` from the source's dims."""
        if _OUTPUT_SHAPE in self.attributes or not len(self.operands) == len(self.results) == 1:
            return
        if not isinstance(self.result_type, MemRefType):
            return
        shape = self.result_type.shape
        self.set_attribute(_OUTPUT_SHAPE, static_array(shape))
        groups = self.attributes.get("reassociation")
        if groups is None or not _REASSOCIATION_ATTR.holds(groups):
            return
        if _grouping_message(None, shape, self.reassociation):
            return
        grouped = [[shape[dim] for dim in group] for group in self.reassociation]
        if getattr(self.source_type, "rank", None) != len(grouped):
            return
        if all(sizes.count(DYNAMIC) <= 1 for sizes in grouped):
            values = [
                self._divided_dim(dim, prod(size for size in sizes if isinstance(size, int)))
                for dim, sizes in enumerate(grouped)
                if DYNAMIC in sizes
            ]
            self.set_operands([self.source, *values])

    def _divided_dim(self, dim: int, divisor: int) -> Value:
        def insert(name: str, *operands: Value, **attributes: Attribute) -> Value:
            op = cast("type[Operation]", registry.lookup(name))(operands, [INDEX], attributes)
            if self.parent is not None:
                self.parent.insert(op.locate_at(self), before=self)
            return op.results[0]

        def constant(number: int) -> Value:
            return insert("arith.constant", value=IntegerAttr(wrap64(number), INDEX))

        size = insert("memref.dim", self.source, constant(dim))
        return size if divisor <= 1 else insert("arith.divsi", size, constant(divisor))

    def verify_types(self) -> None:
        result = self.result_type
        if self.source_type.rank > result.rank:
            raise self._refuse_ranks("an expansion", ">", result)
        self._check_groups(self.source_type, result)
        self.check(_refuse_expansion, self.reassociation)
        listed = literals_of(self.static_output_shape.values)
        if len(listed) != result.rank:
            raise self.error(
                "expected number of static shape bounds to be equal to the output rank "
                f"({result.rank}) but found {len(listed)} inputs instead"
            )
        if listed.count(DYNAMIC) != len(self.dynamic_sizes):
            message = (
                "mismatch in dynamic dims in output_shape and static_output_shape: "
                f"static_output_shape has {listed.count(DYNAMIC)} dynamic dims while output_shape "
                f"has {len(self.dynamic_sizes)} values"
            )
            help = "write `output_shape [...]` with a value for each `?` of the result"
            raise Refusal(message, None, True, help).at(self)
        if (dim := _first_unlisted(result.shape, listed)) is not None:
            raise self.error(f"invalid output shape provided at pos {dim}")


def _first_unlisted(shape: rules.Sizes, listed: rules.Sizes) -> int | None:
    """The first static size that `output_shape` does not repeat."""
    pairs = enumerate(zip(shape, listed, strict=True))
    return next((dim for dim, (size, entry) in pairs if size not in (DYNAMIC, entry)), None)


def _refuse_expansion(source: MemRefType, result: MemRefType, groups: Groups) -> Refusal | None:
    expected = source.expand(groups, result.shape) if source.is_strided else None
    return _refuse_result("expanded", source, result, expected)
