"""Pairs of functions that differ, and pairs that only seem to."""

import numpy as np
import pytest

from memrefkit import compare
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.rules.catalog import RUN_RULE_NAMES, load_rule
from memrefkit.runtime import run
from memrefkit.runtime.interpreter.values.memrefs import MemRef

CONSTANTS = """%c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32"""


def function(signature, body, around=""):
    return f"{around}\nfunc.func @f{signature} {{\n  {CONSTANTS}\n  {body}\n}}\n"


def edited(text, old, new):
    assert old in text
    return text, text.replace(old, new)


def summing(type, size, index="%i", term="%x", prelude=""):
    memref = f"memref<{size}x{type}>"
    return function(
        f"(%m: {memref}) -> {type}",
        f"""%start = arith.constant 0.0 : {type}
        %sum = affine.for %i = 0 to {size} iter_args(%s = %start) -> {type} {{
          %x = affine.load %m[{index}] : {memref}
          {prelude}
          %t = arith.addf %s, {term} : {type}
          affine.yield %t : {type}
        }}
        return %sum : {type}""",
    )


def scalar(type, body):
    return function(f"(%a: {type}, %b: {type}) -> {type}", f"{body}\n return %r : {type}")


def mapping(step="", size="?", source="memref<?xf32>"):
    """`%b[i] = %a[i] * 2`, in tiles of 8 whose length `%len` the `step` may define."""
    return function(
        f"(%a: {source}, %b: memref<?xf32>)",
        f"""%n = memref.dim %b, %c0 : memref<?xf32>
        affine.for %t = 0 to %n step 8 {{
          {step or "%len = affine.min affine_map<(t)[n] -> (n - t, 8)>(%t)[%n]"}
          scf.for %j = %c0 to %len step %c1 {{
            %i = arith.addi %t, %j : index
            %x = memref.load %a[%i] : {source}
            %y = arith.addf %x, %x : f32
            memref.store %y, %b[%i] : memref<?xf32>
          }}
        }}
        return""",
    )


LOOKUP = function(
    "(%m: memref<300xf32>, %i: index) -> f32",
    "%x = memref.load %m[%i] : memref<300xf32>\n return %x : f32",
)
GATHER = function(
    "(%m: memref<50xf32>, %at: memref<6xi32>, %out: memref<6xf32>)",
    """affine.for %i = 0 to 6 {
      %k = affine.load %at[%i] : memref<6xi32>
      %j = arith.index_cast %k : i32 to index
      %x = memref.load %m[%j] : memref<50xf32>
      affine.store %x, %out[%i] : memref<6xf32>
    }
    return""",
)
COUNTER = function(
    "(%x: i32)",
    """%g = memref.get_global @g : memref<i32>
    %old = memref.load %g[] : memref<i32>
    %new = arith.addi %old, %x : i32
    memref.store %new, %g[] : memref<i32>
    return""",
    "memref.global @g : memref<i32> = dense<5>",
)
PRINTING = function("(%x: f32)", "%y = arith.addf %x, %x : f32\n vector.print %y : f32\n return")
STRIDED = "memref<4xf32, strided<[1], offset: ?>>"
FIRST = function(f"(%m: {STRIDED}) -> f32", f"%x = affine.load %m[1] : {STRIDED}\n return %x : f32")
SCRATCH = function(
    "(%x: f32) -> f32",
    """%m = memref.alloc() : memref<2xf32>
    affine.store %x, %m[0] : memref<2xf32>
    %y = affine.load %m[0] : memref<2xf32>
    memref.dealloc %m : memref<2xf32>
    return %y : f32""",
)


def copying(source, target, load, store, result=False):
    head = f"(%a: {source}) -> {target}" if result else f"(%a: {source}, %b: {target})"
    return function(
        head,
        f"""{f"%b = memref.alloc() : {target}" * result}
        affine.for %i = 0 to 2 {{
          affine.for %j = 0 to 3 {{
            %x = affine.load %a[{load}] : {source}
            affine.store %x, %b[{store}] : {target}
          }}
        }}
        return {f"%b : {target}" * result}""",
    )


GRID, FLAT, IJ = "memref<2x3xf32>", "memref<6xf32>", "%i, %j"
RETURNING = copying(GRID, GRID, IJ, IJ, result=True)
IN_PLACE = copying(GRID, GRID, IJ, IJ)
RETURNING_ARGUMENT = IN_PLACE.replace(">) {", f">) -> {GRID} {{").replace(
    "return", f"return %b : {GRID}"
)
EXP = "%e = math.exp %x : f32\n %u = arith.subf %e, %x : f32"
CLAMP = "%c = arith.constant 60.0 : f32\n %r = arith.minimumf %a, %c : f32"

