import itertools

import pytest

import memrefkit
from memrefkit.dialects import affine, cf, func, scf
from memrefkit.ir.builtin.types import F32, I1, INDEX
from memrefkit.ir.core import Block
from memrefkit.layout.affine import AffineMap, IntegerSet, dim, symbol
from support.differential import differences, our_outcome, their_outcomes

MEMREF = "memref<8x8xf32>"


def function(body):
    arguments = f"%n: index, %f: f32, %c: i1, %k: i8, %m: {MEMREF}, %t: tensor<4xf32>"
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}"


def combine(type):
    return f"{{ ^bb0(%x: {type}, %y: {type}): scf.reduce.return %x {{a}} : {type} }}"


VALID = [
    'cf.assert %c, "a \\"quoted\\" word" {a}',
    "cf.br ^a(%n, %f : index, f32) {a} ^a(%x: index, %y: f32):",
    "cf.cond_br %c weights([3, -1]), ^a(%n : index), ^b {a} ^a(%x: index): cf.br ^b ^b:",
    "cf.switch %k : i8, [default: ^a] ^a:",
    "cf.switch %c : i1, [default: ^a, 1: ^a, 0: ^a] ^a:",
    "cf.switch %k : i8, [default: ^b, -1: ^a(%f : f32), 3: ^b] {a} ^a(%x: f32): cf.br ^b ^b:",
    "scf.for unsigned %i = %k to %k step %k : i8 { } {a = affine_map<(d0) -> (d0 + 1)>}",
    "%r:2 = scf.for %i = %n to %n step %n iter_args(%x = %f, %y = %c) -> (f32, i1) {"
    " scf.yield %x, %y : f32, i1 }",
    "scf.if %c { } else { } {a}",
    "%r = scf.if %c -> f32 { scf.yield %f : f32 } else { scf.yield {a} %f : f32 }",
    "%r = scf.execute_region -> f32 no_inline { cf.br ^a ^a: scf.yield %f : f32 } {a}",
    "scf.execute_region { scf.yield }",
    "%r = scf.while (%x = %f) : (f32) -> index { scf.condition(%c) {a} %n : index } do {"
    " ^bb0(%y: index): scf.yield %f : f32 } attributes {a}",
    "scf.while : () -> () { scf.condition(%c) } do { scf.yield }",
    "scf.index_switch %n case -2 { scf.yield } case 5 { scf.yield } default { }",
    "scf.index_switch %n default { scf.yield {a} }",
    "%r = scf.index_switch %n {a} -> f32 default { scf.yield %f : f32 }",
    "scf.parallel (%i, %j) = (%n, %n) to (%n, %n) step (%n, %n) { } {a}",
    "%r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%f, %k) -> (f32, i8) {"
    f" scf.reduce(%f, %k : f32, i8) {combine('f32')}, {combine('i8')} {{a}} }}",
    "scf.forall (%i, %j) in (%n, 4) { } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}",
    "scf.forall (%i) = (0) to (%n) step (1) { }",
    "%r = scf.forall (%i) = (%n) to (8) step (2) shared_outs(%o = %t) -> tensor<4xf32> { }",
    "%r = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%n)[%n] {a}",
    "%r = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%n, %n)",
    "%r = affine.max affine_map<() -> (1, 2)>()[]",
    "%r:3 = affine.delinearize_index %n into (%n, 4) {a} : index, index, index",
    "%r = affine.linearize_index disjoint [%n, %n] by (%n, 4) : index",
    "%r = affine.linearize_index [%n, %n] by (4) {a} : index",
    "affine.for %i = -3 to %n step 2 { } {a}",
    "affine.for %i = affine_map<() -> (1)>() to affine_map<()[s0] -> (s0)>()[%n] { }",
    "affine.for %i = max affine_map<(d0) -> (d0, 0)>(%n) to min affine_map<(d0) -> (d0)>(%n) {"
    " affine.for %j = 0 to affine_map<(d0) -> (d0 + 4)>(%i) { } }",
    "%r = affine.for %i = 0 to 8 iter_args(%x = %f) -> f32 { affine.yield %x : f32 }",
    "affine.if affine_set<(d0)[s0] : (d0 >= s0, d0 == 2)>(%n)[%n] { } else { } {a}",
    "%r = affine.if affine_set<() : ()>() -> f32 { affine.yield %f : f32 }"
    " else { affine.yield %f : f32 }",
    "affine.parallel () = () to () { }",
    "affine.for %a = 0 to 4 { affine.parallel (%i, %j) = (max(%n, %a + symbol(%n)), %a + %n) to"
    " (8, min(%a * 2, symbol(%n) - 1)) step (2, 1) { } {a} }",
    '%r:2 = affine.parallel (%i) = (0) to (8) reduce ("addf", "ori") -> (f32, i8) {'
    " affine.yield %f, %k : f32, i8 }",
    f"%r = affine.load %m[%n floordiv 2 - %n, symbol(%n) * 3] {{a}} : {MEMREF}",
    f"affine.store %f, %m[1, -symbol(%n)] : {MEMREF}",
    f"%r = affine.vector_load %m[%n, 0] : {MEMREF}, vector<4xf32>\n"
    f"affine.vector_store %r, %m[0, %n] : {MEMREF}, vector<4xf32>",
    f"affine.prefetch %m[%n + 1, 0], write, locality<2>, instr {{a}} : {MEMREF}",
    f"affine.dma_start %m[%n, 0], %m[1, symbol(%n)], %m[2, 0], %n : {MEMREF}, {MEMREF}, {MEMREF}",
    f"affine.dma_start %m[0, 0], %m[1, 0], %m[2, 0], %n, %n, %n : {MEMREF}, {MEMREF}, {MEMREF}",
    f"affine.dma_start %m[0, 0], %m[1, 0], %m[2, 0], %n, : {MEMREF}, {MEMREF}, {MEMREF}",
    f"affine.dma_wait %m[%n, 0], %n : {MEMREF}",
]


