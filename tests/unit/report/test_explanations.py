import random
import re

import pytest

from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.builtin.memref_type import MemRefType, StridedLayout
from memrefkit.ir.builtin.types import F32
from memrefkit.ir.source import Source
from memrefkit.layout.dynamic import DYNAMIC
from support.differential import their_outcomes
from support.reports import explained

GRID = "memref<8x16xf32>"
TILE = "memref<4x4xf32, strided<[16, 1], offset: 20>>"
ARGUMENTS = f"%m: {GRID}, %t: {TILE}, %p: memref<256xi8>, %n: index, %k: i32"
PRELUDE = "func.func private @any(memref<?x?xf32>)\nfunc.func private @small(memref<4x4xf32>)\n"


def program(body, arguments=ARGUMENTS):
    return f"{PRELUDE}func.func @f({arguments}) {{\n{body}\nreturn\n}}\n"


# Each case is an op, the text to underline, and words of what is said about it.
CASES = [
    (
        f"%r = memref.subview %m[0, 0] [4, 4] [2, 1] : {GRID} to memref<4x4xf32, strided<[2, 1]>>",
        "2",
        ["stride of dim 0 is 2, should be 32", "[16, 1] times the steps [2, 1] = [32, 1]"],
    ),
    (
        f"%r = memref.subview %t[%n, 1] [1, 2] [1, 1] : {TILE} to memref<2xf32, strided<[1]>>",
        "strided<[1]>",
        ["20 (the source's) + %n*16 + 1*1 = ?; dim 0 is dropped", "strided<[1], offset: ?>>"],
    ),
    (
        f"%r = memref.subview %m[0, 0] [%n, 4] [1, 1] : {GRID} to memref<7x4xf32>",
        "7",
        ["a size that is a value is ?", "write memref<?x4xf32, strided<[16, 1]>>"],
    ),
    (
        f"%r = memref.subview %m[0, 0] [3, 4] [16, 2] : {GRID} to "
        "memref<3x4xf32, strided<[16, 2]>>",
        "[16, 2]",
        ["not strides in memory", "write the steps [1, 2] and keep the type"],
    ),
    (
        f"%r = memref.subview %m[0, 0] [3, 4] [16, 1] : {GRID} to "
        "memref<3x4xf32, strided<[256, 1]>>",
        "[16, 1]",
        ["write the steps [1, 1] and the type memref<3x4xf32, strided<[16, 1]>>"],
    ),
    (
        f"%r = memref.subview %m[2, 0] [7, 1] [1, 1] : {GRID} to "
        "memref<7xf32, strided<[16], offset: 32>>",
        "7",
        ["2 + (7-1)*1 = 8 >= 8", "at most 6", "to stop before index 7, write 5"],
    ),
    (
        f"%r = memref.subview %m[1] [4] [1] : {GRID} to memref<4xf32>",
        "[1]",
        ["1 entry, should be 2"],
    ),
    (
        f"%r = memref.collapse_shape %t [[0, 1]] : {TILE} into memref<16xf32>",
        "16",
        ["dims 0 and 1 do not touch", "a gap of 12 elements", "collapse that into memref<16xf32>"],
    ),
    (
        f"%r = memref.collapse_shape %m [[1, 0]] : {GRID} into memref<128xf32>",
        "[[1, 0]]",
        ["write the groups [[0, 1]]"],
    ),
    (
        f"%r = memref.collapse_shape %m [[0, 1], []] : {GRID} into memref<128x1xf32>",
        "[[0, 1], []]",
        ["then expand that with [[0, 1]] output_shape [128, 1]"],
    ),
    (
        f"%r = memref.expand_shape %t [[0, 1], [2]] output_shape [2, 2, 4] : {TILE} into "
        "memref<2x2x4xf32, strided<[8, 16, 1], offset: 20>>",
        "8",
        ["[2*16, 16] = [32, 16]"],
    ),
    (
        f"%r = memref.expand_shape %m [[0], [1, 2]] output_shape [8, 3, 5] : {GRID} into "
        "memref<8x3x5xf32>",
        "8x3x5",
        ["3*5 = 15 in dims 1 and 2, but the source has 16"],
    ),
    (
        f"%r = memref.expand_shape %m [[0], [1, 2]] output_shape [8, 2, 8] : {GRID} into "
        "memref<8x4x4xf32>",
        "2",
        ["write output_shape [8, 4, 4]", "write memref<8x2x8xf32>"],
    ),
    (
        f"%r = memref.transpose %m (i, j) -> (j, i) : {GRID} to memref<16x8xf32>",
        "memref<16x8xf32>",
        ["[16, 1] in the order [1, 0] = [1, 16]"],
    ),
    (
        f"%r = memref.reinterpret_cast %m to offset: [%n], sizes: [4], strides: [1] : {GRID} to "
        "memref<4xf32, strided<[1], offset: 3>>",
        "3",
        ["`offset: [%n]`", "write memref<4xf32, strided<[1], offset: ?>>"],
    ),
    (
        "%r = memref.view %p[%n][] : memref<256xi8> to memref<3x5xf32, strided<[8, 1]>>",
        "strided<[8, 1]>",
        ["view it as memref<3x8xf32>", "subview [0, 0] [3, 5] [1, 1]"],
    ),
    (
        "%r = memref.view %p[%n][] : memref<256xi8> to memref<4xf32, strided<[1], offset: 2>>",
        "strided<[1], offset: 2>",
        ["add 2*4 = 8 bytes to the shift"],
    ),
    (
        f"%r = memref.cast %t : {TILE} to memref<?x?xf32, strided<[?, 1], offset: 21>>",
        "21",
        ["but the source's is 20", "write memref<?x?xf32, strided<[?, 1], offset: 20>>"],
    ),
    (f"%r = memref.cast %m : {GRID} to memref<8x16xf32, 3>", "3", ["memref.memory_space_cast"]),
    (f"memref.copy %m, %t : {GRID} to {TILE}", "4", ["a subview of %m with the sizes [4, 4]"]),
    (f"call @any(%m) : ({GRID}) -> ()", "8", ["cast it first, which is safe"]),
    (f"call @any(%t) : ({TILE}) -> ()", "20", ["but @any takes 0", "and cast %t to that"]),
    (f"call @small(%t) : ({TILE}) -> ()", "20", [f"change the parameter of @small to {TILE}"]),
    (
        "%r = memref.load %t[%n, %n] : memref<4x4xf32, strided<[16, 1], offset: 2>>",
        "2",
        ["offset is 2, but %t has 20", f"write {TILE}"],
    ),
    (f"%r = memref.load %m[%k, %n] : {GRID}", None, ["arith.index_cast %k : i32 to index"]),
    (f"%r = memref.load %m[%n] : {GRID}", "[%n]", ["rank 2"]),
    ("%r = memref.alloc(%n) : memref<4xf32>", "(%n)", ["one size operand for each ?"]),
]


