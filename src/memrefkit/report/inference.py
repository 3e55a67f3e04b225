"""The result types that a view op can have, for `memref infer` and for completion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrefkit.dialects.memref import ReinterpretCastOp
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, UnrankedMemRefType
from memrefkit.ir.builtin.types import TensorType, UnrankedTensorType
from memrefkit.ir.builtin.view_rules import collapsed_size
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.ir.interfaces.transforms import (
    Cast,
    Collapse,
    Expand,
    Reshape,
    Retype,
    Slice,
    Transform,
    Transpose,
)
from memrefkit.ir.interfaces.values import BufferType, RankedType, ViewLike
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout
from memrefkit.report.explanations import explain
from memrefkit.report.reasons.arithmetic import full_layout, literals, shaped

#: Stands for a result type that is not written yet, so that the op can be read.
PLACEHOLDERS = {"memref": "memref<i1>", "tensor": "tensor<i1>"}
#: What a result type may follow.
BEFORE_RESULT = ("to", "into")


def result_types(op: ViewLike, offers_casts: bool = False) -> Iterator[BufferType]:
    """Each valid result type, whatever is written; for a subview, the full rank comes first.

    Raises `VerifyError` if there is none, or if the author is free to choose it. With
    `offers_casts`, a cast gets some types that cannot fail.
    """
    source = op.source_type
    if isinstance(op, ReinterpretCastOp):  # its lists may be too uneven to make a transform
        offsets, sizes, strides = op.literals
        if len(offsets) != 1 or len(sizes) != len(strides):
            raise VerifyError("expected one offset, and as many strides as sizes")
        yield op.source_type.reinterpret(offsets[0], sizes, strides)
        return
    transform = op.transform()
    reads_result = type(op).infer_result_type is not ViewLike.infer_result_type
    if reads_result and isinstance(transform, Slice):
        yield from shaped(source).rank_reduced_types(*literals(op, transform))
    elif reads_result and isinstance(transform, Expand):
        yield shaped(source).expand(transform.groups, *op.static_lists(transform, shaped(source)))
    elif offers_casts and isinstance(transform, Cast):
        yield from _safe_casts(source)
    elif isinstance(transform, Cast | Reshape | Retype) or (
        reads_result and type(transform) is Transform
    ):
        raise VerifyError(
            f"the result type of {op.name} is a choice: it does not follow from the op"
        )
    else:
        yield op.infer_result_type(source)


def explained_refusal(op: ViewLike, error: VerifyError) -> Diagnostic:
    """Why `result_types` raised `error`, as `check` would put it. It changes the op's type."""
    if (attempt := _attempt(op)) is not None:
        op.results[0].set_type(attempt)
        try:
            op.verify_types()
        except VerifyError as fuller:
            explain(fuller.diagnostic)
            return fuller.diagnostic
    return Diagnostic(error.diagnostic.message, op.span)


def _attempt(op: ViewLike) -> BufferType | None:
    """A result type that is not itself the first thing wrong with the op."""
    source = op.source_type
    if isinstance(op, ReinterpretCastOp) or not isinstance(source, RankedType):
        return None
    transform = op.transform()
    if isinstance(transform, Slice) and isinstance(source, MemRefType):
        full = full_layout(op, transform)
        return source.with_layout(full) if full and _are_sizes(full.sizes) else source
    if isinstance(transform, Slice):
        sizes = list(literals(op, transform).sizes)
    elif isinstance(transform, Collapse):
        shape = dict(enumerate(source.shape))
        sizes = [collapsed_size([shape.get(d, 1) for d in group]) for group in transform.groups]
    elif isinstance(transform, Expand):
        sizes = list(op.static_lists(transform, source)[0])
    else:
        return source if isinstance(transform, Transpose) else None
    return source.with_shape(sizes) if _are_sizes(sizes) else None


def _are_sizes(sizes: Sequence[Size]) -> bool:
    return all(size >= 0 for size in sizes if isinstance(size, int))


def _safe_casts(source: BufferType) -> Sequence[BufferType]:
    """Types that say less than `source` does, so that a cast to them cannot fail."""
    if isinstance(source, TensorType):
        vaguer = source.with_shape([DYNAMIC] * source.rank), UnrankedTensorType(source.element_type)
        return [type for type in vaguer if type != source]
    if not isinstance(source, MemRefType):
        return []
    unknown = (DYNAMIC,) * source.rank
    types: list[BaseMemRefType] = [
        MemRefType(unknown, source.element_type, source.layout, source.memory_space)
    ]
    if source.is_strided:
        types.append(source.with_layout(Layout(source.shape, source.strides, DYNAMIC)))
        types.append(source.with_layout(Layout(unknown, unknown, DYNAMIC)))
    types.append(UnrankedMemRefType(source.element_type, source.memory_space))
    return [type for type in dict.fromkeys(types) if type != source]