@pytest.mark.oracle
@pytest.mark.parametrize("options", [{}, {"generic": True}, {"local_scope": True}])
def test_ops_print_as_mlir_prints_them(options):
    texts = [function(body) for body in VALID]
    assert not [outcome for outcome in their_outcomes(texts) if outcome.startswith("error")]
    assert differences(texts, **options) == []


@pytest.mark.parametrize("body", VALID)
def test_both_printed_forms_read_back(body):
    custom = our_outcome(function(body))
    assert our_outcome(custom) == custom
    assert our_outcome(our_outcome(function(body), generic=True)) == custom


DEFINITIONS = [
    "arith.constant 3 : index",
    "arith.index_cast %k : i8 to index",
    *(f"arith.{op} @, %n : index" for op in ("addi", "divsi", "remsi", "remui", "floordivsi")),
    *(f"arith.{op} @, %one : index" for op in ("divui", "divsi", "ceildivsi")),
    *(f"arith.{op} @, %zero : index" for op in ("divui", "ceildivui", "remui")),
    "affine.apply affine_map<(d0) -> (d0 + 1)>(@)",
    "affine.min affine_map<(d0) -> (d0, 4)>(@)",
    "affine.linearize_index [@, %n] by (4) : index",
    "affine.delinearize_index @ into (4) : index",
    f"memref.dim %m, @ : {MEMREF}",
    f"memref.rank %m : {MEMREF}",
    "affine.for %j = 0 to 4 iter_args(%x = @) -> index { affine.yield %x : index }",
    "affine.for %j = 0 to 4 step 2 iter_args(%x = @) -> index { affine.yield %x : index }",
    "scf.for %j = %zero to %n step %one iter_args(%x = @) -> index { scf.yield %x : index }",
    "scf.execute_region -> index { scf.yield @ : index }",
]
SIZED = [
    "%a = memref.alloc(@) : memref<?xf32>",
    "%a = memref.alloca(@) : memref<?xf32>",
    "%b = memref.alloc() : memref<4xf32>\n%a = memref.cast %b : memref<4xf32> to memref<?xf32>",
    "%b = memref.alloc() : memref<4xf32>\n"
    "%a = memref.subview %b[0] [@] [1] : memref<4xf32> to memref<?xf32>",
    "%b = memref.alloc() : memref<64xi8>\n"
    "%a = memref.view %b[%i][@] : memref<64xi8> to memref<?xf32>",
]
USES = [
    f"%u = affine.load %m[%v, 0] : {MEMREF}",
    f"%u = affine.load %m[symbol(%v), 0] : {MEMREF}",
    "%u = affine.apply affine_map<()[s0] -> (s0)>()[%v]",
    f"affine.dma_wait %m[symbol(%v), 0], %n : {MEMREF}",
]


