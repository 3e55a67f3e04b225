"""How text is laid out makes no difference to what is read."""

import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import memrefkit as mk
from memrefkit.checking import DEFAULT_RULES, check_share, check_source, merged
from memrefkit.ir.source import Source
from memrefkit.syntax import grammar
from memrefkit.syntax.cache import plans
from memrefkit.syntax.custom_forms import custom_form
from support.programs import random_program

SAMPLE = """
#pitch = affine_map<(d0, d1)[s0] -> (d0 * 8 + s0 + d1 floordiv 1)>
#inside = affine_set<(d0) : (d0 - 1 >= 0, 3 - d0 >= 0)>
!row = memref<8xf32, strided<[1], offset: ?>, 3 : i32>
module attributes {a.flag, a.list = [1, "}", {b = 2.5 : f32}]} {
  memref.global "private" constant @table : memref<2xi32> = dense<[1, -2]> {alignment = 8}
  func.func private @sink(!row, memref<4x8xf32, #pitch>) -> (i1, i1) attributes {a.b}
  func.func @f(%m: memref<4x8xf32, 3 : i32> {a.noalias}, %n: index) -> index {
    %c1 = arith.constant 1 : index loc("a.c":1:2)
    %sum:2 = scf.for %i = %c1 to %n step %c1 iter_args(%a = %n, %b = %n) -> (index, index) {
      %row = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<4x8xf32, 3 : i32> to !row
      scf.yield %b, %a : index, index
    } {a.unroll}
    affine.for %j = max affine_map<()[s0] -> (s0, 0)>()[%n] to 4 {
      affine.if #inside(%j) {
        %x = affine.load %m[%j - 1, (%j + symbol(%n)) mod 8] : memref<4x8xf32, 3 : i32>
      } else {
      }
    }
    %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m
      : memref<4x8xf32, 3 : i32> -> memref<f32, 3 : i32>, index, index, index, index, index
    %same = "arith.cmpi"(%n, %sizes#1) <{predicate = 0 : i64}> : (index, index) -> i1
    "x.region"(%same) ({
    ^entry(%p: i1):
      "x.end"(%p) : (i1) -> ()
    }, {}) {} : (i1) -> ()
    cf.cond_br %same, ^left(%n : index), ^right
  ^left(%v: index):
    return %v : index
  ^right:
    return %sum#1 : index
  }
}
"""
#: MLIR allows any space between these. A dialect's name and its `<` must touch; a shape need not.
TOKEN = re.compile(r'"[^"]*"|%[\w.]+(?:#\d)?|[@^#!][\w.]+|->|(?:[\d?]+x)+|\d+\.\d+|[\w.]+|\S')
GAPS = [" ", "\n", "\r\n", "\t", "  \n\n", ' // a } comment, with %x = "y\n']


def reflowed(text, chance):
    return "".join(token + chance.choice(GAPS) for token in TOKEN.findall(text))


def printed(text):
    module = mk.parse(text)
    assert module.verify() == []
    return str(module)


@given(st.randoms(use_true_random=True))
@settings(max_examples=60)
def test_any_spacing_reads_the_same(chance):
    assert printed(reflowed(SAMPLE, chance)) == printed(SAMPLE)


@given(st.integers(0, 10**6), st.randoms(use_true_random=True))
@settings(max_examples=20)
def test_any_spacing_of_a_random_program_reads_the_same(seed, chance):
    program = random_program(seed)
    assert printed(reflowed(program, chance)) == printed(program)


@pytest.mark.parametrize("gap", GAPS)
def test_one_kind_of_gap_throughout(gap):
    assert printed(gap.join(TOKEN.findall(SAMPLE))) == printed(SAMPLE)


def test_a_byte_order_mark_takes_no_column():
    (error,) = mk.parse("\ufefffunc.func @f()\r\n").verify()
    assert error.location[1:] == (1, 1)


def test_empty_caches_change_nothing(monkeypatch):
    expected = printed(SAMPLE)
    monkeypatch.setattr(grammar.grammar_of_dialect("memref"), "common", {})
    plans.plans.cache_clear()
    custom_form.cache_clear()
    assert printed(SAMPLE) == expected


def test_an_ordinary_file_imports_nothing_heavy(tmp_path):
    if not grammar.grammar_of_dialect("memref").common:
        pytest.fail("the grammar has changed: run `python -m memrefkit.syntax.precompile`")
    program = f"""
import sys
from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source
assert check_source(Source({random_program(1)!r}), DEFAULT_RULES).diagnostics == []
print(sorted({{"lark", "sympy", "numpy", "islpy", "dataclasses"}} & set(sys.modules)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")


def test_what_a_format_usually_writes_needs_no_lark(monkeypatch):
    monkeypatch.setattr(grammar.Grammar, "parser", property(lambda self: pytest.fail(self.name)))
    plans.plans.cache_clear()
    custom_form.cache_clear()
    mk.parse("""func.func @f(%m: memref<2x2xf32>, %i: index, %x: f32) {
      %c = memref.collapse_shape %m [[0, 1]] : memref<2x2xf32> into memref<4xf32>
      %y = math.atan2 %x, %x fastmath<fast> {a = ["b"]} : f32
      %z = arith.cmpf true, %x, %y : f32
      affine.store %y, %c[%i + 1] : memref<4xf32>
      cf.cond_br %z, ^a(%x, %i : f32, index), ^a(%y, %i : f32, index)
    ^a(%p: f32, %q: index):
      return
    }""")


def summary(findings):
    places = [(one.location, one.rule, one.message, one.fix) for one in findings.diagnostics]
    return places, +findings.counts


@given(st.randoms(use_true_random=True), st.integers(2, 5))
@settings(max_examples=40)
def test_shares_add_up_to_the_whole(chance, shares):
    function = SAMPLE[SAMPLE.index("  func.func @f") : SAMPLE.rindex("}")]
    call = "    %r = func.call @f{}(%m, %n) : (memref<4x8xf32, 3 : i32>, index) -> index\n"
    functions = [
        function.replace("@f", f"@f{chance.randrange(12)}").replace(
            "    cf.cond_br", call.format(chance.randrange(12)) + "    cf.cond_br"
        )
        for _ in range(6)
    ]
    words = SAMPLE.replace(function, "".join(functions)).split(" ")
    for _ in range(chance.randrange(3)):
        words[chance.randrange(len(words))] = chance.choice(words)
    source = Source(" ".join(words))
    parts = [check_share(source, DEFAULT_RULES, share, shares) for share in range(shares)]
    whole = check_source(source, DEFAULT_RULES)
    if None in parts:  # then the file is checked whole, which only an error in its text needs
        assert any(one.rule in ("syntax", "verify") for one in whole.diagnostics)
    else:
        assert summary(merged(parts)) == summary(whole)
