import io
import math
import subprocess
import sysconfig
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from memrefkit import VerifyError
from memrefkit.runtime import Buffer, ExecutionError, InvalidArgumentError, dtype_of, run
from support.running import function

MEMREF = Path(sysconfig.get_path("scripts"), "memref")


def doubling(type):
    body = f"""affine.parallel (%i, %j) = (0, 0) to (2, 3) {{
      %x = affine.load %m[%i, %j] : {type}
      %y = arith.addf %x, %x : f32
      affine.store %y, %m[%i, %j] : {type}
    }}"""
    return function(f"%m: {type}", body, f"%m : {type}")


@pytest.mark.parametrize(
    "layout",
    ["", ", strided<[?, ?], offset: ?>", ", strided<[1, ?]>", ", strided<[-8, 2], offset: 9>"],
)
@pytest.mark.parametrize(
    "pick",
    [
        lambda a: a.reshape(6, 6).T[:2, :3],
        lambda a: a[:6].reshape(2, 3),
        lambda a: a[11::-2].reshape(2, 3),
    ],
)
def test_any_array_suits_any_layout_and_sees_the_writes(layout, pick):
    memory, expected = np.arange(36, dtype=np.float32), np.arange(36, dtype=np.float32)
    pick(expected)[:] *= 2
    result = run(doubling(f"memref<?x3xf32{layout}>"), pick(memory))
    assert memory.tolist() == expected.tolist()
    assert result.tolist() == pick(expected).tolist()


def test_a_buffer_is_an_argument_too():
    array = np.ones((2, 3), np.float32)
    assert np.shares_memory(run(doubling("memref<2x3xf32>"), Buffer.from_numpy(array)), array)
    assert array.sum() == 12


PACKED, STRIDED = "memref<3xi64>", "memref<3xi64, strided<[?], offset: ?>>"


def write_then_read(first, second, *, writes=True):
    """It returns `%q[1]`, after it has written 70 to `%p[1]` and 80 to `%q[2]`."""
    stores = f"""%70 = arith.constant 70 : i64
    %80 = arith.constant 80 : i64
    affine.store %70, %p[1] : {first}
    affine.store %80, %q[2] : {second}"""
    body = f"{stores * writes}\n%r = affine.load %q[1] : {second}"
    return function(f"%p: {first}, %q: {second}", body, "%r : i64")


@pytest.mark.parametrize("first", [PACKED, STRIDED])
@pytest.mark.parametrize("second", [PACKED, STRIDED])
def test_one_array_given_twice_goes_on_aliasing(first, second):
    array = np.arange(6)
    assert run(write_then_read(first, second), array[::2], array[::2]) == 70
    assert array.tolist() == [0, 1, 70, 3, 80, 5]


def test_arrays_that_interleave_do_not_alias():
    array = np.arange(6)
    assert run(write_then_read(PACKED, PACKED), array[::2], array[1::2]) == 3
    assert array.tolist() == [0, 1, 70, 3, 4, 80]


@pytest.mark.parametrize(
    ("second", "pick"),
    [
        (PACKED, lambda a: (a[::2], a[1:4])),
        (PACKED, lambda a: (a[1:4], a[::2])),
        (STRIDED, lambda a: (a[::2], a[4::-2])),
        ("memref<3xi64, strided<[3]>>", lambda a: (a[::2], a[::2])),
        (PACKED, lambda a: (np.lib.stride_tricks.as_strided(a, [3], [0]), np.arange(1, 4))),
    ],
)
def test_arrays_whose_aliasing_a_copy_would_lose_are_only_read(second, pick):
    array = np.arange(6)
    assert run(write_then_read(PACKED, second, writes=False), *pick(array)) == 2
    with pytest.raises(InvalidArgumentError, match="writes argument 1, which overlaps"):
        run(write_then_read(PACKED, second), *pick(array))
    assert array.tolist() == list(range(6))


def test_freeing_an_argument_frees_its_twin():
    body = f"memref.dealloc %p : {PACKED}\n%r = affine.load %q[1] : {PACKED}"
    with pytest.raises(ExecutionError, match="has been freed"):
        run(function(f"%p: {PACKED}, %q: {PACKED}", body), *[np.arange(3)] * 2)


@pytest.mark.parametrize("order", "CF")
def test_a_read_only_array_is_not_written(order):
    array = np.ones((2, 3), np.float32, order)
    array.flags.writeable = False
    with pytest.raises(ExecutionError, match="read-only"):
        run(doubling("memref<2x3xf32>"), array)