def said(diagnostic):
    return "\n".join([diagnostic.label.message, *diagnostic.explanation, *diagnostic.help])


@pytest.mark.parametrize(("op", "field", "phrases"), CASES)
def test_the_field_and_the_reason(op, field, phrases):
    (diagnostic,) = explained(program(op))
    assert (diagnostic.label.span and diagnostic.label.span.text) == field
    for phrase in phrases:
        assert phrase in said(diagnostic)


@pytest.mark.parametrize(
    "op",
    [
        f"%r = memref.subview %m[0, 0] [3, 4] [16, 1] : {GRID} to "
        "memref<3x4xf32, strided<[16, 1]>>",
        f"%r = memref.subview %m[6, 0] [4, 4] [1, 1] : {GRID} to memref<4x4xf32>",
        f"%r = memref.subview %m[0, 0] [4, 4] [-1, 1] : {GRID} to memref<4x4xf32>",
        "%c = arith.constant 6 : index\n"
        f"%r = memref.subview %m[%c, 0] [4, 4] [1, 1] : {GRID} to memref<4x4xf32>",
        f"%r = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [99] : {GRID} to "
        "memref<4xf32>",
    ],
)
def test_no_type_is_offered_that_would_be_out_of_bounds(op):
    (diagnostic,) = explained(program(op))
    assert diagnostic.help
    assert "write memref" not in said(diagnostic)


def test_a_view_of_a_wrong_view_is_advised_from_the_true_type():
    _, second = explained(
        program(
            f"%a = memref.subview %m[1, 4] [4, 4] [1, 1] : {GRID} to memref<4x4xf32>\n"
            "%b = memref.subview %a[1, 0] [2, 2] [1, 1] : memref<4x4xf32> to memref<2x2xf32>"
        )
    )
    assert second.help[0].endswith("then write memref<2x2xf32, strided<[16, 1], offset: 36>>")


def test_a_cast_that_hides_gaps_is_not_called_safe():
    padded = "memref<4x4xf32, strided<[8, 1]>>"
    (diagnostic,) = explained(program(f"call @any(%a) : ({padded}) -> ()", f"%a: {padded}"))
    assert "safe" not in said(diagnostic)
    assert "a cast would verify, but reach the wrong elements" in said(diagnostic)


def random_type(chance, shape):
    numbers = [1, 1, 2, 4, 8, 16, -1, 0, DYNAMIC]
    layout = StridedLayout([chance.choice(numbers) for _ in shape], chance.choice([0, 3, DYNAMIC]))
    return MemRefType(shape, F32, chance.choice([None, layout]))


