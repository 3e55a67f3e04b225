"""Ops that say too little to be run, or that can be written against what they say."""

import memrefkit as mk


@mk.register_op
class NewOp(mk.Operation):
    name = "vague.new"

    result = mk.Result()

    def effects(self):
        yield mk.Allocate(self.result)


@mk.register_op
class PlusOp(mk.Arithmetic):
    name = "vague.plus"
    computes = "addi"

    lhs = mk.Operand()
    rhs = mk.Operand()
    result = mk.Result()


@mk.register_op
class OnceOp(mk.RegionChoice):
    name = "vague.once"

    outputs = mk.VariadicResult()
    region = mk.RegionField()


@mk.register_op
class YieldOp(mk.Operation):
    name = "vague.yield"
    is_terminator = True

    values = mk.VariadicOperand()


@mk.register_op
class FourTimesOp(mk.LoopLike):
    name = "vague.four_times"

    region = mk.RegionField()

    def ranges(self):
        return [mk.Range(0, 4)]


@mk.register_op
class MirrorOp(mk.ViewLike):
    name = "vague.mirror"

    source = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result(mk.RANKED_MEMREF)

    def transform(self):
        return mk.Transpose([1, 0])


@mk.register_op
class BitsOp(mk.Operation):
    name = "vague.bits"

    width = mk.Attr(mk.I64_ATTR)
    result = mk.Result(type=mk.Derived(lambda width: mk.IntegerType(width.value), "width"))
    assembly_format = "attr-dict"


@mk.register_op
class EachOp(mk.StructuredOp):
    name = "vague.each"

    target = mk.Operand()
    iterator_types = ("parallel",)
    indexing_maps = (mk.AffineMap.identity(1),)

    @property
    def destinations(self):
        return self.operands

    def effects(self):
        is_ranked = isinstance(self.target.type, mk.MemRefType)
        yield mk.Write(self.target) if is_ranked else mk.UnknownEffect()


@mk.register_op
class ShowOp(mk.Runnable):
    name = "vague.show"

    buffer = mk.Operand(mk.RANKED_MEMREF)

    def effects(self):
        yield mk.Read(self.buffer)

    def run(self, buffer):
        print(buffer)


@mk.register_op
class GetOp(mk.Operation):
    name = "vague.get"

    buffer = mk.Operand(mk.RANKED_MEMREF)
    result = mk.Result()

    def effects(self):
        yield mk.Read(self.buffer, mk.Elements([]), self.result)
