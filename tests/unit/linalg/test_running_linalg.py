"""`MEMREFKIT_RANDOM_OPS=3000` tries more programs than the suite does."""

import io
import os
import random

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.runtime import ExecutionError, run
from memrefkit.runtime.interpreter.structured import points, whole_arrays
from support import linalg_programs, runner
from support.oracle import mlir_opt

COUNT = int(os.environ.get("MEMREFKIT_RANDOM_OPS", 120))
MARKER = "// -----\n"
TO_LOOPS = (
    "--one-shot-bufferize",
    "--convert-linalg-to-loops",
    "--convert-bufferization-to-memref",
)


def printed(program):
    run(program, output=(output := io.StringIO()))
    return runner.mask_addresses(output.getvalue())


def lowered(programs, *flags):
    done = mlir_opt(MARKER.join(programs), "--split-input-file", *flags)
    assert done.returncode == 0, done.stderr[:3000]
    return done.stdout.split(MARKER)


def transformed(programs, tmp_path, *steps):
    """Each step is an op's name and the transform for it, with `{}` for the op and for its type."""
    lines = []
    for number, (name, transform) in enumerate(steps):
        type = f'!transform.op<"linalg.{name}">'
        lines += [
            f'%op{number} = transform.structured.match ops{{["linalg.{name}"]}} in %root'
            f" : (!transform.any_op) -> {type}",
            "transform.structured." + transform.format(f"%op{number}", type),
        ]
    (script := tmp_path / "script.mlir").write_text(
        "module attributes {transform.with_named_sequence} {\n"
        "transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly})"
        " {\n" + "\n".join(lines) + "\ntransform.yield\n}\n}\n"
    )
    library = f"--transform-preload-library=transform-library-paths={script}"
    return lowered(programs, library, "--transform-interpreter")


def assert_same_output(programs, simpler=None):
    expected = runner.run_all(lowered(simpler or programs, *TO_LOOPS))
    for program, theirs in zip(programs, expected, strict=True):
        assert printed(program).replace("-nan", "nan") == theirs.replace("-nan", "nan"), program


