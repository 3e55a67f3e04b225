"""The passes know a user's ops by their interfaces."""

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.pass_manager.catalog import pass_names
from memrefkit.runtime import run
from support.running import function
from support.user_ops import COLUMN, COLUMN_SUM

LOADED = COLUMN_SUM.replace(
    f'"user.get"(%column, %i) : ({COLUMN}, index) -> i64', f"memref.load %column[%i] : {COLUMN}"
)


def after(name, text):
    module = mk.parse(text)
    mk.PassManager([name]).run(module)
    return module


@pytest.mark.parametrize("name", pass_names())
def test_each_pass_keeps_the_results(name):
    matrix = np.arange(12).reshape(3, 4)
    assert [run(after(name, LOADED), matrix, n) for n in range(4)] == matrix.sum(0).tolist()


def test_a_users_views_are_expanded():
    module = after("expand-strided-metadata", LOADED)
    assert module.walk(mk.ViewLike) == [
        *module.walk("memref.extract_strided_metadata"),
        *module.walk("memref.reinterpret_cast"),
    ]
    assert module.walk("memref.dim") == []


def test_a_load_goes_through_a_users_views():
    module = after("fold-memref-alias-ops", LOADED)
    (load,), (loop,) = module.walk("memref.load"), module.walk("user.each")
    matrix, column = module.body.first.arguments
    assert load.operands == (matrix, *loop.induction_variables, column)


def test_the_formulas_of_a_view_become_arithmetic():
    type = "memref<?xi64, strided<[1], offset: ?>>"
    body = f'%v = "user.tile"(%m, %at) : (memref<?xi64>, index) -> {type}'
    text = function("%m: memref<?xi64>, %at: index", body, f"%v : {type}")
    module = after("expand-strided-metadata", text)
    assert module.walk("user.tile") == []
    for at, expected in (1, [0, 1, 2, 3]), (5, [4, 5, 6, 7]), (9, [8, 9]):
        assert [run(one, np.arange(10), at).tolist() for one in (text, module)] == [expected] * 2


def test_a_transform_of_the_users_own_is_expanded():
    body = f'%v = "user.backwards"(%m) : ({COLUMN}) -> {COLUMN}'
    text = function(f"%m: {COLUMN}", body, f"%v : {COLUMN}")
    module = after("expand-strided-metadata", text)
    assert module.walk("user.backwards") == []
    assert [run(one, np.arange(8)[1::3]).tolist() for one in (text, module)] == [[7, 4, 1]] * 2


def test_layouts_change_where_a_users_loop_only_hands_them_on():
    carried, walked = (f"memref<{n}xf32, affine_map<(d0) -> (d0 * 2)>>" for n in (2, 3))
    body = f"""%r = "user.each"(%list, %m) ({{
    ^bb0(%i: index, %so_far: {carried}):
      "user.next"(%so_far) : ({carried}) -> ()
    }}) : ({walked}, {carried}) -> {carried}"""
    module = after("canonicalize-layouts", function(f"%list: {walked}, %m: {carried}", body))
    types = [str(argument.type) for argument in module.body.first.arguments]
    assert types == [walked, "memref<2xf32, strided<[2]>>"]


@mk.register_op
class PeekOp(mk.IndexedAccess):
    name = "indexed.peek"

    buffer = mk.Operand(mk.RANKED_MEMREF)
    indices = mk.VariadicOperand(mk.INDEX_TYPE)

    def effects(self):
        yield mk.Read(self.buffer, mk.Elements(self.indices))


def test_only_an_indexed_access_goes_through_views():
    body = """%v = memref.subview %m[0, %i] [3, 1] [1, 1] : memref<3x4xi64> to !column
    "indexed.peek"(%v, %i) : (!column, index) -> ()
    %x = "user.get"(%v, %i) : (!column, index) -> i64"""
    text = function("%m: memref<3x4xi64>, %i: index", body, "%x : i64")
    module = after(
        "fold-memref-alias-ops", f"!column = memref<3xi64, strided<[4], offset: ?>> {text}"
    )
    matrix, index = module.body.first.arguments
    assert module.walk(PeekOp)[0].operands == (matrix, index, index)
    assert module.walk("user.get")[0].operands[0].op.name == "memref.subview"


@mk.register_op
class TimesOp(mk.LoopLike):
    name = "my.times"

    count = mk.Operand(mk.INDEX_TYPE)
    region = mk.RegionField(blocks=1)

    def ranges(self):
        return [mk.Range(0, self.count)]


@pytest.mark.parametrize("arguments", ["", "(%i: f32)", "(%i: index, %j: index)"])
def test_a_users_loop_needs_a_variable_for_each_range(arguments):
    module = mk.parse(f"""func.func @f(%n: index) {{
      "my.times"(%n) ({{ ^bb0{arguments}: "x.end"() : () -> () }}) : (index) -> ()
      return
    }}""")
    (error,) = mk.check(module)
    assert "for each range, 1 in all" in error.message