@pytest.mark.oracle
def test_dims_and_symbols_are_those_of_mlir():
    definitions = [f"%v = {text}" for text in DEFINITIONS]
    definitions += [f"{text}\n%v = memref.dim %a, %zero : memref<?xf32>" for text in SIZED]
    loops = "affine.for %i = 0 to 4", "scf.for %i = %n to %n step %n"
    constants = "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index"
    texts = [
        function(f"{constants}\n{loop} {{\n{definition.replace('@', source)}\n{use}\n}}")
        for loop, definition, source, use in itertools.product(
            loops, definitions, ("%i", "%n"), USES
        )
    ]
    assert differences(texts) == []


@pytest.mark.parametrize(
    "body",
    [
        f"affine.for %i = 0 to 4 {{\n%v = foo.index %i\naffine.store %f, %m[symbol(%v), 0] : "
        f"{MEMREF}\n}}",
        f"scf.for %i = %n to %n step %n {{\nfoo.launch {{\naffine.store %f, %m[symbol(%i), 0] : "
        f"{MEMREF}\n}}\n}}",
        f"foo.loop %i = %n {{\naffine.for %j = 0 to %i {{\naffine.store %f, %m[%i, %j] : "
        f"{MEMREF}\n}}\n}}",
        "foo.region {\naffine.yield %f : f32\n}",
        'scf.while : () -> () { "foo.end"() : () -> () } do { "foo.end"() : () -> () }',
        '"scf.if"(%c) ({ "foo.end"() : () -> () }, {}) : (i1) -> ()',
        "scf.forall (%i) in (4) {\nscf.forall.in_parallel {\nfoo.insert %t\n}\n}"
        " {mapping = [#foo.lane]}",
    ],
)
def test_an_opaque_op_is_never_blamed(body):
    assert memrefkit.parse(function(body)).verify() == []


def test_the_ops_in_a_terminator_are_printed_even_without_results():
    body = "scf.forall (%i) in (4) {\nscf.forall.in_parallel {\nfoo.insert %t\n}\n}"
    assert "foo.insert" in our_outcome(function(body))


PARALLEL = "scf.parallel (%i) = (%n) to (%n) step (%n)"
REDUCING = f"%r:2 = {PARALLEL} init (%f, %k) -> (f32, i8)"
OLD_REDUCTIONS = f"scf.reduce(%f) : f32 {combine('f32')}\nscf.reduce(%k) : i8 {combine('i8')}"
NEW_REDUCTIONS = f"scf.reduce(%f, %k : f32, i8) {combine('f32')}, {combine('i8')}"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"{PARALLEL} {{ scf.yield }}", f"{PARALLEL} {{ }}"),
        (f"{REDUCING} {{ {OLD_REDUCTIONS} }}", f"{REDUCING} {{ {NEW_REDUCTIONS} }}"),
        (f"{REDUCING} {{ {OLD_REDUCTIONS}\nscf.yield }}", f"{REDUCING} {{ {NEW_REDUCTIONS} }}"),
        ("cond_br %c, ^a, ^a\n^a:", "cf.cond_br %c, ^a, ^a\n^a:"),
        (
            '"affine.for"(%n) ({ ^bb0(%i: index): "affine.yield"() : () -> () }) {step = 2 : index,'
            " lower_bound = affine_map<() -> (0)>, upper_bound = affine_map<()[s0] -> (s0)>}"
            " : (index) -> ()",
            "affine.for %i = 0 to %n step 2 { }",
        ),
    ],
)
def test_older_spellings_mean_the_same(old, new):
    assert str(memrefkit.parse(function(old))) == str(memrefkit.parse(function(new)))
    assert memrefkit.parse(function(old)).verify() == []