@pytest.mark.oracle
def test_every_named_op_gives_what_the_runner_gives():
    chance = random.Random(COUNT)
    assert_same_output(
        [p for _ in range(COUNT // 100) for p in linalg_programs.named_programs(chance)]
    )


@pytest.mark.oracle
@pytest.mark.parametrize("many_points", [1024, 1])
def test_random_generic_ops_give_what_the_runner_gives(many_points, monkeypatch):
    """Small limits stand in for large operands."""
    monkeypatch.setattr(whole_arrays, "_MANY_POINTS", many_points)
    monkeypatch.setattr(whole_arrays, "_CHUNK", 7)
    chance = random.Random(many_points)
    assert_same_output([linalg_programs.generic_program(chance) for _ in range(COUNT)])


@pytest.mark.oracle
def test_packing_gives_what_the_runner_gives(tmp_path):
    chance = random.Random(COUNT)
    programs = [linalg_programs.packing_program(chance) for _ in range(COUNT // 6)]
    op = '!transform.op<"{}">'.format
    after_pack = map(op, ["tensor.pad", "tensor.expand_shape", "linalg.transpose"])
    after_unpack = [
        "tensor.empty",
        "linalg.transpose",
        "tensor.collapse_shape",
        "tensor.extract_slice",
    ]
    steps = [
        ("pack", f"lower_pack {{}} : ({{}}) -> ({', '.join(after_pack)})"),
        ("unpack", f"lower_unpack {{}} : ({{}}) -> ({', '.join(map(op, after_unpack))})"),
    ]
    assert_same_output(programs, transformed(programs, tmp_path, *steps))


def function(statement, *types, result=None):
    arguments = ", ".join(f"%{name}: {type}" for name, type in zip("abcd", types, strict=False))
    end = f"return %r : {result}" if result else "return"
    return f"func.func @main({arguments}) -> ({result or ''}) {{\n{statement}\n{end}\n}}\n"


@pytest.mark.oracle
@pytest.mark.parametrize("dim", [0, 1, 2])
def test_softmax_is_what_mlir_decomposes_it_to(dim, tmp_path):
    type = "tensor<3x4x5xf32>"
    statement = f"%r = linalg.softmax dimension({dim}) ins(%a : {type}) outs(%a : {type}) -> {type}"
    text = function(statement, type, result=type)
    step = "softmax", "decompose_interface {} : ({}) -> !transform.any_op"
    (simpler,) = transformed([text], tmp_path, step)
    data = np.random.default_rng(dim).normal(size=(3, 4, 5)).astype("f4") * 30
    assert "linalg.softmax" not in simpler
    np.testing.assert_array_equal(run(text, data), run(simpler, data))


@pytest.mark.oracle
@pytest.mark.parametrize(("m", "r"), [(2, 3), (4, 3), (2, 5)])
@pytest.mark.parametrize("flat", [None, 0, 1])
def test_winograd_transforms_are_what_mlir_decomposes_them_to(m, r, flat, tmp_path):
    window = [1 if dim == flat else r for dim in (0, 1)]
    shapes = (2, 7 + window[0], 3 + window[1], 3), (5, *window, 3), (2, 8, 4, 5)
    a, b, c = types = [f"tensor<{'x'.join(map(str, shape))}xf32>" for shape in shapes]
    statement = f"%r = linalg.conv_2d_nhwc_fhwc ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}"
    text = function(statement, *types, result=c)
    step = f"winograd_conv2d {{}} {{{{fmr = {[(2, 3), (4, 3), (2, 5)].index((m, r))} : i32}}}}"
    to_any = " : ({}) -> !transform.any_op"
    (staged,) = transformed([text], tmp_path, ("conv_2d_nhwc_fhwc", step + to_any))
    # With one stage decomposed, the others must have MLIR's own scaling to give the convolution.
    variants = [
        transformed(
            [staged], tmp_path, (f"winograd_{one}_transform", "decompose_winograd_op {}" + to_any)
        )[0]
        for one in ("filter", "input")
    ]
    data = [np.random.default_rng(0).normal(size=shape).astype("f4") for shape in shapes]
    for variant in staged, *variants:
        assert "linalg.winograd_output_transform" in variant
        np.testing.assert_allclose(run(variant, *data), run(text, *data), atol=1e-3)


def matmul(*types):
    return function(
        f"linalg.matmul ins(%a, %b : {types[0]}, {types[1]}) outs(%c : {types[2]})", *types
    )


def test_large_ops_run_on_whole_arrays(monkeypatch):
    monkeypatch.setattr(points.PointRun, "in_memory", lambda *_: pytest.fail("by points"))
    a, b = np.random.default_rng(0).integers(-4, 5, (2, 96, 96)).astype("f4")
    run(matmul(*["memref<96x96xf32>"] * 3), a, b, c := np.ones((96, 96), "f4"))
    np.testing.assert_array_equal(c, a @ b + 1)
    line = "memref<300000xf32>"
    text = function(
        f"linalg.dot ins(%a, %a : {line}, {line}) outs(%b : memref<f32>)", line, "memref<f32>"
    )
    run(text, terms := np.full(300_000, 0.1, "f4"), total := np.zeros((), "f4"))
    assert total == np.cumsum(terms * terms)[-1]  # in order, with each sum rounded


def fault(text, *arguments):
    with pytest.raises(ExecutionError) as caught:
        run(text, *arguments)
    diagnostic = caught.value.diagnostic
    return diagnostic.rule, diagnostic.message


def test_tied_sizes_must_agree():
    arrays = [np.zeros(shape, "f4") for shape in ((2, 3), (4, 5), (2, 5))]
    assert fault(matmul(*["memref<?x?xf32>"] * 3), *arrays) == (
        "shape-mismatch",
        "'linalg.matmul' has the size 4 in dim 0 of operand #1, but dim 1 of operand #0 has 3",
    )


def test_a_window_must_lie_in_its_input():
    line = "memref<?xf32>"
    text = function(f"linalg.conv_1d ins(%a, %b : {line}, {line}) outs(%c : {line})", *[line] * 3)
    rule, message = fault(text, *[np.zeros(size, "f4") for size in (8, 3, 7)])
    assert rule == "out-of-bounds" and "index 8 of operand #0" in message


LINE = "memref<4xi32>"
COPY = f"linalg.copy ins(%m : {LINE}) outs(%a : {LINE})"
ID = "affine_map<(i) -> (i)>"
PAIR = f'{{indexing_maps = [{ID}, {ID}], iterator_types = ["parallel"]}}'
SPREAD = "memref<4xi32, strided<[2]>>"


def generic(body, source="%m", target="%a"):
    operands = f"ins({source} : {LINE}) outs({target} : {LINE})"
    region = f"{{\n^bb0(%x: i32, %y: i32):\n{body}\nlinalg.yield %z : i32\n}}"
    return f"linalg.generic {PAIR} {operands} {region}"


@pytest.mark.parametrize(
    ("statement", "rule", "op"),
    [
        (
            f"%m = memref.alloc() : {LINE}\nmemref.dealloc %m : {LINE}\n{COPY}",
            "use-after-free",
            "linalg.copy",
        ),
        (
            f"%m = memref.get_global @g : {LINE}\nlinalg.copy ins(%a : {LINE}) outs(%m : {LINE})",
            "write-to-constant",
            "linalg.copy",
        ),
        (
            f"%v = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [2] : {LINE} to "
            f"{SPREAD}\nlinalg.copy ins(%v : {SPREAD}) outs(%a : {LINE})",
            "out-of-bounds",
            "linalg.copy",
        ),
        (generic("%z = arith.divsi %y, %x : i32", "%a"), "undefined-behavior", "arith.divsi"),
        (
            generic(
                f"%i = arith.index_cast %x : i32 to index\n%z = memref.load %a[%i] : {LINE}",
                "%a",
                "%b",
            ),
            "out-of-bounds",
            "memref.load",
        ),
    ],
)
def test_memory_is_checked(statement, rule, op):
    text = function(statement, LINE, LINE) + f"memref.global constant @g : {LINE} = dense<1>"
    found, message = fault(text, np.array([3, 0, 9, 1], "i4"), np.zeros(4, "i4"))
    assert found == rule and message.startswith(f"'{op}'")


HALF_FILLED = f"""
%m = memref.alloc() : {LINE}
%o = memref.alloc() : {LINE}
%half = memref.subview %m[0] [2] [1] : {LINE} to memref<2xi32, strided<[1]>>
%two = arith.constant 2 : i32
linalg.fill ins(%two : i32) outs(%half : memref<2xi32, strided<[1]>>)
"""


@pytest.mark.parametrize(
    "body",
    [
        "%z = arith.divsi %two, %x : i32",
        "%w = scf.execute_region -> i32 { scf.yield %two : i32 }\n%z = arith.divsi %w, %x : i32",
    ],
    ids=["arrays", "points"],
)
def test_what_comes_of_an_unwritten_element_is_a_fault_only_when_it_is_used(body):
    statement = f"{HALF_FILLED}{generic(body, '%m', '%o')}\n%r = memref.load %o[%a] : {LINE}"
    module = mk.parse(function(statement, "index", result="i32"))
    assert run(module, 1) == 1
    assert fault(module, 2)[0] == "uninitialized-read"


def test_an_unwritten_sum_stays_unwritten():
    statement = f"""%m = memref.alloc() : memref<i32>
    linalg.dot ins(%a, %a : {LINE}, {LINE}) outs(%m : memref<i32>)
    %r = memref.load %m[] : memref<i32>"""
    assert (
        fault(function(statement, LINE, result="i32"), np.ones(4, "i4"))[0] == "uninitialized-read"
    )


@pytest.mark.parametrize(("index", "races"), [("i * 2", False), ("i + 1", True)])
def test_only_the_elements_that_an_op_touches_can_race(index, races):
    view = "memref<?xi32, strided<[1], offset: ?>>"
    statement = f"""scf.forall (%i) in (2) {{
      %n = arith.constant 7 : index
      %v = memref.subview %a[%i] [%n] [1] : memref<8xi32> to {view}
      linalg.generic {{iterator_types = ["parallel"],
          indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ({index})>]}}
          ins(%b : {LINE}) outs(%v : {view}) {{
      ^bb0(%x: i32, %y: i32):
        %z = arith.addi %x, %y : i32
        linalg.yield %z : i32
      }}
    }}"""
    text, arrays = (
        function(statement, "memref<8xi32>", LINE),
        (np.zeros(8, "i4"), np.arange(4, dtype="i4")),
    )
    if races:
        assert fault(text, *arrays)[0] == "data-race"
    else:
        run(text, *arrays)
        assert arrays[0].tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
