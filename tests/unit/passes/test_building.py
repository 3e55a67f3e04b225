"""Making any op; slices and arithmetic; and the locations of what is made."""

import itertools

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.dialects import reference
from memrefkit.dialects.affine.application import Application
from memrefkit.ir import registry
from memrefkit.runtime import Buffer, copy, load, run, save
from support.oracle import ROOT, mlir_opt


def _built(inputs, body):
    module = mk.ModuleOp.build()
    b = mk.Builder(module)
    with b.function("main", inputs) as function:
        b.return_(*(body(b, *function.arguments) or ()))
    assert module.verify() == []
    return module


def test_every_op_has_a_build():
    ops = [op for name in registry.dialect_modules for op in registry.ops_of(name).values()]
    assert len(ops) > 400
    assert [
        op.name for op in ops if not hasattr(op, "build") and "memrefkit" in op.__module__
    ] == []


def _rarer_ops(b, m, tag, i, t, flag):
    v = b.op("affine.vector_load", m, [0], "vector<2xf32>")
    b.op("affine.vector_store", v, m, [2])
    b.op("affine.prefetch", m, [i], locality=1)
    b.op("affine.dma_start", (m, [0]), (m, Application(mk.AffineMap(0, 0, [4]))), 2, (tag, [0]))
    b.op("affine.dma_wait", (tag, [0]), 2)
    b.op("memref.store", 1.5, m, [3])
    total = b.op("affine.parallel", [0, i], [i, 8], [1, 2], [("addf", "f32")])
    with b.inside(total):
        b.op("affine.yield", [b.op("arith.addf", b.op("memref.load", m, [1]), 2)])
    loop = b.op("scf.forall", [4, i], [t], steps=[2, 1])
    with b.inside(loop.terminator):
        b.op("tensor.parallel_insert_slice", t, loop.regions[0].blocks[0].arguments[2], [0], [4])
    with b.inside(b.op("scf.parallel", [0], [i], [1], total.results)):
        reduce = b.op("scf.reduce", total.results)
    with b.inside(reduce):
        b.op("scf.reduce.return", b.max(*reduce.regions[0].blocks[0].arguments))
    b.op("scf.index_switch", i, [1, 5])
    region = b.op("scf.execute_region", ["index"])
    first, second = (region.regions[0].append(mk.Block([mk.INDEX] * n)) for n in (0, 1))
    with b.inside(region):
        b.op("cf.switch", flag, (first, []), {7: (second, [i])})
    for block in first, second:
        with b.inside(block):
            b.op("scf.yield", [0])
    b.op("builtin.unrealized_conversion_cast", [i], ["i64"])
    callee = b.op("func.constant", b.block.parent_op)
    b.op("func.call_indirect", callee, [m, tag, 0, t, flag])


@pytest.mark.oracle
def test_built_ops_are_what_mlir_prints():
    inputs = ["memref<8xf32>", "memref<1xi32>", "index", "tensor<4xf32>", "i32"]
    text = str(_built(inputs, _rarer_ops))
    assert mlir_opt(text).stdout == text


def test_a_generic_op_is_of_any_dialect():
    def body(b, x):
        attributes = {"n": 2, "on": True, "names": ["a", 0.5], "of": mk.F32}
        op = b.generic("my.scope", [x], ["f32"], attributes, [["index"]])
        with b.inside(op):
            b.generic("my.end", op.regions[0].blocks[0].arguments)
        with pytest.raises(mk.VerifyError, match="2 operands"):
            b.generic("arith.addf", [x], ["f32"])
        with pytest.raises(mk.VerifyError, match="did you mean"):
            b.generic("memref.lod")
        return b.generic("arith.addf", [x, op.results[0]], ["f32"]).results

    text = str(_built(["f32"], body))
    assert '{n = 2 : i64, names = ["a", 5.000000e-01], of = f32, on = true}' in text
    assert "= arith.addf %arg0, %0 : f32" in text
    assert str(mk.parse(text)) == text


_ENDS = [None, 1, 5, -2, "i", "j"]
_KEYS = [
    slice(*parts)
    for parts in itertools.product(_ENDS, _ENDS, [None, 2, -1, -3, "i"])
    if len(range(7)[slice(*[{"i": 2, "j": 4}.get(part, part) for part in parts])])
]


@pytest.mark.parametrize("kind", ["memref", "tensor"])
@pytest.mark.parametrize("size", ["7", "?"])
def test_slices_select_what_numpy_does(kind, size):
    def filled(key, **names):
        if isinstance(key, slice):
            return slice(*[filled(part, **names) for part in (key.start, key.stop, key.step)])
        return names.get(key, key) if isinstance(key, str) else key

    def body(b, m, i, j):
        views = [b.slice(m, (filled(key, i=i, j=j), ..., j)) for key in keys]
        for key, view in zip(keys, views, strict=True):
            static = filled(key, i=mk.DYNAMIC, j=mk.DYNAMIC), mk.DYNAMIC
            assert view.type.shape == mk.MemRefType(m.type.shape, mk.I32)[static].shape
        return views

    keys, array = [*_KEYS, -1, "i"], np.arange(35, dtype=np.int32).reshape(7, 5)
    module = _built([f"{kind}<{size}x5xi32>", "index", "index"], body)
    for key, result in zip(keys, run(module, array, 2, 4), strict=True):
        assert np.asarray(result).tolist() == array[filled(key, i=2, j=4), 4].tolist(), key


