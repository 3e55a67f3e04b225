import ctypes
import gc
import math
import pickle
import subprocess
import sys
import weakref

import ml_dtypes
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32, I8, I32, I64, INDEX, DialectType
from memrefkit.layout.dynamic import DYNAMIC
from memrefkit.runtime import (
    Buffer,
    InvalidArgumentError,
    NotContiguousError,
    UnrankedDescriptor,
    descriptor_type,
)
from support.buffers import buffers, element_types, shapes
from support.slicing import groupings, keys

any_buffer = st.tuples(shapes, element_types).flatmap(lambda kind: buffers(*kind))


def counting(*shape, origin=None):
    return Buffer.from_numpy(np.arange(math.prod(shape), dtype=np.int32).reshape(shape), origin)


def assert_same_view(buffer, array):
    ours = buffer.to_numpy()
    assert (ours.shape, ours.dtype, ours.tobytes()) == (array.shape, array.dtype, array.tobytes())
    assert not array.size or buffer.address == array.ctypes.data


@given(any_buffer, st.data())
def test_views_agree_with_numpy(buffer, data):
    key = data.draw(keys(buffer.shape))
    array = buffer.to_numpy()[(*key, ...)]
    order = data.draw(st.permutations(range(array.ndim)))
    view, array = buffer[key].transpose(order), array.transpose(order)
    assert_same_view(view, array)
    groups = data.draw(groupings(array.ndim))
    merged = array.reshape([math.prod(array.shape[dim] for dim in group) for group in groups])
    if array.size and not np.shares_memory(merged, array):
        with pytest.raises(NotContiguousError):
            view.collapse(groups)
    else:
        assert_same_view(view.collapse(groups), merged)
        assert_same_view(view.collapse(groups).expand(groups, array.shape), array)


def test_numpy_shares_memory_both_ways():
    array = np.zeros((4, 6), np.float32)
    buffer = Buffer.from_numpy(array[::-1, ::2].T)
    assert str(buffer.type) == "memref<3x4xf32, strided<[2, -6], offset: 18>>"
    buffer.to_numpy()[1, 0] = 5
    array[0, 4] = 7
    assert (array[3, 2], np.asarray(buffer)[2, 3]) == (5, 7)
    assert not Buffer.from_numpy(np.broadcast_to(array, (2, 4, 6))).to_numpy().flags.writeable


def test_a_views_type_is_the_inferred_one():
    buffer = counting(4, 6)
    for view in (
        lambda x: x[:],
        lambda x: x[1:3, 2],
        lambda x: x.transpose(),
        lambda x: x.collapse([[0, 1]]),
        lambda x: x[::2].expand([[0], [1, 2]], [2, 2, 3]),
        lambda x: x[1:].reinterpret(2, [3], [5]),
    ):
        assert view(buffer).type == view(buffer.type)
    assert buffer[1:].reinterpret(2, [3], [5]).to_numpy().tolist() == [2, 7, 12]
    assert buffer.cast(MemRefType([DYNAMIC, 6], I32)) is buffer


def test_view_of_bytes():
    pool = Buffer.allocate([16], I8)
    pool[4:].view(4, [2], I32).to_numpy()[:] = -1
    assert pool.to_numpy().tolist() == [0] * 8 + [-1] * 8


def test_a_crop_keeps_its_coordinates():
    image = counting(4, 6, origin=[-2, 10])
    assert image[1:, 2:5].origin == image.subview([1, 2], [3, 3]).origin == (-1, 12)
    assert image[1:, 2:5].transpose().origin == (12, -1)
    assert (image[3].origin, image.slice([2, 0], [2, 6]).origin) == ((10,), (0, 10))
    assert image.collapse([[0, 1]]).origin is counting(4)[1:].origin is None


def test_slice():
    parent = counting(3, 3, 3, 3)
    part = parent.slice([1, 2, 2, 1], [1, 1, 1, 2])
    assert part.to_numpy().ravel().tolist() == [52, 53]
    assert part.byte_range == (208, 216)
    part.to_numpy()[...] = -1
    assert parent.to_numpy()[1, 2, 2].tolist() == [51, -1, -1]
    for whole in parent, parent.transpose(), counting(), counting(3, 0):
        same = whole.slice([0] * whole.rank, whole.shape)
        assert {same} == {whole} and same.type == whole.type
    assert part != parent


