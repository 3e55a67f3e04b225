"""Random attributes and arith and math ops get mlir-opt's text, or its error."""

import os
import random
from math import prod

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from memrefkit import parse_type
from memrefkit.ir import registry
from memrefkit.ir.builtin.attributes import quote
from memrefkit.ir.builtin.dense_literal import nest
from support.differential import differences, our_outcome

pytestmark = pytest.mark.oracle

ROUNDS = int(os.environ.get("MEMREFKIT_ROUNDS", "1"))
WIDTHS = {"i1": 1, "i4": 4, "i8": 8, "ui8": 8, "si16": 16, "i32": 32, "index": 64, "i128": 128}
FLOATS = {"f8E4M3FN": 8, "f16": 16, "bf16": 16, "f32": 32, "f64": 64}


def number(choose, type):
    if choose.random() < 0.01:
        return choose.choice(["1", "-1", "1.5", "true", "0x1FFFFFFFFFFFFFFFF", "256", "-129"])
    if type in FLOATS:
        forms = f"{choose.gauss(0, 9):e}", "1.0", hex(choose.getrandbits(FLOATS[type]))
        return choose.choice(forms)
    if type == "i1":
        return choose.choice(["true", "false", "0", "1"])
    value = choose.getrandbits(WIDTHS[type]) >> choose.choice([0, 1, 1, 1, 1, WIDTHS[type] - 1])
    return str(-(value >> 1) if type != "ui8" and choose.random() < 0.3 else value)


def dense(choose):
    scalar = choose.choice([*WIDTHS, *FLOATS])
    is_complex = scalar not in ("i1", "index") and choose.random() < 0.15
    shape = [choose.choice([1, 1, 2, 3, 5]) for _ in range(choose.randrange(4))]
    if choose.random() < 0.1:
        shape = [choose.choice([100, 101, 104])]

    def element():
        parts = number(choose, scalar), number(choose, scalar)
        return "({}, {})".format(*parts) if is_complex else parts[0]

    size = ({**WIDTHS, **FLOATS}[scalar] + 7) // 8 * (1 + is_complex)
    body = choose.choice(
        [
            element(),
            nest([element() for _ in range(prod(shape))], shape),
            nest([element()] * prod(shape), shape),
            f'"0x{choose.randbytes(size * choose.choice([1, prod(shape), 7])).hex()}"',
        ][: 3 if scalar in ("i1", "i4") else 4]
    )
    if choose.random() < 0.05:
        shape.append(2)
    sizes = "".join(f"{size}x" for size in shape)
    return f"dense<{body}> : tensor<{sizes}{f'complex<{scalar}>' if is_complex else scalar}>"


def text(choose):
    return quote("".join(choose.choices('ab_.$1 "\\\n\té\udcff', k=choose.randrange(1, 4))))


def attribute(choose, depth=2):
    scalar = choose.choice([*WIDTHS, *FLOATS])
    kinds = [
        lambda: (
            f"{number(choose, scalar if scalar != 'i1' else 'i4').replace('true', '1')} : {scalar}"
        ),
        lambda: choose.choice(["1", "1.5", "0x7FF0000000000000 : f64", "unit", "true", '"a" : i8']),
        lambda: dense(choose),
        lambda: text(choose),
        lambda: f"@{text(choose)}::@{text(choose)}",
        lambda: f"array<f32: {choose.choice(['0.0', '-0.0', '0x7FC00001'])}, 1.1>",
        lambda: choose.choice(["array<i1: true, false>", "array<i8: 255, 0x1>", "array<i64>"]),
        lambda: f"affine_map<(d0) -> (d0 + {choose.randrange(4)})>",
        lambda: f"affine_set<(d0) : (d0 - {choose.randrange(3)} >= 0)>",
        lambda: f"memref<4xf32, affine_map<(d0) -> (d0 + {choose.randrange(4)})>, 1>",
        lambda: choose.choice(["vector<2x[4]xi8>", "tensor<*xf16>", "(i1) -> (() -> ())", "none"]),
        lambda: f"tuple<{', '.join(['i1'] * choose.choice([0, 16, 17, 18]))}>",
        lambda: "sparse<[[0, 1], [1,1]], [1.0, 2.5]> : tensor<2x2xf32>",
    ]
    if depth:
        kinds += 3 * [
            lambda: f"[{', '.join(attribute(choose, depth - 1) for _ in range(3))}]",
            lambda: f"{{{text(choose)} = {attribute(choose, depth - 1)}, z, A = 1}}",
        ]
    return choose.choice(kinds)()


