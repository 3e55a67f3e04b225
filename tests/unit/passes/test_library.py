import pickle
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import memrefkit as mk
from support.oracle import mlir_opt

TEXT = """\
func.func @f(%m: memref<8xf32>, %i: index) -> f32 {
  %a = memref.cast %m : memref<8xf32> to memref<?xf32>
  %x = memref.load %a[%i] : memref<?xf32>
  my.each %j = %i in %a {
    my.use %j, %x
  }
  cf.br ^end(%x : f32)
^end(%y: f32):
  return %y : f32
}
"""


def names(op):
    return [inner.name for inner in op.walk()[1:]]


def built_with_everything():
    module = mk.ModuleOp.build()
    b = mk.Builder(module)
    sink = b.declare("sink", ["memref<*xf32>"])
    with b.function("f", ["memref<?x8xf32>", mk.I1]) as function:
        m, condition = function.arguments
        rows, _ = b.sizes(m)
        cube = b.expand_shape(m, [[0], [1, 2]], [rows, 2, 4])
        b.transpose(b.subview(cube, [0, 1, 0], [rows, 1, 2], [1, 1, 2], drop=[1]))
        b.reinterpret_cast(b.collapse_shape(m, [[0, 1]]), 3, [rows], [2])
        b.reshape(m, b.alloca("memref<3xindex>"))
        b.extract_strided_metadata(b.memory_space_cast(m, 2))
        raw = b.alloc("memref<?xi8>", [64], alignment=16)
        b.copy(b.view(raw, 8, [rows, 8], "f32"), m)
        b.dealloc(raw)
        with b.inside(b.if_(condition).then_block):
            b.call(sink, b.cast(m, "memref<*xf32>"))
        with b.for_(0, rows, inits=[b.constant(0, "f32")]) as loop:
            element = b.load(m, [b.sub(loop.induction_variable, 0), 3])
            b.yield_(b.add(*loop.iter_args, b.op("math.exp", b.mul(element, 2))))
        b.return_(*loop.results)
    return module


def test_the_builder_makes_a_valid_module():
    module = built_with_everything()
    assert module.verify() == []
    assert "%arg1: i1) -> f32 {" in str(module)
    (transpose,) = module.walk("memref.transpose")
    assert str(transpose.result.type) == "memref<2x?xf32, strided<[2, 8], offset: 4>>"


@pytest.mark.oracle
def test_mlir_prints_a_built_module_as_we_do():
    text = str(built_with_everything())
    assert mlir_opt(text).stdout == text


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda b, m: b.load(m, [0, 0]), "incorrect number of indices"),
        (lambda b, m: b.load(b.index(0)), "expected a memref"),
        (lambda b, m: b.subview(m, [6], [4]), "out-of-bounds"),
        (lambda b, m: b.cast(m, "memref<9xf32>"), "cast incompatible"),
        (lambda b, m: b.alloc("memref<?xf32>"), "dynamic sizes"),
        (lambda b, m: b.op("my.op"), "no op 'my.op'"),
        (lambda b, m: b.copy(m, None), "expected a value, but got None"),
        (lambda b, m: b.load(m, 0), "expected a list, but got 0"),
        (lambda b, m: b.load(m, [0.5]), "an integer or a value as an index"),
        (lambda b, m: b.store("1", m, [0]), "a number or a value"),
        (lambda b, m: b.dealloc(b.block.parent_op), "got the op 'func.func'"),
        (lambda b, m: b.insert(b.block.parent_op), "inside itself"),
        (lambda b, m: b.before(m), "expected an op, but got the value"),
        (lambda b, m: b.collapse_shape(m, [0]), "expected integers"),
        (lambda b, m: b.cast(m, None), "a type or its text"),
        (lambda b, m: b.call("f", m), "a 'func.func' op"),
        (lambda b, m: b.op("math.exp", "x"), "cannot build 'math.exp'"),
        (lambda b, m: mk.Rewriter().set_attribute(b.block.last, "a", 1), "an attribute"),
        (lambda b, m: mk.Rewriter().set_operand(b.block.last, 0, m), "none at 0"),
        (lambda b, m: mk.apply_patterns(b.block.parent_op, [print]), "@pattern"),
        (lambda b, m: mk.PassManager(3), "expected a list"),
        (lambda b, m: mk.PassManager().run(TEXT), "expected an op"),
        (lambda b, m: mk.parse(Path("a.mlir")), "see parse_file"),
        (lambda b, m: mk.FloatAttr(1.0, mk.F32), "FloatAttr.of"),
        (lambda b, m: mk.Builder().constant(1), "no insertion point"),
    ],
)
def test_misuse_raises_at_once_and_leaves_no_use_behind(misuse, message):
    module = mk.parse("func.func @f(%m: memref<8xf32>) { return }")
    function = module.body.first
    with pytest.raises(mk.MemrefkitError, match=message):
        misuse(mk.Builder(function), *function.arguments)
    assert module.verify() == []
    assert not function.arguments[0].is_used