def random_view(chance):
    """The source type, and an op on `%a` up to its result type, and a result that is near."""

    def numbers(count, *choices):
        return [chance.choice([*choices, DYNAMIC]) for _ in range(count)]

    def mixed(entries):
        return str(entries).replace("?", "%n")

    rank = chance.randint(1, 3)
    shape = numbers(rank, 1, 2, 4, 8, 8)
    kind = chance.choice(
        ["subview"] * 3 + ["collapse", "expand", "transpose", "reinterpret", "cast"]
    )
    sizes, steps = numbers(rank, 0, 1, 1, 2, 4), numbers(rank, 1, 1, 1, 2, 8, -1)
    word, cut = "to", chance.randint(1, rank)
    groups = [group for group in (list(range(cut)), list(range(cut, rank))) if group]
    result = shape
    if kind == "subview":
        op = f"subview %a{mixed(numbers(rank, 0, 0, 1, 2))} {mixed(sizes)} {mixed(steps)}"
        result = [size for size in sizes if size != 1 or chance.random() < 0.5]
    elif kind == "reinterpret":
        op = f"reinterpret_cast %a to offset: [1], sizes: {mixed(sizes)}, strides: {mixed(steps)}"
        result = sizes
    elif kind == "transpose":
        order = chance.sample(range(rank), rank)
        names = [", ".join(f"d{dim}" for dim in dims) for dims in (range(rank), order)]
        op, result = f"transpose %a ({names[0]}) -> ({names[1]})", [shape[dim] for dim in order]
    elif kind == "cast":
        op = "cast %a"
    else:
        word, flat = "into", list(MemRefType(shape, F32).collapse(groups).shape)
        op, result = f"collapse_shape %a {groups}", flat
        if kind == "expand":
            op, shape, result = f"expand_shape %a {groups} output_shape {mixed(shape)}", flat, shape
    if chance.random() < 0.2:
        result = numbers(chance.randint(0, 3), 1, 2, 4, 8)
    source = random_type(chance, shape)
    return source, f"%r = memref.{op} : {source} {word}", random_type(chance, result)


@pytest.mark.oracle
def test_mlir_takes_every_type_that_is_advised():
    chance, mended = random.Random(4), []
    for _ in range(1500):
        source, op, result = random_view(chance)
        arguments = f"%a: {source}, %n: index"
        for diagnostic in explained(program(f"{op} {result}", arguments)):
            assert diagnostic.label, diagnostic
            advice = "\n".join(diagnostic.help)
            pattern = r"(?:write|takes|kept,|dropped,) (memref<[^<>]*(?:<[^<>]*>)?>)"
            mended += [program(f"{op} {type}", arguments) for type in re.findall(pattern, advice)]
    assert len(mended) > 500
    outcomes = zip(mended, their_outcomes(mended), strict=True)
    assert [(text, outcome) for text, outcome in outcomes if outcome.startswith("error")] == []


@pytest.mark.oracle
def test_mlir_takes_the_other_forms_that_are_advised():
    empty = f"%r = memref.subview %m[8, 0] [0, 16] [1, 1] : {GRID} to "
    (diagnostic,) = explained(program(f"{empty}memref<0x16xf32, strided<[16, 1], offset: 128>>"))
    advised = diagnostic.help[0].rpartition("result type ")[2]
    dense, plain = "memref<2x2xf32, strided<[2, 1]>>", "memref<2x2xf32>"
    arguments = f"%d: {dense}, %s: memref<1xindex>, {ARGUMENTS}"
    reshape = "%r = memref.reshape {}(%s) : ({}, memref<1xindex>) -> memref<4xf32>"
    (diagnostic,) = explained(program(reshape.format("%d", dense), arguments))
    assert f"sound, but MLIR 22 refuses it; memref.cast %d to {plain} first" in said(diagnostic)
    bodies = [
        f"%c = arith.constant 8 : index\n{empty.replace('[8,', '[%c,')}{advised}",
        f"%c = memref.cast %d : {dense} to {plain}\n{reshape.format('%c', plain)}",
    ]
    outcomes = their_outcomes([program(body, arguments) for body in bodies])
    assert [outcome.lstrip()[:6] for outcome in outcomes] == ["module"] * 2


@pytest.mark.parametrize(
    ("view", "result"),
    [
        ("memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [2] : {} to", "4xf32"),
        ("vector.type_cast %a : {} to", "8xvector<2xf32>"),
        ("memref.cast %a : {} to", "4x2xf32"),
        ("memref.memory_space_cast %a : {} to", "4x2xf32, 1"),
    ],
)
def test_a_tensor_that_is_used_as_a_memref(view, result):
    body = f"""%r = {view.format("memref<8x2xf32>")} memref<{result}>
    %s = memref.subview %r[1] [2] [1] : memref<{result}> to memref<2xf32>"""
    found = check_source(Source(program(body, "%a: tensor<8x2xf32>")), DEFAULT_RULES).diagnostics
    assert any("expects different type than prior uses" in one.message for one in found)


@pytest.mark.parametrize("rows, written", [("?", "8"), ("4", "?")])
def test_the_label_is_at_the_size_that_the_op_refuses(rows, written):
    part = f"tensor<{rows}x3xf32>"
    body = f"%r = tensor.concat dim(0) %a, %a : ({part}, {part}) -> tensor<{written}x5xf32>"
    (error,) = explained(program(body, f"%a: {part}"))
    assert (error.label.span.text, error.label.message) == ("5", "size of dim 1 is 5, should be 3")