DIFFERENT = {
    "a ragged tile overruns": (
        mapping(),
        mapping("%len = arith.constant 8 : index"),
        "out-of-bounds",
    ),
    "a later tile is short": (
        mapping(),
        mapping("%len = affine.min affine_map<(t)[n] -> (n - t, 8, 22 - t)>(%t)[%n]"),
    ),
    "the last index": edited(
        LOOKUP,
        "%x = memref.load %m[%i]",
        "%j = affine.apply affine_map<(i) -> (i mod 299)>(%i)\n %x = memref.load %m[%j]",
    ),
    "the first index": edited(
        LOOKUP,
        "%x = memref.load %m[%i]",
        "%j = arith.maxsi %i, %c1 : index\n %x = memref.load %m[%j]",
    ),
    "the last index in a buffer": edited(
        GATHER,
        "%x = memref.load %m[%j]",
        "%l = affine.min affine_map<(j) -> (j, 48)>(%j)\n %x = memref.load %m[%l]",
    ),
    "a shift": edited(scalar("i32", "%r = arith.shrsi %a, %b : i32"), "shrsi", "shrui"),
    "signedness": edited(scalar("i32", "%r = arith.divsi %a, %b : i32"), "divsi", "divui"),
    "a narrower integer": (
        scalar("i64", "%r = arith.addi %a, %b : i64"),
        scalar(
            "i64",
            "%s = arith.addi %a, %b : i64\n %t = arith.trunci %s : i64 to i32\n"
            "%r = arith.extsi %t : i32 to i64",
        ),
    ),
    "a narrower float": (
        scalar("f32", "%r = arith.mulf %a, %b : f32"),
        scalar(
            "f32",
            "%s = arith.mulf %a, %b : f32\n %t = arith.truncf %s : f32 to f16\n"
            "%r = arith.extf %t : f16 to f32",
        ),
    ),
    "a clamp": (scalar("f32", CLAMP), scalar("f32", "%r = arith.addf %a, %zero : f32")),
    "a maximum that starts from 0": edited(
        summing("f32", 40)
        .replace("addf", "maximumf")
        .replace("start = arith.constant 0.0", "start = arith.constant 0xFF800000"),
        "0xFF800000",
        "0.0",
    ),
    "one term of many": edited(summing("f32", 4000), "0 to 4000", "1 to 4000"),
    "one term in bf16": edited(summing("bf16", 24), "0 to 24", "1 to 24"),
    "one inexact term": edited(summing("f32", 200, "%i", "%u", EXP), "0 to 200", "1 to 200"),
    "a global": edited(COUNTER, "addi", "subi"),
    "a global that is left alone": edited(COUNTER, "memref.store %new, %g[] : memref<i32>", ""),
    "a declared global": edited(COUNTER.replace(" = dense<5>", ""), "addi", "ori"),
    "printed text": edited(PRINTING, "addf", "mulf"),
    "a line less": edited(PRINTING, "vector.print %y : f32", ""),
    "a dropped offset": edited(
        FIRST,
        f"%x = affine.load %m[1] : {STRIDED}",
        f"%v = memref.reinterpret_cast %m to offset: [0], sizes: [4], strides: [1] : {STRIDED} to "
        "memref<4xf32>\n %x = affine.load %v[1] : memref<4xf32>",
    ),
    "an early free": (
        *edited(SCRATCH, "%y =", "memref.dealloc %m : memref<2xf32>\n %y ="),
        "use-after-free",
    ),
    "an unwritten element": (*edited(SCRATCH, "load %m[0]", "load %m[1]"), "uninitialized-read"),
    "a freed argument": edited(IN_PLACE, "return", f"memref.dealloc %a : {GRID}\n return"),
    "a result that is not written": edited(RETURNING, "0 to 3", "0 to 2"),
    "flattened by columns": (IN_PLACE, copying(FLAT, GRID, "%i + %j * 2", IJ)),
    "a wrong out-argument": (RETURNING, copying(GRID, GRID, IJ, "%i, 2 - %j")),
    "a wrong dropped result": (RETURNING_ARGUMENT, copying(GRID, GRID, IJ, "%i, 2 - %j")),
}

