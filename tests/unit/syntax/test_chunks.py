"""With no RUN line, `// -----` splits a file only if its parts cannot be one module."""

import pytest

from memrefkit.checking import DEFAULT_RULES, check_share, check_source
from memrefkit.ir.source import Source
from memrefkit.lsp.incremental import Snapshot
from memrefkit.syntax.chunks import split_for_checking

ALIAS = "!t = memref<4xf32>\n"
CALLEE = "func.func private @g(!t)\n"
CALLER = "func.func @f(%m: !t) {\n  call @g(%m) : (!t) -> ()\n  return\n}\n"
EMPTY = "func.func @f() {\n  return\n}\n"
VALUE = "%c = arith.constant 0 : index\n"

ONE_MODULE = {
    "an alias and a symbol": [ALIAS + CALLEE, CALLER],
    "a later symbol": [ALIAS, CALLER, CALLEE],
    "a value": [VALUE, "x.use %c\n"],
    "inside a module": [ALIAS + "module {\n" + CALLEE, CALLER + "}\n"],
    "inside a function": ["func.func @f() {\n" + VALUE, "x.use %c\nreturn\n}\n"],
    "equal names in two modules": [ALIAS, *[f"module {{\n{CALLEE}{CALLER}}}\n"] * 2],
    "no indentation": [ALIAS, "func.func @f(%m: !t) {\nx.op {\n}\nreturn\n}\n"],
    "a pass's expected error": [ALIAS + CALLEE, "// expected-error @below {{no}}\n" + CALLER],
}
APART = {
    "a function twice": [EMPTY, EMPTY],
    "a function twice, once generic": [
        EMPTY,
        '"func.func"() <{sym_name = "f", function_type = () -> ()}> ({\n'
        '"func.return"() : () -> ()\n}) : () -> ()\n',
    ],
    "an alias twice": [ALIAS, ALIAS],
    "a value twice": [VALUE, VALUE],
    "a value again in a body": [VALUE, f"func.func @f() {{\n  {VALUE}  return\n}}\n"],
    "a value again as an argument": [VALUE, "func.func @f(%c: i1) {\n  return\n}\n"],
    "a broken case": ["// expected-error @below {{}}\nfunc.func @g() {\n", EMPTY],
}


def joined(parts):
    return "// -----\n".join(parts)


def messages(text):
    return [one.message for one in check_source(Source(text), DEFAULT_RULES).diagnostics]


@pytest.mark.parametrize("name", ONE_MODULE)
def test_a_valid_module_is_not_split(name):
    text = joined(ONE_MODULE[name])
    assert len(split_for_checking(text)) == 1
    assert messages(text) == []


@pytest.mark.parametrize("name", APART)
def test_parts_that_clash_are_split(name):
    text = joined(APART[name])
    assert len(split_for_checking(text)) == 2
    assert messages(text) == []


def test_a_run_line_decides():
    text = joined(ONE_MODULE["an alias and a symbol"])
    assert messages(f"// RUN: opt %s\n{text}") == []
    assert "undefined symbol alias id 't'" in messages(f"// RUN: opt -split-input-file\n{text}")


def test_one_mistake_does_not_split_the_module():
    text = joined([ALIAS + CALLEE, CALLER.replace("(%m) : (!t)", "() : ()")])
    assert messages(text) == ["'func.call' op incorrect number of operands for callee"]


def test_workers_and_the_editor_agree():
    source = Source(joined([ALIAS + CALLEE, *(CALLER.replace("@f", f"@f{n}") for n in range(9))]))
    assert [check_share(source, DEFAULT_RULES, n, 3).diagnostics for n in range(3)] == [[]] * 3
    rules = frozenset(DEFAULT_RULES)
    snapshot = Snapshot(Source(""), rules).updated(source, rules)
    assert snapshot.diagnostics == []
    assert snapshot.updated(Source(source.text.replace("@f8", "@f7")), rules).diagnostics
