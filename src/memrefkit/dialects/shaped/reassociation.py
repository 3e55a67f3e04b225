"""The bases of `collapse_shape` and `expand_shape`."""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import Any, Self, cast

from memrefkit.dialects.shaped.causes import BadReassociation, ResultMismatch
from memrefkit.dialects.shaped.mixed import (
    Mixed,
    join_mixed,
    literals_of,
    split_mixed,
    static_array,
)
from memrefkit.dialects.shaped.refusals import Refusal, first_difference
from memrefkit.ir import registry
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import ArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.constraints import I64_ARRAY_ATTR, I64_ATTR, INDEX_TYPE, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.transforms import Collapse, Expand, Transform
from memrefkit.ir.interfaces.values import BufferType, RankedType, ViewLike
from memrefkit.ir.schema import Attr, VariadicOperand
from memrefkit.layout.dynamic import DYNAMIC, Size, wrap64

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


def grouping_message(
    collapsed: rules.Sizes | None, expanded: rules.Sizes, groups: Groups
) -> str | None:
    try:
        rules.check_reassociation(collapsed, expanded, groups)
    except VerifyError as error:
        return error.diagnostic.message
    return None


def _groups_attribute(groups: Iterable[Iterable[int]]) -> ArrayAttr:
    return ArrayAttr(ArrayAttr(IntegerAttr(int(dim)) for dim in group) for group in groups)


class Regrouping(ViewLike):
    reassociation_attr = Attr(_REASSOCIATION_ATTR, "reassociation")

    @staticmethod
    def as_ranked(type: Type) -> RankedType:
        """Raises `VerifyError` for a type that the op does not take."""
        raise NotImplementedError

    @property
    def reassociation(self) -> Groups:
        """For each dim of the collapsed type, its dims in the expanded type."""
        groups = cast("Any", self.reassociation_attr.items)
        return tuple([tuple([dim.value for dim in group.items]) for group in groups])

    def cause_of_misfit(self, expanded: RankedType) -> ResultMismatch | BadReassociation:
        """Why the shapes do not fit: the groups themselves, or else the result's shape."""
        if grouping_message(None, expanded.shape, self.reassociation):
            return BadReassociation(self.reassociation)
        try:
            expected = self.as_ranked(self.infer_result_type(self.source_type))
        except VerifyError:
            return ResultMismatch("sizes", None)
        written = self.as_ranked(self.result_type)
        if expected.rank != written.rank:
            return ResultMismatch("rank", expected)
        return ResultMismatch("sizes", expected, first_difference(expected.shape, written.shape))


class Collapsing(Regrouping):
    assembly_format = "$source $reassociation_attr attr-dict `:` type($source) `into` type($result)"

    @classmethod
    def build(cls, source: Value, reassociation: Iterable[Iterable[int]]) -> Self:
        groups = [tuple(group) for group in reassociation]
        result = cls.as_ranked(source.type).collapse(groups)
        return cls([source], [result], {"reassociation": _groups_attribute(groups)})

    def infer_result_type(self, source: BufferType) -> RankedType:
        return self.as_ranked(source).collapse(self.reassociation)

    def transform(self) -> Transform:
        return Collapse(self.reassociation)


class Expanding(Regrouping):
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
    ) -> Self:
        groups = [tuple(group) for group in reassociation]
        shape, values = split_mixed(output_shape)
        result = cls.as_ranked(source.type).expand(groups, shape)
        attributes = {
            "reassociation": _groups_attribute(groups),
            _OUTPUT_SHAPE: static_array(shape),
        }
        return cls([source, *values], [result], attributes)

    @property
    def output_shape(self) -> tuple[Mixed, ...]:
        return join_mixed(self.static_output_shape, self.dynamic_sizes)

    def infer_result_type(self, source: BufferType) -> RankedType:
        """The written sizes that `output_shape` allows, if they fit the source; else its own."""
        type, groups = self.as_ranked(source), self.reassociation
        shape = literals_of(self.static_output_shape.values)
        written = self.as_ranked(self.result_type).shape
        if len(shape) == len(written):
            pairs = zip(written, shape, strict=True)
            closest = [size if self.allows(size, entry) else entry for size, entry in pairs]
            if not grouping_message(type.shape, closest, groups):
                return type.expand(groups, closest)
        return type.expand(groups, shape)

    @staticmethod
    def allows(size: Size, entry: Size) -> bool:
        """Whether the result may have `size` where `output_shape` has `entry`."""
        return size in (DYNAMIC, entry)

    def transform(self) -> Transform:
        return Expand(self.reassociation, self.output_shape)

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Before release 19 there was no `output_shape`. A static one is the result's shape."""
        result = draft.result_types[0] if draft.result_types else None
        is_static = isinstance(result, RankedType) and result.has_static_shape
        if _OUTPUT_SHAPE in draft.attributes or not is_static:
            return draft
        shape = static_array(cast("RankedType", result).shape)
        return draft.replace(attributes={**draft.attributes, _OUTPUT_SHAPE: shape})

    complete_custom = complete_generic

    def finish_parsing(self) -> None:
        """Compute the dynamic sizes of a missing `output_shape` from the source's dims."""
        if _OUTPUT_SHAPE in self.attributes or not len(self.operands) == len(self.results) == 1:
            return
        if not isinstance(self.result_type, RankedType):
            return
        shape = self.result_type.shape
        self.set_attribute(_OUTPUT_SHAPE, static_array(shape))
        groups = self.attributes.get("reassociation")
        if groups is None or not _REASSOCIATION_ATTR.holds(groups):
            return
        if grouping_message(None, shape, self.reassociation):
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
            self.set_operands([self.operands[0], *values])

    def _divided_dim(self, dim: int, divisor: int) -> Value:
        def insert(name: str, *operands: Value, **attributes: Attribute) -> Value:
            op = cast("type[Operation]", registry.lookup(name))(operands, [INDEX], attributes)
            if self.parent is not None:
                self.parent.insert(op.locate_at(self), before=self)
            return op.results[0]

        def constant(number: int) -> Value:
            return insert("arith.constant", value=IntegerAttr(wrap64(number), INDEX))

        size = insert(f"{self.dialect}.dim", self.operands[0], constant(dim))
        return size if divisor <= 1 else insert("arith.divsi", size, constant(divisor))

    def check_output_shape(self, noun: str) -> None:
        """Its length and its values. The dialects have different words for its entries."""
        rank = self.as_ranked(self.result_type).rank
        listed = literals_of(self.static_output_shape.values)
        if len(listed) != rank:
            raise self.error(
                f"expected number of static shape {noun} to be equal to the output rank "
                f"({rank}) but found {len(listed)} inputs instead"
            )
        if listed.count(DYNAMIC) != len(self.dynamic_sizes):
            message = (
                "mismatch in dynamic dims in output_shape and static_output_shape: "
                f"static_output_shape has {listed.count(DYNAMIC)} dynamic dims while output_shape "
                f"has {len(self.dynamic_sizes)} values"
            )
            help = "write `output_shape [...]` with a value for each `?` of the result"
            raise Refusal(message, None, True, help).at(self)

    def first_unlisted(self, shape: rules.Sizes) -> int | None:
        """The first static size that `output_shape` does not repeat."""
        pairs = enumerate(zip(shape, literals_of(self.static_output_shape.values), strict=True))
        return next((dim for dim, (size, entry) in pairs if not self.allows(size, entry)), None)
