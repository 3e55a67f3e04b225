"""`--cse` and `--dce`."""

import pytest

import memrefkit as mk
from support.oracle import mlir_opt

_TEXT = """\
func.func @reads(%m: memref<4xf32>, %i: index, %c: i1) -> (f32, f32, f32, f32) {
  %a = memref.load %m[%i] : memref<4xf32>
  %b = memref.load %m[%i] : memref<4xf32>
  %r = scf.if %c -> f32 {
    %inner = memref.load %m[%i] : memref<4xf32>
    %x = arith.addf %inner, %b : f32
    %y = arith.addf %a, %inner : f32
    %z = arith.subf %x, %y : f32
    memref.store %z, %m[%i] : memref<4xf32>
    scf.yield %z : f32
  } else {
    scf.yield %a : f32
  }
  %d = memref.load %m[%i] : memref<4xf32>
  "x.y"() : () -> ()
  %e = memref.load %m[%i] : memref<4xf32>
  return %b, %r, %d, %e : f32, f32, f32, f32
}
func.func @blocks(%i: index, %c: i1) -> index {
  %a = arith.muli %i, %i : index
  cf.cond_br %c, ^left, ^right
^left:
  %b = arith.muli %i, %i : index
  %l = arith.addi %a, %b : index
  return %l : index
^right:
  %r = arith.addi %a, %a : index
  return %r : index
}
func.func @kept(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %a = memref.alloc() : memref<4xf32>
  %b = memref.alloc() : memref<4xf32>
  memref.copy %a, %b : memref<4xf32> to memref<4xf32>
  memref.prefetch %a[%i], read, locality<0>, data : memref<4xf32>
  vector.print %x : f32
  %p = scf.forall (%j) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  %q = scf.forall (%j) in (4) shared_outs(%o = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return %p, %q : tensor<4xf32>, tensor<4xf32>
}
func.func @frees(%m: memref<4xf32>, %n: memref<4xf32>, %i: index, %c: i1) -> (f32, f32, f32) {
  %a = memref.load %m[%i] : memref<4xf32>
  %grown = memref.realloc %n : memref<4xf32> to memref<8xf32>
  %b = memref.load %m[%i] : memref<4xf32>
  scf.if %c {
    memref.dealloc %grown : memref<8xf32>
  }
  %d = memref.load %m[%i] : memref<4xf32>
  return %a, %b, %d : f32, f32, f32
}
func.func @dead(%i: index, %c: i1) {
  %m = memref.alloc() : memref<4xf32>
  scf.for %j = %i to %i step %i {
    %x = memref.load %m[%j] : memref<4xf32>
    %y = arith.negf %x : f32
  }
  return
}
"""


def _after(name):
    module = mk.parse(_TEXT)
    mk.PassManager([name]).run(module)
    return module


@pytest.mark.oracle
def test_cse_gives_what_mlir_does():
    assert str(_after("cse")) == mlir_opt(_TEXT, "--cse").stdout


def test_dce_removes_whole_chains_and_nothing_with_an_effect():
    *live, dead = _after("dce").body
    assert list(map(str, live)) == list(map(str, mk.parse(_TEXT).body))[:-1]
    assert [op.name for op in dead.body.blocks[0]] == ["func.return"]
