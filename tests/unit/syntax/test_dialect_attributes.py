"""Attributes that a dialect checks on any op, and properties that a generic op cannot store."""

import pytest

from support.differential import differences

_ALLOC = '%a = "memref.alloc"() <{{operandSegmentSizes = {}}}> : () -> memref<2xf32>'
_STATEMENTS = [
    "%a = memref.alloc() : memref<2xf32, #gpu.address_space<shared>>",
    "%a = memref.alloc() : memref<2xf32, #gpu.address_space< workgroup >>",
    "%a = memref.alloc() {a = #gpu.thread<w>} : memref<2xf32>",
    "%a = memref.alloc() {linalg.other} : memref<2xf32>",
    "%a = memref.alloc() {bufferization.other} : memref<2xf32>",
    "%a = memref.alloc() {bufferization.manual_deallocation} : memref<2xf32>",
    "memref.copy %m, %m {bufferization.manual_deallocation} : memref<2xf32> to memref<2xf32>",
    _ALLOC.format("array<i32: 0>"),
    _ALLOC.format("array<i64: 0, 0>"),
    '%a = "arith.cmpi"(%n, %n) <{predicate = 1 : i32}> : (index, index) -> i1',
    "%c = arith.constant 4 : index\n%v = vector.vscale\n"
    "%a = arith.muli %c, %n : index\n%b = arith.muli %c, %v : index",
]
_ARGUMENTS = ["{bufferization.other}", "{a.map = affine_map<(d0) -> (d0 + 1)>}"]


def _function(statement="", attributes=""):
    return f"func.func @f(%n: index, %m: memref<2xf32> {attributes}) {{\n{statement}\nreturn\n}}"


@pytest.mark.oracle
def test_the_error_or_the_text_is_that_of_mlir():
    texts = [*map(_function, _STATEMENTS), *[_function(attributes=one) for one in _ARGUMENTS]]
    assert differences(texts) == []
