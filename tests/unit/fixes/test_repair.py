import os
import random
import re

import pytest

from memrefkit.fixes.repair import repair
from memrefkit.ir.diagnostics import Diagnostic, Edit, Fix
from memrefkit.ir.source import Source, Span
from support.differential import their_outcomes
from support.fixing import check, findings, repaired
from support.oracle import SHARED
from support.programs import random_program
from support.runner import run_all

PROGRAMS = int(os.environ.get("MEMREFKIT_PROGRAMS", "40"))


def views(count):
    view = "  %v{0} = memref.subview %m[{0}] [2] [1] : memref<2000xf32> to memref<2xf32>\n"
    body = "".join(view.format(n + 1) for n in range(count))
    return f"func.func @f(%m: memref<2000xf32>) {{\n{body}  return\n}}\n"


def counted(check):
    def run(source):
        run.calls += 1
        return check(source)

    run.calls = 0
    return run


def test_many_errors_cost_one_more_check():
    counting = counted(check)
    result = repair(Source(views(1000)), counting)
    assert (result.fixed, result.diagnostics, counting.calls) == (1000, [], 2)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda edit, text: [edit._replace(text=", strided<[1], offset: 999>")],
        lambda edit, text: [edit._replace(text="<<")],
        lambda edit, text: [edit, Edit(text.index("return"), text.index("return") + 6, "")],
    ],
    ids=["still wrong", "a syntax error", "an error elsewhere"],
)
def test_a_bad_fix_does_not_cost_the_good_ones(spoil):
    def spoiled(source):
        found = check(source)
        for error in found:
            if error.fix and error.location.line == 6:
                error.fix = Fix("", tuple(spoil(error.fix.edits[0], source.text)))
        return found

    result = repair(Source(views(20)), spoiled)
    assert (result.fixed, [one.location.line for one in result.diagnostics]) == (19, [6])
    assert repair(Source(result.text), spoiled).text == result.text


def test_a_fix_that_only_trades_one_error_for_another_is_not_made():
    def with_a_rule(source):
        at = source.text.find("offset: 2>")
        bug = Diagnostic("past the end", Span(source, at, at), rule="out-of-bounds")
        return check(source) + [bug] * (at >= 0)

    result = repair(Source(views(3)), with_a_rule)
    assert [(one.rule, one.location.line) for one in result.diagnostics] == [("verify", 3)]
    assert result.diagnostics[0].fix is None
    assert "[out-of-bounds] past the end" in result.diagnostics[0].help[-1]


def test_a_bug_that_comes_to_light_does_not_hold_a_fix_back():
    def with_a_rule(source):
        at = source.text.find("offset: 2>")
        bug = Diagnostic("it was freed", Span(source, at, at), rule="use-after-free")
        return check(source) + [bug] * (at >= 0)

    result = repair(Source(views(3)), with_a_rule)
    assert (result.fixed, [one.rule for one in result.diagnostics]) == (3, ["use-after-free"])


def test_an_announced_error_is_left_alone():
    text = views(2).replace("  %v2", "  // expected-error @below {{expected result type}}\n  %v2")
    assert repaired(text).text == text.replace("2xf32>\n", "2xf32, strided<[1], offset: 1>>\n", 1)


def test_an_alias_belongs_to_its_chunk():
    chunk = "!t = memref<2xf32>\n" + views(1).replace("to memref<2xf32>", "to !t")
    other = "// -----\n!t = memref<2xf32>\nfunc.func private @g(!t)\n"
    fixed = chunk.replace("2xf32>", "2xf32, strided<[1], offset: 1>>", 1)
    assert repaired(chunk + other).text == fixed + other


def without_unit_strides(output):
    """A bare shape cannot say which of two adjacent unit dims is kept, and no element cares."""

    def masked(match):
        pairs = zip(match[1].split(", "), match[2].split(", "), strict=True)
        return str([(size, stride * (size != "1")) for size, stride in pairs])

    return re.sub(r"sizes = \[(.*?)\] strides = \[(.*?)\]", masked, output)


def without_any_layout(text):
    return re.sub(r", strided<[^>]*>", "", text)


@pytest.mark.oracle
@pytest.mark.parametrize(
    "strip",
    [
        lambda seed: random_program(seed, strip_layouts=True),
        lambda seed: without_any_layout(random_program(seed)),
    ],
    ids=["of views", "of casts too"],
)
def test_stripped_programs_print_what_the_originals_print(strip):
    results = [repaired(strip(seed)) for seed in range(PROGRAMS)]
    assert [result.diagnostics for result in results] == [[]] * PROGRAMS
    assert sum(result.fixed for result in results) > PROGRAMS
    texts = [result.text for result in results]
    assert [text for text in their_outcomes(texts) if text.startswith("error")] == []
    ours, theirs = (
        list(map(without_unit_strides, run_all(programs)))
        for programs in (texts, map(random_program, range(PROGRAMS)))
    )
    assert ours == theirs


def mutated(text, chance):
    """One token that bears on a memref type is changed, dropped or doubled."""
    lines = re.finditer(r"(?m)^[^/\n]*memref<.*", text)
    token = re.compile(r", strided<[^>]*>|\d+|%\w+|[a-z_.]+|\S")
    tokens = [one for line in lines for one in token.finditer(text, *line.span())]
    for _ in range(chance.randint(1, 3)):
        one = chance.choice(tokens)
        if one[0][0] not in ",0123456789" and chance.random() < 0.8:
            one = chance.choice([t for t in tokens if t[0][0] in ",0123456789"] or tokens)
        new = chance.choice(["", "?", "1", "7", one[0] * 2, chance.choice(tokens)[0]])
        text = text[: one.start()] + new.ljust(len(one[0])) + text[one.end() :]
    return text


def assert_never_worse(text):
    before, result = findings(text), repaired(text)
    assert len(findings(result.text)) <= len(before) - (result.text != text)
    assert repaired(result.text).text == result.text
    assert re.findall("//.*", result.text) == re.findall("//.*", text)


def test_no_fix_makes_a_mutated_program_worse():
    chance = random.Random(0)
    for seed in range(3 * PROGRAMS):
        assert_never_worse(mutated(random_program(seed, strip_layouts=seed % 2), chance))


@pytest.mark.shared
def test_no_fix_makes_a_real_file_worse():
    chance = random.Random(0)
    texts = [path.read_text(errors="replace") for path in sorted(SHARED.glob("corpus/**/*.mlir"))]
    with_views = [text for text in texts if re.search(r"(?m)^[^/\n]*subview.*memref<", text)]
    for text in chance.sample([text for text in with_views if len(text) < 20_000], 30):
        assert_never_worse(mutated(text, chance))
        assert_never_worse(without_any_layout(text))
