"""The table of named ops is held to what MLIR makes of each."""

import random
import re

import pytest

import memrefkit as mk
from memrefkit.dialects import linalg
from memrefkit.ir import registry
from memrefkit.syntax.printer import print_op
from support.differential import differences
from support.linalg_ops import NAMED, random_named_op
from support.oracle import mlir_opt


def functions(chance, **options):
    ops = [random_named_op(name, chance, **options) for name in NAMED]
    return [op.function() for op in ops]


def outline(block):
    numbers = {value: at for at, value in enumerate(block.arguments)}
    for op in block:
        numbers.update({value: len(numbers) for value in op.results})
        operands = [numbers[value] for value in op.operands]
        yield op.name, operands, [value.type for value in op.results], op.attributes_with_defaults()


def test_every_named_op_is_known():
    assert len(NAMED) == 84
    assert len(registry.ops_of("linalg")) == 99


@pytest.mark.oracle
@pytest.mark.parametrize("element", ["f32", "i32"])
def test_maps_loops_and_bodies_are_those_of_the_generalized_op(element):
    texts = functions(random.Random(element), element=element)
    text = "".join(f"module {{\n{one}}}\n" for one in texts)
    generalized = mlir_opt(text, "--linalg-generalize-named-ops")
    assert generalized.returncode == 0, generalized.stderr[:2000]
    named = mk.parse(text).walk(linalg.NamedOp)
    generics = mk.parse(generalized.stdout).walk(linalg.GenericOp)
    assert len(named) == len(NAMED)
    for op, generic in zip(named, generics, strict=True):
        assert list(op.indexing_maps) == list(generic.indexing_maps), op.name
        assert list(op.iterator_types) == list(generic.iterator_types), op.name
        assert list(op.uses_elements()) == list(generic.uses_elements()), op.name
        if op.name not in ("linalg.fill_rng_2d", "linalg.reciprocal"):  # the pass hoists constants
            assert list(outline(op.body)) == list(outline(generic.body)), op.name


@pytest.mark.oracle
@pytest.mark.parametrize("generic", [False, True])
def test_any_element_types_get_the_verdict_and_the_text_of_mlir(generic):
    texts = functions(random.Random(generic), element=None)
    texts = [text for text in texts if not re.search(r"batch_(reduce_)?matmul", text)]  # crashes
    assert not differences(texts, generic=generic)


def test_the_body_of_a_named_op_is_not_in_the_module():
    module = mk.parse(random_named_op("linalg.matmul", random.Random(1), "f32").function())
    (op,) = module.walk(linalg.MatmulOp)
    before = str(module)
    assert [inner.name for inner in op.body] == ["arith.mulf", "arith.addf", "linalg.yield"]
    assert "arith.mulf" in print_op(module, generic=True)
    assert op.regions == () and str(module) == before
