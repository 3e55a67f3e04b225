"""The rules see a user's op through what it declares."""

import pytest

import memrefkit as mk
from support.findings import analyse


def declare(name, effects=None, base=mk.Operation, **members):
    members |= {"name": f"mine.{name}", "inputs": mk.VariadicOperand()}
    members |= {"outputs": mk.VariadicResult()} | ({"effects": effects} if effects else {})
    mk.register_op(type(name, (base,), members))


class Reverse(mk.Transform):
    """A transform of the user's own: the first `count` elements, backwards."""

    __slots__ = ("count",)

    def __init__(self, count):
        self.count = count

    @property
    def lists(self):
        return [[self.count]]

    def apply(self, source, count):
        (stride,) = source.strides
        return mk.Layout(tuple(count), (-stride,), source.address([count[0] - 1]))

    def conditions(self, source, count):
        yield mk.Within(0, 0, count[0], 1, source[0])


declare("fill", lambda op: [mk.Write(op.inputs[0])])
declare("sum", lambda op: [mk.Read(op.inputs[0])])
declare("new", lambda op: [mk.Allocate(op.outputs[0])])
declare("scratch", lambda op: [mk.Allocate(op.outputs[0], on_stack=True)])
declare("drop", lambda op: [mk.Free(op.inputs[0])])
declare("get", lambda op: [mk.Read(op.inputs[0], mk.Elements(op.inputs[1:]))])
declare("get4", lambda op: [mk.Read(op.inputs[0], mk.Elements(op.inputs[1:2], [4]))])
declare("some", lambda op: [mk.Read(op.inputs[0], mk.Elements(op.inputs[1:], [4], clipped=[0]))])
declare("move", lambda op: [mk.Read(op.inputs[0]), mk.Write(op.inputs[1], data=op.inputs[0])])
declare("check", lambda op: [mk.Require(op.inputs[0])])
declare("mystery")
declare("pair", base=mk.ViewLike, transform=lambda op: mk.Slice([op.inputs[1]], [2]))
declare("reverse", base=mk.ViewLike, transform=lambda op: Reverse(op.inputs[1]))

M = "memref<8xi8>"
VIEW = "memref<?xi8, strided<[?], offset: ?>>"
TYPES = {"%a": M, "%b": M, "%table": M, "%v": VIEW, "%ok": "i1", "%t": "tensor<8xi8>"}
FREE = f"memref.dealloc %a : {M}"


def op(name, *operands, result=None):
    types = ", ".join(TYPES.get(one, "index") for one in operands)
    call = f'"mine.{name}"({", ".join(operands)}) : ({types})'
    return f"{result} = {call} -> {TYPES[result]}" if result else f"{call} -> ()"


def run(*lines):
    constants = [f"%c{n} = arith.constant {n} : index" for n in (4, 5, 7, 8, 9)]
    text = f"""memref.global constant @table : {M} = dense<0>
    func.func @f(%a: {M}, %t: tensor<8xi8>) {{
      %table = memref.get_global @table : {M}
      {" ".join(constants)}
      {" ".join(lines)}
      return
    }}"""
    return analyse(text)


@pytest.mark.parametrize(
    ("rule", "lines"),
    [
        ("use-after-free", [FREE, op("fill", "%a")]),
        ("use-after-free", [FREE, op("sum", "%a")]),
        ("use-after-free", [op("drop", "%a"), f"affine.load %a[0] : {M}"]),
        ("double-free", [op("new", result="%b"), op("drop", "%b"), op("drop", "%b")]),
        ("double-free", ["affine.for %i = 0 to 2 {", op("drop", "%a"), "}"]),
        ("invalid-free", [op("scratch", result="%b"), op("drop", "%b")]),
        ("write-to-constant", [op("fill", "%table")]),
        ("out-of-bounds", [op("get", "%a", "%c8")]),
        ("out-of-bounds", [op("get4", "%a", "%c5")]),
        ("out-of-bounds", [op("pair", "%a", "%c7", result="%v")]),
        ("out-of-bounds", [op("pair", "%a", "%c4", result="%v"), op("get", "%v", "%c4")]),
        ("out-of-bounds", [op("reverse", "%a", "%c9", result="%v")]),
        ("use-after-free", [op("pair", "%a", "%c4", result="%v"), FREE, op("sum", "%v")]),
        ("write-to-constant", [op("reverse", "%table", "%c4", result="%v"), op("fill", "%v")]),
        ("overlapping-copy", [op("reverse", "%a", "%c8", result="%v"), op("move", "%a", "%v")]),
        ("shape-mismatch", [op("pair", "%a", "%c4", result="%v"), op("move", "%table", "%v")]),
        (None, [op("sum", "%table"), op("fill", "%a"), op("drop", "%a")]),
        (None, [op("fill", "%t"), op("drop", "%t"), op("drop", "%t")]),
        (None, [op("mystery", "%table"), op("mystery", "%a"), FREE, op("mystery", "%a")]),
    ],
)
def test_findings(rule, lines):
    assert [one.rule for one in run(*lines)[0]] == ([rule] if rule else [])


@pytest.mark.parametrize(
    ("proved", "undecided", "lines"),
    [
        (2, 0, [op("reverse", "%a", "%c8", result="%v"), op("get4", "%v", "%c4")]),
        (2, 0, [op("some", "%a", "%c4"), op("some", "%a", "%c5")]),
        (
            1,
            0,
            [
                "affine.for %i = 0 to 99 { %ok = arith.cmpi slt, %i, %c8 : index",
                *[op("check", "%ok"), op("get", "%a", "%i"), "}"],
            ],
        ),
    ],
)
def test_proofs(proved, undecided, lines):
    found, counts = run(*lines)
    assert (found, counts["accesses proved in bounds"]) == ([], proved)
    assert counts["undecided"] == undecided


@pytest.mark.parametrize(("user", "is_known"), [("sum", True), ("mystery", False), ("x", False)])
def test_an_op_that_declares_nothing_may_write(user, is_known):
    found, _ = run(
        "%shape = memref.alloca() : memref<1xindex>",
        "affine.store %c9, %shape[0] : memref<1xindex>",
        f'"mine.{user}"(%shape) : (memref<1xindex>) -> ()',
        f"%r = memref.reshape %a(%shape) : ({M}, memref<1xindex>) -> memref<?xi8>",
    )
    assert [one.rule for one in found] == ["shape-mismatch"] * is_known


def test_a_destination_with_unknown_effects_may_be_written():
    declare("paint", base=mk.DestinationStyle, destinations=property(lambda op: op.inputs))
    painted = '%p = "mine.paint"(%e) : (tensor<8xi8>) -> tensor<8xi8>'
    lines = (
        "%e = tensor.empty() : tensor<8xi8>",
        painted,
        "%x = tensor.extract %p[%c4] : tensor<8xi8>",
    )
    assert run(*lines)[0] == []
