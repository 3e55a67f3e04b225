"""Each part of a statement has a span, with no code for any op."""

import pytest

import memrefkit as mk
from memrefkit.ir.source import Source, Span
from memrefkit.syntax import places

TEXT = """\
#layout = strided<[16, 1], offset: ?>
#sum = affine_map<(i, j)[s] -> (i * 16 - -2 * j + s + (j mod 2))>
!tile = memref<2x4xf32, #layout>
!again = !tile
func.func private @declared(f32, memref<4xf32>) -> (i1, memref<4xf32>)
func.func @f(%a: memref<8x16xf32>, %i: index {x.y = 1}, %old: memref<4xf32, offset: 2, strides: [-1], 3>) {
  %t = memref.subview %a[%i, // a comment ]
      0] [2, 4] [1, 1] {x.note = [1, 2], x.unit} : memref<8x16xf32> to !again
  memref.copy %t, %t : !tile to memref<2 x 4 x f32, strided<[16, 1], offset: ?>>
  %x = memref.load %t[%i, %i] : !tile
  %y = arith.addf %x, %x : f32
  %z = "memref.cast"(%a) <{}> {n = 4 : i32} : (memref<8x16xf32>) -> memref<?x?xf32> loc("a":1:2)
  %p:2 = other.op ins(%a : memref<8x16xf32>) {k = #sum} -> !x.y<memref<4xi8, offset: 1, strides: [1]>>, i1
  cf.br ^next(%a, %y : memref<8x16xf32>, f32)
^next(%b: memref<8x16xf32>, %c : f32):
  return
}
"""  # noqa: E501


@pytest.fixture(scope="module", params=["\n", "\r\n"])
def module(request):
    return mk.parse(TEXT.replace("\n", request.param))


def statement(module, name, number=0):
    return places.of(module.walk(name)[number])


def texts(nodes):
    return [node and node.text for node in nodes]


def test_operands_and_their_types(module):
    copy = statement(module, "memref.copy")
    assert copy.operand(0).span.start < copy.operand(1).span.start
    assert copy.operand_type(0).text == "!tile"
    assert copy.operand_type(1).text.startswith("memref<2 x 4")


def test_a_type_that_is_derived_has_no_place_and_a_shared_one_has_one(module):
    load, add = statement(module, "memref.load"), statement(module, "arith.addf")
    assert load.operand_type(1) is load.result_type(0) is None
    assert add.operand_type(0) is add.operand_type(1) is add.result_type(0) is not None


def test_entries_of_mixed_lists_and_of_dictionaries(module):
    subview = statement(module, "memref.subview")
    assert texts(subview.attribute("static_offsets").children) == ["%i", "0"]
    assert subview.attribute("static_strides").text == "[1, 1]"
    assert subview.operand(1) is subview.attribute("static_offsets").children[0]
    assert texts(subview.entries["x.note"].parts) == ["x.note", "[1, 2]"]
    assert texts(subview.entries["x.unit"].parts) == ["x.unit", None]
    assert subview.tree.word("to").end + 1 == subview.result_type(0).span.start


def test_fields_of_a_type_through_aliases(module):
    written = statement(module, "memref.subview").result_type(0)
    assert places.type_parts(written) is None
    parts = places.type_parts(written, through_aliases=True)
    assert texts([*parts.sizes, parts.element_type, parts.layout]) == ["2", "4", "f32", "#layout"]
    assert [one.value for one in parts.strides] == [16, 1]
    assert (parts.offset.text, parts.offset.span.location.line) == ("?", 1)


def test_fields_of_an_old_layout(module):
    parts = places.type_parts(statement(module, "func.func", 1).argument_type(2))
    assert texts([parts.offset, *parts.strides, parts.memory_space]) == ["2", "-1", "3"]
    assert parts.layout.text == "offset: 2, strides: [-1]"


def test_the_generic_form(module):
    cast = statement(module, "memref.cast")
    assert texts([cast.operand(0), cast.result_type(0)]) == ["%a", "memref<?x?xf32>"]
    assert cast.attribute("n").text == "4 : i32"
    assert cast.span.text.endswith('loc("a":1:2)')


def test_functions(module):
    inputs, results = statement(module, "func.func").signature()
    assert texts(inputs + results) == ["f32", "memref<4xf32>", "i1", "memref<4xf32>"]
    assert inputs[1].span != results[1].span
    assert statement(module, "func.func", 1).head.text.endswith("[-1], 3>)")


def test_declarations_of_values(module):
    entry, following = module.walk("func.func")[1].body.blocks
    assert texts(places.declaration(entry.arguments[1])) == ["%i", "index"]
    assert texts(places.declaration(following.arguments[1])) == ["%c", "f32"]
    assert texts(places.declaration(entry.first.results[0])) == ["%t", "!again"]


def test_aliases_and_the_terms_of_a_map(module):
    definitions = places.alias_definitions(module)
    assert [one.children[0].text for one in definitions] == ["#layout", "#sum", "!tile", "!again"]
    terms = places.map_terms(definitions[1].children[1])
    assert texts(term.sign for term in terms) == [None, "-", "+", "+"]
    assert [texts(term.factors) for term in terms[:3]] == [["i", "16"], ["-2", "j"], ["s"]]


def test_an_opaque_op_has_a_node_for_each_token(module):
    opaque = statement(module, "other.op")
    assert [one.rule for one in opaque.tree.children[:3]] == ["word", "brackets", "attribute_list"]
    assert texts([opaque.operand(0), opaque.result(1), opaque.types[-1]]) == ["%a", "%p", "i1"]
    assert opaque.attribute("k").resolved.span.location.line == 2
    assert opaque.tree.find("old_strided_layout").text == "offset: 1, strides: [1]"


def test_text_that_stands_alone():
    whole = Span(Source(TEXT), 0, len(TEXT))
    assert len(list(places.loose_node(whole).find_all("old_strided_layout"))) == 2
    type = places.parsed_node("type", Span(Source("vector<2x[4]xi8>"), 0, 16))
    assert texts(places.type_parts(type).sizes) == ["2", "[4]"]
    assert [one.rule for one in type.path_to(10)][-2:] == ["DIMENSIONS", "size"]


def test_resources():
    block = '{-# dialect_resources: {builtin: {a: "0x01", // b\n"c d": "0x02"}, x: {}} #-}'
    module = mk.parse(f"module {{}}\n{block}\n{{-# no colon #-}}")
    found = [
        (one.key, one.value.text, one.value.span.location.line) for one in places.resources(module)
    ]
    assert found == [("a", '"0x01"', 2), ("c d", '"0x02"', 3)]
    assert "{-# no colon #-}" in str(module)


def test_alike_statements_whose_operands_are_split_otherwise():
    dma = "affine.dma_start %a[{}], %b[%i], %t[0], %i : memref<8xi8>, memref<9xi8>, memref<1xi32>"
    head = (
        "func.func @f(%a: memref<8xi8>, %b: memref<9xi8>, %t: memref<1xi32>, %i: index, %j: index)"
    )
    module = mk.parse(f"{head} {{ {dma.format('%i + %i')} {dma.format('%i + %j')} return }}")
    for op in module.walk("affine.dma_start"):
        written = [(node.text[7], value.name) for node, value in places.of(op).typed_values]
        assert written == [("8", "%a"), ("9", "%b"), ("1", "%t")]
