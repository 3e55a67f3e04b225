"""An array that holds its own addresses is the oracle for every view."""

import itertools
import math

import numpy as np
import sympy
from hypothesis import assume, given
from hypothesis import strategies as st

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout import rank_reduction, strided
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.layout.strided import Layout
from support.slicing import groupings, keys


@st.composite
def views(draw):
    shape = draw(st.lists(st.integers(1, 5), max_size=4))
    cells = np.arange(math.prod(shape)).reshape(shape)
    key = draw(keys(shape))
    try:
        cells, type = cells[(*key, ...)], MemRefType(shape, F32)[key]
    except VerifyError as error:
        assume("sound, but MLIR 22 refuses it" not in str(error))
        raise
    order = draw(st.permutations(range(cells.ndim)))
    return cells.transpose(order), type.transpose(order)


def assert_same(cells, type):
    assert type.shape == cells.shape
    assert [type.address(index) for index in np.ndindex(cells.shape)] == cells.ravel().tolist()


@given(views())
def test_addresses_span_and_contiguity(view):
    cells, type = view
    assert_same(cells, type)
    assert_same(cells, type.canonical())
    assert_same(cells, type.simplified())
    assert type.is_contiguous == cells.flags.c_contiguous
    assert type.span == (np.ptp(cells) + 1 if cells.size else 0)
    assert type.byte_size == cells.size * 4


@given(views(), st.data())
def test_collapse_succeeds_exactly_when_numpy_needs_no_copy(view, data):
    cells, type = view
    assume(cells.size)
    groups = data.draw(groupings(cells.ndim))
    merged = cells.reshape([math.prod(cells.shape[dim] for dim in group) for group in groups])
    try:
        collapsed = type.collapse(groups)
    except VerifyError:
        assert not np.shares_memory(merged, cells)
    else:
        assert_same(merged, collapsed)
        assert_same(cells, collapsed.expand(groups, cells.shape))


def test_the_algebra_takes_symbols():
    n, i = sympy.symbols("n i")
    tile = strided.subview(Layout.row_major([8, n]), [i, 2], [4, 6], [2, 1])
    assert tile == ((4, 6), (2 * n, 1), i * n + 2)
    assert strided.expand(tile, [[0, 1], [2]], [2, 2, 6]).strides == (4 * n, 2 * n, 1)
    assert list(strided.collapse_conditions(tile, [[0, 1]])) == [(0, 2 * n, 6)]


@given(
    st.lists(st.tuples(st.sampled_from([1, 1, 1, 4]), st.sampled_from([1, 2, DYNAMIC])), max_size=7)
)
def test_rank_reductions_match_brute_force(dims):
    full = Layout(tuple(size for size, _ in dims), tuple(stride for _, stride in dims))
    units = [dim for dim, size in enumerate(full.sizes) if size == 1]
    every = {
        strided.drop_dims(full, choice)
        for count in range(len(units) + 1)
        for choice in itertools.combinations(units, count)
    }
    choices = list(rank_reduction.rank_reductions(full))
    layouts = [strided.drop_dims(full, choice) for choice in choices]
    assert len(layouts) == len(every) and set(layouts) == every
    assert [rank_reduction.dropped_dims(full, layout) for layout in layouts] == choices


def test_many_unit_dims():
    full = Layout((1,) * 60, tuple(range(60)))
    assert rank_reduction.dropped_dims(full, Layout((1,) * 30, tuple(range(0, 60, 2)))) == tuple(
        range(1, 60, 2)
    )
    assert rank_reduction.dropped_dims(full, Layout((1,) * 30, (*range(29), 99))) is None
    assert len(next(rank_reduction.rank_reductions(full, rank=30))) == 30
    assert len(list(rank_reduction.rank_reductions(Layout.row_major([1] * 60)))) == 61


def test_mlirs_choice_is_wrong_both_ways():
    full, unsound = Layout((1, 4, 1), (128, 16, 1)), Layout((4, 1), (128, 16))
    assert rank_reduction.mlir_dropped_dims(full, unsound) == (2,)
    assert rank_reduction.dropped_dims(full, unsound) is None
    full, sound = Layout((1, 4, 1), (DYNAMIC, 1, DYNAMIC)), Layout((1, 4), (DYNAMIC, 1))
    assert rank_reduction.mlir_dropped_dims(full, sound) is None
    assert rank_reduction.dropped_dims(full, sound) == (2,)
