"""An op's assembly format gives its rule, its parser and its printer."""

import pytest

import memrefkit as mk
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import DialectAttr, IntegerAttr
from memrefkit.ir.builtin.types import I1, DialectType, VectorType
from memrefkit.ir.constraints import I64_ARRAY_ATTR, UNIT_ATTR, exactly
from memrefkit.ir.directives import Derived, Directive, element_type_of, same_as
from memrefkit.ir.enums import DialectEnum
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.schema import DefaultAttr, OptionalResult
from memrefkit.ir.syntax_fault import IsOpaque
from memrefkit.syntax import places
from memrefkit.syntax.precompile import outdated_files
from memrefkit.syntax.printer import print_op

KIND = DialectEnum("fmt.kind", ["add", "max"], "a kind", "::fmt::Kind")
AXIS = DialectEnum("fmt.axis", ["x", "y"], "an axis", "::fmt::Axis", is_bare=True)
TOKEN = exactly(DialectType("!fmt.token"), "a token")
VECTOR = mk.Constraint("vector of any type values", VectorType)


def define(name, format, **fields):
    members = {"name": f"fmt.{name}", "assembly_format": format, **fields}
    return mk.register_op(type(name, (mk.Operation,), members))


def masks(vector):
    return VectorType(vector.shape, I1)


define(
    "reduce",
    """$kind `,` $source (`,` $start^)? (`mask` $mask^)? (`fast` $fast^)?
    attr-dict `:` type($source)""",
    kind=mk.Attr(KIND),
    fast=mk.OptionalAttr(UNIT_ATTR),
    source=mk.Operand(VECTOR),
    start=mk.OptionalOperand(type=same_as("result")),
    mask=mk.OptionalOperand(type=Derived(masks, "source", check="the mask fits")),
    result=mk.Result(type=element_type_of("source")),
)
define(
    "pick",
    """$source `` custom<DynamicIndexList>($at, $static_at) (`step` `=` $step^)?
    accepts(`safe` $isSafe) attr-dict `:` (type($result)^ `from`)? type($source)""",
    source=mk.Operand(VECTOR),
    at=mk.VariadicOperand(mk.INDEX_TYPE),
    static_at=mk.Attr(I64_ARRAY_ATTR),
    step=DefaultAttr(mk.I64_ATTR, default=IntegerAttr(1)),
    result=mk.Result(type=element_type_of("source")),
)
define("id", "$axis attr-dict", axis=mk.Attr(AXIS), result=mk.Result(mk.INDEX_TYPE))
define(
    "run",
    """custom<is_async>(type($token)) (`ins` `(` $inputs^ `:` type($inputs) `)`)? $order
    ($body^)? attr-dict-with-keyword""",
    is_async=Directive(
        '[word{"async"}]',
        lambda word: word and TOKEN.type,
        lambda printer, type: "async" if type else "",
    ),
    inputs=mk.VariadicOperand(),
    order=mk.Attr(I64_ARRAY_ATTR),
    token=OptionalResult(TOKEN),
    body=mk.RegionField(),
    has_graph_regions=True,
)


def read(statement):
    text = f"func.func @f(%v: vector<4xf32>, %m: vector<4xi1>, %x: f32, %i: index) {{\n{statement}"
    return mk.parse(text + "\nreturn\n}").walk()[2]


def printed(op):
    text = str(op).split(" = ", 1)[1] if op.results else str(op)
    for number, name in enumerate("vmxi"):
        text = text.replace(f"%arg{number}", f"%{name}")
    return text


@pytest.mark.parametrize(
    "statement",
    [
        "fmt.reduce <add>, %v : vector<4xf32>",
        "fmt.reduce <max>, %v, %x mask %m fast {a = 1 : i64} : vector<4xf32>",
        "fmt.reduce <add>, %v mask %m : vector<4xf32>",
        "fmt.pick %v[%i, 0] : f32 from vector<4xf32>",
        "fmt.pick %v[] step = -2 : vector<4xf32> from vector<4xf32>",
        "fmt.id  y",
        "fmt.run async ins(%v, %x : vector<4xf32>, f32) [1, 0] attributes {a}",
        "fmt.run  [] {\n  %0 = fmt.id  x\n}",
    ],
)
def test_custom_and_generic_forms_read_back(statement):
    op = read(statement)
    assert op.verify() == []
    assert printed(op) == statement
    generic = print_op(op.parent_op.parent_op, generic=True)
    assert printed(mk.parse(generic).walk()[2]) == statement


@pytest.mark.parametrize(
    ("written", "usual"),
    [
        ("fmt.reduce #fmt.kind< add >, %v : vector<4xf32>", "fmt.reduce <add>, %v : vector<4xf32>"),
        ("fmt.pick %v[0] step = 1 : vector<4xf32>", "fmt.pick %v[0] : f32 from vector<4xf32>"),
        ("fmt.pick %v[0] safe : vector<4xf32>", "fmt.pick %v[0] {isSafe} : f32 from vector<4xf32>"),
    ],
)
def test_other_spellings(written, usual):
    assert printed(read(written)) == usual