def test_numpy_numbers_do_for_python_ones():
    module = mk.parse("func.func @f(%m: memref<8xf32>) { return }")
    b, (m,) = mk.Builder(module.body.first), module.body.first.arguments
    b.store(np.float32(0.5), b.subview(m, np.array([2]), np.array([4])), np.array([3]))
    assert module.verify() == []
    assert "5.000000e-01 : f32" in str(module)
    assert "memref.store %cst, %subview[%c3]" in str(module)


def test_index_constants_are_shared_and_dominate_their_uses():
    module = mk.parse("func.func @f(%m: memref<8xf32>) { %c = arith.constant 2 : index\n return }")
    function = module.body.first
    b, (m,) = mk.Builder(function), function.arguments
    with b.loop(0, 2):
        b.load(m, [2])
    assert len(module.walk("arith.constant")) == 3
    b.at_start(function).load(m, [2])
    b.load(m, [0])
    assert module.verify() == []


def test_new_ops_are_reported_at_the_op_that_they_stand_in_for():
    module = mk.parse(TEXT)
    (load,) = module.walk("memref.load")
    rewriter = mk.Rewriter().before(load)
    rewriter.replace(load, value := rewriter.constant(1.0, mk.F32))
    assert value.op.location.line == 3
    assert [user.name for user in value.users] == ["my.use", "cf.br"]
    rewriter.constant(2.0)  # the insertion point has outlived the op
    assert module.verify() == []


def test_the_rewriter_refuses_what_would_break_uses():
    module = mk.parse(TEXT)
    (cast,) = module.walk("memref.cast")
    rewriter = mk.Rewriter().after(cast)
    later = rewriter.cast(cast.result, "memref<8xf32>")
    for change, message in [
        (partial(rewriter.erase, cast), "still uses"),
        (partial(rewriter.replace, cast, []), "has 1 results"),
        (partial(rewriter.replace, cast, later), "needs its result"),
        (partial(rewriter.replace, cast, cast.source), "opaque"),
        (partial(rewriter.set_type, cast.result, later.type), "opaque"),
    ]:
        with pytest.raises(mk.RewriteError, match=message):
            change()
    assert len(cast.result.users) == 3


def test_a_clone_shares_nothing_with_its_original():
    module = mk.parse(TEXT)
    text, copy = str(module), mk.clone(module)
    module.body.first.erase()
    assert (str(copy), copy.verify()) == (text, [])
    ops = set(copy.walk())
    assert all(ops.issuperset(value.users) for op in ops for value in op.operands)


def test_a_clone_uses_the_mapped_values():
    module = mk.parse(TEXT)
    (load,) = module.walk("memref.load")
    rewriter = mk.Rewriter().before(load)
    mapping = {load.indices[0]: rewriter.index(5)}
    copy = rewriter.clone(load, mapping)
    assert copy.operands == (load.memref, rewriter.index(5))
    assert mapping[load.result] is copy.result


OPAQUE = """\
func.func @f(%a: memref<8xf32>, %same: memref<8xf32>, %other: memref<4xf32>) {
  scf.execute_region {
    my.custom %a {tile = 4} : memref<8xf32>
    scf.yield
  }
  "my.generic"(%a) <{tile = 4, kept}> : (memref<8xf32>) -> ()
  return
}
"""


@pytest.mark.parametrize(
    "change",
    [
        lambda r, op, a, other: r.set_operand(op, 0, other),
        lambda r, op, a, other: r.set_operands(op, [a, a]),
        lambda r, op, a, other: r.set_operands(op, []),
        lambda r, op, a, other: r.clone(op, {a: other}),
        lambda r, op, a, other: mk.clone(op.parent_op, {a: other}),
        lambda r, op, a, other: r.set_attribute(op, "new", mk.UnitAttr()),
        lambda r, op, a, other: r.set_attribute(op, "tile", None),
    ],
)
def test_a_change_that_an_opaque_text_would_not_show_is_refused(change):
    module = mk.parse(OPAQUE)
    text, (op,), (a, _, other) = str(module), module.walk("my.custom"), module.body.first.arguments
    with pytest.raises(mk.RewriteError, match=r"'my\.custom', which is opaque"):
        change(mk.Rewriter().before(op), op, a, other)
    assert (str(module), len(a.users), other.users) == (text, 2, [])