def test_newer_releases_linearize_vectors():
    text = """func.func @f(%v: vector<4xindex>) {
      %0:2 = affine.delinearize_index %v into (2, 8) : vector<4xindex>, vector<4xindex>
      %1 = affine.linearize_index [%0#1, %0#0] by (8, 2) : vector<4xindex>
      return
    }"""
    assert memrefkit.parse(text).verify() == []
    mixed = text.replace("vector<4xindex>, vector<4xindex>", "vector<4xindex>, index")
    mixed = mixed.replace("%0#1, ", "%v, ")
    assert "requires the same type" in our_outcome(mixed)


def test_built_ops_are_the_written_ones():
    built = func.FuncOp.build("f", [INDEX, F32, I1, memrefkit.parse_type(MEMREF)])
    entry, (n, f, c, m) = built.body.blocks[0], built.arguments
    loop = entry.insert(affine.ForOp.build(0, n, 2, [f]))
    index = loop.body.insert(affine.ApplyOp.build(AffineMap(1, 1, [dim(0) + symbol(0)]), [n, n]))
    loaded = loop.body.insert(affine.LoadOp.build(m, [loop.induction_variable, index.result]))
    loop.body.insert(affine.YieldOp.build([loaded.result]))
    guard = entry.insert(affine.IfOp.build(IntegerSet(1, 0, [dim(0)], [False]), [n]))
    guard.then_block.insert(affine.StoreOp.build(f, m, [n, n]), guard.then_block.last)
    parts = entry.insert(affine.DelinearizeIndexOp.build(n, [n, 4]))
    entry.insert(affine.LinearizeIndexOp.build(parts.results, [4], disjoint=True))
    entry.insert(scf.ForOp.build(n, n, n))
    entry.insert(scf.IfOp.build(c, with_else=True))
    entry.insert(scf.ParallelOp.build([n], [n], [n]))
    repeat = entry.insert(scf.WhileOp.build([f], []))
    repeat.before_block.insert(scf.ConditionOp.build(c))
    repeat.after_block.insert(scf.YieldOp.build([f]))
    entry.insert(cf.AssertOp.build(c, "holds"))
    middle, end = built.body.append(Block([F32])), built.body.append(Block())
    entry.insert(cf.CondBranchOp.build(c, middle, end, [f]))
    middle.insert(cf.BranchOp.build(end))
    end.insert(func.ReturnOp())
    written = f"""func.func @f(%n: index, %f: f32, %c: i1, %m: {MEMREF}) {{
      %r = affine.for %i = 0 to %n step 2 iter_args(%x = %f) -> f32 {{
        %j = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%n)[%n]
        %y = affine.load %m[%i, %j] : {MEMREF}
        affine.yield %y : f32
      }}
      affine.if affine_set<(d0) : (d0 >= 0)>(%n) {{ affine.store %f, %m[%n, %n] : {MEMREF} }}
      %p:2 = affine.delinearize_index %n into (%n, 4) : index, index
      %l = affine.linearize_index disjoint [%p#0, %p#1] by (4) : index
      scf.for %i = %n to %n step %n {{ }}
      scf.if %c {{ }} else {{ }}
      {PARALLEL} {{ }}
      scf.while (%x = %f) : (f32) -> () {{ scf.condition(%c) }} do {{ scf.yield %f : f32 }}
      cf.assert %c, "holds"
      cf.cond_br %c, ^middle(%f : f32), ^end
    ^middle(%z: f32):
      cf.br ^end
    ^end:
      return
    }}"""
    assert built.verify() == []
    assert str(built) == str(memrefkit.parse(written).walk(func.FuncOp)[0])
