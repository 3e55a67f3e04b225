"""Ops that change the type of a number."""

from __future__ import annotations

from typing import Any, Self

from memrefkit.dialects.arith import traits
from memrefkit.dialects.arith.base import Elementwise
from memrefkit.dialects.arith.modifiers import (
    FASTMATH,
    OVERFLOW,
    ROUNDING_MODE,
    ROUNDING_MODES,
    WITH_FASTMATH,
    WITH_OVERFLOW,
)
from memrefkit.dialects.arith.traits import FIXED_INTEGER_LIKE, FLOAT_LIKE
from memrefkit.dialects.common import types_of
from memrefkit.dialects.constraints import is_signless_or_index
from memrefkit.dialects.messages import incompatible_cast
from memrefkit.ir.builtin.types import INDEX, TensorType, UnrankedTensorType
from memrefkit.ir.core import Value
from memrefkit.ir.element import Type
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import DefaultAttr, Operand, OptionalAttr, Result

_INDEX_CASTABLE = traits.like(
    "signless-integer-like or memref of signless-integer", is_signless_or_index, memrefs=True
)
_BIT_CASTABLE = traits.like(
    "signless-integer-or-float-like or memref of signless-integer or float",
    lambda type: traits.is_signless(type) or traits.is_float(type),
    memrefs=True,
)

_TYPES = "attr-dict `:` type($source) `to` type($result)"
_SCALING_TYPES = "attr-dict `:` type($source) `,` type($scale) `to` type($result)"
# Later releases have these. They are printed as plain attributes, which release 22 takes.
_EXACT, _NON_NEGATIVE = "accepts(`exact` $isExact)", "accepts(`nneg` $nonNeg)"


class CastOp(Elementwise):
    source = Operand(FIXED_INTEGER_LIKE)
    result = Result(FIXED_INTEGER_LIKE)
    assembly_format = f"$source {_TYPES}"

    @classmethod
    def build(cls, source: Value, type: Type, **modifiers: Any) -> Self:  # type: ignore[override]
        return cls._built([source], [type], modifiers)

    @staticmethod
    def _can_cast(source: Any, result: Any) -> bool:
        """Whether the element types, which are of the declared kinds, go together."""
        return True

    def verify_types(self) -> None:
        if self._is_undecidable:
            return
        source, result = self.source.type, self.result.type
        if UnrankedTensorType in (type(source), type(result)) or (
            _tensor_shape(source) != _tensor_shape(result)
        ):
            raise self.error(
                "failed to verify that input and output have the same tensor dimensions"
            )
        if len(self.operands) == 1:
            traits.verify_same_shape(self)
        if not self._can_cast(traits.element_of(source), traits.element_of(result)):
            raise self.error(incompatible_cast(types_of(self.operands), result))
        traits.verify_elementwise(self)


def _tensor_shape(type: Type) -> tuple[object, ...]:
    return type.shape if isinstance(type, TensorType) else ()


class _Widening(CastOp):
    @staticmethod
    def _can_cast(source: Any, result: Any) -> bool:
        return bool(source.width < result.width)


class _Narrowing(CastOp):
    @staticmethod
    def _can_cast(source: Any, result: Any) -> bool:
        return bool(source.width > result.width)


class _BetweenFloats(CastOp):
    source = Operand(FLOAT_LIKE)
    result = Result(FLOAT_LIKE)
    #: These tell `fastmath<none>` from no flags at all.
    fastmath = OptionalAttr(FASTMATH)

    @property
    def rounding(self) -> str:
        mode = getattr(self, "rounding_mode", None)
        return ROUNDING_MODES[mode.value if mode else 0]


class _Scaling(_BetweenFloats):
    scale = Operand(FLOAT_LIKE)

    @classmethod
    def build(cls, source: Value, scale: Value, type: Type, **modifiers: Any) -> Self:  # type: ignore[override]
        return cls._built([source, scale], [type], modifiers)


@register_op
class ExtSIOp(_Widening):
    name = "arith.extsi"
    computes = "casts"


@register_op
class ExtUIOp(_Widening):
    name = "arith.extui"
    computes = "castu"
    assembly_format = f"$source {_NON_NEGATIVE} {_TYPES}"


@register_op
class TruncIOp(_Narrowing):
    name = "arith.trunci"
    computes = "casts"
    overflow = DefaultAttr(OVERFLOW, "overflowFlags", OVERFLOW.attribute("none"))
    assembly_format = f"$source {WITH_OVERFLOW} {_TYPES}"


@register_op
class ExtFOp(_BetweenFloats, _Widening):
    name = "arith.extf"
    computes = "castf"
    assembly_format = f"$source {WITH_FASTMATH} {_TYPES}"


@register_op
class TruncFOp(_BetweenFloats, _Narrowing):
    name = "arith.truncf"
    computes = "castf"
    rounding_mode = OptionalAttr(ROUNDING_MODE, "roundingmode")
    assembly_format = f"$source ($rounding_mode^)? {WITH_FASTMATH} {_TYPES}"


@register_op
class ScalingExtFOp(_Scaling, _Widening):
    name = "arith.scaling_extf"
    computes = "scaling_extf"
    assembly_format = f"$source `,` $scale {WITH_FASTMATH} {_SCALING_TYPES}"


@register_op
class ScalingTruncFOp(_Scaling, _Narrowing):
    name = "arith.scaling_truncf"
    computes = "scaling_truncf"
    rounding_mode = OptionalAttr(ROUNDING_MODE, "roundingmode")
    assembly_format = f"$source `,` $scale ($rounding_mode^)? {WITH_FASTMATH} {_SCALING_TYPES}"


@register_op
class SIToFPOp(CastOp):
    name = "arith.sitofp"
    computes = "sitofp"
    result = Result(FLOAT_LIKE)


@register_op
class UIToFPOp(CastOp):
    name = "arith.uitofp"
    computes = "uitofp"
    result = Result(FLOAT_LIKE)
    assembly_format = f"$source {_NON_NEGATIVE} {_TYPES}"


@register_op
class FPToSIOp(CastOp):
    name = "arith.fptosi"
    computes = "fptosi"
    source = Operand(FLOAT_LIKE)


@register_op
class FPToUIOp(CastOp):
    name = "arith.fptoui"
    computes = "fptoui"
    source = Operand(FLOAT_LIKE)


class _IndexCast(CastOp):
    source = Operand(_INDEX_CASTABLE)
    result = Result(_INDEX_CASTABLE)

    @staticmethod
    def _can_cast(source: Any, result: Any) -> bool:
        return bool((source == INDEX) != (result == INDEX))


@register_op
class IndexCastOp(_IndexCast):
    name = "arith.index_cast"
    computes = "casts"
    assembly_format = f"$source {_EXACT} {_TYPES}"


@register_op
class IndexCastUIOp(_IndexCast):
    name = "arith.index_castui"
    computes = "castu"
    assembly_format = f"$source {_EXACT} {_NON_NEGATIVE} {_TYPES}"


@register_op
class BitcastOp(CastOp):
    name = "arith.bitcast"
    computes = "bitcast"
    source = Operand(_BIT_CASTABLE)
    result = Result(_BIT_CASTABLE)

    @staticmethod
    def _can_cast(source: Any, result: Any) -> bool:
        return bool(source.width == result.width)
