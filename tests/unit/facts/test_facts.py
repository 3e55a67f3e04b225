"""`mk.analyze` and `mk.check`. `rules/test_kernels.py` holds the answers against enumeration."""

import pytest

import memrefkit as mk
from memrefkit.facts.survey import Surroundings, Survey

M = "memref<8xf32>"
VIEW = "memref<4xf32, strided<[?], offset: ?>>"


class Sample:
    """A function with some arguments and constants, whose values go by their names."""

    def __init__(self, body, outside="", **options):
        self.module = mk.parse(f"""{outside}
        func.func @f(%a: {M}, %b: {M}, %d: memref<?xf32>, %n: index, %w: i8, %flag: i1, %x: f32) {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c4 = arith.constant 4 : index
          {body}
          return
        }}""")
        assert not self.module.verify()
        self.function = self.module.walk("func.func")[-1]
        self.facts = mk.analyze(self.module, **options)

    def __getitem__(self, name):
        ops = self.function.walk()
        blocks = [block for op in ops for region in op.regions for block in region.blocks]
        lists = [*[op.results for op in ops], *[block.arguments for block in blocks]]
        return next(value for values in lists for value in values if value.name == name)

    def op(self, name, position=0):
        return self.function.walk(name)[position]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("%v = arith.addi %n, %c1 : index", (None, None)),
        ("%v = memref.dim %d, %c0 : memref<?xf32>", (0, None)),
        ("%v = arith.minsi %n, %c4 : index", (None, 4)),
        ("%v = arith.remui %n, %c4 : index", (0, 3)),
        ("%v = arith.extui %w : i8 to i32", (0, 255)),
        ("%v = arith.addi %w, %w : i8", (None, 126)),
        ("%v = arith.cmpi slt, %n, %c4 : index", (0, 1)),
        ("%v = arith.cmpi slt, %c1, %c4 : index", (1, 1)),
        ("scf.for %v = %c1 to %n step %c4 { }", (1, None)),
        ("affine.for %i = 0 to 1000 step 7 { %v = arith.muli %i, %i : index }", (0, 994**2)),
        (
            """affine.for %i = 0 to 5000 { affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
                 %v = arith.subi %i, %j : index } }""",
            (1, 4999),
        ),
        (
            """%ok = arith.cmpi ult, %n, %c4 : index
               scf.if %ok { %v = arith.addi %n, %c1 : index }""",
            (1, 4),
        ),
        (
            """%v = scf.for %i = %c0 to %c4 step %c1 iter_args(%p = %c1) -> index {
                 %q = arith.addi %p, %p : index
                 scf.yield %q : index }""",
            (16, 16),
        ),
    ],
)
def test_ranges(body, expected):
    sample = Sample(body)
    assert sample.facts.range_of(sample["%v"]) == expected


def test_the_header_of_a_loop_of_blocks_runs_once_more_than_its_body():
    sample = Sample(f"""cf.br ^header(%c4 : index)
      ^header(%i: index):
        %goes_on = arith.cmpi sgt, %i, %c0 : index
        cf.cond_br %goes_on, ^body, ^end
      ^body:
        %next = arith.subi %i, %c1 : index
        memref.store %x, %a[%next] : {M}
        cf.br ^header(%next : index)
      ^end:""")
    found = [sample.facts.range_of(sample[name]) for name in ("%i", "%goes_on", "%next")]
    assert found == [(0, 4), (0, 1), (0, 3)]
    assert sample.facts.in_bounds(sample.function) is True


def test_constants():
    sample = Sample(f"""%half = arith.constant 0.5 : f32
        %size = memref.dim %a, %c0 : {M}
        %more = arith.addi %n, %c4 : index
        %four = arith.subi %more, %n : index""")
    names = "%half", "%size", "%four", "%more", "%x", "%a"
    assert [sample.facts.constant_of(sample[one]) for one in names] == [0.5, 8, 4, None, None, None]