@given(shapes.flatmap(lambda shape: buffers(shape, I32)), st.data())
def test_a_slice_is_refused_exactly_when_it_is_not_one_byte_range(buffer, data):
    starts = [data.draw(st.integers(0, max(size - 1, 0))) for size in buffer.shape]
    lengths = [size - start for size, start in zip(buffer.shape, starts, strict=True)]
    box = buffer.subview(starts, lengths)
    addresses = sorted(box.layout.address(index) for index in np.ndindex(box.shape))
    if set(np.diff(addresses)) <= {1}:
        assert buffer.slice(starts, lengths) == box
    else:
        with pytest.raises(NotContiguousError, match="subview") as caught:
            buffer.slice(starts, lengths)
        assert not isinstance(caught.value, InvalidArgumentError)


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda b: b.slice([0], [1]), "expected 2 starts"),
        (lambda b: b.slice([0, 0], [1]), "expected 2 lengths"),
        (lambda b: b.slice([2, 2], [2, 2]), "out of bounds"),
        (lambda b: b.slice([-1, 0], [1, 1]), "out of bounds"),
        (lambda b: b.slice([0, 0], [1, -1]), "non-negative"),
        (lambda b: b.slice([0.5, 0], [1, 1]), "expected integers"),
        (lambda b: b.subview([1, 0], [3, 1], [-1, 1]), "out of bounds"),
        (lambda b: b.subview([0, 0], [2, 1], drop=[0]), "cannot drop"),
        (lambda b: b[3], "out of bounds"),
        (lambda b: b.transpose([0, 0]), "permutation"),
        (lambda b: b.expand([[0], [1, 2]], [3, 2, 2]), "must equal"),
        (lambda b: b.reshape([8]), "cannot reshape"),
        (lambda b: b.reinterpret(1, [9], [1]), "covers the bytes 4 to 40 of a memory of 36"),
        (lambda b: b.reinterpret(0, [2], [-1]), "covers the bytes -4"),
        (lambda b: b[1].cast(MemRefType([3], I32)), "offset is 3"),
        (lambda b: b.with_origin([1]), "expected 2 coordinates"),
        (lambda b: b.view(0, [1], F32), "1D buffer of i8"),
        (lambda b: Buffer.allocate([16], I8).view(2, [1], F32), "misaligns"),
        (lambda b: Buffer.allocate([16], I8)[:8].view(4, [2], F32), "covers the bytes"),
        (lambda b: Buffer.allocate([2**40, 2**40], F32), "cannot allocate"),
        (lambda b: Buffer.allocate([1], DialectType("!my.type")), "cannot hold"),
        (lambda b: Buffer.from_numpy([1]), "expected a NumPy array"),
        (lambda b: Buffer.from_numpy(np.zeros(2, object)), "no MLIR element type"),
        (lambda b: Buffer.from_numpy(np.zeros(2, ">f4")), "byte order"),
        (lambda b: Buffer.from_numpy(np.zeros(2, "i4,i1")["f0"]), "not multiples of 4"),
        (lambda b: Buffer.from_numpy(b.to_numpy(), element_type=INDEX), "held as int64"),
        (lambda b: Buffer.from_descriptor(UnrankedDescriptor(1, None), F32), "null pointer"),
        (lambda b: Buffer.from_descriptor(descriptor_type(0)(), F32), "pointer is null"),
        (lambda b: Buffer.from_descriptor(descriptor_type(1)(8, 8, 0, (-1,)), F32), "negative"),
        (lambda b: Buffer.from_descriptor(b, F32), "expected a memref descriptor"),
    ],
)
def test_invalid_arguments(misuse, message):
    with pytest.raises(InvalidArgumentError, match=message):
        misuse(counting(3, 3))


@given(any_buffer)
def test_descriptors_round_trip(buffer):
    ranked = buffer.to_descriptor()
    assert ctypes.sizeof(ranked) == 24 + 16 * buffer.rank
    for descriptor in ranked, ctypes.pointer(ranked), buffer.to_unranked_descriptor():
        assert Buffer.from_descriptor(descriptor, buffer.element_type) == buffer


def test_a_foreign_descriptor_keeps_its_allocated_pointer():
    data = (ctypes.c_int64 * 8)(*range(8))
    start = ctypes.addressof(data)
    buffer = Buffer.from_descriptor(descriptor_type(1)(start, start + 32, 0, (3,), (-2,)), I64)
    assert buffer.to_numpy().tolist() == [4, 2, 0]
    assert buffer[1:].to_descriptor().allocated == start
    assert pickle.loads(pickle.dumps(buffer)).to_descriptor().allocated != start


def test_a_descriptor_keeps_the_memory_alive():
    array = np.arange(4)
    alive, descriptor = weakref.ref(array), Buffer.from_numpy(array)[1:].to_unranked_descriptor()
    del array
    gc.collect()
    assert alive() is not None
    del descriptor
    gc.collect()
    assert alive() is None


@pytest.mark.parametrize("dtype", [np.int32, np.bool_, ml_dtypes.bfloat16, ml_dtypes.float8_e5m2])
def test_dlpack(dtype):
    buffer = Buffer.from_numpy(np.arange(12).reshape(3, 4).astype(dtype).T[::2])
    assert Buffer.from_dlpack(buffer) == buffer
    if np.dtype(dtype).isbuiltin == 1:
        assert_same_view(buffer, np.from_dlpack(buffer))


def test_a_missing_extra_says_what_to_install():
    program = "import sys; sys.modules['safetensors'] = None; import memrefkit.runtime"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert run.stderr.endswith("needs safetensors; install it with: pip install 'memrefkit[run]'\n")


@pytest.mark.parametrize("element", ["f32", np.float32, np.dtype("float32")])
def test_an_element_type_may_be_text_or_a_dtype(element):
    assert str(Buffer.allocate([2], element).type) == "memref<2xf32>"
    assert str(Buffer.allocate([8], "i8").view(0, [2], element).type) == "memref<2xf32>"


@pytest.mark.parametrize("element", [None, [], 3, "tensor<f32>"])
def test_what_is_no_element_type(element):
    with pytest.raises(InvalidArgumentError):
        Buffer.allocate([2], element)
