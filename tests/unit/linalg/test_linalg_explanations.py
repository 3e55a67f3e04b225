import random
import re

import pytest

from support.mutants import mutant
from support.oracle import ROOT
from support.reports import explained

# Each case is an op's operand types, the op, the text to underline, and words of what is said.
CASES = [
    (
        ["memref<8x4xf32>", "memref<5x16xf32>", "memref<8x16xf32>"],
        "linalg.matmul ins(%a, %b : {0}, {1}) outs(%c : {2})",
        "5",
        ["is 5, should be 4", "loop d2 runs over dim 1 of %a", "over dim 0 of %b"],
    ),
    (
        ["memref<8xf32>", "memref<3xf32>", "memref<7xf32>"],
        "linalg.conv_1d ins(%a, %b : {0}, {1}) outs(%c : {2})",
        "8",
        ["should be at least 9", "d0 + d1 is 8 at d0 = 6 and d1 = 2", "dim 0 of %b"],
    ),
    (
        ["memref<2x3xf32>", "memref<6xf32>"],
        "linalg.copy ins(%a : {0}) outs(%b : {1})",
        "2x3",
        ["rank is 2, should be 1", "(d0) -> (d0)"],
    ),
    (
        ["tensor<2x?xf32>", "tensor<3x2xf32>"],
        "%r = linalg.transpose ins(%a : {0}) outs(%b : {1}) permutation = [1, 0]",
        "3",
        ["should be ?", "cast one of the two"],
    ),
    (
        ["memref<4xf16>", "memref<4xf32>", "memref<4xf32>"],
        "linalg.add ins(%a, %b : {0}, {1}) outs(%c : {2})",
        "f16",
        ["the body that 'linalg.add' implies"],
    ),
    (
        ["i32", "memref<4xf32>"],
        "linalg.fill ins(%a : {0}) outs(%b : {1})",
        "i32",
        ["before release 22"],
    ),
    (
        ["tensor<9x6xf32>", "tensor<6x2x4xf32>"],
        "%r = linalg.pack %a outer_dims_perm = [1, 0] inner_dims_pos = [0] inner_tiles = [4] "
        "into %b : {0} -> {1}",
        "2",
        ["counts the tiles of dim 0 of %a: 9 ceildiv 4"],
    ),
    (
        ["tensor<9xf32>", "tensor<3x4xf32>"],
        "%r = linalg.pack %a inner_dims_pos = [0] inner_tiles = [4] into %b : {0} -> {1}",
        "9",
        ["do not divide 9", "padding_value"],
    ),
    (
        ["tensor<4xf32>", "tensor<4xf32>"],
        "%r = linalg.exp ins(%a : {0}) outs(%b : {1}) -> tensor<?xf32>",
        "tensor<?xf32>",
        ["should be tensor<4xf32>", "copy of %b"],
    ),
]


@pytest.mark.parametrize(("types", "statement", "underlined", "words"), CASES)
def test_an_error_names_the_dim_and_what_ties_it(types, statement, underlined, words):
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abc", types, strict=False))
    (error,) = explained(f"func.func @f({arguments}) {{\n{statement.format(*types)}\nreturn\n}}")
    said = "\n".join([error.label.message, *error.explanation, *error.help])
    assert error.label.span.text == underlined
    assert [one for one in words if one not in said] == []


def test_every_wrong_size_is_explained():
    text = (ROOT / "tests" / "lit" / "linalg" / "ops.mlir").read_text()
    aliases = "".join(re.findall(r"^#.*\n", text, re.M))
    samples = re.findall(r"^func\.func.*?^}\n", text, re.M | re.S)
    chance, count = random.Random(0), 0
    for _ in range(800):
        for error in explained(aliases + mutant(chance.choice(samples), "linalg", chance)):
            if "inferred input/output" in error.message:
                count += 1
                assert "should be" in error.label.message and error.explanation
    assert count > 30
