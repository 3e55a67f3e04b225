import pytest

from memrefkit.cli.main import run


@pytest.mark.parametrize(
    ("op", "types"),
    [
        (
            "memref.subview %a[0, 2, 0] [1, 8, 4] [1, 1, 1] : memref<8x16x4xf32>",
            ["1x8x4xf32, strided<[64, 4, 1], offset: 8>", "8x4xf32, strided<[4, 1], offset: 8>"],
        ),
        (
            "%t = subview %a[%i] [%n] [2] : memref<?xf32, 1> to memref<4xi8>",
            ["?xf32, strided<[2], offset: ?>, 1"],
        ),
        ("memref.collapse_shape %a [[0, 1]] : memref<4x?xf32> into", ["?xf32"]),
        (
            "memref.expand_shape %a [[0, 1]] output_shape [%n, 4] : memref<?xf32, strided<[2]>>",
            ["?x4xf32, strided<[8, 2]>"],
        ),
        (
            "!t = memref<2x3xf32>\nmemref.transpose %a (i, j) -> (j, i) : !t // why",
            ["3x2xf32, strided<[1, 3]>"],
        ),
        (
            "memref.reinterpret_cast %a to offset: [1], sizes: [2], strides: [%s] : memref<*xf32>",
            ["2xf32, strided<[?], offset: 1>"],
        ),
    ],
)
def test_result_types(capsys, op, types):
    assert run(["infer", op]) == 0
    assert capsys.readouterr().out.splitlines() == [f"memref<{type}>" for type in types]


@pytest.mark.parametrize(
    ("op", "phrase"),
    [
        ("memref.subview %a[2] [4] [1] : memref<4xf32>", "the size can be at most 2"),
        ("memref.subview %a[0] [-4] [1] : memref<4xf32>", "non-negative"),
        ("memref.subview %a[0] [4] [1] : memref<4x4xf32>", "1 entry, should be 2"),
        ("memref.subview %a[0] [4] : memref<4xf32>", "<op>:1:25: error[syntax]"),
        ("memref.subview %a[0] [4] [1] : tensor<4xf32>", "invalid kind of type"),
        ("memref.collapse_shape %a [[0, 1]] : memref<4x4xf32, strided<[8, 1]>>", "do not touch"),
        ("memref.collapse_shape %a [[0, 5]] : memref<4x4xf32>", "names the dims [0, 5]"),
        ("memref.expand_shape %a [[0, 1]] : memref<4xf32>", "output_shape"),
        ("memref.cast %a : memref<4xf32>", "is a choice"),
        ("", "expected one of"),
    ],
)
def test_refusals(capsys, op, phrase):
    assert run(["infer", op]) == 1
    output, errors = capsys.readouterr()
    assert phrase in errors
    assert not output
    assert "memref<i1>" not in errors


def test_many_unit_dims_are_cut_short(capsys):
    op = f"memref.subview %a{[0] * 40} {[1] * 40} {[1] * 40} : memref<{'2x' * 40}f32>"
    assert run(["infer", op]) == 0
    assert "the first 256" in capsys.readouterr().err
