"""`memref.reinterpret_cast`"""

from __future__ import annotations

from collections.abc import Iterable
from typing import cast

from memrefkit.dialects.memref.base import STRIDED_MEMREF, SlicingOp, memref_type
from memrefkit.dialects.shaped.causes import Field, ResultMismatch
from memrefkit.dialects.shaped.mixed import Mixed
from memrefkit.dialects.shaped.refusals import Refusal
from memrefkit.dialects.shaped.slices import Slices, refuse_lists
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Value
from memrefkit.ir.interfaces.transforms import Reinterpret, Transform
from memrefkit.ir.registry import register_op
from memrefkit.ir.schema import Result
from memrefkit.layout.dynamic import DYNAMIC, Size


@register_op
class ReinterpretCastOp(SlicingOp):
    """The source's allocation under a new layout. `offsets[0]` replaces the source's offset."""

    name = "memref.reinterpret_cast"
    result_name = "reinterpret_cast"

    result = Result(STRIDED_MEMREF)
    assembly_format = """
        $source `to` `offset` `` `:` custom<DynamicIndexList>($dynamic_offsets, $static_offsets)
        `,` `sizes` `` `:` custom<DynamicIndexList>($dynamic_sizes, $static_sizes) `,` `strides`
        `` `:` custom<DynamicIndexList>($dynamic_strides, $static_strides) attr-dict `:`
        type($source) `to` type($result)
    """

    @classmethod
    def build(
        cls,
        source: Value,
        offset: Mixed,
        sizes: Iterable[Mixed],
        strides: Iterable[Mixed],
        *,
        result_type: MemRefType | None = None,
    ) -> ReinterpretCastOp:
        slices, values = cls.split([offset], sizes, strides)
        if result_type is None:
            result_type = memref_type(source).reinterpret(slices.offsets[0], *slices[1:])
        return cls.assemble([source], slices, values, result_type)

    @property
    def result_type(self) -> MemRefType:
        return cast("MemRefType", self.results[0].type)

    def result_type_for(self, source: BaseMemRefType) -> MemRefType:
        self._check_lists(len(self.static_sizes.values))
        return _closest_type(source, self.result_type, self.literals)

    def _check_lists(self, rank: int) -> None:
        values = self.dynamic_offsets, self.dynamic_sizes, self.dynamic_strides
        if refusal := refuse_lists(self.literals, list(map(len, values)), 1, rank):
            raise refusal.at(self)

    def transform(self) -> Transform:
        offsets, sizes, strides = self.mixed_lists
        return Reinterpret(offsets[0], sizes, strides)

    def verify_types(self) -> None:
        self._check_lists(self.result_type.rank)
        self.check(_refuse_types, self.literals)


def _closest_type(source: BaseMemRefType, written: MemRefType, slices: Slices) -> MemRefType:
    """The type that the lists give, but with each `?` that the author chose to write."""

    def loosened(literals: tuple[Size, ...], chosen: tuple[Size, ...]) -> tuple[Size, ...]:
        pairs = zip(literals, chosen, strict=True)
        return tuple([DYNAMIC if choice is DYNAMIC else literal for literal, choice in pairs])

    offsets, sizes, strides = slices
    if written.rank == len(sizes):
        sizes = loosened(sizes, written.shape)
        if written.layout is not None and written.is_strided:
            offsets = loosened(offsets, (written.offset,))
            strides = loosened(strides, written.strides)
    return source.reinterpret(offsets[0], sizes, strides)


def _refuse_types(source: BaseMemRefType, result: MemRefType, slices: Slices) -> Refusal | None:
    def refuse(message: str, reason: Field, dim: int | None = None) -> Refusal:
        return Refusal(message, ResultMismatch(reason, _closest_type(source, result, slices), dim))

    def refuse_other(reason: Field) -> Refusal:
        both = f"source type '{source}' and result memref type '{result}'"
        return refuse(f"different {reason}s specified for {both}", reason)

    if source.memory_space != result.memory_space:
        return refuse_other("memory space")
    if source.element_type != result.element_type:
        return refuse_other("element type")
    fields: list[tuple[Field, tuple[Size, ...], tuple[Size, ...]]] = [
        ("sizes", slices.sizes, result.shape)
    ]
    if result.is_strided:
        fields.append(("offset", slices.offsets, (result.offset,)))
        fields.append(("strides", slices.strides, result.strides))
    for reason, literals, claims in fields:
        for dim, (literal, claim) in enumerate(zip(literals, claims, strict=True)):
            if claim is not DYNAMIC and claim != literal:
                message = (
                    f"expected result type with {reason.removesuffix('s')} = "
                    f"{'dynamic' if literal is DYNAMIC else literal} instead of {claim}"
                )
                if reason == "offset":
                    return refuse(message, reason)
                return refuse(f"{message} in dim = {dim}", reason, dim)
    return None