def test_the_changes_that_an_opaque_op_can_show_are_made():
    module = mk.parse(OPAQUE)
    (custom,), (generic,) = module.walk("my.custom"), module.walk("my.generic")
    a, same, other = module.body.first.arguments
    rewriter = mk.Rewriter().before(generic)
    rewriter.set_operand(custom, 0, same)
    copy = rewriter.clone(generic, {a: other})
    rewriter.set_attribute(copy, "tile", None)
    rewriter.set_attribute(generic, "tile", mk.StringAttr("big"))
    rewriter.set_attribute(generic, "new", mk.UnitAttr())
    lines = [line.strip() for line in str(module).splitlines() if "my." in line]
    assert lines == [
        "my.custom %arg1 {tile = 4} : memref<8xf32>",
        '"my.generic"(%arg2) <{kept}> : (memref<4xf32>) -> ()',
        '"my.generic"(%arg0) <{kept, tile = "big"}> {new} : (memref<8xf32>) -> ()',
    ]


@mk.pattern("arith.addi")
def add_constants(op, rewriter):
    if all(value.op and value.op.name == "arith.constant" for value in op.operands):
        rewriter.replace(op, rewriter.constant(sum(one.op.value.value for one in op.operands)))


def sum_of_ones(count):
    module = mk.ModuleOp.build()
    b = mk.Builder(module)
    with b.function("f"):
        total = b.constant(0)
        for _ in range(count):
            total = b.add(total, 1)
        b.return_(total)
    return module


def test_patterns_apply_until_none_does_and_what_they_orphan_goes():
    module = sum_of_ones(2000)
    assert mk.apply_patterns(module, [add_constants])
    assert names(module) == ["func.func", "arith.constant", "func.return"]
    assert "arith.constant 2000" in str(module)
    assert not mk.apply_patterns(module, [add_constants])


def test_ops_inside_an_erased_op_are_not_visited():
    seen = []

    @mk.pattern()
    def erase_functions(op, rewriter):
        seen.append(op.name)
        rewriter.erase(op)

    mk.apply_patterns(sum_of_ones(3), [erase_functions])
    assert seen == ["func.func"]


def test_patterns_that_never_settle_are_named():
    @mk.pattern("arith.addi")
    def swap(op, rewriter):
        rewriter.set_operands(op, op.operands[::-1])

    with pytest.raises(mk.RewriteError, match="'swap' still applies after 9 rewrites"):
        mk.apply_patterns(sum_of_ones(1), [swap], max_rewrites=9)


def test_the_manager_names_the_pass_that_broke_the_module():
    def misplace_cast(module):
        (cast,) = module.walk("memref.cast")
        mk.Rewriter().after(cast.next).insert(cast)

    ran = []
    with pytest.raises(
        mk.PassError, match="pass 'misplace-cast' broke the IR: operand #0"
    ) as caught:
        mk.PassManager([ran.append, "pack-constants", misplace_cast, ran.append]).run(
            mk.parse(TEXT)
        )
    assert len(ran) == 1
    assert pickle.loads(pickle.dumps(caught.value)).pass_name == "misplace-cast"


def test_the_manager_sees_a_type_that_was_assigned():
    def retype(module):
        module.walk("memref.load")[0].results[0].type = mk.I8

    with pytest.raises(mk.PassError, match="pass 'retype' broke the IR"):
        mk.PassManager([retype]).run(mk.parse(TEXT))


def test_a_pass_may_return_its_module_but_no_other():
    mk.PassManager([lambda module: module]).run(mk.parse(TEXT))
    with pytest.raises(mk.RewriteError, match="pass 'clone' returned a new module"):
        mk.PassManager([mk.clone]).run(mk.parse(TEXT))


@pytest.mark.parametrize(
    ("members", "message"),
    [({}, "needs a name"), ({"name": "my.unheard", "verify": print}, "would never run")],
)
def test_an_op_whose_definition_would_be_ignored_is_refused(members, message):
    with pytest.raises(mk.RewriteError, match=message):
        mk.register_op(type("MyOp", (mk.Operation,), members))


def test_the_manager_blames_no_pass_for_a_wrong_input():
    with pytest.raises(mk.VerifyError, match="public"):
        mk.PassManager(["pack-constants"]).run(mk.parse("func.func @f()"))


def test_a_use_of_a_detached_op_does_not_verify():
    module = mk.parse(TEXT)
    module.walk("memref.cast")[0].detach()
    assert module.verify()


def test_every_public_name_exists():
    assert all(getattr(mk, name) is not None for name in mk.__all__)
