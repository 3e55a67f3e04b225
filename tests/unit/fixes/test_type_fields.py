import itertools

import pytest

from memrefkit.fixes.written_types.fields import type_edits
from memrefkit.fixes.written_types.maps import in_spelling_of
from memrefkit.ir.source import Source, Span
from memrefkit.parsing import parse_type
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.places import parsed_node

SPELLINGS = [
    "memref<f32>",
    "memref<f32, strided<[], offset: 3>>",
    "memref<*xf32>",
    "memref<*xi8, 2>",
    "memref<0x4xf32>",
    "memref<4x?xf32, 0>",
    "memref < 4 x 4 x f32 , strided < [ 0x10 , -1 ] , offset : ? > , 1 : i32 >",
    "memref<4x4xf32, // 9, [3]\n strided<[8, // 7]\n 1]>>",
    "memref<4x4xf32, offset: 2, strides: [8,\n 1], 3>",
    "memref<4x4xvector<2x2xf32>, #gpu.address_space<workgroup>>",
    "memref<4x4xf32, affine_map<(i, j) -> (i, j)>>",
    "memref<4x4xf32, affine_map<(i, j) -> (j, i)>, {a = 1, b = 2}>",
    "memref<4x4xf32, affine_map<(i, j)[s] -> (8 * i + j + s)>>",
    "memref<4x4xf32, strided<[9, 1]>, strided<[8, 2]>>",
    "memref<2xmemref<4xf32, strided<[2]>>, strided<[3]>>",
]


def edited(text, wanted):
    node = parsed_node("type", Span(Source(f": {text} "), 2, 2 + len(text)))
    return apply_edits(f": {text} ", type_edits(node, parse_type(text), wanted))[2:-1]


def test_any_spelling_becomes_any_type():
    for text, other in itertools.product(SPELLINGS, repeat=2):
        wanted = parse_type(other)
        assert parse_type(edited(text, wanted)) == wanted, (text, other)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("strided< [9,0x1] ,offset:3>", "strided< [8,0x1] ,offset:3>"),
        ("offset: 4, strides: [8, 1]", "offset: 3, strides: [8, 1]"),
        ("strided<[8,1]>", "strided<[8,1], offset: 3>"),
        ("affine_map<(i,j) -> (9*i+j+3)>", "affine_map<(i,j) -> (8*i+j+3)>"),
        ("affine_map<(i,j) -> (j + i*8)>", "affine_map<(i,j) -> (j + i*8 + 3)>"),
        ("affine_map<(i,j) -> (i + j + 3)>", "affine_map<(i,j) -> (i * 8 + j + 3)>"),
        ("affine_map<(i,j) -> (j + -2 * i)>", "affine_map<(i,j) -> (j + 8 * i + 3)>"),
        ("affine_map<(i,j)[s] -> (i*s + j)>", "affine_map<(d0, d1) -> (d0 * 8 + d1 + 3)>"),
    ],
)
def test_only_the_wrong_number_changes(before, after):
    text = f"memref<4 x 4 x f32, {before}>"
    wanted = parse_type("memref<4x4xf32, strided<[8, 1], offset: 3>>")
    wanted = in_spelling_of(parse_type(text), wanted)
    assert edited(text, wanted) == f"memref<4 x 4 x f32, {after}>"