@pytest.mark.parametrize(
    ("type", "arguments", "message"),
    [
        ("i8", [], r"@main\(i8\) takes 1 argument, not 0"),
        ("i8", [256], "out of range"),
        ("i8", [1.5], "of type float"),
        ("f32", [np.ones(2)], r"shape \(2,\)"),
        ("memref<2xf32>", [np.ones(2)], "float32, not as float64"),
        ("memref<2xf64>", [np.ones(3)], r"shape \(3,\)"),
        ("memref<2xf64>", [[1.0, 2.0]], "expected a NumPy array"),
        ("memref<2xf64, strided<[0]>>", [np.arange(2.0)], "share an address"),
        ("memref<2xf64, strided<[-1]>>", [np.arange(2.0)], "below the start"),
    ],
)
def test_wrong_arguments(type, arguments, message):
    with pytest.raises(InvalidArgumentError, match=message):
        run(function(f"%a: {type}", ""), *arguments)


def test_the_module_must_verify_and_have_the_entry():
    with pytest.raises(VerifyError):
        run("func.func @main() -> f32 { return }")
    with pytest.raises(InvalidArgumentError, match=r"no function @start .*; the module has @main"):
        run(function("", ""), entry="start")


@pytest.mark.parametrize(
    ("type", "values", "dtype"),
    [
        ("i1", [True, False], bool),
        ("i4", [-8, 7], ml_dtypes.int4),
        ("i24", [-5, 2**23 - 1], np.int32),
        ("ui8", [255, 1], np.uint8),
        ("index", [-(2**63), 1], np.int64),
        ("bf16", [1.5, -0.25], ml_dtypes.bfloat16),
        ("f8E4M3FN", [448, -0.5], ml_dtypes.float8_e4m3fn),
        ("complex<f32>", [1 + 2j, -0.5j], np.complex64),
    ],
)
def test_each_element_type_goes_through_memory(type, values, dtype):
    memref = f"memref<2x{type}>"
    body = f"""%x = affine.load %m[0] : {memref}
    affine.store %x, %m[1] : {memref}
    affine.store %given, %m[0] : {memref}"""
    array = np.array(values, dtype)
    assert (
        run(function(f"%m: {memref}, %given: {type}", body, f"%x : {type}"), array, values[1])
        == values[0]
    )
    assert array.tolist() == values[::-1]


@pytest.mark.parametrize(
    ("op", "arguments", "expected"),
    [
        ("arith.muli %a, %b : i128", [2**100 + 3, 2**30], 3 * 2**30),
        ("math.ipowi %a, %b : i32", [3, 21], 3**21 % 2**32),
        ("math.ipowi %a, %b : i32", [-1, -3], -1),
        ("math.ipowi %a, %b : i32", [2, -1], 0),
        ("arith.shli %a, %b : i64", [1, 2**62], 0),
        ("arith.addf %a, %b : bf16", [256, 1], 256),
        ("math.log1p %a : f32", [-1], -math.inf),
        ("math.atanh %a : f64", [1], math.inf),
        ("math.cbrt %a : f32", [-27], -3),
        ("math.clampf %a to [%b, %c] : f32", [5, 0, 2], 2),
    ],
)
def test_ops_that_the_runner_is_not_asked_about(op, arguments, expected):
    type = op.rpartition(" : ")[2]
    parameters = ", ".join(f"%{name}: {type}" for name in "abc"[: len(arguments)])
    assert run(function(parameters, f"%r = {op}", f"%r : {type}"), *arguments) == expected


@pytest.mark.parametrize(("type", "least"), [("f16", 2**-14), ("f32", 2**-126), ("f64", 2**-1022)])
def test_the_least_normal_number(type, least):
    text = function(f"%a: {type}", f"%r = math.isnormal %a : {type}", "%r : i1")
    values = least, -least, least * 0.75, 0.0, math.inf, math.nan
    assert [run(text, value) for value in values] == [True, True, False, False, False, False]


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("to_nearest_even", [2048, -2048, 2052, math.inf, 0]),
        ("to_nearest_away", [2050, -2050, 2052, math.inf, 0]),
        ("toward_zero", [2048, -2048, 2050, 65504, 0]),
        ("downward", [2048, -2050, 2050, 65504, 0]),
        ("upward", [2050, -2048, 2052, math.inf, 2**-24]),
    ],
)
def test_rounding_modes(mode, expected):
    text = function("%a: f32", f"%r = arith.truncf %a {mode} : f32 to f16", "%r : f16")
    assert [run(text, value) for value in (2049, -2049, 2051.5, 1e6, 1e-12)] == expected


def test_scaling():
    body = """%small = arith.scaling_truncf %a, %scale : f32, f8E8M0FNU to f4E2M1FN
    %r = arith.scaling_extf %small, %scale : f4E2M1FN, f8E8M0FNU to f32"""
    assert run(function("%a: f32, %scale: f8E8M0FNU", body, "%r : f32"), 23, 8) == 24