@pytest.mark.parametrize("make", [dense, attribute])
@settings(max_examples=2 * ROUNDS, phases=[Phase.generate])
@given(seed=st.integers())
def test_attributes(make, seed):
    choose = random.Random(seed)
    texts = [f"module attributes {{t.a = {make(choose)}}} {{}}" for _ in range(150)]
    assert differences(texts) == []


SCALARS = ["i1", "i8", "i32", "index", "f16", "f32", "f32", "i32", "ui8", "complex<f32>"]
CONTAINERS = ["{}"] * 4 + [
    *("vector<2x{}>", "vector<[2]x{}>", "vector<3x{}>", "vector<{}>", "memref<2x{}>"),
    *("tensor<2x{}>", "tensor<?x{}>", "tensor<2x{}, 1>", "tensor<{}>"),
]
PROPERTIES = {
    "predicate": ["0", "3", "9", "15"],
    "fastmath": [f"#arith.fastmath<{words}>" for words in ("none", "fast", "ninf, nnan")],
    "overflowFlags": [f"#arith.overflow<{words}>" for words in ("none", "nuw,nsw")],
    "roundingmode": ["1 : i32", "4 : i32", "5 : i32"],
    "isExact": ["unit"],
    "value": ["1 : i32", "-3 : index", "true", "1.0 : f32", "dense<1> : vector<2xi8>", "1 : ui8"],
}


def generic_op(choose, definition):
    container, scalar = choose.choice(CONTAINERS), choose.choice(SCALARS)

    def type_of(field):
        """Mostly one that the field takes, and mostly like those of the other fields."""
        shape = container if choose.random() < 0.9 else choose.choice(CONTAINERS)
        suitable = [name for name in SCALARS if field.constraint.holds(parse_type(name))]
        element = scalar if scalar in suitable and choose.random() < 0.7 else None
        element = element or choose.choice(suitable if choose.random() < 0.95 else SCALARS)
        return element if "vector" in shape and "complex" in element else shape.format(element)

    inputs, results = (
        [type_of(field) for field in definition.schema.fields[part]]
        for part in ("operands", "results")
    )
    if definition.name == "arith.select" and "<" in inputs[0] and results[0] in SCALARS:
        inputs[0] = "i1"  # mlir-opt crashes on a shaped condition with a scalar result
    if ", 1>" in results[0] and any("vector" in type for type in inputs):
        results[0] = results[0].replace(
            ", 1>", ">"
        )  # and on comparing a vector's encoding with a tensor's
    names = [f"%a{number}" for number in range(len(inputs))]
    attributes = [
        f"{declared.name} = {choose.choice(PROPERTIES[declared.name])}"
        for declared in definition.schema.attributes
        if declared.is_required or choose.random() < 0.5
    ] + ["note"] * choose.randrange(2)
    return (
        f"func.func @f({', '.join(map('{}: {}'.format, names, inputs))}) {{\n"
        f'"{definition.name}"({", ".join(names)}) {{{", ".join(attributes)}}}'
        f" : ({', '.join(inputs)}) -> ({', '.join(results)})\nreturn\n}}"
    )


@pytest.mark.parametrize("dialect", ["arith", "math"])
@settings(max_examples=ROUNDS, phases=[Phase.generate])
@given(seed=st.integers())
def test_ops(dialect, seed):
    choose = random.Random(seed)
    definitions = list(registry.ops_of(dialect).values())
    texts = [generic_op(choose, definition) for definition in definitions * 8]
    assert differences(texts) == []
    assert differences(texts, generic=True) == []
    custom = [text for text in map(our_outcome, texts) if not text.startswith("error")]
    assert len(custom) > len(texts) / 8
    assert differences(custom, generic=True) == []
