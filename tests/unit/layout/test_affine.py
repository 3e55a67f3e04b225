import pickle
import subprocess
import sys

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.layout import symbolic, sympy_algebra
from memrefkit.layout.affine import AffineMap, IntegerSet, constant, dim, symbol
from memrefkit.layout.dynamic import DYNAMIC, wrap_size
from memrefkit.layout.terms import read_plain_sum

d0, d1, s0, s1 = dim(0), dim(1), symbol(0), symbol(1)


def test_dynamic_propagates_and_is_a_singleton():
    assert (DYNAMIC + 1, 2 - DYNAMIC, 3 * DYNAMIC, -DYNAMIC, DYNAMIC * DYNAMIC) == (DYNAMIC,) * 5
    assert (0 * DYNAMIC, DYNAMIC * 0) == (0, 0)
    assert pickle.loads(pickle.dumps(DYNAMIC)) is DYNAMIC
    assert [wrap_size(n) for n in (2**64, 2**63, 2**63 + 1)] == [0, DYNAMIC, 1 - 2**63]


@pytest.mark.parametrize(
    ("expr", "text"),
    [
        (2 + d0, "d0 + 2"),
        (d1 + d0, "d0 + d1"),
        (d1 * 4 + d0, "d1 * 4 + d0"),
        (3 - d0, "-d0 + 3"),
        (d0 - d0, "0"),
        (d0 * 2 * s0, "(d0 * s0) * 2"),
        ((d0 * 8 + d1) // 4, "d0 * 2 + d1 floordiv 4"),
        (d0 - d0 // 4 * 4, "d0 mod 4"),
        (constant(7) % -2, "7 mod -2"),
        (constant(2**62) * 4, "4611686018427387904 * 4"),
    ],
)
def test_local_rewrites(expr, text):
    assert str(expr) == text


def test_names_and_substitution():
    assert (d0 * 2 - s0).format(["%i"], ["symbol(%n)"]) == "%i * 2 - symbol(%n)"
    assert (d0 * 2 + s0).substitute([d1 * 3], [5]) == d1 * 6 + 5


def test_maps_and_sets():
    assert AffineMap.from_permutation([1, 0]).permutation == (1, 0)
    assert AffineMap(2, 0, [d0, d0]).permutation is None
    assert AffineMap(1, 1, [d0]).is_identity and not AffineMap(1, 1, [d0]).is_permutation
    points = IntegerSet(1, 1, [s0 - d0, d0 % 2], [False, True])
    assert str(points) == "(d0)[s0] : (-d0 + s0 >= 0, d0 mod 2 == 0)"
    assert [n for n in range(9) if points.contains([n], [5])] == [0, 2, 4]


def test_a_long_sum_needs_no_deep_recursion():
    layout = symbolic.strided_map(range(2, 3000))
    assert pickle.loads(pickle.dumps(layout)) == layout
    assert str(layout).endswith("d2997 * 2999)")
    assert symbolic.strides_and_offset(layout) == (tuple(range(2, 3000)), 0)


def extended(children):
    # Each case is a tree and a plain function that it must equal.
    divisors = st.sampled_from([(n, lambda p, n=n: n) for n in (1, 2, 4, 6)] + [LEAVES[2]])
    operators = [
        (lambda a, b: a * b, lambda a, b: a * b),
        (lambda a, b: a.floordiv(b), lambda a, b: a // b),
        (lambda a, b: a.ceildiv(b), lambda a, b: -(-a // b)),
        (lambda a, b: a.mod(b), lambda a, b: a % b),
    ]
    sums = [(lambda a, b: a + b,) * 2, (lambda a, b: a - b,) * 2]

    def combine(operator, lhs, rhs):
        return operator[0](lhs[0], rhs[0]), lambda p: operator[1](lhs[1](p), rhs[1](p))

    return st.builds(combine, st.sampled_from(operators), children, divisors) | st.builds(
        combine, st.sampled_from(sums), children, children
    )


LEAVES = [(e, lambda p, n=n: p[n]) for n, e in enumerate([d0, d1, s0])]
LEAVES.append((constant(3), lambda p: 3))


@given(
    st.recursive(st.sampled_from(LEAVES), extended, max_leaves=8),
    st.tuples(st.integers(-20, 20), st.integers(-20, 20), st.integers(1, 9)),
)
def test_rewriting_keeps_the_value(case, point):
    expr, function = case
    assert expr.evaluate(point[:2], point[2:]) == function(point)
    assert symbolic.simplify(expr).evaluate(point[:2], point[2:]) == function(point)
    address = symbolic.address_expression(AffineMap(2, 1, [expr]))
    values = dict(zip(["d0", "d1", "s0"], point, strict=True))
    assert address.subs({s: values[s.name] for s in address.free_symbols}) == function(point)


@pytest.mark.parametrize(
    ("expr", "found"),
    [
        (d1 // 2 * 2 + d1 % 2, ((0, 1), 0)),
        ((d0 + 1) * 4 + d1 + d0, ((5, 1), 4)),
        (d0 * (s0 // 2) + s1, ((DYNAMIC, 0), DYNAMIC)),
        (d0 + d1 % 4, None),
        (d0 + s0 // 2, None),
        (d0 // 0, None),
        (d0 * s0 + d0 // s0, None),
    ],
)
def test_strides_of_maps(expr, found):
    assert symbolic.strides_and_offset(AffineMap(2, 2, [expr])) == found


def test_nested_remainders_do_not_explode():
    expr = d0
    for modulus in range(100, 60, -1):
        expr = (expr + d1) % modulus
    layout = AffineMap(2, 0, [expr])
    assert symbolic.strides_and_offset(layout) is None
    assert symbolic.canonical_map(layout) == layout


def test_same_function():
    def same(first, second):
        return symbolic.is_same_function(AffineMap(2, 1, [first]), AffineMap(2, 1, [second]))

    assert same(d0 * 4 + d1, d1 + d0 * 4)
    assert same((d0 + d1) * s0, d1 * s0 + d0 * s0)
    assert not same(d0 * 4 + d1, d0 + d1 * 4)
    assert not same(d0 // 2, d0.ceildiv(2))


def test_strided_types_import_neither_sympy_nor_numpy():
    program = """
import sys
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32
from memrefkit.layout.dynamic import DYNAMIC
view = MemRefType([8, DYNAMIC, 4], F32)[1:, 2].transpose().simplified()
print(view.canonical(), {"sympy", "numpy"} & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stdout == "memref<4x7xf32, strided<[1, ?], offset: ?>> set()\n"


PLAIN_TERMS = st.sampled_from([d0, d1, s0, s1, d0 * s0, d1 * s0, d1 * s1, constant(1)])


@given(st.lists(st.tuples(PLAIN_TERMS, st.integers(-(2**40), 2**40) | st.integers(-2, 2))))
def test_a_plain_sum_is_read_as_sympy_reads_it(summands):
    expr = sum((term * factor for term, factor in summands), constant(0))
    assert read_plain_sum(expr) is not None
    assert symbolic.simplify(expr) == sympy_algebra.simplify(expr)

    address = sympy_algebra.to_sympy(expr)
    dims = sympy.symbols("d:2", integer=True)
    numbers = [*map(address.diff, dims), address.subs(dict.fromkeys(dims, 0))]
    *strides, offset = (int(number) if number.is_Integer else DYNAMIC for number in numbers)
    assert symbolic.strides_and_offset(AffineMap(2, 2, [expr])) == (tuple(strides), offset)
