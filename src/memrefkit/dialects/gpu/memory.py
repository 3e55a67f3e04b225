"""Ops that make, free, copy and fill the memory of a device."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Self

from memrefkit.dialects.arith.traits import element_of
from memrefkit.dialects.constraints import BYTES
from memrefkit.dialects.gpu.asynchronous import ASYNC, AsyncOp
from memrefkit.dialects.gpu.types import ASYNC_TOKEN_TYPE, WORKGROUP
from memrefkit.dialects.memref.access import copy_conflict
from memrefkit.dialects.memref.allocation import verify_allocation
from memrefkit.dialects.shaped.causes import CastMismatch, ResultMismatch
from memrefkit.dialects.shaped.mixed import with_dynamic_sizes
from memrefkit.ir.builtin.memref_type import MemRefType, UnrankedMemRefType
from memrefkit.ir.builtin.types import I8
from memrefkit.ir.constraints import I32_TYPE, INDEX_TYPE, RANKED_MEMREF, UNIT_ATTR, Constraint
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.effects import Allocate, Effect, Free, Read, Write
from memrefkit.ir.interfaces.threads import SharedMemory
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Operand,
    OptionalAttr,
    OptionalResult,
    Result,
    VariadicOperand,
    segment_sizes,
)
from memrefkit.layout.dynamic import DYNAMIC

_SHARED_BYTES = MemRefType((DYNAMIC,), I8, None, WORKGROUP)


@register_op
class AllocOp(AsyncOp):
    """In each `build`, `after` makes the op asynchronous, and lists the tokens to wait for."""

    name = "gpu.alloc"

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    symbols = VariadicOperand(INDEX_TYPE)
    host_shared = OptionalAttr(UNIT_ATTR, "hostShared")
    memref = Result(RANKED_MEMREF)
    token = OptionalResult(ASYNC_TOKEN_TYPE)
    assembly_format = f"""
        {ASYNC} (` ` `host_shared` $host_shared^)? ` ` `(` $dynamic_sizes `)`
        (`` `[` $symbols^ `]`)? attr-dict `:` type($memref)
    """

    @classmethod
    def build(
        cls,
        type: MemRefType,
        dynamic_sizes: Sequence[Value] = (),
        symbols: Sequence[Value] = (),
        *,
        after: Sequence[Value] | None = None,
    ) -> Self:
        segments = segment_sizes(len(after or ()), len(dynamic_sizes), len(symbols))
        return cls._after(after, [*dynamic_sizes, *symbols], {SEGMENT_SIZES: segments}, [type])

    @property
    def result_type(self) -> MemRefType:
        return self.memref.type

    def effects(self) -> Iterable[Effect]:
        sizes = with_dynamic_sizes(self.result_type.shape, self.dynamic_sizes)
        return (Allocate(self.memref, sizes, symbols=self.symbols),)

    def verify_types(self) -> None:
        verify_allocation(self, self.result_type, self.dynamic_sizes, self.symbols, terse=True)

    def result_names(self) -> Iterable[str | None]:
        return "memref", "asyncToken"


@register_op
class DeallocOp(AsyncOp):
    name = "gpu.dealloc"

    memref = Operand(RANKED_MEMREF)
    token = OptionalResult(ASYNC_TOKEN_TYPE)
    assembly_format = f"{ASYNC} $memref attr-dict `:` type($memref)"

    @classmethod
    def build(cls, memref: Value, *, after: Sequence[Value] | None = None) -> Self:
        return cls._after(after, [memref])

    def effects(self) -> Iterable[Effect]:
        return (Free(self.memref),)


class _Overwrite(AsyncOp):
    target = Operand(RANKED_MEMREF)
    source = Operand()
    token = OptionalResult(ASYNC_TOKEN_TYPE)
    assembly_format = f"{ASYNC} $target `,` $source `:` type($target) `,` type($source) attr-dict"

    @classmethod
    def build(cls, target: Value, source: Value, *, after: Sequence[Value] | None = None) -> Self:
        return cls._after(after, [target, source])


@register_op
class MemcpyOp(_Overwrite):
    name = "gpu.memcpy"

    source = Operand(RANKED_MEMREF)

    def effects(self) -> Iterable[Effect]:
        return Read(self.source), Write(self.target, data=self.source)

    def verify_types(self) -> None:
        if conflict := copy_conflict(self.source, self.target):
            what = "element type" if conflict.field == "element type" else "shape"
            raise self.error(f"arguments have incompatible {what}", cause=CastMismatch(conflict))


@register_op
class MemsetOp(_Overwrite):
    name = "gpu.memset"

    def effects(self) -> Iterable[Effect]:
        is_element = self.source.type == element_of(self.target.type)
        return (Write(self.target, data=self.source if is_element else None),)

    def verify_types(self) -> None:
        if element_of(self.target.type) != element_of(self.source.type):
            raise self.error("failed to verify that all of {dst, value} have same element type")


class _HostCall(Operation):
    """It tells the driver something, and touches no element."""

    value = Operand(Constraint("unranked.memref of any type values", UnrankedMemRefType))
    assembly_format = "$value attr-dict `:` type($value)"

    @classmethod
    def build(cls, value: Value) -> Self:
        return cls([value])

    def effects(self) -> Iterable[Effect]:
        return ()


@register_op
class HostRegisterOp(_HostCall):
    name = "gpu.host_register"


@register_op
class HostUnregisterOp(_HostCall):
    name = "gpu.host_unregister"


@register_op
class SetDefaultDeviceOp(_HostCall):
    name = "gpu.set_default_device"

    value = Operand(I32_TYPE)  # type: ignore[assignment]
    assembly_format = "attr-dict $value"


@register_op
class DynamicSharedMemoryOp(SharedMemory):
    name = "gpu.dynamic_shared_memory"

    result = Result(BYTES)
    assembly_format = "attr-dict `:` type($result)"

    @classmethod
    def build(cls) -> Self:
        return cls((), [_SHARED_BYTES])

    def verify_types(self) -> None:
        type = self.result.type
        if type.memory_space != WORKGROUP:
            cause = ResultMismatch("memory space", _SHARED_BYTES)
            raise self.error("address space must be address_space<workgroup>", cause=cause)
        if type.has_static_shape:
            cause = ResultMismatch("sizes", _SHARED_BYTES, 0)
            raise self.error(f"result memref type must be {_SHARED_BYTES}", cause=cause)