SAME = {
    **{
        f"a sum of {size} {type} backwards": (
            summing(type, size),
            summing(type, size, f"{size - 1} - %i"),
        )
        for type, size in [("f32", 3000), ("f64", 100), ("f16", 3000), ("bf16", 1000)]
    },
    "an inexact sum backwards": tuple(
        summing("f32", 500, i, "%u", EXP) for i in ("%i", "499 - %i")
    ),
    "a sum that cancels": tuple(
        summing(
            "f32", 9, index, "%u", "%k = arith.constant 0.1 : f32\n %u = arith.mulf %x, %k : f32"
        )
        for index in ("%i", "8 - %i")
    ),
    "a product that overflows": tuple(
        summing("f32", 400, index)
        .replace("addf", "mulf")
        .replace("start = arith.constant 0.0", "start = arith.constant 1.0")
        for index in ("%i", "399 - %i")
    ),
    "a fused product": (
        scalar("f32", "%p = arith.mulf %a, %b : f32\n %r = arith.addf %p, %a : f32"),
        scalar("f32", "%r = math.fma %a, %b, %a : f32"),
    ),
    "a clamp where the first side faults": edited(
        LOOKUP,
        "%x = memref.load %m[%i]",
        "%j = affine.min affine_map<(i) -> (i, 299)>(%i)\n %x = memref.load %m[%j]",
    ),
    "an element that was undefined": edited(
        RETURNING.replace("0 to 3", "0 to 2"), "j = 0 to 2", "j = 0 to 3"
    ),
    "a shift that was poison": edited(
        scalar("i32", "%r = arith.shli %a, %b : i32"),
        "%r = arith.shli %a, %b",
        "%k = arith.constant 31 : i32\n %n = arith.andi %b, %k : i32\n %r = arith.shli %a, %n",
    ),
    "indices that were promised to be disjoint": (
        scalar(
            "index",
            "%l = affine.linearize_index disjoint [%a, %b] by (4, 8) : index\n"
            "%q, %r = affine.delinearize_index %l into (4, 8) : index, index",
        ),
        scalar("index", "%r = arith.addi %b, %c0 : index"),
    ),
    "a choice of poison": (
        scalar(
            "i32",
            "%p = ub.poison : i32\n %less = arith.cmpi slt, %a, %b : i32\n"
            "%r = arith.select %less, %p, %a : i32",
        ),
        scalar("i32", "%r = arith.andi %a, %a : i32"),
    ),
    "a dead load": edited(SCRATCH, "%y =", "%z = affine.load %m[1] : memref<2xf32>\n %y ="),
    "a global in each run": edited(COUNTER, "%old, %x", "%x, %old"),
    "another layout": (mapping(), mapping(source="memref<?xf32, strided<[?], offset: ?>>")),
    "flattened": (IN_PLACE, copying(FLAT, FLAT, "%i * 3 + %j", "%i * 3 + %j")),
    "flattened with its gaps": (
        copying("memref<2x3xf32, strided<[5, 1]>>", GRID, IJ, IJ),
        copying("memref<8xf32>", GRID, "%i * 5 + %j", IJ),
    ),
    "an out-argument": (RETURNING, IN_PLACE),
    "an out-argument that comes first": edited(
        RETURNING, RETURNING, IN_PLACE.replace(f"%a: {GRID}, %b", f"%b: {GRID}, %a")
    ),
    "a dropped result": (RETURNING_ARGUMENT, IN_PLACE),
    "a time": edited(
        function(
            "() -> f64",
            "%t = call @rtclock() : () -> f64\n return %t : f64",
            "func.func private @rtclock() -> f64",
        ),
        "return",
        "arith.constant true\n return",
    ),
}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", DIFFERENT)
def test_a_difference_is_found(name, seed):
    before, after, *rule = DIFFERENT[name]
    outcome = compare(before, after, seed=seed)
    assert [one.rule for one in outcome.findings] == (rule or ["changed-result"]), outcome.summary()
    assert not outcome


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize("name", SAME)
def test_there_is_no_false_alarm(name, seed):
    outcome = compare(*SAME[name], seed=seed)
    assert outcome.agrees, str(outcome)
    assert not outcome.skipped


def test_a_difference_shows_the_element_and_its_writer():
    before, after = edited(IN_PLACE, "return", f"affine.store %zero, %b[1, 2] : {GRID}\n return")
    values = np.arange(6, dtype=np.float32).reshape(2, 3)
    (finding,) = compare(before, after, inputs=[values, values * 2]).findings
    assert finding.message == "element [1, 2] of argument 2 of @f is 0.0, but was 5.0"
    assert "%zero, %b[1, 2]" in after.split("\n")[finding.location.line - 1]
    assert finding.explanation[0] == "1 of its 2 x 3 elements differs"


