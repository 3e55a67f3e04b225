"""Whatever is printed reads back as the same IR."""

import re

import pytest

import memrefkit
from memrefkit import limits
from memrefkit.dialects.arith import constant_integer
from memrefkit.ir.builtin.attributes import FALSE
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.syntax.printer import print_op
from support.oracle import SHARED

FORMS = [{}, {"generic": True}, {"local_scope": True}]
#: Every nth file of the corpus is tried.
STRIDE = 25
_DEFAULT = "nontemporal", FALSE


def structure(module):
    """Each op, with numbers in place of its values and blocks."""
    numbers = {}

    def numbered(items):
        return [numbers.setdefault(item, len(numbers)) for item in items]

    def parts(op):
        if op.name != "scf.forall":
            return numbered([op.parent, *op.operands]), attributes(op)
        # Like mlir-opt, we write no lower bounds and steps that are the constants 0 and 1.
        entries = [*op.lower_bounds, *op.steps]
        known = [n if isinstance(n, int) else constant_integer(n) for n in entries]
        values = [entry for entry, number in zip(entries, known, strict=True) if number is None]
        values += [op.parent, *op.dynamic_upper_bounds, *op.shared_outs]
        implied = "operandSegmentSizes", "staticLowerBound", "staticStep"
        return numbered(values), known, {k: v for k, v in op.attributes.items() if k not in implied}

    def attributes(op):
        complete = getattr(op, "attributes_with_defaults", lambda: op.attributes)()
        # Like mlir-opt, we leave this default out of the custom form.
        return {name: value for name, value in complete.items() if (name, value) != _DEFAULT}

    def spelt_out(op):
        regions = op.regions or op.implicit_regions()
        yield op, regions
        for inner in (one for region in regions for block in region.blocks for one in block):
            yield from spelt_out(inner)

    return [
        (
            op.name,
            parts(op),
            numbered(op.bindings if isinstance(op, OpaqueOp) else ()),
            numbered(op.results),
            numbered(op.successors),
            [result.type for result in op.results],
            [[numbered([b, *b.arguments]) for b in region.blocks] for region in regions],
        )
        for op, regions in spelt_out(module)
    ]


def assert_round_trips(module, form):
    text = print_op(module, **form)
    again = memrefkit.parse(text)
    for before, after in zip(structure(module), structure(again), strict=True):
        # A few unequal layouts have one spelling, such as none and `(d0)[s0] -> (d0)`.
        assert before == after or repr(before) == repr(after)
    assert print_op(again, **form) == text


def corpus_modules(stride):
    for path in sorted((SHARED / "corpus").rglob("*.mlir"))[::stride]:
        for chunk in re.split(r"(?m)^\s*// -----\s*$", path.read_text(errors="replace")):
            try:
                yield path, memrefkit.parse(chunk)
            except MemrefkitError:
                continue


@pytest.mark.shared
def test_corpus():
    modules = [module for _, module in corpus_modules(STRIDE)]
    assert len(modules) > 2000 // STRIDE
    for module in modules:
        for form in FORMS:
            assert_round_trips(module, form)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "text",
    [
        # An alias of the user's that has the name of one of ours.
        "#map = #t.a<1>\n#m = affine_map<(d0) -> (d0)>\nt.op {a = #map, b = #m}\n",
        '#a = 1 : i8\n#b = #t.b<#a>\n#c = #t.c<#b, "#b">\nfunc.func private @f(!t.type<#c>)',
        "!t = memref<4xf32, affine_map<(d0) -> (d0 + 1)>>\n%a = t.op : !t\nt.use %a : !t.box<!t>",
        "%a, %b = t.op\nt.for %i = %a to %b {\n  t.use %i\n} else {\n^x(%j: i1):\n  t.br ^x\n}",
        '"t.op"() ({}, {^bb0:}, {^bb0(%a: i1):}) : () -> ()',
        'func.func @"a b"() attributes {"c d" = "\\00\\FF\\22"} {\n  return\n}',
        "affine.for %i = 0 to 4 {\n  affine.yield {t.note}\n}",
        '"t.op"() {a = #t<b<c>, d<e>>, b = #t<short<1>>, c = #t.c<1, \r\n 2>} : () -> ()',
        # These do not verify, and their custom form would hide why.
        'func.func @f(%a: i8, %b: i1) {\n  "arith.addi"(%a, %b) : (i8, i1) -> f32\n  return\n}',
        "affine.for %i = 0 to 4 {\n  affine.yield %i : index\n}",
        '"func.func"() ({}) : () -> ()',
        '"arith.constant"() : () -> (i1, i1)',
    ],
)
def test_awkward_modules(text, form):
    assert_round_trips(memrefkit.parse(text), form)


def test_the_deepest_regions():
    depth = limits.REGION_DEPTH - 1
    text = print_op(memrefkit.parse("module {\n" * depth + "}\n" * depth))
    assert text.count("module {") == depth


@pytest.mark.parametrize("form", FORMS)
def test_a_long_chain_of_aliases_is_not_expanded(form):
    lines = [f"#a{n + 1} = #t.pair<#a{n}, #a{n}>" for n in range(3000)]
    text = "\n".join(["#a0 = #t.leaf", *lines, "t.op #a3000"])
    assert len(print_op(memrefkit.parse(text), **form)) < 5 * len(text)


def test_an_op_alone_has_the_names_of_its_function():
    module = memrefkit.parse(
        """func.func @f(%n: index) -> index {
          %one = arith.constant 1 : index
          %sum = arith.addi %n, %one {t.map = affine_map<() -> (0)>} : index
          return %sum : index
        }"""
    )
    (addition,) = module.walk("arith.addi")
    assert str(addition) == "%0 = arith.addi %arg0, %c1 {t.map = affine_map<() -> (0)>} : index"
    assert str(module.walk("func.func")[0]).startswith(
        "func.func @f(%arg0: index) -> index {\n  %c1"
    )
    assert str(addition.detach()).count("<<UNKNOWN SSA VALUE>>") == 2