def test_vectors():
    body = """%v = affine.vector_load %m[0, 1] : memref<2x4xi32>, vector<2x3xi32>
    %k = arith.constant dense<[[1, 2, 3], [4, 5, -6]]> : vector<2x3xi32>
    %low, %high = arith.mulsi_extended %v, %k : vector<2x3xi32>
    %cell = memref.alloca() : memref<vector<2x3xi32>>
    memref.store %low, %cell[] : memref<vector<2x3xi32>>
    %back = memref.load %cell[] : memref<vector<2x3xi32>>
    affine.vector_store %back, %m[0, 0] : memref<2x4xi32>, vector<2x3xi32>"""
    array = np.arange(8, dtype=np.int32).reshape(2, 4)
    high = run(function("%m: memref<2x4xi32>", body, "%high : vector<2x3xi32>"), array)
    assert array.tolist() == [[1, 4, 9, 3], [20, 30, -42, 7]]
    assert high.tolist() == [[0, 0, 0], [0, 0, -1]]


def test_linear_indices():
    body = """%p:3 = affine.delinearize_index %n into (3, 5) : index, index, index
    %back = affine.linearize_index [%p#0, %p#1, %p#2] by (9, 3, 5) : index"""
    text = function("%n: index", body, "%p#0, %p#1, %p#2, %back : index, index, index, index")
    assert [run(text, n) for n in (38, -1)] == [(2, 1, 3, 38), (-1, 2, 4, -1)]


def test_a_strided_dma_gathers_from_the_slower_memory():
    body = """%fast = memref.alloc() : memref<4xi64, 1>
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    affine.dma_start %m[1], %fast[0], %m[0], %c4, %c3, %c2
      : memref<8xi64>, memref<4xi64, 1>, memref<8xi64>"""
    text = function("%m: memref<8xi64>", body, "%fast : memref<4xi64, 1>")
    assert run(text, np.arange(8)).tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize(("index", "is_written"), [(0, True), (1, False), (2, False)])
def test_what_was_never_written_stays_so_through_views_copies_and_realloc(index, is_written):
    body = """%bytes = memref.alloc() : memref<8xi8>
    %one = arith.constant 1 : i8
    %c0 = arith.constant 0 : index
    affine.for %b = 0 to 7 { affine.store %one, %bytes[%b] : memref<8xi8> }
    %words = memref.view %bytes[%c0][] : memref<8xi8> to memref<2xi32>
    %copy = memref.alloc() : memref<2xi32>
    memref.copy %words, %copy : memref<2xi32> to memref<2xi32>
    %larger = memref.realloc %copy : memref<2xi32> to memref<3xi32>
    %x = memref.load %larger[%i] : memref<3xi32>"""
    text = function("%i: index", body, "%x : i32")
    if is_written:
        assert run(text, index) == 0x01010101
    else:
        with pytest.raises(ExecutionError, match="never been written"):
            run(text, index)


def test_deep_recursion_and_indirect_calls():
    text = """func.func @main(%n: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %done = arith.cmpi eq, %n, %zero : i32
      %r = scf.if %done -> i32 { scf.yield %zero : i32 } else {
        %less = arith.subi %n, %one : i32
        %self = func.constant @main : (i32) -> i32
        %rest = func.call_indirect %self(%less) : (i32) -> i32
        %sum = arith.addi %rest, %n : i32
        scf.yield %sum : i32
      }
      return %r : i32
    }"""
    assert run(text, 10_000) == 50_005_000


def test_a_returned_memref_must_be_alive():
    body = "%m = memref.alloc() : memref<f32>\nmemref.dealloc %m : memref<f32>"
    with pytest.raises(ExecutionError, match="returns memory that has been freed"):
        run(function("", body, "%m : memref<f32>"))


def test_an_empty_memref_prints_without_a_fault():
    body = """%m = memref.alloc() : memref<2x0xf32>
    %u = memref.cast %m : memref<2x0xf32> to memref<*xf32>
    call @print_memref_f32(%u) : (memref<*xf32>) -> ()"""
    output = io.StringIO()
    run("func.func private @print_memref_f32(memref<*xf32>)\n" + function("", body), output=output)
    assert output.getvalue().endswith("sizes = [2, 0] strides = [0, 1] data = \n[[0], \n [0]]\n")


@pytest.fixture
def memref_run(tmp_path):
    def command(text, *words):
        (tmp_path / "a.mlir").write_text(text)
        words = [MEMREF, "run", "a.mlir", *words]
        return subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)

    return command


