"""`memref.collapse_shape` and `memref.expand_shape`"""

from __future__ import annotations

from memrefkit.dialects.memref.base import (
    STRIDED_MEMREF,
    RankedViewOp,
    as_ranked,
    has_unknown_layout,
    refuse_other_type,
)
from memrefkit.dialects.shaped.causes import NonContiguous
from memrefkit.dialects.shaped.reassociation import (
    Collapsing,
    Expanding,
    Groups,
    Regrouping,
    grouping_message,
)
from memrefkit.dialects.shaped.refusals import Refusal
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Operand, Result


class ReassociatingOp(Regrouping, RankedViewOp):
    """A collapse or an expansion."""

    source = Operand(STRIDED_MEMREF)
    result = Result(STRIDED_MEMREF)

    @staticmethod
    def as_ranked(type: Type) -> MemRefType:
        return as_ranked(type)

    def _check_groups(self, collapsed: MemRefType, expanded: MemRefType) -> None:
        groups = self.reassociation
        message = grouping_message(collapsed.shape, expanded.shape, groups)
        if message is None:
            return
        is_empty = message.endswith("is empty")
        help = (
            "each dim of the collapsed type needs a dim of the expanded type; MLIR 22 accepts an "
            "empty group or crashes on it, depending on the layout"
        )
        raise Refusal(message, self.cause_of_misfit(expanded), True, help if is_empty else None).at(
            self
        )

    def _refuse_ranks(self, what: str, comparison: str, expanded: MemRefType) -> VerifyError:
        source, result = self.source_type.rank, self.result_type.rank
        return self.error(
            f"has source rank {source} and result rank {result}. This is not {what} "
            f"({source} {comparison} {result}).",
            cause=self.cause_of_misfit(expanded),
        )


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
class CollapseShapeOp(Collapsing, ReassociatingOp):
    name = "memref.collapse_shape"
    result_name = "collapse_shape"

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
class ExpandShapeOp(Expanding, ReassociatingOp):
    name = "memref.expand_shape"
    result_name = "expand_shape"

    def verify_types(self) -> None:
        result = self.result_type
        if self.source_type.rank > result.rank:
            raise self._refuse_ranks("an expansion", ">", result)
        self._check_groups(self.source_type, result)
        self.check(_refuse_expansion, self.reassociation)
        self.check_output_shape("bounds")
        if (dim := self.first_unlisted(result.shape)) is not None:
            raise self.error(f"invalid output shape provided at pos {dim}")


def _refuse_expansion(source: MemRefType, result: MemRefType, groups: Groups) -> Refusal | None:
    expected = source.expand(groups, result.shape) if source.is_strided else None
    return _refuse_result("expanded", source, result, expected)
