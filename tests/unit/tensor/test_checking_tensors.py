"""The bug rules on tensors, held to real runs; and explanations, fixes and inference."""

import io
import os
import random
import re
from pathlib import Path

import pytest

import memrefkit as mk
from memrefkit.rules.engine import PROVED, UNDECIDED
from memrefkit.runtime import ExecutionError, run
from support.findings import analyse
from support.fixing import findings, new_text, old_text, repaired
from support.line_breaks import layouts, without_comments
from support.tensor_programs import TensorProgram

_PROGRAMS = int(os.environ.get("MEMREFKIT_PROGRAMS", "40"))


def _fault_of(text):
    try:
        run(text, output=io.StringIO())
    except ExecutionError as error:
        return error.diagnostic
    return None


def test_right_programs_are_proved():
    chance = random.Random(0)
    for _ in range(_PROGRAMS // 4):
        found, counts = analyse(text := TensorProgram(chance).text)
        assert not found, text
        assert counts[PROVED], text
        assert not counts[UNDECIDED], text


def test_a_changed_index_gives_no_false_alarm_and_no_false_proof():
    chance, reported = random.Random(1), 0
    for _ in range(_PROGRAMS):
        program = TensorProgram(chance, steps=3)
        text = program.text
        spots = list(re.finditer(r"%v\d+ = arith.constant (\d+) : index", text))
        spot = chance.choice(spots[: len(spots) // 2])
        number = int(spot[1]) + chance.choice([-1, 1, 2])
        text = f"{text[: spot.start(1)]}{number}{text[spot.end(1) :]}"
        (found, counts), fault = analyse(text), _fault_of(text)
        assert fault or not found, f"{found}\n{text}"
        if (
            fault
            and fault.rule == "out-of-bounds"
            and not re.search("dim -?\\d+,|padding", fault.message)
        ):
            assert found or counts[UNDECIDED], f"{fault}\n{text}"
        reported += bool(found)
    assert reported > _PROGRAMS // 8


def _function(body):
    return f"func.func @f(%t: tensor<4x6xf32>, %i: index, %x: f32) {{\n{body}\nreturn\n}}\n"


@pytest.mark.parametrize(
    "body",
    [
        """%s = tensor.extract_slice %t[0, %i] [2, 3] [1, 1]
          : tensor<4x6xf32> to tensor<«3x2|2x3»xf32>
        %u = tensor.insert %x into %s[%i, %i] : tensor<«3x2|2x3»xf32>
        %r = affine.for %j = 0 to 2 iter_args(%v = %u) -> tensor<«3x2|2x3»xf32> {
          affine.yield %v : tensor<«3x2|2x3»xf32>
        }""",
        "%s = tensor.extract_slice %t[0, 0] [1, %i] [1, 1] : tensor<4x6xf32> to tensor<«6|?»xf32>",
        "%c = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<«10|24»xf32>",
        "%c = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<24x«i8|f32»>",
        """%p = tensor.pad %t low[1, 0] high[1, %i] { ^bb0(%a: index, %b: index):
          tensor.yield %x : f32 } : tensor<4x6xf32> to tensor<«5|6»x9xf32>""",
    ],
)
def test_a_wrong_result_type_is_fixed_with_all_that_follows(body):
    assert repaired(old_text(_function(body)))[0] == new_text(_function(body))


@pytest.mark.parametrize(
    ("op", "marked", "words"),
    [
        (
            "tensor.extract_slice %t[3, 0] [2, 6] [1, 1] : tensor<4x6xf32> to tensor<2x6xf32>",
            "2",
            "3 + (2-1)*1 = 4 >= 4",
        ),
        (
            "tensor.insert_slice %t into %t[0, 0] [4, 5] [1, 1] "
            ": tensor<4x6xf32> into tensor<4x6xf32>",
            "6",
            "the shape is the sizes [4, 5]",
        ),
        ("tensor.cast %t : tensor<4x6xf32> to tensor<?x7xf32>", "7", "a cast moves no data"),
        ("tensor.extract %t[%i] : tensor<4x6xf32>", "[%i]", "the tensor has rank 2"),
        (
            "tensor.concat dim(0) %t, %t : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<9x6xf32>",
            "9",
            "4 + 4 = 8",
        ),
        ("bufferization.to_buffer %t : tensor<4x6xf32> to memref<4x?xf32>", "?", "keeps the size"),
    ],
)
def test_an_error_marks_the_field_and_shows_the_arithmetic(op, marked, words):
    (error,) = findings(_function(f"%r = {op}"))
    assert error.label.span.text == marked
    assert words in "\n".join(error.explanation)


def test_types_give_those_of_their_views():
    type = mk.TensorType([4, mk.DYNAMIC, 6], mk.F32)
    assert str(type[1, :, 2:]) == "tensor<?x4xf32>"
    assert str(type.collapse([[0], [1, 2]]).expand([[0, 1], [2]], [2, 2, mk.DYNAMIC])) == (
        "tensor<2x2x?xf32>"
    )
    assert type.dropped_dims([0] * 3, [1, 1, 6], [1] * 3, type.with_shape([1, 6])) == (1,)
    assert str(type.cast_conflict(type.with_shape([5, 1, 6]))).startswith("the size of dim 0 is 4")
    with pytest.raises(mk.VerifyError, match="out-of-bounds"):
        type.subview([3, 0, 0], [2, 1, 1])


def test_built_ops_verify():
    from memrefkit.dialects import bufferization, tensor

    module = mk.parse(_function(""))
    end = module.walk("func.return")[0]
    t, i, x = end.parent.arguments

    def add(op):
        return next(iter(end.parent.insert(op, before=end).results), None)

    row = add(tensor.ExtractSliceOp.build(t, [i, 0], [1, 6], drop=[0]))
    add(tensor.InsertSliceOp.build(row, t, [0, 0], [1, 6]))
    add(tensor.InsertOp.build(add(tensor.ExtractOp.build(row, [i])), t, [i, i]))
    flat = add(
        tensor.CollapseShapeOp.build(add(tensor.PadOp.build(t, [1, 0], [0, i], x)), [[0, 1]])
    )
    add(tensor.ExpandShapeOp.build(flat, [[0, 1]], [add(tensor.DimOp.build(flat, i)), 1]))
    add(tensor.ConcatOp.build([row, add(tensor.SplatOp.build(x, [i]))], 0))
    points = add(tensor.FromElementsOp.build([i, i], [2, 1]))
    add(tensor.ScatterOp.build(add(tensor.GatherOp.build(t, points, [0])), t, points, [0]))
    empty = add(tensor.EmptyOp.build([i, 6], mk.F32))
    add(tensor.BitcastOp.build(add(tensor.CastOp.build(empty, t.type)), mk.I32))
    buffer = add(bufferization.ToBufferOp.build(t, mk.MemRefType([4, 6], mk.F32)))
    own = add(bufferization.CloneOp.build(buffer))
    add(bufferization.MaterializeInDestinationOp.build(t, own))
    add(bufferization.AllocTensorOp.build(t.type, copy=add(bufferization.ToTensorOp.build(own))))
    add(bufferization.DeallocOp.build([], [], [own]))
    assert module.verify() == []
    assert mk.parse(str(module)).verify() == []


_OLD = """func.func @f(%m: memref<?x4xf32, 1>, %n: index) {
  %i = «linalg.init_tensor [2, %n]|tensor.empty(%n)» : tensor<2x?xf32>
  %t = bufferization.to_tensor %m restrict : memref<?x4xf32, 1>«| to tensor<?x4xf32>»
  %a = bufferization.«to_memref|to_buffer» %t : «|tensor<?x4xf32> to »memref<?x4xf32>
  %b = bufferization.«to_memref|to_buffer» %t : tensor<?x4xf32>
    to memref<?x4xf32>
  %c = «memref.buffer_cast|bufferization.to_buffer» %t : «|tensor<?x4xf32> to »memref<?x4xf32>
  %d = «memref.tensor_load|bufferization.to_tensor» %c : memref<?x4xf32>«| to tensor<?x4xf32>»
  «|%c0 = arith.constant 0 : index
  %dim = tensor.dim %t, %c0 : tensor<?x4xf32>
  »%e = tensor.expand_shape %t [[0], [1, 2]]«| output_shape [%dim, 2, 2]»
    : tensor<?x4xf32> into tensor<?x2x2xf32>
  %f = «linalg.tensor_collapse_shape|tensor.collapse_shape» %t [[0, 1]]
    : tensor<?x4xf32> into tensor<?xf32>
  return
}
"""


def test_older_forms_are_read_and_upgraded():
    old, new = old_text(_OLD), new_text(_OLD)
    assert {one.rule for one in findings(old)} == {"old-spelling"}
    assert str(mk.parse(old)) == str(mk.parse(new))
    assert repaired(old)[0] == new
    assert findings(new) == []


@pytest.mark.parametrize("dialect", ["tensor", "bufferization"])
def test_line_breaks_change_nothing(dialect):
    text = without_comments((Path(__file__).parents[2] / "lit" / dialect / "ops.mlir").read_text())
    for name, other in layouts(text, random.Random(0)):
        assert str(mk.parse(other)) == str(mk.parse(text)), name


def test_an_update_that_declares_no_effects_may_write_anything():
    @mk.register_op
    class UpdateOp(mk.DestinationStyle):
        name = "mine.update"
        dest, result = mk.Operand(mk.RANKED_TENSOR), mk.Result()
        destinations = property(lambda self: [self.dest])

    body = """%e = tensor.empty() : tensor<f32>
    %u = "mine.update"(%e) : (tensor<f32>) -> tensor<f32>
    %new = tensor.extract %u[] : tensor<f32>
    %sum = arith.addf %new, %x : f32"""
    assert analyse(_function(body))[0] == []
    (found,), _ = analyse(_function(body.replace("extract %u", "extract %e")))
    assert found.rule == "uninitialized-read"
