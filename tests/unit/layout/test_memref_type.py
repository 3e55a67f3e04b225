import copy
import pickle

import numpy as np
import pytest

from memrefkit.ir.builtin.attributes import FALSE, UNIT, AffineMapAttr, DialectAttr, IntegerAttr
from memrefkit.ir.builtin.memref_type import (
    MemRefType,
    StridedLayout,
    UnrankedMemRefType,
    element_bytes,
)
from memrefkit.ir.builtin.types import (
    F32,
    I1,
    I8,
    I32,
    INDEX,
    ComplexType,
    DialectType,
    FloatType,
    IntegerType,
    TensorType,
    VectorType,
)
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout.affine import AffineMap, dim, symbol
from memrefkit.layout.dynamic import DYNAMIC

d0, d1 = dim(0), dim(1)
MATRIX = MemRefType([8, 16], F32)
UNIT_STRIDE, ONE = StridedLayout([1]), IntegerAttr(1)
FOREIGN, GPU = DialectAttr("#my.thing<2>"), DialectAttr("#gpu.address_space<workgroup>")


def mapped(shape, *results, symbols=0):
    return MemRefType(shape, F32, AffineMapAttr(AffineMap(len(shape), symbols, results)))


TILED = mapped([8, 16], d0 // 2 * 32 + d0 % 2 + d1 * 2)


def test_types_are_values():
    for type in MATRIX[::2, DYNAMIC], TILED, UnrankedMemRefType(F32, GPU):
        assert {type} == {pickle.loads(pickle.dumps(type)), copy.deepcopy(type)}
        with pytest.raises(AttributeError):
            type.element_type = I8
    assert MemRefType(np.array([8, 16]), F32) == MATRIX


def test_normal_forms():
    assert mapped([8, 16], d0, d1) == MemRefType([8, 16], F32, None, FALSE) == MATRIX
    with_symbol = mapped([8, 16], d0, d1, symbols=1)
    assert with_symbol != MATRIX and str(with_symbol) == str(MATRIX)
    assert str(MemRefType([], F32, None, 3)) == "memref<f32, 3>"
    assert str(MemRefType([], F32, None, IntegerAttr(3, I32))) == "memref<f32, 3 : i32>"


def test_default_strides():
    assert MemRefType([4, 0, 3], F32).strides == (DYNAMIC, 3, 1)
    assert MemRefType([2, 2, 2**62, 2], F32).strides == (0, DYNAMIC, 2, 1)


@pytest.mark.parametrize(
    ("attributes", "layout", "space", "readings"),
    [
        ([StridedLayout([2]), UNIT_STRIDE, ONE], UNIT_STRIDE, ONE, 1),
        ([FOREIGN], None, FOREIGN, 2),
        ([GPU], None, GPU, 1),
        ([FOREIGN, ONE], FOREIGN, ONE, 1),
        ([UNIT_STRIDE, FOREIGN], UNIT_STRIDE, FOREIGN, 1),
    ],
)
def test_written_attributes(attributes, layout, space, readings):
    type = MemRefType.from_written([4], F32, attributes)
    assert (type.layout, type.memory_space, len(type.readings())) == (layout, space, readings)
    assert {str(reading) for reading in type.readings()} == {str(type)}


@pytest.mark.parametrize(
    ("type", "canonical"),
    [
        (mapped([8, 16], d1 + d0 * 16), "memref<8x16xf32>"),
        (mapped([DYNAMIC, 4], d0 * 4 + d1), "memref<?x4xf32>"),
        (mapped([4, DYNAMIC], d0 * symbol(0) + d1, symbols=1), "memref<4x?xf32, strided<[?, 1]>>"),
        (mapped([], 0), "memref<f32>"),
        (mapped([], 5), "memref<f32, strided<[], offset: 5>>"),
        (mapped([4], d0 % 2 + d0 - d0), "memref<4xf32, affine_map<(d0) -> (d0 mod 2)>>"),
    ],
)
def test_canonical(type, canonical):
    assert str(type.canonical()) == canonical


def test_slices_of_dynamic_dims():
    type = MemRefType([DYNAMIC, 4], F32)
    assert str(type[2:6]) == "memref<4x4xf32, strided<[4, 1], offset: 8>>"
    assert str(type[1:, -1]) == "memref<?xf32, strided<[4], offset: 7>>"
    assert str(type[::-1, ...]) == "memref<?x4xf32, strided<[-4, 1], offset: ?>>"
    assert str(type[-1, :DYNAMIC]) == "memref<?xf32, strided<[1], offset: ?>>"


def test_dropped_dims_follow_the_strides():
    lists = [0, 0, 0], [1, 1, 4], [1, 1, 1]
    source = MemRefType([8, 16, 4], F32)
    found = [source.dropped_dims(*lists, result) for result in source.rank_reduced_types(*lists)]
    assert sorted(found) == [(), (0,), (0, 1), (1,)]


def test_cast_conflicts():
    assert MATRIX.cast_conflict(MemRefType([DYNAMIC, DYNAMIC], F32)) is None
    assert MATRIX[:, :4].cast_conflict(MemRefType([8, 4], F32)) == ("stride", 16, 4, 0)
    assert MATRIX[1].cast_conflict(MemRefType([16], F32)) == ("offset", 16, 0, None)
    assert MATRIX.cast_conflict(TILED).field == "layout"
    assert MATRIX.is_cast_compatible(MemRefType([8, 16], F32, None, FOREIGN))
    assert not MATRIX.is_cast_compatible(MemRefType([8, 16], F32, None, GPU))


def test_sizes_and_addresses():
    elements = (
        I1,
        IntegerType(24),
        INDEX,
        FloatType("f80"),
        ComplexType(F32),
        VectorType([2, 3], F32),
    )
    assert [element_bytes(element) for element in elements] == [1, 4, 8, 16, 8, 32]
    assert MemRefType([4], DialectType("!my.type")).byte_size is DYNAMIC
    assert TILED.address([3, 5]) == 43
    assert MemRefType([4, DYNAMIC], F32).span is DYNAMIC
    assert str(MemRefType([64], I8, None, 2).view([4, 4], F32)) == "memref<4x4xf32, 2>"


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda: MemRefType([-1], F32), "invalid memref size"),
        (lambda: MemRefType([1.5], F32), "expected integers or DYNAMIC as sizes"),
        (lambda: MemRefType([2**63], F32), "fit in 64 bits"),
        (lambda: MemRefType([1] * 1001, F32), "rank exceeds"),
        (lambda: MemRefType([1], TensorType([], F32)), "invalid memref element type"),
        (lambda: MemRefType([], F32, UNIT_STRIDE), "number of strides"),
        (lambda: MemRefType([4], F32, TILED.layout), "rank and affine map: 1 != 2"),
        (lambda: MemRefType([4], F32, None, UNIT), "unsupported memory space"),
        (lambda: MemRefType.from_written([4], F32, [GPU, UNIT_STRIDE]), "space to be last"),
        (lambda: MemRefType.from_written([4], F32, [ONE, ONE]), "multiple memory spaces"),
        (lambda: UnrankedMemRefType.from_written(F32, [UNIT_STRIDE]), "cannot have affine map"),
        (lambda: MATRIX.subview([0], [1], [1]), "expected 2 offset values, got 1"),
        (lambda: MATRIX.subview([0, -1], [1, 1]), "offsets to be non-negative"),
        (lambda: MATRIX.subview([4, 0], [5, 1]), "runs out-of-bounds: 8 >= 8"),
        (lambda: MATRIX.subview([0, 0], [2, 1], drop=[0]), "size is 2"),
        (lambda: MATRIX.subview([0, 0], [1, 1], drop=[2]), "cannot drop dim 2"),
        (lambda: MATRIX.subview([0, 0], [1, 1], drop=[0, 0]), "repeat"),
        (lambda: MATRIX.dropped_dims([0, 0], [1, 4], [1, 1], MATRIX), "rank-reduced version"),
        (lambda: MATRIX[8], "index 8 is out of bounds"),
        (lambda: MATRIX[0, 0, 0], "too many indices"),
        (lambda: MATRIX[::0], "step cannot be zero"),
        (lambda: MATRIX[[1, 2]], "only integers"),
        (lambda: MATRIX.address([0, 16]), "out of bounds"),
        (lambda: MATRIX[:, :4].collapse([[0, 1]]), "non-contiguous"),
        (lambda: MATRIX.collapse([[0, 1], []]), "group 1 is empty"),
        (lambda: MATRIX.collapse([0, 1]), "expected integers"),
        (lambda: MATRIX.expand([[0], [1, 2]], [8, 3, 5]), r"size \(16\) must equal"),
        (lambda: MATRIX.transpose([0, 0]), "expected a permutation"),
        (lambda: MATRIX.reinterpret(-1, [4], [1]), "non-negative"),
        (lambda: MATRIX.view([4], F32), "8-bit"),
        (lambda: TILED.strides, "is not strided"),
    ],
)
def test_misuse(misuse, message):
    with pytest.raises(VerifyError, match=message) as caught:
        misuse()
    assert caught.value.diagnostic.message == str(caught.value)