def test_a_type_is_derived_from_one_of_all_the_operands():
    result = mk.Result(type=element_type_of("b"))
    define(
        "pair", "$a `,` $b attr-dict `:` type(operands)", a=mk.Operand(), b=mk.Operand(), r=result
    )
    assert read("fmt.pair %v, %m : vector<4xf32>, vector<4xi1>").r.type == I1
    with pytest.raises(mk.ParseError, match="got 2 operands and 1 types"):
        read("fmt.pair %v, %m : vector<4xf32>")


def test_only_a_valid_op_shares_its_verdict():
    lines = [f"%{n} = memref.load %b[{at}] : memref<4xf32>" for n, at in enumerate(["%i", "", ""])]
    op = read("\n".join(["%b = memref.alloc() : memref<4xf32>", *lines]))
    assert [one.location.line for one in op.parent_op.verify()] == [4, 5]


def test_fields():
    op = read("fmt.reduce <max>, %v mask %m : vector<4xf32>")
    assert (KIND.word(op.kind), op.start, op.mask.name) == ("max", None, "%m")
    assert op.attributes["operandSegmentSizes"].values == (1, 0, 1)
    assert read("fmt.id x").axis == DialectAttr("#fmt<axis x>")
    assert read("fmt.pick %v[0] : vector<4xf32>").step.value == 1


def test_places_need_no_code():
    statement = places.of(read("fmt.pick %v[%i, 0] : f32 from vector<4xf32>"))
    assert statement.result_type(0).text == "f32"
    assert statement.attribute("static_at").children[0] is statement.operand(1)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("fmt.reduce <or>, %v : vector<4xf32>", "'fmt.reduce' expected ::fmt::Kind to be one of"),
        ('"a.b"() {k = #fmt.kind<or>} : () -> ()', "error: expected ::fmt::Kind to be one of: add"),
        ("fmt.reduce <add>, %x : f32", "expected builtin.vector, but found 'f32'"),
        ("fmt.run ins(%v, %x : f32) []", "got 2 operands and 1 types"),
        ("fmt.pick %v[0] {step = 1.0} : vector<4xf32>", "attribute 'step' failed to satisfy"),
    ],
)
def test_errors(statement, message):
    with pytest.raises(mk.ParseError, match=message):
        read(statement)


def test_a_derived_type_is_verified():
    op = read(
        '"fmt.reduce"(%v, %x) <{kind = #fmt.kind<add>, operandSegmentSizes = array<i32: 1, 0, 1>}>'
        " : (vector<4xf32>, f32) -> f32"
    )
    assert op.verify()[0].message == "'fmt.reduce' op failed to verify that the mask fits"


@pytest.mark.parametrize(
    ("format", "problem"),
    [
        ("$x `:` type($x)", "needs one 'attr-dict'"),
        ("$y attr-dict", "has '\\$y', which is no field"),
        ("$x attr-dict", "lacks 'type\\(\\$x\\)'"),
        ("attr-dict type($x)", "lacks '\\$x'"),
        ("($x type($x))? attr-dict", "needs a '\\^'"),
    ],
)
def test_a_faulty_format_is_named(format, problem):
    define("faulty", format, x=mk.Operand())
    with pytest.raises(mk.MemrefkitError, match=f"format of 'fmt.faulty' {problem}"):
        read("fmt.faulty %x : f32")


def test_a_dialect_reads_the_body_of_its_own_type():
    sorted_words = Directive("enum_body", lambda words: DialectType(f"!fmt.set<{max(words)}>"))
    registry.register_body("!fmt.set", sorted_words)
    assert str(mk.parse_type("memref<!fmt<set<b, a>>>").element_type) == "!fmt.set<b>"


def refuse(cls, draft):
    raise IsOpaque


@pytest.mark.parametrize(
    "statement",
    [
        "fmt.reduce %v, %x : vector<4xf32>",
        "fmt.reduce <add>, %v",
        "fmt.pick %v[0 : i32] : vector<4xf32>",
        "fmt.pick %v[0]\n  of %i : vector<4xf32>",
        "fmt.older",
        '"fmt.older"() : () -> ()',
    ],
)
def test_another_form_is_opaque_in_a_dialect_that_changes(statement, monkeypatch):
    hook = classmethod(refuse)
    define("older", "attr-dict", complete_custom=hook, complete_generic=hook)
    monkeypatch.setattr(registry, "changing_dialects", {"fmt"})
    op = read(statement)
    assert isinstance(op, OpaqueOp)
    assert op.next.name == "func.return"


def test_the_grammar_has_the_rule_of_each_format():
    assert not outdated_files(), "run `python -m memrefkit.syntax.precompile`"
