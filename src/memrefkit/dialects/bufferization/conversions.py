"""Ops between a tensor and a buffer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

from memrefkit.dialects.bufferization.allocation import copying
from memrefkit.dialects.constraints import SHAPED
from memrefkit.dialects.shaped.causes import CastMismatch
from memrefkit.dialects.shaped.refusals import first_difference
from memrefkit.ir.builtin.attributes import UNIT
from memrefkit.ir.builtin.memref_type import BaseMemRefType, Conflict, MemRefType
from memrefkit.ir.builtin.tensor_rules import shape_conflict
from memrefkit.ir.builtin.types import (
    BaseTensorType,
    DialectType,
    TensorType,
    UnrankedTensorType,
    VectorType,
)
from memrefkit.ir.constraints import ANY_TENSOR, UNIT_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import Derived
from memrefkit.ir.draft import Draft, SyntaxFault
from memrefkit.ir.element import Attribute, Type
from memrefkit.ir.interfaces.effects import Borrow, Capture, Effect, Read, Write
from memrefkit.ir.interfaces.quantities import sizes_like
from memrefkit.ir.interfaces.values import DestinationStyle
from memrefkit.ir.registry import register_op
from memrefkit.ir.releases import other_form
from memrefkit.ir.schema import Operand, OptionalAttr, OptionalResult, Result


def _one_of(summary: str, *kinds: type) -> Constraint[Type]:
    """Another dialect's type may be of any of these sorts."""
    return Constraint(summary, Type, lambda type: isinstance(type, (*kinds, DialectType)))


_TENSOR_LIKE = _one_of("TensorLikeType instance", BaseTensorType)
_BUFFER_LIKE = _one_of("BufferLikeType instance", BaseMemRefType)
_NEEDS_TENSOR_TYPE = "needs the tensor's type too"


def tensor_of(buffer: Type) -> BaseTensorType:
    """The tensor type with a memref's shape and elements."""
    if isinstance(buffer, MemRefType):
        return TensorType(buffer.shape, buffer.element_type)
    if isinstance(buffer, BaseMemRefType):
        return UnrankedTensorType(buffer.element_type)
    raise VerifyError(f"expected a memref, but got '{buffer}'")


def _units(**flags: bool) -> dict[str, Attribute]:
    return {name: UNIT for name, is_set in flags.items() if is_set}


def _element_conflict(source: Any, target: Any) -> Conflict | None:
    if source.element_type != target.element_type:
        return Conflict("element type", source.element_type, target.element_type)
    return None


def _shape_conflict(source: Type, target: Type) -> Conflict | None:
    return shape_conflict(getattr(source, "shape", None), getattr(target, "shape", None))


class ConversionOp(Operation):
    @classmethod
    def complete_custom(cls, draft: Draft) -> Draft:
        fields = cls.schema.fields["operands"] + cls.schema.fields["results"]
        for field, type in zip(fields, draft.operand_types + draft.result_types, strict=True):
            if not field.constraint.holds(type):
                raise SyntaxFault("invalid kind of type specified", str(type), in_op=True)
        return draft

    def verify_types(self) -> None:
        source, result = self.operands[0].type, self.results[0].type
        if isinstance(source, DialectType) or isinstance(result, DialectType):
            return
        # MLIR 22 takes an unranked type for one of rank 0 here.
        ours, theirs = getattr(source, "shape", ()), getattr(result, "shape", ())
        if ours != theirs:
            conflict = Conflict("rank", getattr(source, "rank", "*"), getattr(result, "rank", "*"))
            if len(ours) == len(theirs) and (dim := first_difference(ours, theirs)) is not None:
                conflict = Conflict("size", ours[dim], theirs[dim], dim)
            raise self._mismatch("shapes", conflict)
        if mismatch := _element_conflict(source, result):
            raise self._mismatch("element types", mismatch)

    def _mismatch(self, what: str, conflict: Conflict) -> VerifyError:
        error = self.error(f"{what} do not match", prefixed=False, cause=CastMismatch(conflict))
        error.diagnostic.follow_ups = [
            f"'{self.name}' op failed to verify that specified tensor and buffer types match"
        ]
        return error


