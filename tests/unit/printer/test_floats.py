"""Float constants are rounded and spelt as mlir-opt does it."""

import math
import random
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memrefkit.ir.builtin.attributes import FloatAttr, number_attribute
from memrefkit.ir.builtin.types import BF16, F16, F32, F64, FLOAT_WIDTHS, FloatType
from support.oracle import mlir_opt


def assert_spelt_alike(literals, type):
    ops = "".join(f'"t.op"() {{a = {literal} : {type}}} : () -> ()\n' for literal in literals)
    expected = re.findall(r"\{a = (.*)\}", mlir_opt(ops).stdout)
    assert [str(number_attribute(literal, type)) for literal in literals] == expected


@pytest.mark.oracle
@pytest.mark.parametrize("name", FLOAT_WIDTHS)
def test_bit_patterns(name):
    width, choose = FLOAT_WIDTHS[name], random.Random(name)
    patterns = range(2**width) if width <= 8 else [choose.getrandbits(width) for _ in range(400)]
    if name == "f80":  # a clear leading bit makes no number
        patterns = [bits | 1 << 63 for bits in patterns]
    assert_spelt_alike([hex(bits) for bits in patterns], FloatType(name))


_DECIMALS = st.one_of(
    st.floats(allow_nan=False, allow_infinity=False).map("{:.17e}".format),
    st.builds("{}.{}e{}".format, st.integers(-999, 999), st.integers(0, 999), st.integers(-9, 9)),
    st.builds(lambda n, e: f"{math.ldexp(n, e):.30e}", st.integers(-64, 64), st.integers(-20, 12)),
    st.integers(-(10**20), 10**20).map("{}.0".format),
)


@pytest.mark.oracle
@pytest.mark.parametrize("name", FLOAT_WIDTHS)
@settings(max_examples=3)
@given(literals=st.lists(_DECIMALS, min_size=60, max_size=60))
def test_decimal_literals(name, literals):
    if name == "f8E8M0FNU":  # it has no sign bit, yet mlir-opt prints a minus that it was given
        literals = [literal.lstrip("-") for literal in literals]
    assert_spelt_alike(literals, FloatType(name))


@given(st.floats(allow_nan=False))
def test_rounding_agrees_with_struct(value):
    for type, code in (F16, "<e"), (F32, "<f"), (F64, "<d"):
        try:
            packed = struct.pack(code, value)
        except OverflowError:
            packed = struct.pack(code, math.copysign(math.inf, value))
        attribute = FloatAttr.of(value, type)
        assert attribute.bits == int.from_bytes(packed, "little")
        assert attribute.value == struct.unpack(code, packed)[0]


@pytest.mark.parametrize(
    ("value", "type", "text"),
    [
        (1.0, F32, "1.000000e+00 : f32"),
        (-0.0, F32, "-0.000000e+00 : f32"),
        (math.pi, F32, "3.14159274 : f32"),
        (0.1, BF16, "1.000980e-01 : bf16"),
        (123456789.0, F64, "0x419D6F3454000000 : f64"),
        (-math.inf, F16, "0xFC00 : f16"),
        (math.nan, F32, "0x7FC00000 : f32"),
    ],
)
def test_spelling(value, type, text):
    assert str(FloatAttr.of(value, type)) == text
