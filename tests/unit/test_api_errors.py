"""The errors that no text can cause, only a call from Python."""

import pytest

import memrefkit as mk
import support.user_ops  # noqa: F401 - it registers `user.mirror`
from memrefkit.dialects import affine, arith, bufferization, gpu, index, linalg, memref, tensor
from memrefkit.dialects import vector as vectors
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import FloatAttr, StringAttr, number_attribute
from memrefkit.ir.builtin.dense import DenseElementsAttr, dense_attribute
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32, FloatType, IntegerType, TensorType, scalar_type
from memrefkit.layout.dynamic import DYNAMIC

MATRIX = mk.parse_type("memref<2x3xf32>")
TILED = mk.parse_type("memref<4xi8, affine_map<(i) -> (i mod 2)>>")
UNIT_DIMS = mk.parse_type("memref<2x4x2xi8, strided<[?, 1, ?]>>")
TENSOR = mk.parse_type("tensor<2x3xf32>")
TEXTS = mk.parse_type("tensor<1x!my.text>")
WHOLE = [0, 0], [2, 3], [1, 1]
CELL = [0, 0], [1, 1], [1, 1]


def with_layout(layout):
    return mk.parse_type(f"memref<4xf32, {layout}>")


def texts():
    return dense_attribute('"a"', TEXTS)


OF_TYPES = {
    "signedness must be '', 's' or 'u', not 'x'": lambda: IntegerType(8, "x"),
    "'f33' is not a floating-point type": lambda: FloatType("f33"),
    "expected non-function type": lambda: scalar_type("byte"),
    "expected integers or DYNAMIC as sizes, but got ['2']": lambda: MemRefType(["2"], F32),
    "expected sizes to fit in 64 bits": lambda: MemRefType([2**63], F32),
    "invalid memref size": lambda: MemRefType([-1], F32),
    "rank exceeds the limit of 1000": lambda: MemRefType([1] * 1001, F32),
    "expected a strided layout or an affine map, but got 3": lambda: MemRefType([2], F32, 3),
    "expected a memref type, but got 3": lambda: MATRIX.cast_conflict(3),
    f"base type '{TILED}' is not strided": lambda: TILED.strides,
    "the meaning of the layout #my.tiles is not known": lambda: (
        with_layout("#my.tiles, 1").affine_map
    ),
    "expected 2 indices, but got 1": lambda: MATRIX.address([0]),
    "index 3 is out of bounds for dim 1 of size 3": lambda: MATRIX.address([0, 3]),
    "the layout (d0) -> (d0, d0) does not map to one address": lambda: with_layout(
        "affine_map<(i) -> (i, i)>"
    ).address([0]),
    "the layout (d0) -> (d0 mod 0) divides by zero": lambda: with_layout(
        "affine_map<(i) -> (i mod 0)>"
    ).address([0]),
    "expected 2 offset values, got 1": lambda: MATRIX.subview([0], [2, 3], [1, 1]),
    "cannot drop dim 2 of a subview of rank 2": lambda: MATRIX.subview(*CELL, [2]),
    "cannot drop dim 1, whose size is 3 and not 1": lambda: MATRIX.subview(*WHOLE, [1]),
    "the dims to drop, [0, 0], repeat a dim": lambda: MATRIX.subview(*CELL, [0, 0]),
    (
        "dropping the dims [2] is sound, but MLIR 22 refuses it: it mistakes them for other unit dims with equal strides; drop all unit dims, or none"  # noqa: E501
    ): lambda: UNIT_DIMS.subview([0, 0, 0], [1, 4, 1], [1, 1, 1], [2]),
    "' or a rank-reduced version, but got 'memref<2x3xf32>'": lambda: MATRIX.dropped_dims(
        *CELL, MATRIX
    ),
    "expected lists of dims, but got 1": lambda: MATRIX.collapse(1),
    "invalid source layout map or collapsing non-contiguous dims": lambda: TILED.collapse([[0]]),
    "invalid source layout map": lambda: TILED.expand([[0, 1]], [2, 2]),
    "expected a permutation map": lambda: MATRIX.transpose([0, 0]),
    "expected a permutation map of same rank as the input": lambda: MATRIX.transpose([0]),
    "expected a 1D memref of 8-bit signless integers, but got 'memref<2x3xf32>'": lambda: (
        MATRIX.view([1], F32)
    ),
    "unsupported map for base memref type": lambda: TILED.view([1], F32),
    "too many indices: 3 for rank 2": lambda: MATRIX[0, 0, 0],
    "index 5 is out of bounds for dim 1 of size 3": lambda: TENSOR[0, 5],
    "rank exceeds the limit": lambda: TensorType([1] * 1001, F32),
    "invalid tensor dimension size": lambda: TensorType([-1], F32),
    "expected a tensor type, but got 3": lambda: TENSOR.cast_conflict(3),
    "' or a rank-reduced version, but got 'tensor<2x3xf32>'": lambda: TENSOR.dropped_dims(
        *CELL, TENSOR
    ),
    "a tensor of rank 0 pairs only with sizes of 1": lambda: TENSOR.collapse([]),
    "expected a low and a high padding for each of 2 dims": lambda: TENSOR.pad([1], [1]),
}