ALIASES = f"""
    %own = memref.alloc() : {M}
    %other = memref.alloca() : {M}
    %given = memref.alloc() : {M}
    %back = "other.identity"(%given) : ({M}) -> {M}
    %either = arith.select %flag, %own, %a : {M}
    %g = memref.get_global @g : {M}
    %again = memref.get_global @g : {M}
    %h = memref.get_global @h : {M}
    %even = memref.subview %other[%c0] [4] [2] : {M} to memref<4xf32, strided<[2], offset: ?>>
    %odd = memref.subview %other[%c1] [4] [2] : {M} to memref<4xf32, strided<[2], offset: ?>>
    %high = memref.subview %other[%c4] [4] [%c1] : {M} to {VIEW}
    %some = memref.subview %other[%n] [4] [%c1] : {M} to {VIEW}
    %same = func.call @same(%other) : ({M}) -> {M}
"""
OUTSIDE = f"""memref.global @g : {M} = uninitialized
    memref.global @h : {M} = uninitialized
    func.func @same(%m: {M}) -> {M} {{ return %m : {M} }}"""


@pytest.mark.parametrize(
    ("a", "b", "may_alias", "overlap"),
    [
        ("%own", "%other", False, False),
        ("%own", "%a", False, False),
        ("%a", "%b", True, None),
        ("%a", "%g", True, None),
        ("%g", "%h", False, False),
        ("%g", "%again", True, True),
        ("%given", "%back", True, None),
        ("%either", "%own", True, None),
        ("%either", "%other", False, False),
        ("%even", "%odd", True, False),
        ("%even", "%high", True, True),
        ("%some", "%high", True, None),
        ("%same", "%odd", True, True),
        ("%same", "%own", False, False),
    ],
)
def test_aliases(a, b, may_alias, overlap):
    sample = Sample(ALIASES, OUTSIDE)
    for pair in (sample[a], sample[b]), (sample[b], sample[a]):
        assert (sample.facts.may_alias(*pair), sample.facts.overlap(*pair)) == (may_alias, overlap)


def test_what_a_callee_allocates_may_come_back_from_an_opaque_op():
    sample = Sample(
        f"""%new = func.call @make() : () -> {M}
        %back = "other.identity"(%new) : ({M}) -> {M}""",
        f"func.func @make() -> {M} {{ %m = memref.alloc() : {M} return %m : {M} }}",
    )
    pair = sample["%new"], sample["%back"]
    assert (sample.facts.may_alias(*pair), sample.facts.overlap(*pair)) == (True, None)
    assert not sample.facts.may_alias(sample["%new"], sample["%a"])


def test_workgroup_memory_may_come_back_from_an_opaque_op():
    shared = "memref<8xf32, #gpu.address_space<workgroup>>"
    sample = Sample(f"""gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
          threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1)
          workgroup(%given : {shared}, %kept : {shared}) {{
        %back = "other.identity"(%given) : ({shared}) -> {shared}
        gpu.terminator }}""")
    assert sample.facts.may_alias(sample["%given"], sample["%back"])
    assert not sample.facts.may_alias(sample["%kept"], sample["%back"])


def test_buffers_that_take_turns_never_overlap():
    sample = Sample(f"""%p0 = memref.alloc() : {M}
        %q0 = memref.alloc() : {M}
        %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%p = %p0, %q = %q0) -> ({M}, {M}) {{
          scf.yield %q, %p : {M}, {M}
        }}""")
    assert sample.facts.overlap(sample["%p"], sample["%q"]) is False
    assert sample.facts.may_alias(sample["%p"], sample["%q0"])


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"memref.store %x, %a[%c4] : {M}", True),
        (f"memref.store %x, %a[%n] : {M}", None),
        (f"affine.for %i = 0 to 9 {{ affine.store %x, %a[%i] : {M} }}", False),
        (f"%v = memref.subview %a[%n] [4] [%c1] : {M} to {VIEW}", None),
        (f"%v = memref.cast %d : memref<?xf32> to {M}", None),
        (f'"other.touch"(%a) : ({M}) -> ()', None),
        (f"func.call @put(%a, %c4, %x) : ({M}, index, f32) -> ()", True),
        (f"func.call @put(%a, %n, %x) : ({M}, index, f32) -> ()", None),
    ],
)
def test_bounds(body, expected):
    callee = f"""func.func @put(%m: {M}, %i: index, %x: f32) {{
        memref.store %x, %m[%i] : {M}
        return }}"""
    sample = Sample(body, callee)
    assert sample.facts.in_bounds(sample.function) is expected
    assert sample.facts.in_bounds(sample["%c4"].op.next) is expected


