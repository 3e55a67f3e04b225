"""Each operator gives for a whole array what it gives for each element."""

import os
import random
from typing import get_args

import numpy as np
import pytest

from memrefkit.ir.builtin.types import I1, I32, FloatType, scalar_type
from memrefkit.ir.interfaces.arithmetic import Operator
from memrefkit.runtime.interpreter.faults import Fault, Unsupported
from memrefkit.runtime.interpreter.operators.array import array_function, folded, lanes_function
from memrefkit.runtime.interpreter.operators.scalar import TypedOperator, scalar_function
from memrefkit.runtime.interpreter.values import numbers
from memrefkit.runtime.interpreter.values.arrays import array_of, scalars_of

_COUNT = int(os.environ.get("MEMREFKIT_ELEMENTS", 120))
_INTEGERS = [
    *map(scalar_type, ["i1", "i4", "i7", "i8", "i16", "i24", "i32", "i48", "i64", "index", "i128"])
]
_FLOATS = [*map(scalar_type, ["f16", "bf16", "f32", "f64", "f8E4M3FN", "tf32"])]
_UNARY = """absi ctlz cttz ctpop negf absf sqrt rsqrt cbrt ceil floor trunc round roundeven exp exp2
    expm1 log log2 log10 log1p erf erfc
    sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh"""
_TESTS = "isnan", "isinf", "isfinite", "isnormal"
_CASTS = {
    **dict.fromkeys(("casts", "castu"), (_INTEGERS, _INTEGERS)),
    **dict.fromkeys(("sitofp", "uitofp"), (_INTEGERS, _FLOATS)),
    **dict.fromkeys(("fptosi", "fptoui"), (_FLOATS, _INTEGERS)),
    "castf": (_FLOATS, _FLOATS),
    "bitcast": (_INTEGERS + _FLOATS,) * 2,
}
_PREDICATES = {
    "cmpi": (_INTEGERS, "eq ne slt sge ule ugt"),
    "cmpf": (_FLOATS, "false oeq ogt one ord ueq ult une uno true"),
}


@pytest.fixture(autouse=True)
def _no_warnings():
    with np.errstate(all="ignore"):
        yield


def _typed(name):
    if name in _CASTS:
        pairs = [(a, b) for a in _CASTS[name][0] for b in _CASTS[name][1]]
        return [
            TypedOperator(name, (a,), (b,))
            for a, b in pairs
            if name != "bitcast" or a.width == b.width
        ]
    if name in _PREDICATES:
        types, words = _PREDICATES[name]
        return [TypedOperator(name, (t, t), (I1,), word) for t in types for word in words.split()]
    count = (
        1 if name in (*_UNARY.split(), *_TESTS, "sincos") else 3 if name in ("fma", "clampf") else 2
    )
    results = 2 if name == "sincos" or name.endswith("extended") else 1
    return [
        TypedOperator(
            name,
            {"select": (I1, t, t), "fpowi": (t, I32)}.get(name, (t,) * count),
            (I1,) if name in _TESTS else (t,) * results,
        )
        for t in (_FLOATS if name.startswith("scaling") else _INTEGERS + _FLOATS)
    ]


def _value(type, chance):
    edge = 1 << chance.randrange(type.width)
    if chance.random() < 0.5:
        bits = chance.choice([chance.getrandbits(type.width), edge, edge - 1, -edge, 0])
        return numbers.decoder(type)(bits)
    if not isinstance(type, FloatType):
        return numbers.wrapper(type)(chance.randint(-9, 9))
    usual = [chance.uniform(-4, 4), chance.randint(-9, 9) / 2, 1 + 2.0 ** -chance.randrange(54)]
    return numbers.rounder(type)(chance.choice([*usual, *usual, np.inf, -np.inf, np.nan, -0.0]))


def _spelt(values):
    return [repr(one) for one in values]  # so that all NaNs are alike, and the two zeros are not


@pytest.mark.parametrize("name", [one for one in get_args(Operator) if one != "assign"])
def test_an_array_gets_the_results_of_its_elements(name):
    chance, compared = random.Random(name), 0
    for op in _typed(name):
        try:
            each = scalar_function(op)
        except Unsupported:
            continue
        cases = []
        for _ in range(_COUNT):
            operands = [_value(type, chance) for type in op.sources]
            try:
                result = each(*operands)
            except (Fault, ZeroDivisionError) as fault:
                with pytest.raises(type(fault)):
                    array_function(op)(*map(array_of, zip(operands), op.sources))
            else:
                cases.append((operands, result if op.targets[1:] else [result]))
        inputs = [
            *map(array_of, zip(*[operands for operands, _ in cases], strict=True), op.sources)
        ]
        for key in (..., (0, ...)):  # the second has no dims
            results = array_function(op)(*[one[key] for one in inputs])
            for at, target in enumerate(op.targets):
                found = scalars_of(results[at] if op.targets[1:] else results, target)
                assert _spelt(found) == _spelt(one[at] for _, one in cases)[: len(found)], op
                compared += len(found)
    assert compared > _COUNT


def test_an_unwritten_lane_is_no_divisor():
    divide = lanes_function(TypedOperator.on("divs", I32))
    numbers, unwritten = np.int32([6, 0]), np.array([False, True])
    values, flags = divide((numbers, None), (numbers, unwritten))
    assert (values[0], flags.tolist()) == (1, [False, True])


def test_a_select_is_unwritten_only_where_it_picks_such_a_lane():
    select = lanes_function(TypedOperator("select", (I1, I32, I32), (I32,)))
    whole, lacking = (np.int32([1, 2]), None), (np.int32([0, 0]), np.ones(2, bool))
    assert select((np.array([True, False]), None), whole, lacking)[1].tolist() == [False, True]


@pytest.mark.parametrize("type", ["f16", "bf16", "f32"])
def test_floats_are_summed_in_order(type):
    type = scalar_type(type)
    large = 2.0 ** {"f16": 11, "bf16": 8, "f32": 24}[type.name]
    assert folded("addf", type, array_of([large, *[1.0] * 40], type)) == large
