"""Input past a limit is refused with the limit's name; input within it is read."""

import sys

import pytest

import memrefkit as mk
from memrefkit import limits
from memrefkit.checking import DEFAULT_RULES, check_source
from memrefkit.ir.source import Source

DEEP = 20_000


@pytest.fixture
def usual_recursion_limit():
    before = sys.getrecursionlimit()
    sys.setrecursionlimit(1000)
    yield
    sys.setrecursionlimit(before)


def function(body="", arguments=""):
    return f"func.func @f({arguments}) {{\n{body}\nreturn\n}}\n"


def attribute(text):
    return f'"x.op"() {{a = {text}}} : () -> ()'


def nested(opening, core, closing, depth=DEEP):
    return opening * depth + core + closing * depth


PAST_A_LIMIT = {
    "regions": nested('"x.op"() ({\n', "", "}) : () -> ()\n"),
    "regions on one line": nested("x.op {", "", "}"),
    "types": attribute(nested("tuple<", "f32", ">")),
    "function types": attribute(nested("() -> (", "f32", ")")),
    "arrays": attribute(nested("[", "", "]")),
    "dictionaries": attribute(nested("{a = ", "1", "}")),
    "elements": attribute(f"dense<{nested('[', '1', ']')}> : tensor<1xi8>"),
    "locations": attribute(f"""loc({nested('"a"(', "unknown", ")")})"""),
    "parentheses": attribute(f"affine_map<(i) -> ({nested('(', 'i', ')')})>"),
    "an opaque op's brackets": f"x.op {nested('(', '', ')')}",
    "negations": attribute(f"affine_map<(i) -> ({'-' * DEEP}i)>"),
    "a sum": attribute(f"affine_map<(i, j) -> ({'i + j mod 3 + ' * 2000}i)>"),
    "a size": attribute(f"memref<{'9' * 5000}xf32>"),
    "a number": attribute("9" * 5000),
    "rank": attribute(f"memref<{'1x' * DEEP}f32>"),
    "results": "%a:999999999 = x.op",
    "results of many ops": "".join(f"%r{n}:100000 = x.op\n" for n in range(50)),
    "results of broken ops": "".join(f"%r{n}:100000 = memref.load ]\n" for n in range(50)),
    "results in many parts": "// RUN: -split-input-file\n" + "// -----\n%r:100000 = x.op\n" * 3,
    "aliases that double": "#a0 = 1\n"
    + "".join(f"#a{n + 1} = [#a{n}, #a{n}]\n" for n in range(60)),
    "a chain of aliases": "!a0 = i8\n" + "".join(f"!a{n + 1} = tuple<!a{n}>\n" for n in range(500)),
    "syntax errors": "memref.load ]\n" * 2 * limits.SYNTAX_ERRORS,
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_past_a_limit(name):
    found = check_source(Source(PAST_A_LIMIT[name]), DEFAULT_RULES).diagnostics
    assert any("exceeds the limit of" in one.message and one.rule == "syntax" for one in found)


@pytest.mark.parametrize("content", ["x" * 10**6, '\\"' * 10**5], ids=["plain", "escapes"])
def test_a_long_unclosed_string(content):
    (error,) = check_source(Source(attribute(f'"{content}')), DEFAULT_RULES).diagnostics
    assert (error.message, error.location.column) == ("expected '\"' in string literal", 15)


ONES = ", ".join("1" * 60)
WITHIN_THE_LIMITS = {
    "regions": function(nested("scf.if %c {\n", "", "}\n", limits.REGION_DEPTH - 2), "%c: i1"),
    "types": attribute(nested("tuple<", "f32", ">", limits.BRACKET_DEPTH - 2)),
    "results": "%r:100000 = x.op\nx.use %r#99999",
    "unit dims": function(
        f"%v = memref.subview %m[{ONES.replace('1', '0')}] [{ONES}] [{ONES}]"
        f" : memref<{'1x' * 60}f32> to memref<{'1x' * 30}f32>",
        f"%m: memref<{'1x' * 60}f32>",
    ),
}


@pytest.mark.parametrize("name", WITHIN_THE_LIMITS)
def test_within_the_limits(name):
    text = WITHIN_THE_LIMITS[name]
    assert check_source(Source(text), DEFAULT_RULES).diagnostics == []
    printed = str(mk.parse(text))
    assert str(mk.parse(printed)) == printed


NESTS = {
    "regions": (lambda depth: function(nested("scf.if %c {\n", "", "}\n", depth), "%c: i1"), 100),
    "types": (lambda depth: attribute(nested("tuple<", "f32", ">", depth // 3)), 90),
    "arrays": (lambda depth: attribute(nested("[", "", "]", depth // 3)), 90),
    "maps": (lambda depth: attribute(f"affine_map<(i) -> ({'-' * depth}i)>"), 200),
}


@pytest.mark.parametrize("name", NESTS)
def test_the_library_gives_a_result_or_names_the_recursion_limit(name, usual_recursion_limit):
    make, promised = NESTS[name]
    for depth in range(promised, limits.REGION_DEPTH - 10, 30):
        try:
            module = mk.parse(make(depth))
            assert module.verify() == []
            assert str(module)
        except mk.MemrefkitError as error:
            assert depth > promised
            assert "sys.setrecursionlimit(10000)" in str(error)
