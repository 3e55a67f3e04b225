"""`--fold-memref-alias-ops`

Each index of a view's source is a linear function of the view's indices: a strided layout. So the
inference for layouts composes a chain, and an access costs the same however long the chain is.
Only a collapse can need division.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from memrefkit.dialects import affine, arith, memref
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.interfaces.transforms import Cast, Collapse, Transform
from memrefkit.layout.affine import (
    AffineBinary,
    AffineConstant,
    AffineExpr,
    AffineMap,
    constant,
    dim,
    symbol,
)
from memrefkit.layout.dynamic import INT64_MAX, wrap64
from memrefkit.layout.strided import Groups, Layout, Number
from memrefkit.rewriting.indices import IndexMath, Term, folded
from memrefkit.rewriting.order import in_definition_order
from memrefkit.rewriting.rewriter import Rewriter
from memrefkit.rewriting.views import DERIVING, keep_attributes, through_view, transform_of

#: Each division copies its dividend in an affine map, so the map could grow exponentially.
_MOST_AFFINE_SPLITS = 3
#: How far to look into an offset's arithmetic, so that a long chain is not read for each access.
_MOST_AFFINE_DEPTH = 6

_AffineAccess = affine.LoadOp | affine.StoreOp | affine.PrefetchOp
_Division = Callable[[Number, Number], Number]


def fold_memref_alias_ops(module: Operation) -> None:
    """Make loads and stores go through views to their source."""
    folder = _Folder()
    for op in in_definition_order(module):
        folder.visit(op)
    folder.rewriter.erase_orphans()


class _Path(NamedTuple):
    """From a view's indices to those of the buffer that it is a view of.

    `rows[d].address(indices)` is index `d` of `source`. If `source` is a path, that is the index
    of one of `groups` of its dims, and must be split among them.
    """

    source: Value | _Path
    sizes: tuple[Number, ...]
    rows: Sequence[Layout]
    groups: Groups = ()

    @classmethod
    def identity(cls, source: Value | _Path, sizes: tuple[Number, ...], groups: Groups) -> _Path:
        dims = range(len(sizes))
        rows = [Layout(sizes, tuple([int(each == row) for each in dims])) for row in dims]
        return cls(source, sizes, rows, groups)

    def stages(self) -> Iterator[_Path]:
        path: Value | _Path = self
        while isinstance(path, _Path):
            yield path
            path = path.source

    def follow(
        self,
        indices: Sequence[Number],
        floordiv: _Division,
        mod: _Division,
        lift: Callable[[Layout], Layout] = lambda row: row,
    ) -> tuple[Value, Sequence[Number]]:
        for stage in self.stages():
            indices = [lift(row).address(indices) for row in stage.rows]
            if isinstance(stage.source, Value):
                break
            split: list[Number] = [0] * len(stage.source.sizes)
            for index, group in zip(indices, stage.groups, strict=True):
                for inner in reversed(group[1:]):
                    size = stage.source.sizes[inner]
                    split[inner], index = mod(index, size), floordiv(index, size)
                split[group[0]] = index
            indices = split
        assert isinstance(stage.source, Value)
        return stage.source, indices


class _Folder:
    def __init__(self) -> None:
        self.rewriter = Rewriter()
        self._math = IndexMath(self.rewriter)
        self._paths: dict[Value, _Path] = {}

    def visit(self, op: Operation) -> None:
        self.rewriter.before(op)
        if isinstance(transform := transform_of(op), DERIVING):
            if op.operands[0] in self._paths or not isinstance(transform, Cast):
                self._paths[op.results[0]] = self._path_of(op, transform)
        elif isinstance(op, memref.AccessOp) and op.memref in self._paths:
            self._redirect(op, op.operands[: -1 - len(op.indices)], op.memref, op.indices)
        elif isinstance(op, _AffineAccess) and op.memref in self._paths:
            self._redirect_affine(op)

    def _path_of(self, op: Operation, transform: Transform) -> _Path:
        math, source = self._math, op.operands[0]
        path = self._paths.get(source) or _Path.identity(source, math.sizes(source), ())
        # A row of zeros carries the sizes, since a source of rank 0 has no rows.
        zeros = Layout(path.sizes, (0,) * len(path.sizes))
        if isinstance(transform, Collapse):
            conditions = (one for row in path.rows for one in transform.stride_conditions(row))
            if any(condition.actual != condition.required for condition in conditions):
                (zeros,) = through_view(op, transform, [zeros], math)
                return _Path.identity(path, zeros.sizes, transform.groups)
        zeros, *rows = through_view(op, transform, [zeros, *path.rows], math)
        return path._replace(sizes=zeros.sizes, rows=[_wrapped(row) for row in rows])

    def _redirect(
        self, op: Operation, leading: Sequence[Value], view: Value, indices: Sequence[Value]
    ) -> None:
        math = self._math
        source, numbers = self._paths[view].follow(math.numbers(indices), math.floordiv, math.mod)
        self.rewriter.set_operands(op, [*leading, source, *map(math.value, numbers)])

    def _redirect_affine(self, op: _AffineAccess) -> None:
        path, written = self._paths[op.memref], op.subscripts
        leading = op.operands[: op.memref_position]
        inputs = _AffineInputs(op)
        if inputs.admit(path):
            floordiv, mod = AffineExpr.floordiv, AffineExpr.mod
            source, results = path.follow(written.map.results, floordiv, mod, inputs.lift)
            subscripts = AffineMap(len(inputs.dims), len(inputs.symbols), results)
            self.rewriter.set_attribute(op, "map", AffineMapAttr(subscripts))
            self.rewriter.set_operands(op, [*leading, source, *inputs.dims, *inputs.symbols])
        elif not isinstance(op, affine.PrefetchOp):
            indices = [self._subscript(written, result) for result in written.map.results]
            operands = [*leading, op.memref, *indices]
            kind = memref.StoreOp if leading else memref.LoadOp
            plain = kind(operands, [result.type for result in op.results])
            keep_attributes(op, plain)
            self._redirect(plain, leading, op.memref, indices)
            self.rewriter.replace(op, plain)

    def _subscript(self, written: affine.Application, result: AffineExpr) -> Value:
        if not isinstance(result, AffineBinary):
            value: Value | int = result.evaluate(written.dims, written.symbols)
            return self.rewriter.index(value)
        single = AffineMap(written.map.num_dims, written.map.num_symbols, [result])
        return self.rewriter.insert(affine.ApplyOp.build(single, written.operands)).results[0]


class _AffineInputs:
    """The dims and symbols of an affine access, which grow by the offsets on a path."""

    def __init__(self, op: _AffineAccess) -> None:
        self._op = op
        self.dims, self.symbols = list(op.subscripts.dims), list(op.subscripts.symbols)
        self._offsets: dict[Number, AffineExpr | None] = {}

    def admit(self, path: _Path) -> bool:
        """Take in the path's offsets. False if it is not affine where the op stands."""
        for splits, stage in enumerate(path.stages()):
            factors = [stride for row in stage.rows for stride in row.strides]
            divisors = []
            if isinstance(stage.source, _Path):
                divisors = [stage.source.sizes[dim] for group in stage.groups for dim in group[1:]]
            if splits > _MOST_AFFINE_SPLITS or not (
                all(isinstance(factor, int) for factor in factors)
                and all(isinstance(size, int) and 0 < size <= INT64_MAX for size in divisors)
            ):
                return False
            for row in stage.rows:
                entry = row.offset.value if isinstance(row.offset, Term) else row.offset
                self._offsets[row.offset] = self._expression(entry, _MOST_AFFINE_DEPTH)
        return None not in self._offsets.values()

    def lift(self, row: Layout) -> Layout:
        return row._replace(offset=self._offsets[row.offset])

    def _expression(self, entry: memref.Mixed, depth: int) -> AffineExpr | None:
        """A sum of induction variables is no affine dim, but it is an affine expression."""
        value = folded(entry)
        if isinstance(value, int):
            return constant(value)
        op = value.op
        if not isinstance(op, arith.AddIOp | arith.MulIOp) or isinstance(
            op.parent_op, FunctionLike
        ):
            return self._input(value)
        lhs, rhs = (self._expression(one, depth - 1) if depth else None for one in op.operands)
        if lhs is None or rhs is None:
            return None
        if isinstance(op, arith.AddIOp):
            return lhs + rhs
        return lhs * rhs if AffineConstant in (type(lhs), type(rhs)) else None

    def _input(self, value: Value) -> AffineExpr | None:
        if value not in self.dims and value not in self.symbols:
            if affine.is_valid_symbol(value, self._op, if_unknown=False):
                self.symbols.append(value)
            elif affine.is_valid_dim(value, self._op, if_unknown=False):
                self.dims.append(value)
            else:
                return None
        is_dim = value in self.dims
        return dim(self.dims.index(value)) if is_dim else symbol(self.symbols.index(value))


def _wrapped(row: Layout) -> Layout:
    """As `index` arithmetic does; or a long chain of steps would make ever longer integers."""
    offset, *strides = [wrap64(n) if isinstance(n, int) else n for n in (row.offset, *row.strides)]
    return Layout(row.sizes, tuple(strides), offset)
