"""Ops that make and free tensors and buffers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.dialects.common import CAST_FORMAT
from memrefkit.dialects.shaped.mixed import with_dynamic_sizes
from memrefkit.dialects.shaped.refusals import check_dynamic_size_count
from memrefkit.ir.builtin.types import I1, TensorType
from memrefkit.ir.constraints import ANY_ATTR, ANY_MEMREF, ANY_TENSOR, I1_TYPE, INDEX_TYPE
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.directives import Derived, same_as
from memrefkit.ir.draft import Draft
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Allocate, Effect, FreeOwned, Read, Write
from memrefkit.ir.interfaces.quantities import sizes_like
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import (
    SEGMENT_SIZES,
    Operand,
    OptionalAttr,
    OptionalOperand,
    Result,
    VariadicOperand,
    VariadicResult,
    segment_sizes,
)
from memrefkit.ir.syntax_fault import IsOpaque


def copying(source: Value, result: Value) -> Iterable[Effect]:
    """The effects of an op whose result is a new copy."""
    return Allocate(result, sizes_like(result, source)), Read(source), Write(result, data=source)


@register_op
class AllocTensorOp(Operation):
    """A tensor that will have a buffer of its own: unwritten, or a `copy` of another."""

    name = "bufferization.alloc_tensor"

    dynamic_sizes = VariadicOperand(INDEX_TYPE)
    copy = OptionalOperand(ANY_TENSOR, same_as("result"))
    size_hint = OptionalOperand(INDEX_TYPE)
    memory_space = OptionalAttr(ANY_ATTR)
    result = Result(ANY_TENSOR)
    assembly_format = """
        `(` $dynamic_sizes `)` (`copy` `(` $copy^ `)`)? (`size_hint` `` `=` `` $size_hint^)?
        attr-dict `:` type($result)
    """

    @classmethod
    def build(
        cls, type: TensorType, dynamic_sizes: Sequence[Value] = (), copy: Value | None = None
    ) -> AllocTensorOp:
        copies = [] if copy is None else [copy]
        segments = segment_sizes(len(dynamic_sizes), len(copies), 0)
        return cls([*dynamic_sizes, *copies], [type], {SEGMENT_SIZES: segments})

    @classmethod
    def complete_generic(cls, draft: Draft) -> Draft:
        """Release 15 had no `size_hint`."""
        if len(getattr(draft.attributes.get(SEGMENT_SIZES), "values", ())) == 2:
            raise IsOpaque
        return draft

    def effects(self) -> Iterable[Effect]:
        if self.copy is not None:
            return copying(self.copy, self.result)
        shape = getattr(self.result.type, "shape", None)
        return (Allocate(self.result, shape and with_dynamic_sizes(shape, self.dynamic_sizes)),)

    def verify_types(self) -> None:
        type = self.result.type
        if self.copy is not None and self.dynamic_sizes:
            raise self.error("dynamic sizes not needed when copying a tensor", prefixed=False)
        if self.copy is not None and self.copy.type != type:
            raise self.error("expected that `copy` and return type match", prefixed=False)
        if self.copy is None and isinstance(type, TensorType):
            check_dynamic_size_count(self, type, len(self.dynamic_sizes))


@register_op
class DeallocTensorOp(Operation):
    name = "bufferization.dealloc_tensor"

    tensor = Operand(ANY_TENSOR)
    assembly_format = "$tensor attr-dict `:` type($tensor)"

    @classmethod
    def build(cls, tensor: Value) -> DeallocTensorOp:
        return cls([tensor])

    def effects(self) -> Iterable[Effect]:
        """A tensor is a value, which no op can take from its other users."""
        return ()


@register_op
class CloneOp(Operation):
    name = "bufferization.clone"

    source = Operand(ANY_MEMREF)
    result = Result(ANY_MEMREF)
    assembly_format = CAST_FORMAT

    @classmethod
    def build(cls, source: Value, result_type: Type | None = None) -> CloneOp:
        return cls([source], [result_type or source.type])

    def effects(self) -> Iterable[Effect]:
        return copying(self.source, self.result)


def _one_flag_each(retained: Sequence[Type] | Type | None) -> list[Type]:
    return [I1] * (1 if isinstance(retained, Type) else len(retained or ()))


@register_op
class DeallocOp(Operation):
    name = "bufferization.dealloc"

    memrefs = VariadicOperand(ANY_MEMREF)
    conditions = VariadicOperand(I1_TYPE)
    retained = VariadicOperand(ANY_MEMREF)
    updated_conditions = VariadicResult(I1_TYPE, Derived(_one_flag_each, "retained"))
    assembly_format = """
        (` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)?
        (`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict
    """

    @classmethod
    def build(
        cls, memrefs: Sequence[Value], conditions: Sequence[Value], retained: Sequence[Value] = ()
    ) -> DeallocOp:
        segments = segment_sizes(len(memrefs), len(conditions), len(retained))
        operands = [*memrefs, *conditions, *retained]
        return cls(operands, [I1] * len(retained), {SEGMENT_SIZES: segments})

    def effects(self) -> Iterable[Effect]:
        return (FreeOwned(self.memrefs, self.conditions, self.retained, self.results),)

    def verify_types(self) -> None:
        if len(self.memrefs) != len(self.conditions):
            raise self.error("must have the same number of conditions as memrefs to deallocate")
        if len(self.retained) != len(self.results):
            raise self.error(
                "must have the same number of updated conditions (results) as retained operands"
            )
