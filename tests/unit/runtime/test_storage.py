import json
import os
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import safetensors
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from memrefkit.ir.builtin.types import INDEX
from memrefkit.runtime import Buffer, InvalidArgumentError, StorageError, load, save
from support.buffers import ELEMENT_TYPES, buffers, element_types, shapes

VERSION_1 = Path(__file__).with_name("version-1.safetensors")


def sample():
    """What `VERSION_1` holds. Never write that file again: later releases must open it."""
    image = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
    crop = image.transpose(1, 2, 0)[1:, ::-2]
    return {
        "flag": Buffer.from_numpy(np.array(True)),
        "crop": Buffer.from_numpy(crop, origin=[1, -3, 0]),
        "again": Buffer.from_numpy(crop),
        "indices": Buffer.from_numpy(np.array([-1, 2**40]), element_type=INDEX, memory_space=3),
        "half": Buffer.from_numpy(np.array([1.5, -2], ml_dtypes.bfloat16)),
        "complex": Buffer.from_numpy(np.array([1 + 2j])),
        "rows": Buffer.from_numpy(np.broadcast_to(np.array([7, 8], np.int32), (3, 2))),
        "empty": Buffer.from_numpy(np.zeros((3, 0, 1), np.uint16)),
    }


def facts(named):
    return [
        (name, b.type.with_shape(b.shape), b.origin, b.dimension_order, b.to_numpy().tobytes())
        for name, b in named.items()
    ]


@st.composite
def placed_buffers(draw):
    buffer = draw(buffers(draw(shapes), draw(element_types)))
    return buffer.with_origin(draw(st.none() | st.tuples(*[st.integers()] * buffer.rank)))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "buffers.safetensors"


@given(
    st.dictionaries(
        st.text() | st.sampled_from(["__metadata__", "__metadata___"]), placed_buffers(), max_size=5
    )
)
def test_any_buffers_come_back(path, named):
    save(path, named)
    loaded = load(path)
    assert facts(loaded) == facts(named)
    sizes = [len(tensor["data"]) for _, tensor in safetensors.deserialize(path.read_bytes())]
    assert sum(sizes) <= sum(buffer.type.byte_size for buffer in named.values())


def test_every_element_type_is_aligned(path):
    named = {str(element): Buffer.allocate([3], element) for element in ELEMENT_TYPES}
    for count, buffer in enumerate(named.values()):
        buffer.memory[0] = count
    save(path, named)
    loaded = load(path)
    assert facts(loaded) == facts(named)
    for buffer in loaded.values():
        size = buffer.dtype.itemsize
        assert buffer.address % (size & -size) == 0


def test_the_first_format_still_loads():
    assert facts(load(VERSION_1)) == facts(sample())


def test_equal_contents_are_stored_once(path):
    zeros = np.zeros(1000, np.float32)
    arrays = {"a": zeros, "b": zeros.reshape(10, 100).copy(), "c": np.zeros(500), "d": -zeros}
    save(path, {name: Buffer.from_numpy(array) for name, array in arrays.items()})
    a, b, c, d = load(path).values()
    assert a.address == b.address == c.address != d.address
    assert path.stat().st_size < 9000 and not a.is_writable


def test_loading_maps_the_file(path):
    save(path, {"a": Buffer.from_numpy(np.zeros(4, np.uint8))})
    loaded = load(path)["a"].to_numpy()
    with path.open("r+b") as file:
        file.seek(-1, os.SEEK_END)
        file.write(b"\x07")
    assert loaded.tolist() == [0, 0, 0, 7]


def test_saving_over_a_loaded_file(path):
    save(path, sample())
    path.chmod(0o600)
    loaded = load(path)
    save(path, {"crop": loaded["crop"]})
    assert facts(loaded) == facts(sample())
    assert (list(load(path)), path.stat().st_mode & 0o777) == (["crop"], 0o600)


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path.write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*buffers\.safetensors"):
        save(path, sample())
    for bad in {"a": [0.0]}, {1: sample()["flag"]}, {"\ud800": sample()["flag"]}, []:
        with pytest.raises(InvalidArgumentError):
            save(path, bad)
    assert (os.listdir(path.parent), path.read_bytes()) == ([path.name], b"old")


def test_other_programs_can_read_and_write_the_files(path):
    array = np.arange(6, dtype=np.int16).reshape(1, 2, 3)
    save(path, {"a": Buffer.from_numpy(array)})
    assert safetensors.numpy.load_file(path)["a"].tolist() == array.tolist()
    safetensors.numpy.save_file({"b": array}, path)
    assert load(path)["b"].to_numpy().tolist() == array.tolist()


def test_every_truncation_is_an_error(path):
    whole = VERSION_1.read_bytes()
    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        with pytest.raises(StorageError, match="truncated"):
            load(path)