def test_a_call_is_not_proved_through_a_call_that_is_not_followed():
    callee = f"""memref.global @g : {M} = uninitialized
      func.func @onward(%i: index, %x: f32) {{
        %g = memref.get_global @g : {M}
        memref.store %x, %g[%i] : {M}
        %next = affine.apply affine_map<(i) -> (i + 1)>(%i)
        call @onward(%next, %x) : (index, f32) -> ()
        return }}"""
    sample = Sample("func.call @onward(%c0, %x) : (index, f32) -> ()", callee)
    assert sample.facts.in_bounds(sample.function) is None


def ladder(height, last_index):
    """Each function calls the next two, so that the paths of calls are very many."""
    texts = []
    for level in range(height):
        index = last_index if level == height - 1 else "1"
        callees = range(level + 1, min(level + 3, height))
        calls = " ".join(f"call @f{one}(%m, %i) : ({M}, index) -> ()" for one in callees)
        texts.append(f"""func.func @f{level}(%m: {M}, %i: index) {{
          %x = affine.load %m[{index}] : {M} {calls} return }}""")
    return mk.parse("\n".join(texts))


@pytest.mark.parametrize(("index", "expected"), [("7", True), ("8", False), ("symbol(%i)", None)])
def test_the_bounds_of_a_module_are_those_of_its_functions(index, expected):
    module = ladder(30, index)
    assert mk.analyze(module).in_bounds(module) is expected


def test_the_functions_of_a_module_share_one_budget_for_calls():
    def effects_logged(height):
        module = ladder(height, "1")
        surveys = Survey(module, Surroundings(module)).nested.values()
        return sum(len(one.state.log.entries) for one in surveys)

    assert effects_logged(200) <= 12 * effects_logged(20)


def test_asking_about_each_function_reads_the_symbols_once():
    module = ladder(6, "1")
    assert mk.analyze(module).in_bounds(module)
    table = module.regions[0].last_symbols
    assert all(mk.analyze(one).in_bounds(one) for one in module.walk("func.func"))
    assert len(table) == 6 and module.regions[0].last_symbols is table


@pytest.mark.parametrize("is_erased", [True, False])
def test_a_callee_that_has_been_replaced_is_looked_up_anew(is_erased):
    module = ladder(2, "1")
    caller, old = module.walk("func.func")
    assert mk.analyze(caller).in_bounds(caller) is True
    old.parent.insert(ladder(2, "8").walk("func.func")[1].detach())
    old.erase() if is_erased else old.set_attribute("sym_name", mk.StringAttr("unused"))
    assert mk.analyze(caller).in_bounds(caller) is False


def test_footprints():
    sample = Sample(f"""
        %grid = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : {M} into memref<2x4xf32>
        %high = memref.subview %a[%c4] [4] [%c1] : {M} to {VIEW}
        affine.for %i = 1 to 3 {{
          affine.store %x, %high[%i] : {VIEW}
          %y = affine.load %b[%i * 3] : {M}
        }}
        affine.for %i = 2 to %n {{ affine.store %x, %d[%i] : memref<?xf32> }}
        "other.touch"(%high) : ({VIEW}) -> ()""")
    loop, footprint = sample.op("affine.for"), sample.facts.footprint
    assert footprint(loop, sample["%high"]) == [(1, 2)]
    assert footprint(loop, sample["%a"]) == [(5, 6)]
    assert footprint(loop, sample["%grid"]) == [(1, 1), (1, 2)]
    assert footprint(sample.op("affine.load"), sample["%b"]) == [(3, 6)]
    assert footprint(sample.op("affine.for", 1), sample["%d"]) == [(2, None)]
    assert footprint(sample.op("affine.load"), sample["%a"]) is None
    assert footprint(sample.op("other.touch"), sample["%a"]) == [(0, 7)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (f"%y = affine.load %a[%i] : {M} affine.store %y, %b[%i] : {M}", True),
        (f"%y = affine.load %a[%i + 4] : {M} affine.store %y, %a[%i] : {M}", True),
        (f"%y = affine.load %a[%i + 1] : {M} affine.store %y, %a[%i] : {M}", False),
        (f"%y = affine.load %a[%i + 1] : {M} affine.store %y, %b[%i] : {M}", None),
        (f"%y = affine.load %a[%i + symbol(%n)] : {M} affine.store %y, %a[%i] : {M}", None),
        (
            f"%t = memref.alloc() : {M} memref.copy %a, %t : {M} to {M} memref.dealloc %t : {M}",
            True,
        ),
        (f"memref.dealloc %a : {M}", None),
        ('"other.print"(%i) : (index) -> ()', None),
    ],
)
def test_parallel_loops(body, expected):
    sample = Sample(f"affine.for %i = 0 to 4 {{ {body} }}")
    assert sample.facts.is_parallel(sample.op("affine.for")) is expected


