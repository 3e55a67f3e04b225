"""Types that are valid MLIR, but of which no array can be made or compared."""

import numpy as np
import pytest

from memrefkit import compare
from memrefkit.runtime import InvalidArgumentError, run

HUGE = 2**62
DIVIDING = "memref<4xf32, affine_map<(d0) -> (d0 floordiv 0)>>"


def taking(type):
    return f"func.func @main(%a: {type}) {{ return }}"


def reason_for(text, **options):
    outcome = compare(text, text, **options)
    assert not outcome.agrees
    return outcome.skipped[0].reason


@pytest.mark.parametrize("kind", ["tensor", "memref"])
@pytest.mark.parametrize(
    ("shape", "words"),
    [
        (f"0x{HUGE}xf32", f"{HUGE} with each size of 0 taken for 1, exceeds the limit"),
        (f"?x{HUGE}x0xi8", f"{HUGE} with each size of 0 taken for 1, exceeds the limit"),
        (f"0x{HUGE // 4}xvector<4xi1>", f"{HUGE} with each size of 0 taken for 1, exceeds"),
        ("1x" * 70 + "f32", "exceeds the limit of 31"),
    ],
)
def test_an_input_that_cannot_be_made(kind, shape, words):
    assert words in reason_for(taking(f"{kind}<{shape}>"))


@pytest.mark.parametrize(
    ("type", "words"),
    [
        (f"tensor<0x{HUGE // 16}xvector<4xi1>>", "too large even for an empty array"),
        (f"memref<0x{HUGE // 16}xvector<4xi1>>", "too large even for an empty array"),
        (f"memref<{2**40}xf32, strided<[0]>>", f"needs {2**40} bytes"),
        (f"memref<{'1x' * 64}f32>", "has 64 dims"),
    ],
)
def test_a_result_that_cannot_be_kept(type, words):
    op = "tensor.empty" if type.startswith("tensor") else "memref.alloc"
    text = f"func.func @main() -> {type} {{ %r = {op}() : {type} return %r : {type} }}"
    assert words in reason_for(text)


def test_an_empty_input_of_a_usual_shape_is_compared():
    assert compare(taking("tensor<0x1000xf32>"), taking("memref<0x1000xf32>"))


def test_a_second_side_whose_input_cannot_be_made():
    outcome = compare(taking("memref<2x2xf32, strided<[4, 1]>>"), taking(f"memref<{HUGE}xf32>"))
    assert f"elements of 'memref<{HUGE}xf32>' exceeds the limit" in outcome.skipped[0].reason


@pytest.mark.parametrize(
    ("type", "given", "words"),
    [
        (DIVIDING, np.zeros(4, "f"), "divides by zero"),
        (DIVIDING.replace("floordiv 0", "mod 2"), np.zeros(4, "f"), "two elements one address"),
        (f"tensor<0x{2**60}xi8>", np.zeros((0, 2**60), "i1"), "too large even for an empty array"),
        ("tf32", 1.0, "is not made of plain numbers"),
        ("complex<f16>", 1.0, "is not made of plain numbers"),
    ],
)
def test_a_given_input_that_cannot_be_held(type, given, words):
    assert words in reason_for(taking(type), inputs=[given])


def test_an_argument_whose_layout_divides_by_zero():
    with pytest.raises(InvalidArgumentError, match=r"argument 1 of @main .* divides by zero"):
        run(taking(DIVIDING), np.zeros(4, "f"))
