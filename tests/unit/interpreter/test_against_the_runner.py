"""The interpreter prints what mlir-runner prints."""

import io
import itertools
import math
import os
import struct

import pytest

from memrefkit.runtime import run
from support import runner
from support.oracle import mlir_opt
from support.programs import random_program

pytestmark = pytest.mark.oracle

PROGRAMS = int(os.environ.get("MEMREFKIT_PROGRAMS", "60"))
PRINTERS = """\
func.func private @printI64(i64)
func.func private @printF32(f32)
func.func private @printF64(f64)
func.func private @printNewline()
"""


def printed(program):
    output = io.StringIO()
    run(program, output=output)
    return runner.mask_addresses(output.getvalue())


def assert_same_output(programs):
    for program, theirs in zip(programs, runner.run_all(programs), strict=True):
        assert printed(program).split("\n") == theirs.split("\n"), program[:3000]


@pytest.mark.parametrize("affine", [False, True])
def test_random_view_chains(affine):
    assert_same_output([random_program(seed, affine=affine) for seed in range(PROGRAMS)])


def test_programs_print_the_same_once_their_loops_are_branches():
    programs = [random_program(seed, affine=True) for seed in range(PROGRAMS // 3)]
    programs += [main(body) for body in CONTROL_FLOW]
    passes = "--split-input-file", "--lower-affine", "--convert-scf-to-cf"
    lowered = mlir_opt("\n// -----\n".join(programs), *passes).stdout.split("// -----")
    for pair in zip(programs, lowered, strict=True):
        assert printed(pair[0]) == printed(pair[1]), pair[1][:3000]


def table(op, types, result, rows, count=1):
    """A program that prints the bits of the op's results for each row of literals.

    The op is in a function of its own, so nothing is folded. Any NaN prints as 1.
    """
    parameters = ", ".join(f"%{name}: {type}" for name, type in zip("abc", types, strict=False))
    lines = [f"func.func @compute({parameters}) {{", f"%r:{count} = {op}"]
    for n, type in enumerate([result] * count if isinstance(result, str) else result):
        bits = f"%r#{n}"
        if "f" in type:
            integer = f"i{type.lstrip('bf')}"
            lines += [
                f"%nan{n} = arith.cmpf uno, {bits}, {bits} : {type}",
                f"%one{n} = arith.constant 1 : {integer}",
                f"%raw{n} = arith.bitcast {bits} : {type} to {integer}",
                f"%bits{n} = arith.select %nan{n}, %one{n}, %raw{n} : {integer}",
            ]
            bits, type = f"%bits{n}", integer
        if type != "i64":
            cast = "index_cast" if type == "index" else "extsi"
            lines.append(f"%wide{n} = arith.{cast} {bits} : {type} to i64")
            bits = f"%wide{n}"
        lines += [f"call @printI64({bits}) : (i64) -> ()", "call @printNewline() : () -> ()"]
    lines += ["return", "}", "func.func @main() {"]
    names = {}
    for row in rows:
        for literal in zip(row, types, strict=True):
            if literal not in names:
                names[literal] = f"%k{len(names)}"
                lines.append(f"{names[literal]} = arith.constant {literal[0]} : {literal[1]}")
        values = ", ".join(names[literal] for literal in zip(row, types, strict=True))
        lines.append(f"call @compute({values}) : ({', '.join(types)}) -> ()")
    return PRINTERS + "\n".join([*lines, "return", "}"])


def integers(width):
    half = 2 ** (width - 1)
    return sorted(
        {n for n in (-half, -7, -2, -1, 0, 1, 3, half // 3, half - 1) if -half <= n < half}
    )


def is_defined(op, width, left, right):
    if "div" in op or "rem" in op:
        return right != 0 and (left, right) != (-(2 ** (width - 1)), -1)
    return 0 <= right < width if op.startswith("sh") else True


BINARY = """addi subi muli andi ori xori maxsi minsi maxui minui divsi divui ceildivsi ceildivui
    floordivsi remsi remui shli shrsi shrui"""
ORDERS = "eq ne slt sle sgt sge ult ule ugt uge"


@pytest.mark.parametrize("type", ["i1", "i7", "i32", "i64", "index"])
def test_integer_arithmetic(type):
    width = 64 if type == "index" else int(type[1:])
    pairs, two = list(itertools.product(integers(width), repeat=2)), [type, type]
    programs = [
        table(f"arith.{op} %a, %b : {type}", two, type, rows)
        for op in BINARY.split()
        if (rows := [pair for pair in pairs if is_defined(op, width, *pair)])
    ]
    programs += [
        table(f"arith.cmpi {p}, %a, %b : {type}", two, "i1", pairs) for p in ORDERS.split()
    ]
    singles = [(n,) for n in integers(width)]
    for op in "absi", "ctlz", "cttz", "ctpop":
        programs.append(table(f"math.{op} %a : {type}", [type], type, singles))
    if type != "index":
        for op in "mulsi_extended", "mului_extended":
            programs.append(table(f"arith.{op} %a, %b : {type}", two, type, pairs, 2))
        added = f"arith.addui_extended %a, %b : {type}, i1"
        programs.append(table(added, two, [type, "i1"], pairs, 2))
        casts = [(op, "index") for op in ("index_cast", "index_castui")]
        casts += itertools.product(("sitofp", "uitofp"), ("f32", "f64"))
        casts += [("trunci", "i5")] * (width > 5) + [("extui", "i64")] * (width < 64)
        # Rounded first to a double, the last would be a tie.
        singles += [(2**60 + 2**36 + 1,)] * (width == 64)
        for op, target in casts:
            programs.append(table(f"arith.{op} %a : {type} to {target}", [type], target, singles))
    assert_same_output(programs)


def floats(type, values=None):
    letters = {"f16": "eH", "f32": "fI", "f64": "dQ"}[type]
    values = values or (
        0.0,
        -0.0,
        0.1,
        -0.5,
        1.0,
        2.5,
        -3.5,
        6e-8,
        6e4,
        math.inf,
        -math.inf,
        math.nan,
    )
    return [hex(struct.unpack(letters[1], struct.pack(letters[0], v))[0]) for v in values]


FLOAT_ORDERS = "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"
ROUNDINGS = "absf ceil floor trunc round roundeven sqrt rsqrt"


@pytest.mark.parametrize("type", ["f16", "f32", "f64"])
def test_float_arithmetic(type):
    pairs, two = list(itertools.product(floats(type), repeat=2)), [type, type]
    singles = [(value,) for value in floats(type)]
    # The lowering of maxima and minima does not tell the two zeros apart.
    unequal = [pair for pair in pairs if set(pair) != set(floats(type, (0.0, -0.0)))]
    programs = [
        table(
            f"arith.{op} %a, %b : {type}", two, type, unequal if op[:3] in ("max", "min") else pairs
        )
        for op in (
            "addf",
            "subf",
            "mulf",
            "divf",
            "remf",
            "maximumf",
            "minimumf",
            "maxnumf",
            "minnumf",
        )
    ]
    programs.append(table(f"math.copysign %a, %b : {type}", two, type, pairs))
    for order in FLOAT_ORDERS.split():
        programs.append(table(f"arith.cmpf {order}, %a, %b : {type}", two, "i1", pairs))
    programs += [table(f"math.{op} %a : {type}", [type], type, singles) for op in ROUNDINGS.split()]
    for op in "isnan", "isfinite":
        programs.append(table(f"math.{op} %a : {type}", [type], "i1", singles))
    programs.append(table(f"arith.fptosi %a : {type} to i32", [type], "i32", singles[:9]))
    if type != "f16":
        triples = itertools.product(floats(type, (0.1, -10.0, 1.0, 0.0, math.inf)), repeat=3)
        programs.append(table(f"math.fma %a, %b, %c : {type}", [type] * 3, type, triples))
        powers = itertools.product(floats(type), (-3, 0, 1, 10))
        programs.append(table(f"math.fpowi %a, %b : {type}, i32", [type, "i32"], type, powers))
        programs.append(table(f"arith.truncf %a : {type} to f16", [type], "f16", singles))
    assert_same_output(programs)


def test_math_functions_of_doubles():
    names = "acos asin atan cos cosh exp exp2 log log10 log2 sin sinh tan tanh"
    rows, pairs = list(zip(floats("f64"))), list(itertools.product(floats("f64"), repeat=2))
    programs = [table(f"math.{name} %a : f64", ["f64"], "f64", rows) for name in names.split()]
    for name in "powf", "atan2":
        programs.append(table(f"math.{name} %a, %b : f64", ["f64"] * 2, "f64", pairs))
    assert_same_output(programs)


def main(body, declarations=""):
    constants = "".join(f"%c{n} = arith.constant {n} : index\n" for n in range(10))
    show = """func.func @show(%n: index) {
      %wide = arith.index_cast %n : index to i64
      call @printI64(%wide) : (i64) -> ()
      call @printNewline() : () -> ()
      return
    }\n"""
    body = body.replace("SHOW", "func.call @show").replace(");", ") : (index) -> ()")
    return f"{PRINTERS}{show}{declarations}\nfunc.func @main() {{\n{constants}{body}\nreturn\n}}"


CONTROL_FLOW = [
    """%r:2 = scf.for %i = %c1 to %c9 step %c3 iter_args(%a = %c0, %b = %c1) -> (index, index) {
      %sum = arith.addi %a, %i : index
      scf.yield %b, %sum : index, index
    }
    SHOW(%r#0); SHOW(%r#1);""",
    """%low = arith.constant 120 : i8
    %high = arith.constant 140 : i8
    %step = arith.constant 7 : i8
    scf.for unsigned %i = %low to %high step %step : i8 {
      %n = arith.index_cast %i : i8 to index
      SHOW(%n);
    }""",
    """%r = scf.while (%a = %c1) : (index) -> index {
      %more = arith.cmpi ult, %a, %c9 : index
      scf.condition(%more) %a : index
    } do {
    ^bb0(%b: index):
      %s = scf.index_switch %b -> index
      case 2 { scf.yield %c5 : index }
      default { %t = arith.addi %b, %b : index
        scf.yield %t : index }
      SHOW(%s);
      scf.yield %s : index
    }
    SHOW(%r);""",
    """%r = scf.parallel (%i, %j) = (%c0, %c1) to (%c2, %c6) step (%c1, %c2) init (%c7) -> index {
      SHOW(%j);
      scf.reduce(%j : index) {
      ^bb0(%a: index, %b: index):
        %s = arith.subi %a, %b : index
        scf.reduce.return %s : index
      }
    }
    SHOW(%r);
    scf.forall (%i, %j) = (1, 0) to (%c4, 2) step (2, 1) { SHOW(%i); }""",
    """cf.br ^loop(%c0, %c1, %c2 : index, index, index)
    ^loop(%i: index, %a: index, %b: index):
      SHOW(%a);
      %next = arith.addi %i, %c1 : index
      %flag = arith.index_cast %i : index to i32
      cf.switch %flag : i32, [default: ^loop(%next, %b, %a : index, index, index), 3: ^end]
    ^end:""",
    """affine.for %i = -5 to 6 step 2 {
      %q = affine.apply affine_map<(d0) -> (d0 floordiv 3 * 100 + d0 ceildiv 3 * 10 + d0 mod 3)>(%i)
      SHOW(%q);
      %r = affine.if affine_set<(d0) : (d0 >= 0, d0 mod 3 == 0)>(%i) -> index {
        affine.yield %c1 : index
      } else {
        %m = affine.max affine_map<(d0) -> (d0, -d0 - 2)>(%i)
        affine.yield %m : index
      }
      SHOW(%r);
    }""",
    """%r:2 = affine.parallel (%i, %j) = (0, max(1, symbol(%c2))) to (3, min(9, symbol(%c5)))
        reduce ("addi", "muli") -> (i64, i64) {
      %n = arith.index_cast %j : index to i64
      affine.yield %n, %n : i64, i64
    }
    func.call @printI64(%r#0) : (i64) -> ()
    func.call @printI64(%r#1) : (i64) -> ()""",
    """%m = memref.alloca() : memref<1xi64>
    %three = arith.constant 3 : i64
    %minus = arith.constant -8 : i64
    memref.store %three, %m[%c0] : memref<1xi64>
    %old = memref.atomic_rmw maxu %minus, %m[%c0] : (i64, memref<1xi64>) -> i64
    %next = memref.generic_atomic_rmw %m[%c0] : memref<1xi64> {
    ^bb0(%x: i64):
      %y = arith.muli %x, %old : i64
      memref.atomic_yield %y : i64
    }
    %last = memref.load %m[%c0] : memref<1xi64>
    func.call @printI64(%last) : (i64) -> ()""",
]


def test_control_flow():
    assert_same_output([main(body) for body in CONTROL_FLOW])


@pytest.mark.parametrize(
    ("kind", "element", "shape", "values"),
    [
        (
            "F32",
            "f32",
            "2x2x2x",
            "[[[1.5, -0.0], [1.0e10, 1.0e-7]], [[0x7FC00000, 0xFFC00000], [0x7F800000, 123456.7]]]",
        ),
        ("F64", "f64", "", "0.1"),
        ("F16", "f16", "1x3x", "[[0.1, 65504.0, -2.0]]"),
        ("BF16", "bf16", "3x1x", "[[0.1], [3.0e38], [-2.0]]"),
        ("I8", "i8", "3x", "[72, 105, 33]"),
        ("I16", "i16", "2x", "[-3, 40000]"),
        ("I64", "i64", "2x3x", "-7"),
        ("Ind", "index", "2x", "[-1, 4]"),
        ("C32", "complex<f32>", "2x", "[(1.0, -2.5), (0.1, 0.0)]"),
    ],
)
def test_printing_each_kind_of_memref(kind, element, shape, values):
    ranked, unranked = f"memref<{shape}{element}>", f"memref<*x{element}>"
    declarations = f"""memref.global "private" constant @data : {ranked} = dense<{values}>
    func.func private @printMemref{kind}({unranked}) attributes {{llvm.emit_c_interface}}"""
    body = f"""%g = memref.get_global @data : {ranked}
    %u = memref.cast %g : {ranked} to {unranked}
    call @printMemref{kind}(%u) : ({unranked}) -> ()"""
    assert_same_output([main(body, declarations)])