@pytest.mark.parametrize(("stride", "expected"), [(0, False), (2, True)])
def test_a_loop_over_a_broadcast_is_not_parallel(stride, expected):
    type = f"memref<4xf32, strided<[{stride}]>>"
    module = mk.parse(f"""func.func @f(%m: {type}) {{
      affine.for %i = 0 to 4 {{
        %x = affine.load %m[%i] : {type}
        %y = arith.addf %x, %x : f32
        affine.store %y, %m[%i] : {type}
      }}
      return }}""")
    assert mk.analyze(module).is_parallel(module.walk("affine.for")[0]) is expected


def test_a_loop_that_carries_a_sum_is_not_parallel():
    sample = Sample("""%sum = affine.for %i = 0 to %n iter_args(%p = %x) -> f32 {
        %q = arith.addf %p, %x : f32
        affine.yield %q : f32 }""")
    assert sample.facts.is_parallel(sample.op("affine.for")) is False


def test_largest_shapes():
    sample = Sample("""
        %some = affine.min affine_map<()[n] -> (n, 6)>()[%n]
        %m = memref.alloc(%some, %n) : memref<?x3x?xf32>
        %t = tensor.empty(%some) : tensor<?xf32>""")
    found = [sample.facts.largest_shape(sample[name]) for name in ("%m", "%t", "%d")]
    assert found == [(6, 3, mk.DYNAMIC), (6,), (mk.DYNAMIC,)]


@pytest.mark.parametrize(
    ("use", "count"),
    [
        (f"memref.copy %m, %a : {M} to {M}", 0),
        (
            f"scf.if %flag {{ memref.dealloc %m : {M} }} "
            f"else {{ memref.dealloc %v : memref<?xf32> }}",
            2,
        ),
        ('"my.keep"(%v) : (memref<?xf32>) -> ()', None),
        (f"%p = memref.extract_aligned_pointer_as_index %m : {M} -> index", None),
        (f"%either = arith.select %flag, %m, %a : {M}", None),
    ],
)
def test_frees(use, count):
    sample = Sample(f"%m = memref.alloc() : {M} %v = memref.cast %m : {M} to memref<?xf32> {use}")
    frees = sample.facts.frees(sample["%m"])
    assert (None if frees is None else len(frees)) == count
    assert [sample.facts.frees(sample[name]) for name in ("%a", "%v")] == [None, None]


def test_live_ranges():
    sample = Sample(f"""%own = memref.alloc() : {M}
        %kept = memref.alloc() : {M}
        %view = memref.subview %own[%c4] [4] [%c1] : {M} to {VIEW}
        memref.copy %a, %own : {M} to {M}
        "other.keep"(%kept) : ({M}) -> ()
        scf.if %flag {{ %y = memref.load %view[%c0] : {VIEW} }}
        memref.dealloc %own : {M}
        memref.dealloc %kept : {M}""")
    live_range = sample.facts.live_range
    assert live_range(sample["%own"]) == (sample.op("memref.copy"), sample.op("scf.if"))
    assert live_range(sample["%view"]) == live_range(sample["%own"])
    assert live_range(sample["%kept"]) == (sample.op("other.keep"), sample.op("memref.dealloc", 1))
    assert live_range(sample["%a"]) is None


LOOP = f"scf.for %i = %c0 to %c4 step %c1 {{ memref.store %x, %a[%i] : {M} }}"
NINE = mk.IntegerAttr(9, mk.INDEX)


def replace_bound(sample):
    nine = sample["%c4"].op.parent.insert(mk.clone(sample["%c4"].op), sample["%c4"].op)
    nine.set_attribute("value", NINE)
    sample.op("scf.for").set_operand(1, nine.results[0])


def retype(sample):
    sample["%a"].type = small = mk.parse_type("memref<2xf32>")
    inputs = [small, *sample.function.signature.inputs[1:]]
    sample.function.set_attribute("function_type", mk.TypeAttr(mk.FunctionType(inputs, [])))


