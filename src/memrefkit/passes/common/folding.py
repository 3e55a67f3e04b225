"""Patterns that make no new view and change no type. Every pass on views applies them."""

from __future__ import annotations

from memrefkit.dialects import affine, memref
from memrefkit.dialects.memref import CastOp, Mixed, ReinterpretCastOp
from memrefkit.dialects.memref.base import ranked_type
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import INDEX
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.interfaces import quantities
from memrefkit.ir.interfaces.accesses import IndexedAccess
from memrefkit.ir.interfaces.effects import Allocate
from memrefkit.ir.interfaces.quantities import Quantity
from memrefkit.ir.interfaces.structured import StructuredOp
from memrefkit.ir.interfaces.transforms import Cast, Expand, Reinterpret, Retype, Slice
from memrefkit.ir.interfaces.values import Computation, ViewLike
from memrefkit.layout.affine import AffineBinary, AffineMap
from memrefkit.layout.dynamic import DYNAMIC, wrap64
from memrefkit.passes.common.indices import IndexMath, folded, number
from memrefkit.passes.common.views import (
    DERIVING,
    asked_dim,
    has_known_layouts,
    replace_view,
    transform_of,
)
from memrefkit.rewriting.patterns import pattern
from memrefkit.rewriting.rewriter import Rewriter

_ON_ONE_BASE = *DERIVING, Reinterpret

# Numbers


@pattern(Computation)
def fold_numbers(op: Computation, rewriter: Rewriter) -> None:
    """A result that is a constant, an operand, or a size that a view or an allocation was given."""
    for result, formula in op.formulas().items():
        if result.is_used and result.type == INDEX:
            known = (
                _asked_size(op, formula, rewriter) if op.operands and not op.results[1:] else None
            )
            if known is not None or (known := _plain(formula)) is not None:
                rewriter.replace_uses(result, rewriter.index(known))


def _asked_size(op: Operation, formula: Quantity, rewriter: Rewriter) -> Mixed | None:
    """An op that asks for a size of a cast is left asking its source."""
    if (dim := asked_dim(formula, op.operands[0])) is None:
        return None
    while (size := known_size(op.operands[0], dim)) is None:
        view = op.operands[0].op
        if not (isinstance(view, ViewLike) and isinstance(view.transform(), Cast)):
            break
        if not hasattr(view.source_type, "rank"):
            break
        rewriter.set_operand(op, 0, view.operands[0])
    return size


def known_size(buffer: Value, dim: int) -> Mixed | None:
    """Of a ranked memref or tensor, from its type or from an operand of the op that defines it."""
    size, op = quantities.sizes_of(buffer)[dim], buffer.op
    if isinstance(size, int) or op is None:
        return size if isinstance(size, int) else None
    sizes = None
    if isinstance(op, ViewLike) and buffer is op.results[0]:
        if isinstance(transform := op.transform(), Slice):
            sizes = transform.result_sizes((), (), transform.sizes)
        elif isinstance(transform, Expand | Reinterpret | Retype):
            sizes = transform.sizes
    else:
        made = (one for one in op.effects() if isinstance(one, Allocate) and one.value is buffer)
        sizes = next((one.sizes for one in made), None)
    return sizes[dim] if sizes and isinstance(sizes[dim], int | Value) else None


def _plain(quantity: Quantity) -> Mixed | None:
    """The constant or the value that it is, if it takes no op to work out."""
    type = quantity.value.type if isinstance(quantity, quantities.Metadata) else None
    layout = type.strided if isinstance(type, MemRefType) and len(type.readings()) == 1 else None
    known: object = None
    match quantity:
        case int() | Value():
            known = folded(quantity)
        case quantities.AffineResult(map=applied, position=position, operands=operands):
            expr, inputs = applied.results[position], [*map(_plain, operands)]
            if not isinstance(expr, AffineBinary) or all(isinstance(one, int) for one in inputs):
                try:
                    known = expr.evaluate(inputs[: applied.num_dims], inputs[applied.num_dims :])
                except ZeroDivisionError:
                    return None
        case quantities.Extreme(choices=choices):
            literals = [one for one in map(_plain, choices) if isinstance(one, int)]
            if len(literals) == len(choices):
                known = (min if isinstance(quantity, quantities.Smallest) else max)(literals)
        case quantities.SizeOf(value=buffer) if (dim := asked_dim(quantity, buffer)) is not None:
            known = quantities.sizes_of(buffer)[dim]
        case quantities.StrideOf(dim=int(dim)) if layout:
            known = layout.strides[dim]
        case quantities.OffsetOf() if layout:
            known = layout.offset
        case quantities.RankOf():
            known = getattr(type, "rank", None)
    return wrap64(known) if isinstance(known, int) else known if isinstance(known, Value) else None


