"""Random affine expressions must print, simplify and give strides as they do in mlir-opt."""

import os
import random
import re

import pytest

from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType
from memrefkit.ir.builtin.types import F32
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout.affine import AffineMap, binary, constant, dim, symbol
from memrefkit.layout.symbolic import canonical_map
from support.oracle import mlir_opt

pytestmark = pytest.mark.oracle

COUNT = int(os.environ.get("MEMREFKIT_RANDOM_CASES", "2000"))
INPUTS = "(d0, d1, d2)[s0, s1]"
SMALL = [0, 1, 1, 2, 2, 2, 3, 4, 4, 4, 6, 8, 16, -1, -2, -4]
HUGE = [2**62, -(2**62), 2**63 - 1, 2**32]


def random_expr(rng, depth, constants, symbolic=False):
    """The text of an expression, fully bracketed, and our tree for it."""
    if depth == 0 or rng.random() < 0.1:
        pick = rng.random()
        if pick < (0.6 if symbolic else 0.15):
            leaf = constant(rng.choice(constants))
        elif symbolic or pick < 0.35:
            leaf = symbol(rng.randrange(2))
        else:
            leaf = dim(rng.randrange(3))
        return f"({leaf})", leaf
    kind = rng.choice([*"++++--***", "floordiv", "floordiv", "ceildiv", "mod", "neg", "split"])
    left, lhs = random_expr(rng, depth - 1, constants, symbolic)
    if kind == "neg":
        return f"(-{left})", -lhs
    if kind in "+-":
        right, rhs = random_expr(rng, depth - 1, constants, symbolic)
        return f"({left} {kind} {right})", lhs + rhs if kind == "+" else lhs - rhs
    right, rhs = random_expr(rng, rng.choice([0, 0, 0, 1]), constants, symbolic=True)
    if rhs == constant(-1) and kind != "*":
        return left, lhs  # MLIR crashes when it divides -2**63 by -1
    if kind == "split":
        text, whole = f"({left} floordiv {right}) * {right}", lhs.floordiv(rhs) * rhs
        first, extra = random_expr(rng, 1, constants, symbolic)
        return rng.choice(
            [
                (f"({text} + {left} mod {right})", whole + lhs.mod(rhs)),
                (f"({left} - {text})", lhs - whole),
                (f"({first} + {left} - {text})", extra + lhs - whole),
            ]
        )
    if kind == "*" and rng.random() < 0.3:
        return f"({right} * {left})", rhs * lhs
    return f"({left} {kind} {right})", binary(kind, lhs, rhs)


def random_maps(seed, constants):
    rng = random.Random(seed)
    pairs = [random_expr(rng, rng.randint(1, 4), constants) for _ in range(COUNT)]
    return [(f"affine_map<{INPUTS} -> ({text})>", AffineMap(3, 2, [e])) for text, e in pairs]


def printed_by_mlir(maps, *flags):
    ops = "\n".join(f'"t.op"() {{map = {text}}} : () -> ()' for text, _ in maps)
    run = mlir_opt(f"func.func @f() {{\n{ops}\nreturn\n}}", "--mlir-print-local-scope", *flags)
    assert run.returncode == 0, run.stderr
    return re.findall(r"affine_map<(.*)>\}", run.stdout)


def differences(maps, ours, theirs):
    return [
        (str(layout), mine, wanted)
        for (_, layout), mine, wanted in zip(maps, ours, theirs, strict=True)
        if mine != wanted
    ]


@pytest.mark.parametrize("constants", [SMALL, SMALL + HUGE], ids=["small", "huge"])
def test_maps_print_as_in_mlir(constants):
    maps = random_maps(1, constants)
    assert differences(maps, [str(layout) for _, layout in maps], printed_by_mlir(maps)) == []


def test_maps_simplify_as_in_mlir():
    maps = random_maps(2, SMALL)
    ours = [str(canonical_map(layout)) for _, layout in maps]
    found = differences(maps, ours, printed_by_mlir(maps, "--affine-simplify-structures"))
    # MLIR miscomputes a few divisions by symbols: it takes `d0 floordiv s1` for `d0 * s1`.
    assert [case for case in found if not re.search(r"(div|mod) [(-]*s", case[0])] == []
    assert len(found) <= COUNT / 200


def whole_view(layout):
    try:
        return str(MemRefType([2, 2, 2], F32, AffineMapAttr(layout))[:])
    except VerifyError:
        return None


def test_strides_are_those_that_mlir_finds():
    maps = random_maps(3, SMALL)
    # The result type is wrong, so the error gives the inferred one, or says that there is none.
    text = "\n".join(
        f"func.func @f{n}(%a: memref<2x2x2xf32, {written}>) {{ %0 = memref.subview %a[0, 0, 0]"
        f"[2, 2, 2][1, 1, 1] : memref<2x2x2xf32, {written}> to memref<7xf32> return }}"
        for n, (written, _) in enumerate(maps)
    )
    errors = re.findall(r": error: (.*)", mlir_opt(text).stderr)
    theirs = [None if "is not strided" in error else error.split("'")[1] for error in errors]
    assert COUNT / 5 < theirs.count(None) < COUNT * 4 / 5
    assert differences(maps, [whole_view(layout) for _, layout in maps], theirs) == []