@pytest.mark.parametrize(
    "change",
    [
        lambda sample: sample["%c4"].op.set_attribute("value", NINE),
        lambda sample: setattr(sample["%c4"].op, "attributes", {"value": NINE}),
        replace_bound,
        retype,
    ],
)
def test_facts_follow_changes(change):
    sample = Sample(LOOP)
    store = sample.op("memref.store")
    assert sample.facts.in_bounds(store) is True
    change(sample)
    assert sample.facts.in_bounds(store) is False
    assert [one.rule for one in mk.check(sample.module)] == ["out-of-bounds"]


def test_facts_follow_a_change_of_a_callee():
    callee = "func.func @k() -> index { %k = arith.constant 3 : index return %k : index }"
    sample = Sample("%v = func.call @k() : () -> index", callee)
    assert sample.facts.constant_of(sample["%v"]) == 3
    sample.module.walk("arith.constant")[0].set_attribute("value", NINE)
    assert sample.facts.constant_of(sample["%v"]) == 9


@pytest.mark.parametrize(
    "damage",
    [
        lambda sample: sample.op("memref.store").set_operands([sample["%x"], sample["%a"]]),
        lambda sample: sample.op("scf.for").set_operands([]),
        lambda sample: sample["%c4"].op.detach(),
        lambda sample: sample.op("func.return").erase(),
        lambda sample: setattr(sample["%c1"], "type", mk.F32),
    ],
)
def test_nothing_is_known_of_a_function_that_does_not_verify(damage):
    sample = Sample(LOOP)
    facts, loop, i, a = sample.facts, sample.op("scf.for"), sample["%i"], sample["%a"]
    assert facts.range_of(i) == (0, 3)
    damage(sample)
    assert (facts.range_of(i), facts.constant_of(i)) == ((None, None), None)
    assert (facts.may_alias(a, a), facts.overlap(a, a), facts.live_range(a)) == (True, None, None)
    assert (facts.in_bounds(loop), facts.is_parallel(loop)) == (None, None)
    assert facts.footprint(loop, a) == [(0, 7)]
    assert {one.rule for one in mk.check(sample.module)} == {"verify"}


def test_misuse_is_refused():
    sample = Sample(LOOP)
    facts, store = sample.facts, sample.op("memref.store")
    store.erase()
    for question, message in [
        (lambda: facts.in_bounds(store), "is not in the IR that was analysed"),
        (lambda: facts.range_of(Sample("")["%n"]), "is not in the IR that was analysed"),
        (lambda: facts.range_of(sample["%x"]), "expected an integer or an index, but got f32"),
        (lambda: facts.may_alias(sample["%a"], sample["%n"]), "expected a memref, but got index"),
        (lambda: facts.is_parallel(sample["%n"]), "expected an op, but got Value"),
        (lambda: mk.analyze("func.func"), "expected an op, but got str"),
        (lambda: mk.check(sample.module, "races"), "unknown rule 'races'"),
    ]:
        with pytest.raises(mk.MemrefkitError, match=message):
            question()


def test_a_broken_promise_is_noticed():
    sample = Sample(LOOP)
    with pytest.raises(mk.MemrefkitError, match="was changed"), sample.facts.unchanged():
        assert sample.facts.range_of(sample["%i"]) == (0, 3)
        sample["%c4"].op.set_attribute("value", NINE)
    assert sample.facts.range_of(sample["%i"]) == (0, 8)


def test_check_selects_rules_and_heeds_comments():
    sample = Sample(f"""memref.store %x, %a[%n] : {M}
        affine.store %x, %a[8] : {M}
        affine.store %x, %b[9] : {M} // memref: ignore[out-of-bounds]""")

    def rules(op, *arguments, **options):
        return [one.rule for one in mk.check(op, *arguments, **options)]

    assert rules(sample.module) == rules(sample.function) == ["out-of-bounds"]
    assert rules(sample.module, ["unproven-bounds"]) == ["unproven-bounds"]
    assert len(rules(sample.module, "unproven-bounds,out-of-bounds")) == 2
    assert rules(sample.module, extend_select=["unproven-bounds"], ignore="out-of-bounds") == [
        "unproven-bounds"
    ]
