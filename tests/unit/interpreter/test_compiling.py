"""What comes of writing a program as Python functions, from the interfaces of its ops."""

import builtins
import io
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import memrefkit as mk
from memrefkit.runtime import ExecutionError, UnsupportedError, run
from memrefkit.runtime.interpreter import python_code
from support.running import function
from support.user_ops import COLUMN_SUM


def test_a_users_ops_run_by_their_interfaces():
    matrix = np.arange(12).reshape(3, 4)
    assert [run(COLUMN_SUM, matrix, n) for n in range(4)] == matrix.sum(0).tolist()
    with pytest.raises(ExecutionError, match=r"'user\.row' takes the indices 4 to 4 of dim 0"):
        run(COLUMN_SUM, matrix, 4)


def test_a_users_effects_happen_in_order():
    move = '"user.move"(%a, %b) : (memref<2xi64>, memref<2xi64>) -> ()\n'
    parameters, target = "%a: memref<2xi64>, %b: memref<2xi64>", np.arange(2)
    run(function(parameters, move), np.array([7, 8]), target)
    assert target.tolist() == [7, 8]
    with pytest.raises(ExecutionError, match="reads memory that has been freed"):
        run(function(parameters, move * 2), np.arange(2), target)


@pytest.mark.parametrize(
    "op",
    [
        '"user.scramble"(%m) : (memref<2xi64>) -> ()',
        "%r = builtin.unrealized_conversion_cast %m : memref<2xi64> to i64",
    ],
)
def test_an_op_that_does_not_say_all_it_does_is_refused(op):
    with pytest.raises(UnsupportedError):
        run(function("%m: memref<2xi64>", op), np.arange(2))


def outcome(text, *arguments):
    try:
        return run(text, *arguments)
    except ExecutionError as error:
        return error.diagnostic.message


@pytest.mark.parametrize("type", ["f32", "f16", "i8", "i1"])
@pytest.mark.parametrize(
    "preparation",
    [
        "%m = memref.get_global @data : WHOLE",
        "%m = memref.get_global @fixed : WHOLE",
        "%m = memref.alloc() : WHOLE",
        "%m = memref.alloc() : WHOLE\nmemref.copy %g, %m : WHOLE to WHOLE\n"
        "memref.dealloc %m : WHOLE",
    ],
)
@pytest.mark.parametrize("writes", [False, True])
def test_an_access_in_a_loop_does_what_one_outside_does(type, preparation, writes):
    view = "memref<2x2xELEMENT, strided<[?, 1], offset: ?>>"
    access = f"memref.store %x, %v[%i, %j] : {view}\n" * writes
    access += f"%y = memref.load %v[%i, %j] : {view}\nmemref.store %y, %out[] : memref<ELEMENT>"
    values = "[true, false, false, true]" if type == "i1" else "[1, 2, 3, 4]"
    values = re.sub(r"\d", r"\g<0>.5", values) if type[0] == "f" else values

    def program(access):
        body = f"""%g = memref.get_global @data : WHOLE
        %out = memref.alloca() : memref<ELEMENT>
        %x = affine.load %g[3] : WHOLE
        {preparation}
        %v = memref.reinterpret_cast %m to offset: [%o], sizes: [2, 2], strides: [%s, 1]
          : WHOLE to {view}
        {access}
        %r = memref.load %out[] : memref<ELEMENT>"""
        text = f"""memref.global @data : WHOLE = dense<{values}>
        memref.global constant @fixed : WHOLE = dense<{values}>
        {function("%o: index, %s: index, %i: index, %j: index", body, "%r : ELEMENT")}"""
        return mk.parse(text.replace("WHOLE", "memref<4xELEMENT>").replace("ELEMENT", type))

    outside, inside = program(access), program(f"affine.for %once = 0 to 1 {{ {access} }}")
    for layout in (0, 2), (2, -2), (1, 2), (1, -2):
        for indices in (0, 1), (1, 0), (1, 1), (0, 2), (-1, 1):
            assert outcome(inside, *layout, *indices) == outcome(outside, *layout, *indices)


def test_an_argument_is_unwritten_once_unwritten_memory_is_copied_to_it():
    body = """%new = memref.alloc() : memref<2xi64>
    affine.for %i = 0 to 2 {
      %x = affine.load %m[%i] : memref<2xi64>
      memref.copy %new, %m : memref<2xi64> to memref<2xi64>
    }"""
    message = outcome(function("%m: memref<2xi64>", body), np.arange(2))
    assert message == "'affine.load' reads element [1], which has never been written"


