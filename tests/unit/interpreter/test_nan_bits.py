"""An op that only moves a float keeps its bits, even those of a signalling NaN."""

import numpy as np
import pytest

from memrefkit.runtime import dtype_of, run
from support.running import function

NANS = {
    "f8E4M3FN": 0xFF,
    "f8E5M2": 0x7D,
    "f8E4M3": 0xF9,
    "f8E3M4": 0x71,
    "f16": 0x7C01,
    "bf16": 0xFF81,
    "f32": 0x7F800001,
    "f64": 0xFFF0000000000001,
}
#: From `%x` to `%y`. `T` is the type, and `BITS` its NaN.
MOVES = [
    "%y = arith.select %true, %x, %x : T",
    "%y = func.call @same(%x) : (T) -> T",
    "%y = arith.constant BITS : T",
    "%n = arith.negf %x : T\n%y = arith.negf %n : T",
    "%n = math.absf %x : T\n%y = math.copysign %n, %x : T",
    "%y = affine.for %i = 0 to 2 iter_args(%t = %x) -> T { affine.yield %t : T }",
    """%copy = memref.alloca() : memref<2xT>
    memref.copy %m, %copy : memref<2xT> to memref<2xT>
    %y = memref.load %copy[%c0] : memref<2xT>""",
    "%y = memref.atomic_rmw assign %x, %m[%c0] : (T, memref<2xT>) -> T",
    """%v = arith.constant dense<[BITS]> : vector<1xT>
    affine.vector_store %v, %m[1] : memref<2xT>, vector<1xT>
    %y = affine.load %m[1] : memref<2xT>""",
    "%g = memref.get_global @nan : memref<T>\n%y = memref.load %g[] : memref<T>",
]


@pytest.mark.parametrize("type", NANS)
@pytest.mark.parametrize("around", ["scf.if %true", "affine.for %once = 0 to 1"])
def test_moves_keep_the_bits(type, around):
    dtype = dtype_of(type)
    for move in MOVES:
        body = f"""%true = arith.constant true
        %c0 = arith.constant 0 : index
        {around} {{
          %x = affine.load %m[0] : memref<2xT>
          {move}
          affine.store %y, %m[1] : memref<2xT>
          affine.store %given, %m[0] : memref<2xT>
        }}"""
        text = f"""memref.global @nan : memref<T> = dense<BITS>
        func.func @same(%x: T) -> T {{ return %x : T }}
        {function("%m: memref<2xT>, %given: T", body)}"""
        bits = np.array([NANS[type], 0], f"u{dtype.itemsize}")
        text = text.replace("BITS", hex(NANS[type])).replace("T", type)
        run(text, bits.view(dtype), bits.view(dtype)[0])
        assert bits.tolist() == [NANS[type]] * 2, move


def test_a_vector_keeps_them_on_its_way_in_and_out():
    bits = np.uint32([0x7F800001, 0xFFA00000, 1])
    text = function("%v: vector<3xf32>", "", "%v : vector<3xf32>")
    assert run(text, bits.view(np.float32)).tobytes() == bits.tobytes()


@pytest.mark.parametrize(
    ("op", "expected"),
    [("arith.addf %x, %x : f32", 0x7FC00001), ("arith.truncf %wide : f64 to f32", 0x7FC00001)],
)
def test_arithmetic_quiets_a_nan(op, expected):
    body = f"""%x = arith.bitcast %bits : i32 to f32
    %wide = arith.extf %x : f32 to f64
    %y = {op}
    %r = arith.bitcast %y : f32 to i32"""
    assert run(function("%bits: i32", body, "%r : i32"), 0x7F800001) == expected
