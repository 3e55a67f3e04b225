"""The rules follow a user's loops, branches and arithmetic through what those declare."""

import pytest

import memrefkit as mk
from memrefkit.ir.interfaces.arithmetic import Arithmetic
from support.findings import analyse


@mk.register_op
class Yield(mk.Operation):
    name = "flow.yield"
    is_terminator = True
    values = mk.VariadicOperand()


@mk.register_op
class Repeat(mk.LoopLike):
    """Runs from 0 up to `count`."""

    name = "flow.repeat"
    count = mk.Operand()
    inits = mk.VariadicOperand()
    outputs = mk.VariadicResult()
    region = mk.RegionField()

    def ranges(self):
        return [mk.Range(0, self.count)]

    @property
    def initial_values(self):
        return self.inits


@mk.register_op
class EachElement(mk.LoopLike):
    name = "flow.each"
    is_parallel = True
    buffer = mk.Operand()
    region = mk.RegionField()

    def ranges(self):
        return [mk.Range(0, mk.SizeOf(self.buffer, dim)) for dim in range(self.buffer.type.rank)]


@mk.register_op
class Sign(mk.RegionChoice):
    """The first region is for numbers above 4, the second for the others from 0 on."""

    name = "flow.sign"
    number = mk.Operand()
    large = mk.RegionField()
    small = mk.RegionField()

    def guards(self):
        return [[mk.Comparison(self.number, least, is_equality=False)] for least in (5, 0)]


@mk.register_op
class Plus(Arithmetic):
    name = "flow.plus"
    computes = "addi"
    lhs = mk.Operand()
    rhs = mk.Operand()
    result = mk.Result()


M = "memref<8xi8>"
END = '"flow.yield"() : () -> ()'


def store(index):
    return f"memref.store %x, %a[{index}] : {M}"


def repeat(count, body):
    return f'"flow.repeat"({count}) ({{ ^body(%i: index): {body}\n{END} }}) : (index) -> ()'


def carrying(count):
    return f"""%end = "flow.repeat"({count}, %c0) ({{ ^body(%i: index, %at: index):
      {store("%at")}
      %next = "flow.plus"(%at, %c2) : (index, index) -> index
      "flow.yield"(%next) : (index) -> ()
    }}) : (index, index) -> index"""


def each(indices):
    return f""""flow.each"(%grid) ({{ ^body(%i: index, %j: index):
      memref.store %x, %grid[{indices}] : memref<?x4xi8>
      {END} }}) : (memref<?x4xi8>) -> ()"""


def sign(large, small):
    return f'"flow.sign"(%n) ({{ {large}\n{END} }}, {{ {small}\n{END} }}) : (index) -> ()'


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        (repeat("%c8", store("%i")), "proved"),
        (repeat("%n", store("%i")), "undecided"),
        (repeat("%c9", store("%i")), "when %i = 8 this writes index 8"),
        (repeat("%c2", f"memref.dealloc %a : {M}"), "in an earlier trip of the loop"),
        (carrying("%c4"), "proved"),
        (carrying("%c8"), "when %i = 4 this writes index 8"),
        (carrying("%c4") + "\n" + store("%end"), "this writes index 8"),
        (each("%i, %j"), "proved"),
        (each("%j, %i"), "undecided"),
        (sign("", store("%n")), "proved"),
        (sign(store("%n"), ""), "undecided"),
    ],
)
def test_outcome(body, outcome):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in (0, 2, 4, 8, 9))
    head = f"func.func @f(%a: {M}, %grid: memref<?x4xi8>, %n: index, %x: i8)"
    found, counts = analyse(f"{head} {{\n{constants}{body}\nreturn }}")
    said = [one.message for one in found] or [name for name, count in counts.items() if count]
    assert len(said) == 1 and outcome in said[0]
