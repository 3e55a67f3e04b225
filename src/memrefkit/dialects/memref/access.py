"""Ops that read and write elements."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import cast

from memrefkit.dialects.common import Attributes
from memrefkit.dialects.memref.base import (
    ALIGNMENT_ATTR,
    MemRefOp,
    memref_type,
    ranked_type,
)
from memrefkit.dialects.shaped.causes import CastMismatch, CountMismatch
from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import FALSE, TRUE, IntegerAttr
from memrefkit.ir.builtin.memref_type import Conflict, MemRefType
from memrefkit.ir.builtin.types import I32
from memrefkit.ir.constraints import (
    ANY_MEMREF,
    BOOL_ATTR,
    I32_ATTR,
    INDEX_TYPE,
    RANKED_MEMREF,
    Constraint,
)
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.directives import Directive, element_type_of
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.effects import Access, Effect, Elements, Read, Write
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Attr, Operand, OptionalAttr, Result, VariadicOperand

LOCALITY_ATTR = Constraint(
    f"{I32_ATTR.summary} whose minimum value is 0 whose maximum value is 3",
    IntegerAttr,
    lambda hint: hint.type == I32 and 0 <= hint.value <= 3,
    I32,
)


def _either(noun: str, yes: str, no: str) -> Directive:
    """A bool attribute that is written as one of two words."""

    def parse(word: str) -> IntegerAttr:
        if word not in (yes, no):
            first, second = sorted([yes, no])
            raise SyntaxFault(f"{noun} has to be '{first}' or '{second}'", in_op=True)
        return TRUE if word == yes else FALSE

    return Directive("NAME", parse, lambda printer, bit: yes if bit.value else no, [yes, no])


class PrefetchHints(Operation):
    """The attributes that `PREFETCH_HINTS` writes."""

    is_write = Attr(BOOL_ATTR, "isWrite")
    locality_hint = Attr(LOCALITY_ATTR, "localityHint")
    is_data_cache = Attr(BOOL_ATTR, "isDataCache")
    access_word = _either("rw specifier", "write", "read")
    cache_word = _either("cache type", "data", "instr")


PREFETCH_HINTS = """
    `,` custom<access_word>($is_write) `,` `locality` `<` $locality_hint `>`
    `,` custom<cache_word>($is_data_cache)
"""


class AccessOp(MemRefOp, IndexedAccess):
    """An op on the one element `memref[indices]`."""

    # Annotations only: the order of the operands differs from op to op.
    memref: Operand
    indices: VariadicOperand

    @property
    def memref_type(self) -> MemRefType:
        return cast("MemRefType", self.memref.type)

    def wrong_index_count(self, message: str) -> VerifyError:
        cause = CountMismatch("indices", self.memref_type.rank, len(self.indices))
        return self.error(message, cause=cause)

    @property
    def element(self) -> Elements:
        return Elements(self.indices)


class _HintedAccessOp(AccessOp):
    nontemporal = OptionalAttr(BOOL_ATTR, default=FALSE)
    alignment_attr = OptionalAttr(ALIGNMENT_ATTR, "alignment")

    @property
    def alignment(self) -> int | None:
        """In bytes."""
        return None if self.alignment_attr is None else self.alignment_attr.value


@register_op
class LoadOp(_HintedAccessOp):
    name = "memref.load"

    memref = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    result = Result(type=element_type_of("memref"))
    assembly_format = "$memref `[` $indices `]` attr-dict `:` type($memref)"

    @classmethod
    def build(cls, memref: Value, indices: Iterable[Value] = ()) -> LoadOp:
        return cls([memref, *indices], [ranked_type(memref).element_type])

    def effects(self) -> Iterable[Effect]:
        return (Read(self.memref, self.element, self.results[0], self.alignment),)

    def verify_types(self) -> None:
        type: MemRefType = self.operands[0].type  # type: ignore[assignment]
        result = self.results[0].type
        if result is not type.element_type and result != type.element_type:
            raise self.error("failed to verify that result type matches element type of 'memref'")
        if len(self.operands) != len(type.shape) + 1:
            raise self.wrong_index_count(
                f"incorrect number of indices for load, expected {type.rank} but got "
                f"{len(self.indices)}"
            )


@register_op
class StoreOp(_HintedAccessOp):
    name = "memref.store"

    value = Operand(type=element_type_of("memref"))
    memref = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    assembly_format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"

    @classmethod
    def build(cls, value: Value, memref: Value, indices: Iterable[Value] = ()) -> StoreOp:
        return cls([value, memref, *indices])

    def effects(self) -> Iterable[Effect]:
        return (Write(self.memref, self.element, self.operands[0], self.alignment),)

    def verify_types(self) -> None:
        operands = self.operands
        type: MemRefType = operands[1].type  # type: ignore[assignment]
        value = operands[0].type
        if value is not type.element_type and value != type.element_type:
            raise self.error(
                "failed to verify that type of 'value' matches element type of 'memref'"
            )
        if len(operands) != len(type.shape) + 2:
            raise self.wrong_index_count("store index operand count not equal to memref rank")


@register_op
class PrefetchOp(AccessOp, PrefetchHints):
    name = "memref.prefetch"
    is_hint = True

    memref = Operand(RANKED_MEMREF)
    indices = VariadicOperand(INDEX_TYPE)
    assembly_format = f"$memref `[` $indices `]` {PREFETCH_HINTS} attr-dict `:` type($memref)"

    @classmethod
    def build(
        cls,
        memref: Value,
        indices: Iterable[Value] = (),
        *,
        is_write: bool = False,
        locality: int = 3,
        is_data_cache: bool = True,
    ) -> PrefetchOp:
        return cls([memref, *indices], (), prefetch_hints(is_write, locality, is_data_cache))

    def effects(self) -> Iterable[Effect]:
        return ()

    def accesses(self) -> Sequence[Access]:
        return (Read(self.memref, self.element),)

    def verify_types(self) -> None:
        if len(self.indices) != self.memref_type.rank:
            raise self.wrong_index_count("too few indices")


def prefetch_hints(is_write: bool, locality: int, is_data_cache: bool) -> Attributes:
    return {
        "isWrite": TRUE if is_write else FALSE,
        "localityHint": IntegerAttr(locality, I32),
        "isDataCache": TRUE if is_data_cache else FALSE,
    }


@register_op
class CopyOp(MemRefOp):
    name = "memref.copy"

    source = Operand(ANY_MEMREF)
    target = Operand(ANY_MEMREF)
    assembly_format = "$source `,` $target attr-dict `:` type($source) `to` type($target)"

    @classmethod
    def build(cls, source: Value, target: Value) -> CopyOp:
        return cls([source, target])

    def effects(self) -> Iterable[Effect]:
        return Read(self.source), Write(self.target, data=self.source)

    def verify_types(self) -> None:
        if conflict := copy_conflict(self.source, self.target):
            what = "element type" if conflict.field == "element type" else "shape"
            message = f"requires the same {what} for all operands"
            raise self.error(message, cause=CastMismatch(conflict))


def copy_conflict(origin: Value, copy: Value) -> Conflict | None:
    """Why the elements of one memref cannot be copied to another, if their types tell."""
    source, target = memref_type(origin), memref_type(copy)
    if source.element_type != target.element_type:
        return Conflict("element type", source.element_type, target.element_type)
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return None
    if source.rank != target.rank:
        return Conflict("rank", source.rank, target.rank)
    return rules.first_conflict("size", source.shape, target.shape)
