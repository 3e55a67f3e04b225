import pytest

import memrefkit as mk
from memrefkit.ir import registry
from memrefkit.ir.interfaces.effects import Burst
from memrefkit.ir.interfaces.transforms import Within
from memrefkit.layout.strided import Layout

TEXT = """
func.func @f(%m: memref<8x16xf32>, %i: index, %far: memref<64xf32, 1>, %tag: memref<1xi32>) {
  %row = memref.subview %m[%i, 2] [1, 4] [1, 3]
    : memref<8x16xf32> to memref<4xf32, strided<[3], offset: ?>>
  %x = memref.load %m[%i, %i] : memref<8x16xf32>
  %last = scf.for %j = %i to %i step %i iter_args(%y = %x) -> f32 {
    %z = arith.addf %y, %y : f32
    scf.yield %z : f32
  }
  memref.dma_start %far[%i], %m[%i, %i], %i, %tag[%i], %i, %i
    : memref<64xf32, 1>, memref<8x16xf32>, memref<1xi32>
  other.op %m : memref<8x16xf32>
  return
}
"""


def only(name):
    (op,) = mk.parse(TEXT).walk(name)
    return op


def test_a_load_reads_one_element_into_its_result():
    load = only("memref.load")
    assert list(load.effects()) == [mk.Read(load.memref, mk.Elements(load.indices), load.result)]


def test_a_dma_strides_in_the_slower_memory():
    dma = only("memref.dma_start")
    read, write, _ = dma.effects()
    i = dma.num_elements
    assert (read.elements, write.elements) == (Burst((i,), i), Burst((i, i), i, (i, i)))


def test_an_opaque_op_has_unknown_effects():
    assert list(only("other.op").effects()) == [mk.UnknownEffect()]


def test_a_transform_takes_any_numbers():
    transform = only("memref.subview").transform()
    lists = [[n if isinstance(n, int) else 5 for n in entries] for entries in transform.lists]
    assert transform.apply(Layout.row_major([8, 16]), *lists) == Layout((4,), (3,), 82)
    assert list(transform.conditions([8, 16], *lists)) == [
        Within(0, 5, 1, 1, 8),
        Within(1, 2, 4, 3, 16),
    ]


def test_a_loop_says_what_it_carries():
    (flow,) = only("scf.for").flows()
    names = [[values[0].name for values in side] for side in (flow.passed, flow.received)]
    assert names == [["%x", "%z"], ["%y", "%last"]]


@pytest.mark.parametrize("dialect", sorted(registry.dialect_modules))
def test_every_modelled_op_declares_its_effects(dialect):
    undeclared = [
        name
        for name, op in registry.ops_of(dialect).items()
        if op.effects is mk.Operation.effects
        and not (op.is_pure or op.is_terminator or issubclass(op, mk.CallLike))
    ]
    assert undeclared == []