def test_memory_that_is_freed_in_a_loop_is_gone_in_its_next_iteration():
    body = """affine.for %i = 0 to 2 {
      %x = affine.load %m[%i] : memref<2xi64>
      memref.dealloc %m : memref<2xi64>
    }"""
    message = outcome(function("%m: memref<2xi64>", body), np.arange(2))
    assert message == "'affine.load' reads element [1] of memory that has been freed"


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("affine.for %iN = 0 to 1 {", "}"),
        ("affine.parallel (%iN, %jN) = (0, 0) to (1, 1) {", "}"),
        ("scf.if %true {", "}"),
        ("scf.execute_region { cf.br ^next ^next:", "scf.yield }"),
        ("scf.execute_region {", "scf.yield }"),
    ],
)
def test_regions_nest_deeper_than_python_lets_its_blocks(opening, closing):
    depth = 120
    body = "\n".join(
        [
            "%true = arith.constant true",
            *[opening.replace("N", str(n)) for n in range(depth)],
            "%cell = memref.alloca() : memref<index>",
            "memref.store %k, %cell[] : memref<index>",
            "%x = memref.load %cell[] : memref<index>",
            "memref.store %x, %m[%k] : memref<2xindex>",
            *[closing] * depth,
        ]
    )
    module, array = mk.parse(function("%m: memref<2xindex>, %k: index", body)), np.zeros(2, int)
    run(module, array, 1)
    assert array.tolist() == [0, 1]
    with pytest.raises(ExecutionError) as caught:
        run(module, array, 2)
    assert (caught.value.diagnostic.location.line, caught.value.diagnostic.notes) == (depth + 6, [])


def test_long_switches_and_long_sums():
    cases = "\n".join(f"case {n} {{ scf.yield %c{n} : index }}" for n in range(1500))
    terms = " + ".join(f"(d0 floordiv {n + 2}) * d0_" for n in range(300)).replace("d0_", "3")
    body = "".join(f"%c{n} = arith.constant {7 * n} : index\n" for n in range(1500))
    body += f"""%r = scf.index_switch %k -> index {cases} default {{ scf.yield %k : index }}
    %s = affine.apply affine_map<(d0) -> ({terms})>(%r)"""
    module = mk.parse(function("%k: index", body, "%r, %s : index, index"))
    for given, chosen in (1499, 7 * 1499), (-5, -5):
        assert run(module, given) == (chosen, sum(chosen // (n + 2) * 3 for n in range(300)))


def test_no_text_of_the_users_gets_into_the_python(monkeypatch):
    sources = []

    def recording(source, *arguments):
        sources.append(source)
        return builtins.compile(source, *arguments)

    monkeypatch.setattr(python_code, "compile", recording, raising=False)
    text = """memref.global @"mine') #" : memref<f32> = dense<1.5>
    func.func @"mine\\0A()"(%mine: i1) {
      cf.br ^mine
    ^mine:
      %g = memref.get_global @"mine') #" : memref<f32>
      vector.print str "mine"
      cf.assert %mine, "mine {0}"
      return
    }"""
    with pytest.raises(ExecutionError, match=r'fails: "mine \{0\}"'):
        run(text, False, entry="mine\n()", output=io.StringIO())
    assert sources and not re.search("mine|['\"#]", "".join(sources))


def test_threads_run_one_module_at_once_and_leave_the_process_as_it_was():
    module = mk.parse("""memref.global "private" @total : memref<f32> = dense<0.0>
    func.func @main(%n: index, %x: f32) -> f32 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %total = memref.get_global @total : memref<f32>
      %more = arith.cmpi sgt, %n, %c0 : index
      scf.if %more {
        %old = memref.atomic_rmw addf %x, %total[] : (f32, memref<f32>) -> f32
        %less = arith.subi %n, %c1 : index
        %rest = func.call @main(%less, %x) : (index, f32) -> f32
      } else {
        vector.print %x : f32
      }
      %r = memref.load %total[] : memref<f32>
      return %r : f32
    }""")

    def work(number):
        output = io.StringIO()
        total = run(module, 3000, number, output=output)
        return total, output.getvalue(), sys.getrecursionlimit()

    limit, interval = sys.getrecursionlimit(), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            results = list(pool.map(work, range(8)))
    finally:
        sys.setswitchinterval(interval)
    assert results == [(3000 * n, f"{n}\n", limit) for n in range(8)]