def test_the_tolerance_can_be_set():
    scaling = "%k = arith.constant 1.0 : f32\n %r = arith.mulf %a, %k : f32"
    pair = edited(scalar("f32", scaling), "1.0", "1.01")
    assert not compare(*pair)
    assert compare(*pair, rtol=0.02)
    assert compare(*pair, rtol=0, atol=100)
    assert not compare(*SAME["a fused product"], rtol=0, atol=0)


def test_sizes_obey_what_the_function_asserts():
    text = function(
        "(%a: memref<?x?xf32>, %b: memref<?xf32>) -> index",
        """%m = memref.dim %a, %c0 : memref<?x?xf32>
        %n = memref.dim %a, %c1 : memref<?x?xf32>
        %k = memref.dim %b, %c0 : memref<?xf32>
        %all = arith.muli %m, %n : index
        %fits = arith.cmpi eq, %all, %k : index
        cf.assert %fits, "b is a, flattened"
        return %m : index""",
    )
    assert compare(*edited(text, "return %m", "return %n")).findings
    assert compare(*edited(text, "%m, %n", "%n, %m"))


@pytest.mark.parametrize(
    ("after", "reason"),
    [
        (LOOKUP.replace("return", '"my.op"() : () -> ()\n return'), "cannot run 'my.op'"),
        (LOOKUP.replace("300", "400"), "cannot be matched"),
        (LOOKUP.replace("@f", "@g"), "there is no such function"),
        (LOOKUP.replace("-> f32", "-> i32"), "doesn't match function result type"),
        (LOOKUP.replace("%m[", "%n["), "undeclared"),
        (LOOKUP.replace("return", "affine.for %j = 0 to 99999999999 {}\n return"), "still running"),
        (
            LOOKUP.replace("return", "memref.alloc() : memref<99999x9999xf32>\n return"),
            "a run may hold",
        ),
    ],
)
def test_what_cannot_be_compared_says_why(after, reason):
    outcome = compare(LOOKUP, after, timeout=1)
    assert (outcome.agrees, outcome.findings) == (False, [])
    assert reason in outcome.summary()


def test_a_result_that_is_no_array_of_numbers_is_not_compared():
    type = "memref<2xmemref<4xf32>>"
    text = function(f"() -> {type}", f"%m = memref.alloc() : {type}\n return %m : {type}")
    assert "not made of plain numbers" in compare(text, text).summary()


def test_a_first_side_that_always_faults_compares_nothing():
    faulty = SCRATCH.replace("load %m[0]", "load %m[2]")
    assert "it runs on none of the inputs tried" in compare(faulty, SCRATCH).summary()


def test_only_public_functions_are_compared_unless_one_is_named():
    pair = edited(PRINTING.replace("@f", "private @p") + LOOKUP, "addf", "mulf")
    assert compare(*pair)
    assert compare(*pair, entry="p").findings
    with pytest.raises(MemrefkitError, match="no function @q"):
        compare(*pair, entry="q")


def test_an_external_function_is_supplied():
    body = "%r = call @twice(%a) : (f32) -> f32"
    before = "func.func private @twice(f32) -> f32" + scalar("f32", body)
    after = scalar("f32", "%r = arith.addf %a, %a : f32")
    assert compare(before, after, externals={"twice": lambda x: 2 * x})
    assert compare(before, after, externals={"twice": lambda x: 3 * x}).findings


def test_the_cases_of_a_lit_test_are_paired():
    before, after = ("\n// -----\n".join([LOOKUP, one, GATHER]) for one in DIFFERENT["a global"])
    outcome = compare(before, after)
    assert (len(outcome.findings), len(outcome.inputs)) == (1, 2)


@pytest.mark.parametrize("name", RUN_RULE_NAMES)
def test_the_examples_of_the_rules_of_a_run(name):
    def rules_in(text):
        try:
            return (
                [one.rule for one in compare(text).findings] if "Dump" in text else run(text) or []
            )
        except MemrefkitError as error:
            return [error.diagnostic.rule]

    rule = load_rule(name)
    assert (rules_in(rule.bad), rules_in(rule.good)) == ([name], [])


