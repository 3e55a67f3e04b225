"""Each case is one text in which `«wrong|right»` marks an edit that the repair must make."""

import re

import pytest

from memrefkit.syntax.edits import apply_edits
from support.differential import their_outcomes
from support.fixing import findings, new_text, old_text, repaired

#: The view that most cases start from, whose type `V` lacks its layout.
ROW = "%v = memref.subview %a[2, 0] [1, 8] [1, 1] : memref<8x8xf32> to V\n"
V = "memref<8xf32«|, strided<[1], offset: 16>»>"
RIGHT = "memref<8xf32, strided<[1], offset: 16>>"
TILE = "%t = memref.subview %a[1, 2] [4, 4] [1, 1] : memref<8x8xf32> to "


def function(body, before="", result=""):
    arguments = "%a: memref<8x8xf32>, %p: memref<8xf32>, %i: index, %c: i1, %x: f32"
    end = "" if "return" in body.split("\n")[-1] else "\nreturn"
    text = f"{before}\nfunc.func @f({arguments}) {result} {{\n{body}{end}\n}}\n"
    return re.sub(r"\bV\b", V, text)


FIXED = {
    "one stride": function(TILE + "memref< 4x4xf32, strided<[«9|8»,1], offset:10> > // 9"),
    "one size": function(TILE + "memref<4x«5|4»xf32, strided<[8, 1], offset: 10>>"),
    "plain stays plain": function(
        "%v = memref.subview %p[0] [4] [1] : memref<8xf32> to memref<«5|4»xf32>"
    ),
    "element type": function(
        "%v = memref.subview %p[0] [4] [1] : memref<8xf32> to memref<4x«i32|f32»>\n"
        "%e = memref.load %v[%i] : memref<4x«i32|f32»>\n"
        "%s = arith.addf %e, %e : f32\n"
        "memref.store %x, %v[%i] : memref<4x«i32|f32»>"
    ),
    "a map stays a map": function(
        TILE + "memref<4x4xf32, affine_map<(i, j) -> («9|8» * i + j + 10)>>\n"
        "memref.dealloc %t : memref<4x4xf32, affine_map<(r, c) -> (r * «9|8» + c + 10)>>"
    ),
    "but not where the op refuses one": function(
        "%m = memref.subview %a[1, 0] [2, 8] [1, 1] : memref<8x8xf32>"
        " to memref<2x8xf32, strided<[8, 1], offset: 8>>\n"
        "%f = memref.collapse_shape %m [[0, 1]] : memref<2x8xf32, strided<[8, 1], offset: 8>>"
        " into memref<16xf32, «affine_map<(i) -> (i + 8)>|strided<[1], offset: 8>»>"
    ),
    "the shape says which dim is dropped": function(
        "%b = memref.alloc() : memref<3x5x7xf32>\n"
        "%v = memref.subview %b[0, 0, 0] [1, 5, 1] [1, 1, 1] : memref<3x5x7xf32>"
        " to memref<5x1xf32, strided<[«35, 7|7, 1»]>>"
    ),
    "accesses": function(
        ROW + "%e = memref.load %v[%i] : V\n"
        "memref.store %e, %v[%i] : V\n"
        "affine.store %e, %v[0] : V\n"
        "%w = affine.vector_load %v[0] : V, vector<4xf32>\n"
        "memref.copy %v, %p : V to memref<8xf32>\n"
        "memref.copy %p, %v : memref<8xf32> to V\n"
        "%r = memref.atomic_rmw addf %x, %v[%i] : (f32, V) -> f32\n"
        "%m:4 = memref.extract_strided_metadata %v : V -> memref<f32>, index, index, index\n"
        "%al = memref.assume_alignment %v, 4 : V\n"
        "%d:2 = memref.distinct_objects %p, %al : memref<8xf32>, V\n"
        '%g = "memref.load"(%d#1, %i) : (V, index) -> f32'
    ),
    "a chain": function(
        ROW + "%e = memref.expand_shape %v [[0, 1]] output_shape [2, 4] : V"
        " into memref<2x4xf32«|, strided<[4, 1], offset: 16>»>\n"
        "%t = memref.transpose %e (i, j) -> (j, i)"
        " : memref<2x4xf32«|, strided<[4, 1], offset: 16>»>"
        " to memref<4x2xf32«|, strided<[1, 4], offset: 16>»>\n"
        "%u = memref.cast %v : V to memref<*xf32>\n"
        "%k = memref.cast %v : V to memref<?xf32«|, strided<[1], offset: 16>»>\n"
        "%s = memref.memory_space_cast %v : V to memref<8xf32«|, strided<[1], offset: 16>», 1>"
    ),
    "a cast makes no new promise": function(
        "%v = memref.subview %p[%i] [4] [1] : memref<8xf32>"
        " to memref<4xf32«|, strided<[1], offset: ?>»>\n"
        "%k = memref.cast %v : memref<4xf32«|, strided<[1], offset: ?>»>"
        " to memref<?xf32«|, strided<[1], offset: ?>»>"
    ),
    "nor hides gaps": function(
        "%t = memref.subview %a[0, 0] [4, 4] [1, 1] : memref<8x8xf32>"
        " to memref<4x4xf32«|, strided<[8, 1]>»>\n"
        "%k = memref.cast %t : memref<4x4xf32«|, strided<[8, 1]>»>"
        " to memref<?x?xf32«|, strided<[?, 1]>»>"
    ),
    "uses that are right already": function(ROW + f"%e = memref.load %v[%i] : {RIGHT}"),
    "a use that alone is wrong": function(ROW.replace("V", RIGHT) + "%e = memref.load %v[%i] : V"),
    "signatures that are right": function(
        ROW + "%r = func.call @g(%v) : (V) -> V\nreturn %r, %v : V, V",
        f"func.func private @g({RIGHT}) -> {RIGHT}",
        f"-> ({RIGHT}, {RIGHT})",
    ),
    "the spelling of a signature": function(
        ROW + "return %v : V", result="-> memref<8xf32, affine_map<(d0) -> (d0 + 16)>>"
    ).replace("strided<[1], offset: 16>", "affine_map<(d0) -> (d0 + 16)>"),
    "loops": function(
        ROW + "%r:2 = scf.for %k = %i to %i step %i iter_args(%q = %p, %w = %v)"
        " -> (memref<8xf32>, V) {\n"
        "  %e = memref.load %w[%k] : V\n"
        "  scf.yield %q, %w : memref<8xf32>, V\n}\n"
        "%s = scf.while (%w = %r#1) : (V) -> V {\n  scf.condition(%c) %w : V\n"
        "} do {\n^bb0(%y: V):\n  scf.yield %y : V\n}\n"
        "%l = affine.for %k = 0 to 4 iter_args(%w = %s) -> V { affine.yield %w : V }\n"
        "memref.dealloc %l : V"
    ),
    "branches": function(
        ROW + ROW.replace("%v", "%w") + "%r = scf.if %c -> V { scf.yield %v : V }"
        " else { scf.yield %w : V }\n"
        "%s = arith.select %c, %r, %v : V\n"
        "cf.cond_br %c, ^one(%p, %s : memref<8xf32>, V), ^one(%p, %w : memref<8xf32>, V)\n"
        "^one(%q: memref<8xf32>, %m: V):\n"
        "memref.dealloc %m : V"
    ),
    "linalg": function(
        ROW + "linalg.add ins(%p, %v : memref<8xf32>, V) outs(%p : memref<8xf32>)\n"
        "linalg.fill ins(%x : f32) outs(%v : V)\n"
        "%r = vector.transfer_read %v[%i], %x : V, vector<4xf32>\n"
        "vector.store %r, %v[%i] : V, vector<4xf32>\n"
        '"some.op"(%p, %v) : (memref<8xf32>, V) -> memref<8xf32>'
    ),
    "an alias with other uses": function(
        ROW.replace("V", f"«!row|{RIGHT}»") + "memref.dealloc %p : !row", "!row = memref<8xf32>"
    ),
    "an alias with no others": function(
        ROW.replace("V", "!row") + ROW.replace("V", "!row").replace("%v", "%w"),
        "!row = memref<8xf32, #at>\n#unused = 1 // !row #at",
    ).replace("!row =", "#at = strided<[1], offset: «8|16»>\n!row ="),
    "a shared layout alias": function(
        ROW.replace("V", "memref<8xf32, «#m|affine_map<(d0) -> (d0 + 16)>»>")
        + "%j = affine.apply #m(%i)",
        "#m = affine_map<(d0) -> (d0 + 8)>",
    ),
    "a global": function(
        "%g = memref.get_global @g : memref<«4|8»xf32>\n"
        "%e = memref.load %g[%i] : memref<«4|8»xf32>",
        'memref.global "private" @g : memref<8xf32> = uninitialized',
    ),
}

