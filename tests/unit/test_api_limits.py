"""The limits and faults that only a call from Python, or a smaller limit, can bring about."""

import pytest

import memrefkit as mk
from memrefkit import limits, runtime
from memrefkit.ir import registry
from memrefkit.ir.directives import Directive


def use_up_the_stack(*arguments):
    """Stands for deep IR, since compiled modules take fewer of Python's frames for that."""
    return use_up_the_stack(*arguments)


@mk.register_op
class BottomlessOp(mk.Operation):
    """It uses up the stack in the step that its attribute names."""

    name = "bottomless.op"

    buffer = mk.Operand()
    result = mk.Result(mk.INDEX_TYPE)
    body = mk.RegionField()
    assembly_format = "$buffer `:` type($buffer) $body attr-dict"

    @classmethod
    def complete_custom(cls, draft):
        return use_up_the_stack() if "statement" in draft.attributes else draft

    def _step(self, name):
        return use_up_the_stack() if name in self.attributes else ()

    def finish_parsing(self):
        self._step("regions")

    def verify_context(self):
        self._step("verify")

    def result_names(self):
        return self._step("print")

    def effects(self):
        return self._step("effects")


def analysed(module):
    return mk.analyze(module).range_of(module.walk(BottomlessOp)[0].result)


@pytest.mark.parametrize(
    ("step", "call"),
    [
        ("statement", id),
        ("regions", id),
        ("verify", mk.Operation.verify),
        ("print", str),
        ("effects", mk.check),
        ("effects", analysed),
    ],
)
def test_each_entry_names_the_recursion_limit(step, call):
    text = """func.func @f(%m: memref<4xf32>) {
      %i = bottomless.op %m : memref<4xf32> {} {STEP}
      return
    }"""
    call(mk.parse(text.replace("STEP", "none")))
    with pytest.raises(mk.MemrefkitError, match=r"call sys.setrecursionlimit\(10000\)"):
        call(mk.parse(text.replace("STEP", step)))


def test_an_attribute_alone_names_the_recursion_limit(monkeypatch):
    directive = Directive("enum_body", use_up_the_stack, None, [])
    monkeypatch.setitem(registry.bodies, "#bottomless.word", directive)
    with pytest.raises(mk.ParseError, match=r"call sys.setrecursionlimit\(10000\)"):
        mk.parse_attribute("#bottomless.word<a>")


def test_a_type_alone_has_the_limit_on_brackets():
    with pytest.raises(mk.ParseError, match="the nesting of brackets exceeds the limit of 200"):
        mk.parse_type("tuple<" * 300 + ">" * 300)


def test_a_path_is_not_text(tmp_path):
    with pytest.raises(mk.ParseError, match=r"expected text as a str, but got .*; see parse_file"):
        mk.parse(tmp_path)


def test_compare_takes_no_more_functions_once_it_keeps_too_much(monkeypatch):
    monkeypatch.setattr(limits, "COMPARE_KEPT_BYTES", 1000)
    text = "".join(f"func.func @{name}(%m: memref<2000xi8>) {{\nreturn\n}}\n" for name in "fg")
    outcome = mk.compare(text, text)
    assert list(outcome.inputs) == ["f"]
    assert {(one.function, one.reason) for one in outcome.skipped} == {
        ("g", "the other functions have used up the memory; name it as an entry")
    }


def test_a_run_stops_after_its_steps():
    text = """func.func @main() {
      affine.for %i = 0 to 100000 {
        func.call @nothing() : () -> ()
      }
      return
    }
    func.func private @nothing() { return }"""
    with pytest.raises(mk.MemrefkitError, match="is still running after 10 steps"):
        runtime.run(text, max_steps=10)


def test_a_module_that_does_not_verify_is_neither_run_nor_given_to_passes():
    module = mk.parse("func.func @main() -> i8 {\nreturn\n}")
    for start in runtime.run, mk.PassManager(["cse"]).run:
        with pytest.raises(mk.VerifyError, match="has 0 operands, but enclosing function"):
            start(module)