def test_a_memref_of_vectors_is_compared_lane_by_lane(tmp_path):
    type = "memref<?xvector<3xf32>>"
    text = function(
        f"(%m: {type})",
        f"""%v = memref.load %m[%c1] : {type}
        %w = vector.shuffle %v, %v [0, 2, 1] : vector<3xf32>, vector<3xf32>
        memref.store %w, %m[%c1] : {type}
        return""",
    )
    assert compare(*edited(text, "[0, 2, 1]", "[3, 2, 4]"))
    (finding,) = compare(*edited(text, "[0, 2, 1]", "[0, 2, 0]"), save_inputs=tmp_path).findings
    assert finding.message.startswith("element [1, 2] of argument 1")
    assert finding.op.name == "memref.store"
    assert run(text, np.load(tmp_path / "f-before-in1.npy"), entry="f") is None


def test_kernels_are_compared_if_there_is_nothing_else():
    text = """gpu.module @kernels { gpu.func @k(%m: memref<8xi32>) kernel attributes {
        known_block_size = array<i32: 8, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
      %i = gpu.thread_id x
      %x = memref.load %m[%i] : memref<8xi32>
      %y = arith.addi %x, %x : i32
      memref.store %y, %m[%i] : memref<8xi32>
      gpu.return } }"""
    assert compare(*edited(text, "addi", "muli")).findings


@pytest.mark.parametrize(
    ("type", "right", "wrong"), [("f32", "erff", "expf"), ("f64", "erf", "sin")]
)
def test_calls_of_the_math_library_are_run(type, right, wrong):
    before = scalar(type, f"%r = math.erf %a : {type}")
    for name in right, wrong:
        after = scalar(type, f"%r = call @{name}(%a) : ({type}) -> {type}")
        outcome = compare(before, f"func.func private @{name}({type}) -> {type}{after}")
        assert (outcome.agrees, bool(outcome.findings)) == (name == right, name == wrong)


def test_a_global_that_only_one_side_writes_differs():
    around = "memref.global @g : memref<f32> = dense<1.0>"
    store = "%g = memref.get_global @g : memref<f32> memref.store %zero, %g[] : memref<f32>"
    pair = [function("()", f"{body} return", around) for body in (store, "")]
    for sides, words in (pair, "is 1.0, but was 0.0"), (pair[::-1], "is 0.0, but was 1.0"):
        (finding,) = compare(*sides).findings
        assert finding.message == f"the global @g after @f {words}"


def test_the_last_writer_is_found_in_a_nest_of_millions_of_trips():
    type = "memref<200x200xf32>"
    text = function(
        f"(%a: {type}, %c: {type})",
        f"""affine.for %i = 0 to 200 {{ affine.for %j = 0 to 200 {{ affine.for %k = 0 to 200 {{
          %x = affine.load %a[%i, %k] : {type}
          %old = affine.load %c[%i, %j] : {type}
          %new = arith.addf %old, %x : f32
          affine.store %new, %c[%i, %j] : {type}
        }} }} }}
        return""",
    )
    (finding,) = compare(*edited(text, "%a[%i, %k]", "%a[%k, %i]")).findings
    assert finding.op.name == "affine.store"


def test_a_loop_that_does_not_verify_is_skipped():
    text = """func.func @f() {
      "affine.parallel"() <{lowerBoundsMap = affine_map<() -> (0)>, steps = [1, 1], reductions = [],
        upperBoundsMap = affine_map<() -> (4)>, lowerBoundsGroups = dense<1> : tensor<1xi32>,
        upperBoundsGroups = dense<1> : tensor<1xi32>}>
        ({ ^body(%i: index): affine.yield }) : () -> ()
      return }"""
    assert "'affine.parallel' op" in compare(text, text).skipped[0].reason


def test_an_unsigned_argument_that_becomes_an_index_is_compared():
    text = "func.func @f(%m: memref<2x{0}>) -> memref<2x{0}> {{ return %m : memref<2x{0}> }}"
    assert compare(text.format("ui64"), text.format("index")).agrees


def test_an_address_that_a_second_run_gives_again_is_still_no_result(monkeypatch):
    text = """func.func @f(%m: memref<4xf32>) -> (index, i1) {
      %a = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
      %b = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
      %same = arith.cmpi eq, %a, %b : index
      return %a, %same : index, i1
    }"""
    monkeypatch.setattr(MemRef, "address", 4096)
    moved = edited(text, "return %a,", "%c = arith.addi %a, %a : index\n return %c,")
    assert compare(*moved).agrees
    assert not compare(*edited(text, "cmpi eq", "cmpi ne")).agrees
