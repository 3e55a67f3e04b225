"""Building arith and math ops from Python."""

import pytest

from memrefkit.dialects import arith, math
from memrefkit.ir.builtin.types import F16, F32, I1, I8, I32, INDEX, VectorType
from memrefkit.ir.core import Block
from memrefkit.ir.diagnostics import VerifyError


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ((4,), "%c4 = arith.constant 4 : index"),
        ((255, I8), "%c-1_i8 = arith.constant -1 : i8"),
        ((True,), "%true = arith.constant true"),
        ((1, F32), "%cst = arith.constant 1.000000e+00 : f32"),
    ],
)
def test_constants(arguments, text):
    assert str(arith.ConstantOp.build(*arguments)) == text


def test_result_types_and_accessors():
    lanes, scalar, index = Block([VectorType([4], F32), F32, INDEX]).arguments
    comparison = arith.CmpFOp.build("olt", lanes, lanes, fastmath=["nnan"])
    assert (comparison.predicate, comparison.lhs) == ("olt", lanes)
    assert comparison.result.type == VectorType([4], I1)
    assert str(comparison.fastmath) == "#arith.fastmath<nnan>"
    assert arith.SelectOp.build(comparison.result, lanes, lanes).result.type == lanes.type
    assert arith.AddUIExtendedOp.build(index, index).overflow.type == I1
    assert arith.DivSIOp.build(index, index, exact=True).exact is not None
    assert arith.TruncFOp.build(scalar, F16, rounding_mode="upward").rounding_mode.value == 2
    assert math.IsNaNOp.build(scalar).result.type == I1
    assert arith.constant_integer(arith.ConstantOp.build(7).result) == 7
    assert arith.constant_integer(index) is None


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda a: arith.AddFOp.build(a, a), "must be floating-point-like"),
        (lambda a: arith.AddIOp.build(a), "takes 2 operands"),
        (lambda a: arith.AddIOp.build(a, a, exact=True), "has no modifier 'exact'"),
        (lambda a: arith.AddIOp.build(a, a, overflow=["wrap"]), "one of: none, nsw, nuw"),
        (lambda a: arith.CmpIOp.build("olt", a, a), "has no predicate 'olt'"),
        (lambda a: arith.ExtSIOp.build(a, I8), "cast incompatible"),
        (lambda a: arith.ConstantOp.build(256, I8), "out of range"),
    ],
)
def test_misuse_leaves_no_user_behind(build, message):
    (value,) = Block([I32]).arguments
    with pytest.raises(VerifyError, match=message):
        build(value)
    assert not value.is_used