#: mlir-opt cannot parse these.
FIXED_IN_UNKNOWN_DIALECTS = {
    "a function type": function(ROW + "x.op %p, %i, %v : (memref<8xf32>, index, V) -> ()"),
    "pairs": function(ROW + "x.op from(%v : V) into %p : memref<8xf32>"),
    "one mention": function(ROW + "x.op %v[%i] with %a {k = 1} : V"),
    "no mention": function(ROW + "x.op %v, %p"),
    "a result of the same type": function(ROW + "%r = x.clone %v : V to memref<8xf32>"),
    "inside a region": function("x.launch {\n" + ROW + "memref.dealloc %v : V\n}"),
}

#: Each with words from the reason that is given.
LEFT = {
    "signature of @g": function(
        ROW + "func.call @g(%v) : (V) -> ()", "func.func private @g(memref<8xf32>)"
    ),
    "signature of @f": function(ROW + "return %v : V", result="-> memref<8xf32>"),
    "out-of-bounds": function(
        "%t = memref.subview %a[0, 0] [3, 5] [8, 1] : memref<8x8xf32>"
        " to memref<3x5xf32, strided<[8, 1]>>"
    ),
    "non-contiguous": function(
        TILE + "memref<4x4xf32>\n"
        "%f = memref.collapse_shape %t [[0, 1]] : memref<4x4xf32> into memref<16xf32>"
    ),
    "control flow edge": function(
        ROW + "%r = scf.if %c -> V { scf.yield %v : V } else { scf.yield %p : V }"
    ),
    "not plain which type": function(ROW + "x.op %p[%i] and %v[%i] : V"),
    "'x.call' ties": function(ROW + "x.call @g(%v) : (V) -> ()", "x.func @g(%m: memref<8xf32>)"),
    "hands the value on": function(
        ROW + "x.launch args(%b = %v) : V {\n x.use %b : memref<8xf32>\n}"
    ),
    "is expected on line": function(
        ROW + "// expected-error@+1 {{indices}}\n%e = memref.load %v[] : V"
    ),
}

