"""Ops that combine the lanes of one vector."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.arith.modifiers import FASTMATH, WITH_FASTMATH
from memrefkit.dialects.vector.base import (
    VECTOR,
    VECTOR_WITH_DIMS,
    ListingOp,
    Maskable,
    check_same_element,
    check_same_type,
    dims_of,
    unmet,
    vector_of,
    vector_or_scalar,
    vector_type,
    with_element,
)
from memrefkit.dialects.vector.causes import WrongType
from memrefkit.dialects.vector.kinds import KIND, Combining
from memrefkit.ir.builtin.attributes import FALSE, TRUE, DenseArrayAttr, IntegerAttr
from memrefkit.ir.builtin.types import I1, I64, VectorType
from memrefkit.ir.constraints import ANY_TYPE, BOOL_ATTR, I64_ARRAY_ATTR, I64_ATTR
from memrefkit.ir.core import Value
from memrefkit.ir.directives import same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.interfaces.lanes import Contraction, Factor
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, DefaultAttr, Operand, OptionalOperand, Result
from memrefkit.ir.syntax_fault import IsOpaque


class _ReducingOp(Combining, Maskable, Contraction):
    mask_rule = "the mask has a lane for each lane of the source"

    def factors(self) -> Sequence[Factor]:
        return (Factor(self.operands[0], range(vector_type(self.operands[0]).rank)),)

    @property
    def accumulator(self) -> Value | None:
        return self.operands[1] if len(self.operands) > 1 else None

    def mask_type(self) -> VectorType:
        return with_element(vector_type(self.operands[0]), I1)


@register_op
class ReductionOp(_ReducingOp):
    name = "vector.reduction"

    source = Operand(VECTOR)
    acc = OptionalOperand(ANY_TYPE, same_as("result"))
    fastmath = DefaultAttr(FASTMATH, default=FASTMATH.attribute("none"))
    result = Result()
    assembly_format = f"""
        $kind_attr `,` $source (`,` $acc^)? accepts(`,`) {WITH_FASTMATH} attr-dict
        `:` type($source) `into` type($result)
    """

    @classmethod
    def build(cls, kind: str, source: Value, acc: Value | None = None) -> ReductionOp:
        operands = [source] if acc is None else [source, acc]
        return cls(operands, [vector_type(source).element_type], {"kind": KIND.attribute(kind)})

    def result_loops(self) -> Sequence[int]:
        return ()

    def verify_types(self) -> None:
        check_same_element(self, self.source, self.result, "source operand and result")
        if self.acc is not None and self.acc.type != self.result.type:
            raise unmet(self, "dest and acc have the same type")
        if (rank := vector_type(self.source).rank) > 1:
            raise self.error(f"unsupported reduction rank: {rank}")
        if not self.suits_its_kind or self.result.type != vector_type(self.source).element_type:
            raise self.error(
                f"unsupported reduction type ''{self.result.type}'' for kind '{self.kind}'"
            )


@register_op
class MultiDimReductionOp(ListingOp, _ReducingOp):
    name = "vector.multi_reduction"
    earlier_properties = ("reduction_dims",)

    source = Operand(VECTOR_WITH_DIMS)
    acc = Operand(ANY_TYPE, same_as("result"))
    reduction_dims = Attr(I64_ARRAY_ATTR)
    result = Result()
    assembly_format = """
        $kind_attr `,` $source (`,` $acc^)? attr-dict $reduction_dims
        `:` type($source) `to` type($result)
    """

    @classmethod
    def build(
        cls, kind: str, source: Value, acc: Value, dims: Sequence[int]
    ) -> MultiDimReductionOp:
        attributes = {"kind": KIND.attribute(kind), "reduction_dims": DenseArrayAttr(I64, dims)}
        return cls([source, acc], [acc.type], attributes)

    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        if len(draft.operands) == 1:  # it had no accumulator before release 15
            raise IsOpaque
        return super().complete_custom(draft)

    def result_loops(self) -> Sequence[int]:
        rank = vector_type(self.source).rank
        return [dim for dim in range(rank) if dim not in self.reduction_dims.values]

    def verify_types(self) -> None:
        check_same_type(self, "dest, acc", self.result, [self.acc])
        check_same_element(self, self.source, self.result, "source operand and result")
        source = vector_type(self.source)
        dims = dims_of(source)
        expected = vector_or_scalar([dims[dim] for dim in self.result_loops()], source.element_type)
        if self.result.type != expected:
            rule = f"the result has the source's dims but for {list(self.reduction_dims.values)}"
            raise self.error(
                f"destination type '{self.result.type}' is incompatible with source type "
                f"'{source}'",
                cause=WrongType(self.result, expected, rule),
            )


@register_op
class ScanOp(Combining):
    name = "vector.scan"
    is_pure = True

    source = Operand(VECTOR_WITH_DIMS)
    initial = Operand(VECTOR)
    reduction_dim = Attr(I64_ATTR)
    inclusive = Attr(BOOL_ATTR)
    result = Result(VECTOR_WITH_DIMS, same_as("source"))
    accumulated = Result(VECTOR, same_as("initial"))
    assembly_format = """
        $kind_attr `,` $source `,` $initial attr-dict `:` type($source) `,` type($initial)
    """

    @classmethod
    def build(
        cls, kind: str, source: Value, initial: Value, dim: int, *, inclusive: bool = True
    ) -> ScanOp:
        attributes = {
            "kind": KIND.attribute(kind),
            "reduction_dim": IntegerAttr(dim),
            "inclusive": TRUE if inclusive else FALSE,
        }
        return cls([source, initial], [source.type, initial.type], attributes)

    def result_names(self) -> Iterable[str | None]:
        return "dest", "accumulated_value"

    def verify_types(self) -> None:
        check_same_type(self, "source, dest", self.source, [self.result])
        check_same_type(self, "initial_value, accumulated_value", self.initial, [self.accumulated])
        source, initial = vector_type(self.source), vector_type(self.initial)
        if (dim := self.reduction_dim.value) >= source.rank:
            raise self.error(f"reduction dimension {dim} has to be less than {source.rank}")
        if initial.rank != source.rank - 1:
            raise self.error(
                f"initial value rank {initial.rank} has to be equal to {source.rank - 1}"
            )
        kept = [one for position, one in enumerate(dims_of(source)) if position != dim]
        if initial.shape != (expected := vector_of(kept, initial.element_type)).shape:
            cause = WrongType(self.initial, expected, f"it has the source's dims but for dim {dim}")
            raise self.error("incompatible input/initial value shapes", cause=cause)
        if not self.suits_its_kind:
            raise self.error(
                f"unsupported reduction type '{source.element_type}' for kind '{self.kind}'"
            )