def test_a_damaged_header_never_escapes_as_another_error(path):
    whole, refused = VERSION_1.read_bytes(), 0
    header_end = 8 + int.from_bytes(whole[:8], "little")
    for position in range(header_end):
        path.write_bytes(whole[:position] + bytes([b'9?-"0'[position % 5]]) + whole[position + 1 :])
        try:
            facts(load(path))
        except StorageError:
            refused += 1
    assert refused > header_end * 0.8


def entry(type="memref<2x3xi32>", **fields):
    return json.dumps({"a": {"tensor": "a", "type": type, **fields}})


@pytest.mark.parametrize(
    ("version", "listed", "message"),
    [
        ("2", entry(), "format version is '2'"),
        ("1", "[", "not a JSON object"),
        ("1", "{}", "no buffer for the tensor 'a'"),
        ("1", '{"a": 1}', "needs a tensor and a type"),
        ("1", entry(tensor="b"), "no tensor 'b'"),
        ("1", entry("f32"), "not a ranked memref"),
        ("1", entry("memref<2x"), "buffer 'a'"),
        ("1", entry("memref<?x3xi32>"), "expected integers"),
        ("1", entry("memref<2x3xi64>"), "takes 48 bytes, but its tensor has 24"),
        ("1", entry("memref<2x3xi32, strided<[9, 1]>>"), "gaps"),
        ("1", entry("memref<2x3xi32, strided<[-3, 1]>>"), "gaps"),
        ("1", entry("memref<2x3xi32, strided<[3, 1], offset: 1>>"), "gaps"),
        ("1", entry(origin=[1]), "expected 2 coordinates"),
    ],
)
def test_inconsistent_metadata(path, version, listed, message):
    metadata = {"memrefkit.version": version, "memrefkit.buffers": listed}
    safetensors.numpy.save_file({"a": np.zeros((2, 3), np.int32)}, path, metadata)
    with pytest.raises(StorageError, match=message):
        load(path)


@pytest.mark.parametrize(
    ("old", "new"), [(b'"I32"', b'"F32"'), (b"[2,3]", b"[3,2]"), (b"2x3xi32", b"1x3xi64")]
)
def test_a_tensor_must_agree_with_its_type_in_more_than_size(tmp_path, old, new):
    path = tmp_path / "a.safetensors"
    save(path, {"a": Buffer.allocate([2, 3], "i32")})
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(StorageError, match="no buffer for the tensor 'a', of dtype"):
        load(path)


def test_a_number_is_no_path():
    with pytest.raises(InvalidArgumentError, match="path"):
        load(1)


def foreign_file(path, tensors, misalignment=0):
    """`tensors` gives each name a dtype's code and a flat array."""
    header, data = {}, b""
    for name, (code, array) in tensors.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": code, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    write_shifted(path, json.dumps(header).encode(), data, misalignment)


def write_shifted(path, header, data, misalignment):
    header += b" " * ((misalignment - len(header)) % 8)
    path.write_bytes(len(header).to_bytes(8, "little") + header + data)


@pytest.mark.parametrize("misalignment", range(8))
def test_unaligned_tensors_are_copied(path, misalignment):
    tensors = {
        "bytes": ("U8", np.uint8([1, 2, 3])),
        "singles": ("F32", np.float32([1, 2])),
        "none": ("I64", np.int64([])),
        "doubles": ("F64", np.float64([0.1, -3])),
    }
    foreign_file(path, tensors, misalignment)
    for name, buffer in load(path).items():
        assert buffer.to_numpy().tolist() == tensors[name][1].tolist()
        assert buffer.address % buffer.dtype.itemsize == 0 and not buffer.is_writable


def test_our_own_file_opens_once_another_writer_has_shifted_it(path):
    whole = VERSION_1.read_bytes()
    end = 8 + int.from_bytes(whole[:8], "little")
    write_shifted(path, whole[8:end], whole[end:], 3)
    loaded = load(path)
    assert facts(loaded) == facts(sample())
    assert loaded["crop"].address == loaded["again"].address


@pytest.mark.parametrize(
    ("code", "dtype"),
    [
        ("F8_E4M3", ml_dtypes.float8_e4m3fn),
        ("F8_E5M2", ml_dtypes.float8_e5m2),
        ("F8_E4M3FNUZ", ml_dtypes.float8_e4m3fnuz),
        ("F8_E5M2FNUZ", ml_dtypes.float8_e5m2fnuz),
        ("F8_E8M0", ml_dtypes.float8_e8m0fnu),
    ],
)
def test_the_8_bit_floats_of_other_writers(path, code, dtype):
    foreign_file(path, {"a": (code, np.array([0.5, 4], dtype))})
    loaded = load(path)
    assert (loaded["a"].dtype, loaded["a"].to_numpy().tolist()) == (dtype, [0.5, 4])
    save(path, loaded)
    assert facts(load(path)) == facts(loaded)