ALL_FIXED = FIXED | FIXED_IN_UNKNOWN_DIALECTS


@pytest.mark.parametrize("name", ALL_FIXED)
def test_exactly_these_edits_are_made(name):
    case = ALL_FIXED[name]
    result = repaired(old_text(case))
    assert result.text == new_text(case)
    assert (result.fixed, result.diagnostics) == (len(findings(old_text(case))), result.unconfirmed)


@pytest.mark.parametrize("name", ALL_FIXED)
def test_each_fix_is_right_on_its_own(name):
    text = old_text(ALL_FIXED[name])
    before = findings(text)
    for error in before:
        lines = [one.location.line for one in findings(apply_edits(text, error.fix.edits))]
        assert set(lines) <= {one.location.line for one in before if one is not error}


@pytest.mark.oracle
def test_mlir_accepts_the_results():
    outcomes = dict(zip(FIXED, their_outcomes(map(new_text, FIXED.values())), strict=True))
    assert {name: text for name, text in outcomes.items() if text.startswith("error")} == {}


def test_line_ends_and_odd_bytes_stay():
    case = "\ufeff// caf\udce9" + FIXED["loops"].replace("\n", "\r\n").replace("  ", "\t")
    assert repaired(old_text(case)).text == new_text(case)


@pytest.mark.parametrize("reason", LEFT)
def test_what_cannot_be_fixed_is_explained(reason):
    text = old_text(LEFT[reason])
    (error,) = findings(text)
    assert error.fix is None
    assert reason in " ".join(error.help)
    assert repaired(text).text == text