OF_ATTRIBUTES = {
    "expected a bit pattern, but got 1.5; see FloatAttr.of": lambda: FloatAttr(1.5, F32),
    "the length of a number exceeds the limit of 1000": lambda: number_attribute("9" * 1001),
    "elements of type '!my.text' are not numbers": lambda: DenseElementsAttr.from_values(
        [1], TEXTS
    ),
    "elements of type '!my.text' have no bytes": lambda: DenseElementsAttr.from_bytes(b"", TEXTS),
    "' have no bytes": lambda: texts().stored_data,
    "have no bytes": lambda: texts().element_size,
    "expected ']'": lambda: dense_attribute("[1", TENSOR),
}


def refusal(call, *arguments):
    with pytest.raises(mk.MemrefkitError) as caught:
        call(*arguments)
    return caught.value.diagnostic.message


@pytest.mark.parametrize("message", OF_TYPES | OF_ATTRIBUTES)
def test_a_wrong_argument_for_a_type_or_an_attribute(message):
    assert message in refusal((OF_TYPES | OF_ATTRIBUTES)[message])


class Program:
    """A function with some ops, and an attribute for each value."""

    def __init__(self, body=""):
        self.module = mk.parse(
            "func.func @f(%x: f32, %i: index, %m: memref<2x3xf32>, %t: tensor<2x3xf32>, "
            f"%any: tensor<*xf32>, %v: vector<4xf32>) {{\n{body}\nreturn\n}}"
        )
        (self.function,) = self.module.regions[0].blocks[0]
        self.block = self.function.regions[0].blocks[0]
        self.x, self.i, self.m, self.t, self.any, self.v = self.block.arguments
        self.ops = list(self.block)


OF_BUILDERS = {
    "'arith.addf' op takes 2 operands, not 1": lambda p: arith.AddFOp.build(p.x),
    "'arith.negf' op has no modifier 'exact'": lambda p: arith.NegFOp.build(p.x, exact=True),
    "FastMathFlags to be one of: none": lambda p: arith.NegFOp.build(p.x, fastmath=["quick"]),
    "'arith.cmpi' op has no predicate 'lt'": lambda p: arith.CmpIOp.build("lt", p.i, p.i),
    "'index.cmp' op has no predicate 'lt'": lambda p: index.CmpOp.build("lt", p.i, p.i),
    "invalid reduction value": lambda p: affine.ParallelOp.build([0], [2], [1], [("sum", F32)]),
    "expected a memref, but got 'f32'": lambda p: bufferization.ToTensorOp.build(p.x),
    "expects parent op 'gpu.module'": lambda p: gpu.LaunchFuncOp.build(p.function, [], []),
    "'linalg.copy' op has no attribute cast='round'": lambda p: linalg.CopyOp.build(
        [p.m], [p.m], cast="round"
    ),
    "' op has no transform F(3, 3)": lambda p: linalg.WinogradFilterTransformOp.build(
        p.t, p.t, 3, 3
    ),
    "expected one of addf, ": lambda p: memref.AtomicRMWOp.build("sum", p.x, p.m),
    "are cast incompatible": lambda p: memref.CastOp.build(p.m, TILED),
    "expected a memref of any type values, but got 'f32'": lambda p: memref.LoadOp.build(p.x),
    "expected an integer or a value in the place of '?'": lambda p: tensor.EmptyOp.build(
        [DYNAMIC], F32
    ),
    "expected a ranked tensor, but got 'tensor<*xf32>'": lambda p: tensor.ConcatOp.build(
        [p.any], 0
    ),
    "requires at least one input": lambda p: tensor.ConcatOp.build([], 0),
    "expected a tensor, but got 'f32'": lambda p: tensor.CastOp.build(p.x, TENSOR),
    "cannot cast 'tensor<2x3xf32>' to 'tensor<1x!my.text>': ": lambda p: tensor.CastOp.build(
        p.t, TEXTS
    ),
    "expected a vector, but got 'f32'": lambda p: vectors.ExtractStridedSliceOp.build(p.x, [], []),
}


