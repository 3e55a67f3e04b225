"""Choosing the result type of a view, among those that are valid."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from memrefkit.fixes.retyping.assumptions import is_valid_with
from memrefkit.fixes.written_types.maps import in_spelling_of
from memrefkit.ir.builtin.memref_type import BaseMemRefType, MemRefType
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.element import Type
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.transforms import Cast, Reshape, Retype, Slice
from memrefkit.ir.interfaces.values import BufferType, ViewLike
from memrefkit.layout.dynamic import DYNAMIC, Size
from memrefkit.layout.strided import Layout


def takes_only_plain(op: Operation) -> bool:
    """Its result type says what is wanted, so a layout in that is a wish and no slip."""
    if isinstance(op, ViewLike):
        return isinstance(op.transform(), Reshape | Retype)
    return any(
        isinstance(effect, Allocate) and isinstance(effect.value.type, BaseMemRefType)
        for effect in op.effects()
    )


def has_result_type(op: ViewLike) -> bool:
    """Whether some result type fits its source and its lists, so that it has a transform."""
    try:
        return op.is_well_formed and bool(op.infer_result_type(op.source_type))
    except VerifyError:
        return False


def valid_result(op: ViewLike, source: BufferType) -> BufferType | None:
    """The result type with which the op verifies, if its source had this type."""
    try:
        result = op.infer_result_type(source)
    except VerifyError:
        return None
    return result if is_valid_with(op, {op.operands[0]: source, op.results[0]: result}) else None


def choose_result_type(
    op: ViewLike, old_source: Type, required: Collection[Type], hinted: Collection[Type]
) -> Type:
    """The type to give a view, whose source has its new type and whose result the written one.

    If valid, a type that a signature has `required` comes first; then the written one; then one
    that a use has `hinted` at; then the one that needs the fewest edits.
    """
    written = op.result_type
    if not isinstance(op.source_type, BufferType):
        return written
    try:
        inferred = op.infer_result_type(op.source_type)
    except VerifyError:
        return written
    if not (isinstance(written, BaseMemRefType) and isinstance(inferred, BaseMemRefType)):
        return written if is_valid_with(op, {}) else inferred
    if _has_other_strides(written) and takes_only_plain(op):
        return written
    transform = op.transform()
    is_cast = isinstance(transform, Cast)
    has_open_rows = DYNAMIC in getattr(inferred, "shape", ())[1:]
    may_hide_gaps = is_cast or (isinstance(transform, Slice) and has_open_rows)
    if is_cast and op.source_type != old_source:
        inferred = _without_new_promises(op, inferred, old_source)
    for candidate in (*required, written, *hinted, *_near(written, inferred)):
        if candidate == inferred:
            break
        if candidate is not written and _without_layout(candidate) != _without_layout(inferred):
            continue
        if is_cast and not _is_true(candidate, op.source_type, inferred):
            continue
        if may_hide_gaps and _hides_gaps(candidate, op, old_source) and candidate not in required:
            continue
        if is_valid_with(op, {op.results[0]: candidate}):
            return candidate
    return inferred


def differ_only_in_layout(first: Type, second: Type) -> bool:
    return isinstance(first, MemRefType) and _without_layout(first) == _without_layout(second)


def _without_layout(type: Type) -> Type:
    return type.with_shape(type.shape) if isinstance(type, MemRefType) and type.layout else type


def _has_other_strides(type: BaseMemRefType) -> bool:
    return isinstance(type, MemRefType) and type.canonical().layout is not None


def _near(written: BaseMemRefType, inferred: BaseMemRefType) -> Iterator[Type]:
    """The inferred type with the written layout, and then with a layout spelt like that."""
    if not (isinstance(written, MemRefType) and isinstance(inferred, MemRefType)):
        return
    may_keep_layout = written.layout is None or written.rank == inferred.rank
    if may_keep_layout and not differ_only_in_layout(written, inferred):
        shape, element_type = inferred.shape, inferred.element_type
        yield MemRefType(shape, element_type, written.layout, inferred.memory_space)
    yield in_spelling_of(written, inferred)


def _layouts(*types: Type) -> list[Layout]:
    """Those of all the types; or none, unless all are strided and of one rank."""
    layouts = [type.strided for type in types if isinstance(type, MemRefType) and type.strided]
    return layouts if len(layouts) == len(types) and len({x.rank for x in layouts}) == 1 else []


def _without_new_promises(
    op: ViewLike, inferred: BaseMemRefType, old_source: Type
) -> BaseMemRefType:
    """A cast may make a `?` static, but must not come to do so because its source has changed."""
    if not (layouts := _layouts(old_source, op.source_type, inferred)):
        return inferred
    before, now, claim = layouts
    is_false = _hides_gaps(op.result_type, op, old_source)

    def kept(old: Size, new: Size, claimed: Size) -> Size:
        return DYNAMIC if new is DYNAMIC and (is_false or old is not DYNAMIC) else claimed

    strides = tuple(map(kept, before.strides, now.strides, claim.strides))
    layout = Layout(claim.sizes, strides, kept(before.offset, now.offset, claim.offset))
    return inferred if layout == claim and not is_false else inferred.with_layout(layout)


def _hides_gaps(result: Type, op: ViewLike, old_source: Type) -> bool:
    """MLIR lets a view with gaps be cast or sliced to a plain `?x?`, and copies it as one block."""
    is_plain = isinstance(result, MemRefType) and result.layout is None
    was_contiguous = isinstance(old_source, MemRefType) and old_source.is_contiguous
    source = op.source_type
    return (
        is_plain and was_contiguous and isinstance(source, MemRefType) and not source.is_contiguous
    )


def _is_true(type: Type, source: Type, inferred: Type) -> bool:
    """Whether a cast to `type` promises only what its source or the inferred type does."""
    layouts = _layouts(type, source, inferred)
    fields = zip(*[(layout.offset, *layout.strides) for layout in layouts], strict=True)
    return bool(layouts) and all(claimed in (DYNAMIC, *known) for claimed, *known in fields)
