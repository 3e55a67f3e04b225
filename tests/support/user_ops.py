"""Ops of a user's dialect that say what they mean only through the interfaces."""

import memrefkit as mk
from memrefkit.ir.interfaces.quantities import Smallest, affine_results


@mk.register_op
class RowOp(mk.ViewLike):
    """One row of a matrix."""

    name = "user.row"

    source = mk.Operand(mk.RANKED_MEMREF)
    row = mk.Operand()
    result = mk.Result(mk.RANKED_MEMREF)

    def transform(self):
        return mk.Slice([self.row, 0], [1, mk.SizeOf(self.source, 1)], dropped=[0])


@mk.register_op
class MirrorOp(mk.ViewLike):
    """A matrix with its dims swapped."""

    name = "user.mirror"

    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)

    def transform(self):
        return mk.Transpose([1, 0])


@mk.register_op
class TileOp(mk.ViewLike):
    """The tile of four elements, or of fewer at the end of a list, that has an index in it."""

    name = "user.tile"

    source = mk.Operand(mk.RANKED_MEMREF)
    index = mk.Operand()
    result = mk.Result(mk.RANKED_MEMREF)

    def transform(self):
        map = mk.parse_attribute("affine_map<(i, n) -> (i - i mod 4, n - i + i mod 4)>").map
        start, rest = affine_results(map, [self.index, mk.SizeOf(self.source, 0)])
        return mk.Slice([start], [Smallest([rest, 4])])


class Backwards(mk.Transform):
    def apply(self, source):
        (size,), (stride,), offset = source
        return source._replace(strides=(-stride,), offset=offset + (size - 1) * stride)


@mk.register_op
class BackwardsOp(mk.ViewLike):
    name = "user.backwards"

    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)

    def transform(self):
        return Backwards()


@mk.register_op
class MoveOp(mk.Operation):
    name = "user.move"

    source = mk.Operand(mk.RANKED_MEMREF)
    target = mk.Operand(mk.RANKED_MEMREF)

    def effects(self):
        yield mk.Write(self.target, data=self.source)
        yield mk.Free(self.source)


@mk.register_op
class EachOp(mk.LoopLike):
    """A loop over the indices of a list."""

    name = "user.each"

    buffer = mk.Operand(mk.RANKED_MEMREF)
    inits = mk.VariadicOperand()
    outputs = mk.VariadicResult()
    region = mk.RegionField()

    def ranges(self):
        return [mk.Range(0, mk.SizeOf(self.buffer, 0))]

    @property
    def initial_values(self):
        return self.inits


@mk.register_op
class NextOp(mk.Operation):
    name = "user.next"
    is_terminator = True

    values = mk.VariadicOperand()


@mk.register_op
class GetOp(mk.Operation):
    name = "user.get"

    buffer = mk.Operand(mk.RANKED_MEMREF)
    index = mk.Operand()
    result = mk.Result()

    def effects(self):
        yield mk.Read(self.buffer, mk.Elements([self.index]), self.result)


@mk.register_op
class PlusOp(mk.Arithmetic):
    name = "user.plus"
    computes = "addi"

    lhs = mk.Operand()
    rhs = mk.Operand()
    result = mk.Result()


@mk.register_op
class ScrambleOp(mk.Operation):
    """It does not say what it writes."""

    name = "user.scramble"

    buffer = mk.Operand(mk.RANKED_MEMREF)

    def effects(self):
        yield mk.Write(self.buffer)


COLUMN = "memref<?xi64, strided<[?], offset: ?>>"
#: The sum of one column of a matrix.
COLUMN_SUM = f"""
func.func @main(%m: memref<?x?xi64>, %n: index) -> i64 {{
  %zero = arith.constant 0 : i64
  %t = "user.mirror"(%m) : (memref<?x?xi64>) -> memref<?x?xi64, strided<[1, ?]>>
  %column = "user.row"(%t, %n) : (memref<?x?xi64, strided<[1, ?]>>, index) -> {COLUMN}
  %sum = "user.each"(%column, %zero) ({{
  ^bb0(%i: index, %so_far: i64):
    %x = "user.get"(%column, %i) : ({COLUMN}, index) -> i64
    %next = "user.plus"(%so_far, %x) : (i64, i64) -> i64
    "user.next"(%next) : (i64) -> ()
  }}) : ({COLUMN}, i64) -> i64
  return %sum : i64
}}
"""