def test_the_command_reads_and_writes_npy_files(tmp_path, memref_run):
    np.save(tmp_path / "in.npy", np.array([1.5, 2], ml_dtypes.bfloat16))
    body = "%x = affine.load %m[0] : memref<2xbf16>\naffine.store %k, %m[0] : memref<2xbf16>"
    text = function("%m: memref<2xbf16>, %k: bf16", body, "%x : bf16")
    done = memref_run(text, "in.npy", "-0.25", "-o", "result.npy", "-o", "after.npy")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    result, after, before = (
        np.load(tmp_path / f"{name}.npy").view(ml_dtypes.bfloat16).tolist()
        for name in ("result", "after", "in")
    )
    assert (result, after, before) == (1.5, [-0.25, 2], [1.5, 2])
    assert memref_run(text, "in.npy", "1").stdout == "1.500000e+00\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["missing.npy"], "missing.npy: No such file"),
        (["a.mlir"], "a.mlir is not a usable .npy file"),
        (["objects.npy"], "objects.npy is not a usable .npy file"),
        (["short.npy"], "short.npy is not a usable .npy file"),
        (["1", "2"], "takes 1 argument, not 2"),
        (["1", "-o", "x", "-o", "y"], "there are 2 outputs"),
    ],
)
def test_the_command_refuses_bad_arguments(tmp_path, memref_run, words, message):
    np.save(tmp_path / "objects.npy", np.array([None, 1]))
    np.save(tmp_path / "short.npy", np.ones(2))
    (tmp_path / "short.npy").write_bytes((tmp_path / "short.npy").read_bytes()[:-3])
    done = memref_run(function("%m: memref<2xf64>", ""), *words)
    assert done.returncode == 2
    assert message in done.stderr


@pytest.mark.parametrize(
    "array", [np.ones((0, 3)), np.array(2.0), np.arange(6.0, dtype=">f8").reshape(2, 3).T]
)
def test_the_command_takes_any_shape_and_byte_order(tmp_path, memref_run, array):
    np.save(tmp_path / "in.npy", array)
    text = function("%m: memref<*xf64>", "", "%m : memref<*xf64>")
    assert memref_run(text, "in.npy", "-o", "out.npy").stderr == ""
    assert np.array_equal(np.load(tmp_path / "out.npy"), array)


def test_the_maximum_of_two_zeros_is_the_positive_one():
    text = function("%a: f32, %b: f32", "%r = arith.maximumf %a, %b : f32", "%r : f32")
    assert [str(run(text, *zeros)) for zeros in [(0.0, -0.0), (-0.0, 0.0)]] == ["0.0", "0.0"]


def test_an_argument_is_aligned_by_its_address_or_by_its_start():
    type = "memref<?xf32, strided<[1], offset: ?>>"
    program = function(f"%m: {type}", f"%a = memref.assume_alignment %m, 16 : {type}")
    whole = Buffer.allocate([16], "f32")
    shifted = Buffer.from_numpy(whole.to_numpy()[1:])
    for suitable in whole[4:], shifted, shifted[3:]:
        assert run(program, suitable) is None
    with pytest.raises(ExecutionError, match="4 bytes into"):
        run(program, whole[1:])


def test_a_module_may_be_given_by_its_path(tmp_path):
    path = tmp_path / "same.mlir"
    path.write_text(function("%x: i32", "", "%x : i32"))
    assert run(path, 7) == 7
    with pytest.raises(InvalidArgumentError, match="expected a module"):
        run(None)


@pytest.mark.parametrize("type", ["f16", "bf16", "f8E5M2", "f8E4M3FN", "f8E4M3", "f8E3M4"])
def test_narrow_floats_round_as_numpys_do(type):
    dtype = dtype_of(type)
    with np.errstate(all="ignore"):
        codes = np.arange(256**dtype.itemsize, dtype=f"u{dtype.itemsize}")[:: dtype.itemsize**6 + 2]
        exact, above = (one.view(dtype).astype(np.float32) for one in (codes, codes + 1))
        given = np.concatenate([exact, (exact + above) / 2, exact * np.float32(1.03)])
        expected = given.astype(dtype)
    wide, narrow = f"vector<{given.size}xf32>", f"vector<{given.size}x{type}>"
    text = function(f"%a: {wide}", f"%r = arith.truncf %a : {wide} to {narrow}", f"%r : {narrow}")
    np.testing.assert_array_equal(*[one.astype(np.float32) for one in (run(text, given), expected)])


def test_the_entry_may_be_named_with_its_at_sign():
    assert run("func.func @f(%x: i32) -> i32 { return %x : i32 }", 3, entry="@f") == 3


def test_a_byte_that_is_no_utf_8_is_escaped_on_standard_output(capsys):
    text = """func.func private @printMemrefI8(memref<*xi8>)
    func.func @main(%m: memref<*xi8>) { call @printMemrefI8(%m) : (memref<*xi8>) -> () return }"""
    run(text, np.int8([65, -56]))
    assert capsys.readouterr().out.endswith("[A,  \\xc8]\n")