@pattern(affine.ApplyOp)
def demote_symbols(op: affine.ApplyOp, rewriter: Rewriter) -> None:
    """An operand that has been replaced by an induction variable can be a symbol no longer."""
    math = IndexMath(rewriter, op)
    if any(map(math.must_be_dim, op.application.symbols)):
        rewriter.replace(op, math.value(number(op.formulas()[op.result])))


@pattern(affine.Access)
def separate_subscripts(op: affine.Access, rewriter: Rewriter) -> None:
    """MLIR 22 cannot read `[%r#0, %r#1]`, with two results of one op."""
    first: dict[object, Value] = {}
    for position, value in enumerate(op.subscripts.operands, op.memref_position + 1):
        if value.op and first.setdefault(value.op, value) is not value:
            same = rewriter.insert(affine.ApplyOp.build(AffineMap.identity(1), [value]))
            rewriter.set_operand(op, position, same.result)


@pattern(IndexedAccess)
def drop_clipping(op: IndexedAccess, rewriter: Rewriter) -> None:
    for name, value in op.attributes_without_clipping().items():
        rewriter.set_attribute(op, name, value)


# Views


@pattern(ViewLike)
def skip_idle_view(op: ViewLike, rewriter: Rewriter) -> None:
    """One whose type shows that it is its source again, or its source's source."""
    type, source = op.result_type, op.results[0]
    if not (isinstance(type, MemRefType) and type.strided) or DYNAMIC in _numbers_of(type):
        return
    for _ in range(2):
        if not (source.op and isinstance(transform_of(source.op), _ON_ONE_BASE)):
            return
        if (source := source.op.operands[0]).type == type:
            rewriter.replace(op, source)
            return


@pattern(memref.CollapseShapeOp)
def skip_undone_expansion(op: memref.CollapseShapeOp, rewriter: Rewriter) -> None:
    inner = op.source.op
    if not isinstance(inner, memref.ExpandShapeOp) or inner.reassociation != op.reassociation:
        return
    if has_known_layouts(inner) and has_known_layouts(op):
        replace_view(op, inner.source, rewriter)


@pattern(ReinterpretCastOp)
def skip_to_base(op: ReinterpretCastOp, rewriter: Rewriter) -> None:
    while (view := op.source.op) and isinstance(transform_of(view), _ON_ONE_BASE):
        rewriter.set_operand(op, 0, view.operands[0])


@pattern(CastOp)
def compose_casts(op: CastOp, rewriter: Rewriter) -> None:
    if op.source_type == op.result_type:
        rewriter.replace(op, op.source)
    elif isinstance(inner := op.source.op, CastOp):
        if inner.source_type == op.result_type:
            rewriter.replace(op, inner.source)
        elif inner.source_type.cast_conflict(op.result_type) is None:
            rewriter.set_operand(op, 0, inner.source)


@pattern(
    IndexedAccess,
    StructuredOp,
    memref.CopyOp,
    memref.DeallocOp,
    memref.ExtractAlignedPointerAsIndexOp,
    memref.ExtractStridedMetadataOp,
)
def skip_cast(op: Operation, rewriter: Rewriter) -> None:
    """Unless the op would not verify: a copy's shapes may then be seen to differ."""
    written = op.operands
    if not any(isinstance(value.owner, CastOp) for value in written):
        return
    # What is stored may be a memref too, and must keep the type of the elements.
    buffers = [one.value for one in op.accesses()] if isinstance(op, IndexedAccess) else written
    operands = tuple([before_cast(value) if value in buffers else value for value in written])
    op.set_operands(operands)
    is_better = operands != written and verifies(op)
    op.set_operands(written)
    if is_better:
        rewriter.set_operands(op, operands)


def before_cast(value: Value) -> Value:
    """The source of a cast that only forgets; any other value itself."""
    op = value.op
    if not (isinstance(op, CastOp) and has_known_layouts(op)):
        return value
    source, result = ranked_type(op.source), ranked_type(value)
    if result.has_identity_layout and source.canonical().layout is not None:
        return value  # it promises that there are no gaps
    pairs = zip(_numbers_of(source), _numbers_of(result), strict=True)
    return op.source if all(new in (DYNAMIC, old) for old, new in pairs) else value


def _numbers_of(type: MemRefType) -> tuple[object, ...]:
    return *type.shape, *type.strides, type.offset


def verifies(op: Operation) -> bool:
    """Whether its operands, results and attributes fit each other."""
    try:
        op.schema.verify(op)
        op.verify_types()
    except VerifyError:
        return False
    return True


#: These mend what replacing a value can do to the affine ops that use it.
REPAIRS = demote_symbols, separate_subscripts
FOLDS = (
    compose_casts,
    skip_cast,
    fold_numbers,
    drop_clipping,
    skip_to_base,
    skip_idle_view,
    skip_undone_expansion,
)