@register_op
class ToTensorOp(ConversionOp):
    name = "bufferization.to_tensor"

    buffer = Operand(_BUFFER_LIKE)
    restrict = OptionalAttr(UNIT_ATTR)
    writable = OptionalAttr(UNIT_ATTR)
    result = Result(_TENSOR_LIKE)
    assembly_format = """
        $buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer)
        `to` type($result)
    """

    @classmethod
    def build(cls, buffer: Value, *, restrict: bool = False, writable: bool = False) -> ToTensorOp:
        return cls([buffer], [tensor_of(buffer.type)], _units(restrict=restrict, writable=writable))

    def effects(self) -> Iterable[Effect]:
        """Once bufferized, the tensor is the buffer."""
        return *copying(self.buffer, self.result), Capture(self.buffer)


@other_form(_NEEDS_TENSOR_TYPE)
class _ToTensorOf19(ToTensorOp):
    result = Result(_TENSOR_LIKE, Derived(tensor_of, "buffer"))
    assembly_format = """
        $buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer)
    """


@register_op
class ToBufferOp(ConversionOp):
    name = "bufferization.to_buffer"
    is_pure = True

    tensor = Operand(_TENSOR_LIKE)
    read_only = OptionalAttr(UNIT_ATTR)
    result = Result(_BUFFER_LIKE)
    assembly_format = """
        $tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($result)
    """

    @classmethod
    def build(cls, tensor: Value, type: BaseMemRefType, *, read_only: bool = False) -> ToBufferOp:
        return cls([tensor], [type], _units(read_only=read_only))

    def effects(self) -> Iterable[Effect]:
        return (Borrow(self.result, sizes_like(self.result, self.tensor)),)


@other_form(_NEEDS_TENSOR_TYPE)
class _ToBufferOf19(ToBufferOp):
    tensor = Operand(_TENSOR_LIKE, Derived(tensor_of, "result"))
    assembly_format = "$tensor (`read_only` $read_only^)? attr-dict `:` type($result)"


@register_op
class MaterializeInDestinationOp(DestinationStyle):
    name = "bufferization.materialize_in_destination"

    source = Operand(ANY_TENSOR)
    dest = Operand(SHAPED)
    restrict = OptionalAttr(UNIT_ATTR)
    writable = OptionalAttr(UNIT_ATTR)
    result = OptionalResult(ANY_TENSOR)
    assembly_format = """
        $source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:`
        functional-type(operands, results)
    """

    @classmethod
    def build(
        cls, source: Value, dest: Value, *, restrict: bool = False
    ) -> MaterializeInDestinationOp:
        is_memref = isinstance(dest.type, BaseMemRefType)
        attributes = _units(restrict=restrict, writable=is_memref)
        return cls([source, dest], [] if is_memref else [dest.type], attributes)

    @property
    def destinations(self) -> Sequence[Value]:
        return (self.dest,)

    def effects(self) -> Iterable[Effect]:
        return Read(self.source), Write(self.dest, data=self.source)

    def verify_types(self) -> None:
        source, dest = self.source.type, cast("Any", self.dest.type)
        if isinstance(dest, DialectType):
            return
        if conflict := _element_conflict(source, dest):
            message = "failed to verify that all of {source, dest} have same element type"
            raise self.error(message, cause=CastMismatch(conflict))
        if problem := self._misuse():
            raise self.error(problem)
        if hasattr(source, "shape") != hasattr(dest, "shape"):
            raise self.error("source/destination shapes are incompatible")
        if conflict := _shape_conflict(source, dest):
            raise self.error(
                "rank mismatch between source and destination shape"
                if conflict.field == "rank"
                else "source/destination shapes are incompatible",
                cause=CastMismatch(conflict),
            )

    def _misuse(self) -> str | None:
        is_memref = isinstance(self.dest.type, BaseMemRefType)
        if isinstance(self.dest.type, VectorType):
            return "'dest' must be a tensor or a memref"
        if self.result is None:
            if not is_memref:
                return "tensor 'dest' implies exactly one tensor result"
        elif is_memref:
            return "memref 'dest' implies zero results"
        elif self.result.type != self.dest.type:
            return "result and 'dest' types must match"
        if self.restrict is not None and not is_memref:
            return "'restrict' is valid only for memref destinations"
        if (self.writable is not None) != is_memref:
            return "'writable' must be specified if and only if the destination is of memref type"
        return None
