"""The result types that a view op can have, for `memref infer` and for completion."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from memrefkit.dialects.memref import (
    CastOp,
    CollapseShapeOp,
    ExpandShapeOp,
    MemorySpaceCastOp,
    ReinterpretCastOp,
    ReshapeOp,
    SubViewOp,
    TransposeOp,
    ViewLikeOp,
    ViewOp,
)
from memrefkit.dialects.memref.base import literals_of
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType, UnrankedMemRefType
from memrefkit.ir.builtin.view_rules import collapsed_size
from memrefkit.ir.diagnostics import Diagnostic, VerifyError
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout
from memrefkit.report.explanations import explain
from memrefkit.report.reasons.arithmetic import full_layout

#: Stands for a result type that is not written yet, so that the op can be read.
PLACEHOLDER = "memref<i1>"


def result_types(op: ViewLikeOp) -> Iterator[BaseMemRefType]:
    """Each valid result type, whatever is written; for a subview, the full rank comes first.

    Raises `VerifyError` if there is none, or if the author is free to choose it.
    """
    source = op.source_type
    if isinstance(op, SubViewOp):
        yield from op.source_type.rank_reduced_types(*op.literals)
    elif isinstance(op, ExpandShapeOp):
        yield op.source_type.expand(op.reassociation, literals_of(op.static_output_shape.values))
    elif isinstance(op, ReinterpretCastOp):
        offsets, sizes, strides = op.literals
        if len(offsets) != 1 or len(sizes) != len(strides):
            raise VerifyError("expected one offset, and as many strides as sizes")
        yield source.reinterpret(offsets[0], sizes, strides)
    elif isinstance(op, CastOp | MemorySpaceCastOp | ReshapeOp | ViewOp):
        raise VerifyError(
            f"the result type of {op.name} is a choice: it does not follow from the op"
        )
    else:
        yield op.infer_result_type(source)


def explained_refusal(op: ViewLikeOp, error: VerifyError) -> Diagnostic:
    """Why `result_types` raised `error`, as `check` would put it. It changes the op's type."""
    if (attempt := _attempt(op)) is not None:
        op.result.set_type(attempt)
        try:
            op.verify_types()
        except VerifyError as fuller:
            explain(fuller.diagnostic)
            return fuller.diagnostic
    return Diagnostic(error.diagnostic.message, op.span)


def _attempt(op: ViewLikeOp) -> BaseMemRefType | None:
    """A result type that is not itself the first thing wrong with the op."""
    source = op.source_type
    if isinstance(op, SubViewOp):
        full = full_layout(op)
        return source.with_layout(full) if full and _are_sizes(full.sizes) else source
    if isinstance(op, CollapseShapeOp):
        shape = dict(enumerate(op.source_type.shape))
        sizes = [collapsed_size([shape.get(d, 1) for d in group]) for group in op.reassociation]
    elif isinstance(op, ExpandShapeOp):
        sizes = list(literals_of(op.static_output_shape.values))
    else:
        return source if isinstance(op, TransposeOp) else None
    return source.with_shape(sizes) if _are_sizes(sizes) else None


def _are_sizes(sizes: Sequence[Size]) -> bool:
    return all(size >= 0 for size in sizes if isinstance(size, int))


def safe_casts(source: BaseMemRefType) -> list[BaseMemRefType]:
    """Types that say less than `source` does, so that a cast to them cannot fail."""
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
