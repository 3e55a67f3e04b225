import copy as copying
import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.ir.builtin.types import F32, I32, I64, INDEX
from memrefkit.runtime import Buffer, InvalidArgumentError, copy
from support.buffers import buffers, element_types, noise, shapes
from support.memref_copy import memref_copy

pairs = st.tuples(shapes, element_types).flatmap(
    lambda kind: st.tuples(buffers(*kind), buffers(*kind, broadcast=False))
)


def copied_one_by_one(source, target):
    """What the target's whole memory must hold afterwards."""
    memory, size = target.memory.copy(), source.dtype.itemsize
    for index in np.ndindex(source.shape):
        start, end = (side.layout.address(index) * size for side in (source, target))
        memory[end : end + size] = source.memory[start : start + size]
    return memory.tobytes()


@given(pairs)
def test_copy_between_any_layouts(pair):
    source, target = pair
    expected = copied_one_by_one(source, target)
    copy(source, target)
    assert target.memory.tobytes() == expected


@pytest.mark.oracle
@given(pairs)
def test_copy_agrees_with_memref_copy(pair):
    source, target = pair
    twin = copying.deepcopy(target)
    copy(source, target)
    memref_copy(source, twin)
    assert target.memory.tobytes() == twin.memory.tobytes()


@given(shapes, st.data())
def test_overlap_reads_first_and_the_last_write_wins(shape, data):
    whole = Buffer.from_numpy(np.arange(120))
    source, target = (
        whole.reinterpret(
            data.draw(st.integers(57, 62)), shape, [data.draw(st.integers(-4, 4)) for _ in shape]
        )
        for _ in range(2)
    )
    expected = copied_one_by_one(source, target)
    copy(source, target)
    assert whole.memory.tobytes() == expected


@pytest.mark.parametrize("dtype", ["u1", "f4", "c16"])
@pytest.mark.parametrize("shape", [(300, 512), (3, 200, 301), (7, 64, 5, 33), (2, 1, 2, 9000)])
def test_large_copies_in_every_order(shape, dtype):
    data = noise(shape, dtype)
    for order in itertools.permutations(range(len(shape))):
        for source in data, data[::-1, ..., 1:], np.broadcast_to(data[..., :1], shape):
            source = source.transpose(order)
            whole = np.zeros([size + 1 for size in source.shape], dtype)
            expected, inside = whole.copy(), (slice(1, None),) * len(shape)
            expected[inside] = source
            copy(Buffer.from_numpy(source), Buffer.from_numpy(whole[inside]))
            assert whole.tobytes() == expected.tobytes()


@pytest.mark.parametrize("dtype", ["u1", "f2", "f4", "f8"])
@pytest.mark.parametrize("step", [2, 3, 4, 8, -2])
def test_large_stepped_copies(dtype, step):
    source = noise((130, 2401), dtype)[::2, ::step]
    target = np.zeros(source.shape, dtype)
    copy(Buffer.from_numpy(source), Buffer.from_numpy(target))
    assert target.tobytes() == source.tobytes()


def test_transposing_a_large_matrix_in_place():
    matrix = noise((512, 512), "i4")
    expected, buffer = matrix.T.copy(), Buffer.from_numpy(matrix)
    copy(buffer.transpose(), buffer)
    assert np.array_equal(matrix, expected)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (Buffer.allocate([1, 3], I64), "shapes differ"),
        (Buffer.allocate([3], I64), "shapes differ"),
        (Buffer.allocate([2, 3], INDEX), "element types differ"),
        (Buffer.allocate([2, 3], I32), "element types differ"),
        ([[0] * 3] * 2, "expected a Buffer"),
    ],
)
def test_a_mismatch_writes_nothing(source, message):
    target = np.ones((2, 3), np.int64)
    with pytest.raises(InvalidArgumentError, match=message):
        copy(source, Buffer.from_numpy(target))
    assert target.all()


def test_a_read_only_target_is_refused():
    with pytest.raises(InvalidArgumentError, match="read-only"):
        copy(Buffer.allocate([1], F32), Buffer.from_numpy(np.frombuffer(b"1234", np.float32)))


@pytest.mark.parametrize("key", [np.s_[::2, ::3], np.s_[:, ::2], np.s_[::-1, ::-3]])
def test_a_stepped_copy_that_two_threads_share(key):
    source = np.arange(2051 * 3078, dtype=np.int32).reshape(2051, 3078)[key]
    target = np.zeros(source.shape, np.int32)
    copy(Buffer.from_numpy(source), Buffer.from_numpy(target))
    assert np.array_equal(target, source)