@pytest.mark.parametrize("message", OF_BUILDERS)
def test_a_wrong_argument_for_a_builder(message):
    assert message in refusal(OF_BUILDERS[message], Program())


SUBVIEW = "memref.subview %m[0, 0] [2, 3] [1, 1] : memref<2x3xf32> to memref<6xf32>"
SLICE = "tensor.extract_slice %t[0, 0] [2, 3] [1, 1] : tensor<2x3xf32> to tensor<6xf32>"
ROW = TensorType([6], F32)


@pytest.mark.parametrize(
    ("text", "ask", "message"),
    [
        (SUBVIEW, lambda op: op.dropped_dims, "result shape is not the sizes less some unit dims"),
        (
            SUBVIEW,
            lambda op: op.infer_result_type(TILED),
            "has no result type like 'memref<6xf32>' for '",
        ),
        (
            "memref.cast %m : memref<2x3xf32> to memref<*xf32>",
            lambda op: op.infer_result_type(mk.parse_type("memref<*xi8>")),
            "are cast incompatible",
        ),
        (
            '"user.mirror"(%m) : (memref<2x3xf32>) -> memref<2x3xf32>',
            lambda op: op.infer_result_type(TILED),
            f"has no result type for '{TILED}', which is not strided",
        ),
        (SLICE, lambda op: op.dropped_dims, "shape is not the sizes less some unit dims"),
        (SLICE, lambda op: op.infer_result_type(ROW), "expected 1 size values, got 2"),
        (
            "tensor.cast %t : tensor<2x3xf32> to tensor<?x?xf32>",
            lambda op: op.infer_result_type(ROW),
            "has no result type of rank 2 for 'tensor<6xf32>'",
        ),
        (
            "vector.reduction <xor>, %v : vector<4xf32> into f32",
            lambda op: op.combiner,
            "cannot combine elements of type 'f32' by 'xor'",
        ),
        (
            "my.op %x : f32",
            lambda op: op.set_attribute("tag", StringAttr("a")),
            "cannot change the attribute 'tag' of 'my.op', which is opaque",
        ),
        (
            "%a = arith.negf %x : f32\n%b = math.exp %a : f32",
            lambda op: op.erase(),
            "cannot erase 'arith.negf': 'math.exp' still uses its result",
        ),
    ],
)
def test_an_op_cannot_do_what_is_asked(text, ask, message):
    assert message in refusal(ask, Program(text).ops[0])


def errors_in(op):
    return [error.message for error in op.verify()]


def test_an_operand_whose_op_was_taken_out():
    program = Program(
        "%a = arith.negf %x : f32\nscf.execute_region {\n%b = math.exp %a : f32\nscf.yield\n}"
    )
    definition, outer, _ = program.ops
    definition.detach()
    outer.detach()
    assert errors_in(outer.walk()[1]) == [
        "'math.exp' op operand #0 is defined by an op that is in no block"
    ]


def test_an_op_that_is_not_inserted_yet_may_use_a_functions_values():
    assert errors_in(arith.NegFOp.build(Program().x)) == []


def test_a_branch_that_was_moved_to_another_region():
    program = Program("scf.execute_region {\nscf.yield\n}\ncf.br ^next\n^next:")
    outer, branch = program.ops
    inner = outer.regions[0].blocks[0]
    inner.last.erase()
    inner.insert(branch, None)
    assert "'cf.br' op branching to block of a different region" in errors_in(program.module)


def test_a_users_view_with_another_result_type():
    program = Program('"user.mirror"(%m) : (memref<2x3xf32>) -> memref<2x3xf32>')
    (error,) = errors_in(program.module)
    assert "expected result type to be 'memref<3x2xf32, strided<[1, 3]>>', but got" in error


def test_a_launch_outside_any_module():
    program = Program("gpu.launch_func @m::@k blocks in (%i, %i, %i) threads in (%i, %i, %i)")
    program.function.detach()
    assert errors_in(program.function) == ["'gpu.launch_func' op expected to belong to a module"]


def test_a_named_op_for_which_no_body_can_be_made():
    flags = mk.parse("func.func @f(%a: memref<2xi1>) {\nreturn\n}").walk()[1].arguments[0]
    assert errors_in(registry.lookup("linalg.div").build([flags, flags], [flags])) == [
        "'linalg.div' op unsupported operation: div with bools"
    ]