def test_a_padded_view_is_not_made_plain():
    text = """func.func @f(%b: memref<200xi8>, %i: index) {
      %m = memref.view %b[%i][] : memref<200xi8> to memref<4x6xf32, strided<[8, 1]>>
      return
    }"""
    assert [error.fix for error in findings(text)] == [None]


def test_a_chain_is_fixed_up_to_the_view_that_cannot_be():
    case = function(
        ROW + "%w = memref.subview %v[1] [2] [1] : V to memref<2xf32>\n"
        "%z = memref.subview %w[1] [1] [1] : memref<2xf32> to memref<1xf32>\n"
        "return %w : memref<2xf32>",
        result="-> memref<2xf32>",
    )
    result = repaired(old_text(case))
    assert (result.text, result.fixed, len(result.diagnostics)) == (new_text(case), 1, 2)


def test_a_long_chain_has_one_list_of_edits():
    view = "%v{} = memref.subview %v{}[1] [%i] [1] : memref<?xf32> to memref<?xf32>\n"
    views = "".join(view.format(n + 1, n) for n in range(1000))
    text = f"func.func @f(%v0: memref<?xf32>, %i: index) {{\n{views}return\n}}"
    assert len({id(error.fix.edits) for error in findings(text)}) == 1
    result = repaired(text)
    assert (result.fixed, result.diagnostics) == (1000, [])
    assert "offset: 1000>>\nreturn" in result.text


@pytest.mark.parametrize(
    "later",
    [
        "%w = memref.subview %v[1] [2] [1] : V to memref<2xf32, strided<[1], offset: 17>>",
        f"%w = memref.cast %v : V to {RIGHT}",
        "func.call @g(%v) : (V) -> ()",
        f"%r = scf.execute_region -> {RIGHT} {{ scf.yield %v : V }}",
        f"cf.br ^next(%v : V)\n^next(%m: {RIGHT}):",
        f"%w = memref.assume_alignment %v, 4 : V\nmemref.dealloc %w : {RIGHT}",
    ],
)
def test_a_consequence_is_not_reported(later):
    case = function(ROW + later, f"func.func private @g({RIGHT})")
    assert [error.op.name for error in findings(old_text(case))] == ["memref.subview"]
    assert repaired(old_text(case)).text == new_text(case)


@pytest.mark.parametrize(
    "later",
    [
        "%w = memref.subview %v[1] [2] [1] : V to memref<2xf32, strided<[1], offset: 18>>",
        "%w = memref.subview %v[7] [2] [1] : V to memref<2xf32, strided<[1], offset: 23>>",
        "%w = memref.cast %v : V to memref<9xf32, strided<[1], offset: 16>>",
        "func.call @g(%v, %i) : (V, index) -> ()",
        "%e = memref.load %v[] : V",
    ],
)
def test_an_independent_error_is_reported(later):
    case = function(ROW + later, f"func.func private @g({RIGHT}, f32)")
    assert [error.location.line for error in findings(old_text(case))] == [3, 4]


def test_a_view_of_itself_gets_no_fix():
    text = function("%v = memref.subview %v[1] [4] [3] : memref<4xf32> to memref<4xf32>")
    assert repaired(text).text == text