def test_helpers_choose_their_ops_by_type():
    def body(b, n, x):
        return [
            *(f(n, 2) for f in (b.div, b.floordiv, b.ceildiv, b.rem, b.min, b.max)),
            b.min(n, 2, unsigned=True),
            b.sub(1, n),
            b.div(1, x),
            b.select(b.compare("<", x, 5), b.max(x, 0), 9),
            b.compare("ge", n, 0, unsigned=True),
            b.compare("!=", float("nan"), x),
        ]

    results = run(_built(["i32", "f32"], body), -7, 4.0)
    assert list(results) == [-3, -4, -3, -1, -7, 2, 2, 8, 0.25, 4.0, True, True]


def test_an_error_names_the_line_of_a_dsl():
    def body(b, m):
        with pytest.raises(mk.VerifyError, match=r"^blur\.py:3:1: error"):  # noqa: SIM117
            with b.located(mk.Location("blur.py", 3, 1)):
                b.slice(m, 9)
        with b.located(mk.Location("blur.py", 4, 5)), b.loop(0, 5) as i:
            b.store(0, m, [i])

    module = _built(["memref<4xi8>"], body)
    assert [str(one.location) for one in mk.check(module)] == ["blur.py:4:5"]
    assert module.walk("scf.yield")[0].loc == mk.FileLoc("blur.py", 4, 5)


def test_save_and_copy_take_arrays(tmp_path):
    array, target = np.arange(6).reshape(2, 3).T, np.zeros((3, 2), np.int64)
    save(tmp_path / "a", {"a": array})
    copy(load(tmp_path / "a")["a"], target)
    indices = Buffer.from_numpy(np.zeros((3, 2), np.int64), element_type="index")
    copy(target, indices)
    assert indices.to_numpy().tolist() == array.tolist()


def test_the_reference_is_up_to_date():
    """If not: python -m memrefkit.dialects.reference > docs/ops.md"""
    assert (ROOT / "docs" / "ops.md").read_text(encoding="utf-8") == reference.page() + "\n"


def test_text_serves_for_a_map_and_numbers_for_inputs_and_arguments():
    def body(b, m):
        b.op("linalg.fill", [2], [m])
        at = b.op("affine.apply", "affine_map<(d0) -> (d0 + 1)>", [2])
        b.generic("memref.store", [*b.call(twice, 1.5), m, 0])
        return b.load(m, [0]), b.load(m, [at])

    module = mk.ModuleOp.build()
    b = mk.Builder(module)
    with b.function("twice", ["f32"]) as twice:
        b.return_(b.mul(twice.arguments[0], 2))
    with b.function("main", ["memref<4xf32>"]) as main:
        b.return_(*body(b, *main.arguments))
    assert list(run(module, np.zeros(4, np.float32))) == [3, 2]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda b, m: b.op("memref.lod", m), "did you mean 'memref.load'"),
        (lambda b, m: b.op("memref.load"), "it takes memref, indices"),
        (lambda b, m: b.op("linalg.fill", [0], m), "expected a list for 'outputs'"),
        (lambda b, m: b.op("memref.load", "%m", [0]), "expected a value for 'memref'"),
        (lambda b, m: b.op("affine.apply", "4", [0]), "expected an affine map for 'map'"),
        (lambda b, m: b.op("memref.cast", m, m), "expected a type for"),
    ],
)
def test_a_wrong_argument_of_an_op_is_named(make, message):
    with pytest.raises(mk.RewriteError, match=message):
        _built(["memref<4xf32>"], make)


def test_a_shared_index_is_not_one_that_has_been_changed():
    def body(b):
        b.index(1).op.set_attribute("value", mk.IntegerAttr(2, mk.INDEX))
        return [b.index(1)]

    assert run(_built([], body)) == 1


def test_a_shared_index_comes_before_what_another_builder_has_put_first():
    def body(b):
        b.index(1)
        first = mk.Builder().at_start(b.block).alloca("memref<f32>")
        with b.inside(b.block):
            return [b.before(first.op).add(1, 1)]

    assert run(_built([], body)) == 2


def test_an_op_that_lacks_what_its_interface_needs_is_refused():
    class NoView(mk.ViewLike):
        name = "my.no_view"

    with pytest.raises(mk.RewriteError, match="a ViewLike must define `transform`"):
        mk.register_op(NoView)
