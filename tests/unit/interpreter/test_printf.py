"""`gpu.printf` prints what C's `printf` does."""

import ctypes
import io
import math
from itertools import product

import pytest

from memrefkit.runtime import run

FLAGS = ["", "-", "+", " ", "#", "0", "#0", "+0", "-0", "+ "]
SIZES = ["", "7", ".", ".0", ".3", "7.3"]


def of_c(format, value):
    text = ctypes.create_string_buffer(1000)
    snprintf = ctypes.CDLL(None).snprintf
    snprintf.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_char_p]
    length = snprintf(text, len(text), format.encode(), value)
    return text.raw[:length].decode(errors="surrogateescape")


def printed(formats, type, value):
    lines = "".join(f'gpu.printf "{one}\\n", %x : {type}\n' for one in formats)
    output = io.StringIO()
    run(f"func.func @main(%x: {type}) {{ {lines} return }}", value, output=output)
    return dict(zip(formats, output.getvalue().split("\n"), strict=False))


def formats_of(letters):
    return ["%" + "".join(parts) for parts in product(FLAGS, SIZES, letters)]


@pytest.mark.parametrize("value", [0, 200, -5])
def test_integers(value):
    formats = [*formats_of(["d", "i", "u", "x", "X", "o", "hhd", "hu"]), "%c", "%3c", "%-3c"]
    expected = {one: of_c(one, ctypes.c_int(value)) for one in formats}
    assert printed(formats, "i32", value) == expected


@pytest.mark.parametrize("value", [-0.0, 12.5, 1e-7, -math.inf, math.nan, -math.nan])
def test_floats(value):
    formats = formats_of("fFeEgG")
    expected = {one: of_c(one, ctypes.c_double(value)) for one in formats}
    assert printed(formats, "f64", value) == expected