def test_a_chain_through_blocks_in_reverse_order():
    view = "%v{} = memref.subview %v{}[1] [%i] [1] : memref<?xf32> to memref<?xf32>"
    blocks = [f"^b{n}:\n{view.format(n + 1, n)}\ncf.br ^b{n + 1}\n" for n in range(20)]
    body = "cf.br ^b0\n^b20:\nreturn\n" + "".join(reversed(blocks))
    result = repaired(f"func.func @f(%v0: memref<?xf32>, %i: index) {{\n{body}}}")
    assert (result.fixed, result.diagnostics) == (20, [])


OVERRUN = """func.func @f(%m: memref<8xf32>) {
  %c = arith.constant 6 : index
  %out = memref.subview %m[%c] [4] [1] : memref<8xf32> to memref<4xf32>
  %in = memref.subview %m[%c] [2] [1] : memref<8xf32> to memref<2xf32>
  return
}"""


def test_a_slice_that_constants_put_out_of_bounds_has_no_fix():
    outside, inside = findings(OVERRUN, ["verify", "out-of-bounds"])
    assert outside.fix is None
    assert outside.help[-1].endswith("the slice on line 3 would still be out of bounds")
    assert inside.fix.title == "write memref<2xf32, strided<[1], offset: ?>>"


def test_an_overrun_that_is_silenced_does_not_hold_a_fix_back():
    text = OVERRUN.replace("memref<4xf32>", "memref<4xf32> // memref: ignore[out-of-bounds]")
    assert repaired(text, ["verify", "out-of-bounds"]).diagnostics == []


def test_steps_that_are_constants_are_recognized_as_strides():
    (error,) = findings("""func.func @f(%m: memref<8x16xf32>) {
      %c = arith.constant 16 : index
      %t = memref.subview %m[0, 0] [4, 4] [%c, 1]
        : memref<8x16xf32> to memref<4x4xf32, strided<[16, 1]>>
      return
    }""")
    assert error.help[0].endswith("write the steps [1, 1] and keep the type")


@pytest.mark.parametrize(
    ("later", "judge"),
    [
        ("x.use %v : V", "x.use"),
        ("x.use %v, %v", "x.use"),
        ('"x.use"(%v) : (V) -> ()', "x.use"),
        ("func.call @g(%v) : (V) -> ()", "x.func"),
        ("%r = x.region {\n scf.yield %v : V\n}", "x.region"),
        (f"x.use %v : {RIGHT}", None),
        (f'"x.use"(%v) : ({RIGHT}) -> ()', None),
        ("x.use %p : memref<8xf32>", None),
    ],
)
def test_a_new_type_that_reaches_an_unchecked_op_is_not_confirmed(later, judge):
    # The upgrade of `func` comes in a later round, and moves the text.
    case = function(ROW + later, "x.func @g() {\n}").replace(
        "func.func @f", "«builtin.func|func.func» @f"
    )
    result = repaired(old_text(case))
    assert (result.text, result.diagnostics) == (new_text(case), result.unconfirmed)
    messages = [one.message for one in result.unconfirmed]
    warning = f"the fix gives %v the type {RIGHT}, and memrefkit cannot tell whether '{judge}' "
    assert messages == [warning + "accepts that"] * bool(judge)
    names = {one.span.text.strip('"') for one in result.unconfirmed}
    assert names <= {"x.use", "func.call", "scf.yield"}


@pytest.mark.parametrize(
    ("later", "is_shared"),
    [
        ("func.func private @g(!row)", True),
        ("// -----\nfunc.func private @g(!row)", True),
        ("// -----\n!both = tuple<!row>", True),
        ("// -----\n!row = memref<8xf32>\nfunc.func private @g(!row)", False),
    ],
)
def test_an_alias_that_a_signature_may_use_is_not_redefined(later, is_shared):
    use, definition = (f"«!row|{RIGHT}»", "memref<8xf32>") if is_shared else ("!row", V)
    case = function(ROW.replace("V", use), f"!row = {definition}") + later
    assert repaired(old_text(case)).text == new_text(case)
