"""Calls: what callers prove, what many calls cost, and that parts agree with the whole."""

import os
import re
import subprocess
import sys

import pytest

import memrefkit as mk
from memrefkit import limits
from memrefkit.analysis.events import Pass
from memrefkit.analysis.walk import walk
from memrefkit.checking import ALL_RULES, DEFAULT_RULES, check_share, check_source, merged
from memrefkit.ir.source import Source
from memrefkit.lsp.incremental import Snapshot
from memrefkit.rules.catalog import STATISTICS
from support.call_programs import Program, tally
from support.findings import analyse

GET = """func.func private @get(%m: memref<4xi8>, %i: index) {
  %x = memref.load %m[%i] : memref<4xi8>
  return
}
"""
TYPE = "(memref<4xi8>, index) -> ()"
TILES = """func.func private @tiles(%m: memref<?xi8>, %v: vector<4xi8>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xi8>
  affine.for %i = 0 to %n step 4 {
    affine.vector_store %v, %m[%i] : memref<?xi8>, vector<4xi8>
  }
  return
}
func.func @unrelated() {
  return
}
func.func @main(%m: memref<8xi8>, %v: vector<4xi8>) {
  %any = memref.cast %m : memref<8xi8> to memref<?xi8>
  call @tiles(%any, %v) : (memref<?xi8>, vector<4xi8>) -> ()
  return
}
"""
KERNEL = """module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @get(%m: memref<4xi8>) kernel {
      %i = gpu.thread_id x
      %x = memref.load %m[%i] : memref<4xi8>
      gpu.return
    }
  }
  func.func @unrelated() {
    return
  }
  func.func @main(%m: memref<4xi8>) {
    %c1 = arith.constant 1 : index
    %n = arith.constant 4 : index
    gpu.launch_func @kernels::@get blocks in (%c1, %c1, %c1) threads in (%n, %c1, %c1)
      args(%m : memref<4xi8>)
    return
  }
}
"""


def caller(name="main", callee="get", index="%c3", more="", visibility=""):
    return f"""func.func {visibility} @{name}(%m: memref<4xi8>, %i: index) {{
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  call @{callee}(%m, {index}) : {TYPE}
  {more}
  return
}}
""".replace("func  @", "func @")


RELAY = caller("relay", index="%i", visibility="private")
ALIAS = "#to = #other.to<@get>\n"
AGAIN = f"%j = arith.addi %i, %i : index\n  call @get(%m, %j) : {TYPE}\n  return"
NEXT = "affine.load %m[symbol(%i) + 1] : memref<4xi8>\n  %x ="
PROOFS = {
    "one caller": (GET + caller(), True),
    "through another": (GET + RELAY + caller(callee="relay"), True),
    "launched": (KERNEL, True),
    "whole tiles": (TILES, True),
    "no caller": (GET, False),
    "public": (GET.replace("private ", "") + caller(), False),
    "one open caller": (GET + caller() + caller("other", index="%i"), False),
    "a dead caller": (GET + caller() + caller("dead", index="%i", visibility="private"), False),
    "a faulty caller": (GET + caller() + caller("bad", more="arith.addf %i, %i : index"), False),
    "address taken": (GET + caller(more=f"%f = func.constant @get : {TYPE}"), False),
    "named by an op": (GET + caller() + caller("o", more="other.spawn @get(%m, %i)"), False),
    "in a property": (GET + caller(more='"other.op"() <{to = [{f = @get}]}> : () -> ()'), False),
    "in a distinct": (GET + caller(more='"other.op"() {to = distinct[0]<@get>} : () -> ()'), False),
    "in an alias": (ALIAS + GET + caller() + caller("o", more="other.op #to"), False),
    "named outside": (GET + caller() + "other.export @get\n", False),
    "recursive": (GET.replace("return", AGAIN) + caller(), False),
}  # fmt: skip


@pytest.mark.parametrize("name", PROOFS)
def test_a_private_function_is_proved_from_all_its_callers(name):
    text, is_proved = PROOFS[name]
    found, counts = check_source(Source(text), DEFAULT_RULES)
    assert [one.rule for one in found] == ["verify"] * ("faulty" in name)
    assert (counts["accesses proved in bounds"], counts["undecided"]) == (is_proved, not is_proved)


def test_a_partial_tile_is_reported_only_if_a_caller_may_give_one():
    def rules(size):
        text = TILES.replace("8xi8", f"{size}xi8")
        return [(one.rule, one.location.line) for one in analyse(text)[0]]

    assert [rules(8), rules("?"), rules(9)] == [[], [("partial-tile", 5)], [("out-of-bounds", 14)]]


def test_a_finding_at_a_call_shows_the_way_to_the_access():
    text = GET + caller("relay", index="%i") + caller(callee="relay", index="%c4")
    (finding,) = analyse(text)[0]
    assert finding.message == "in this call of @relay, this reads index 4, but dim 0 has 4 elements"
    notes = [(one.message, one.span.location.line) for one in finding.notes]
    assert notes == [("it happens here, in @get", 2), ("@get is called here", 8)]
    silenced = text.replace("%x =", "// memref: ignore[out-of-bounds]\n%x =")
    assert check_source(Source(silenced), DEFAULT_RULES).diagnostics == []


def test_one_function_is_checked_with_its_callees_but_without_their_findings():
    wrong = GET.replace("return", "affine.load %m[9] : memref<4xi8>\nreturn")
    _, main = mk.parse(wrong + caller(index="%c4")).walk("func.func")
    assert [one.op.name for one in mk.check(main)] == ["func.call"]


def test_random_programs_get_no_false_alarm_and_no_false_proof():
    counts = tally(range(120))
    assert [one for one in counts if one.startswith("false")] == []
    assert min(counts[one] for one in ("proved", "leak", "double-free", "data-race")) > 3
    assert counts["missed"] < 0.1 * counts["found"]


@pytest.mark.oracle
@pytest.mark.parametrize(
    "passes",
    [
        "--ownership-based-buffer-deallocation=private-function-dynamic-ownership --canonicalize",
        "--buffer-deallocation-pipeline=private-function-dynamic-ownership --convert-scf-to-cf",
    ],
)
def test_deallocated_programs_free_each_buffer_once(passes):
    count = int(os.environ.get("MEMREFKIT_RANDOM_PROGRAMS", "25"))
    texts = [Program(seed, frees=False).text for seed in range(count)]
    # A public function that returns a view would have to clone it, which MLIR cannot lower.
    text = "// -----\n".join(texts).replace("func.func @f", "func.func private @f")
    command = ["mlir-opt-22", "--split-input-file", "--scf-forall-to-for", *passes.split()]
    output = subprocess.run(command, input=text, text=True, capture_output=True, check=False).stdout
    assert output.count("@main") > 0.9 * count  # MLIR refuses a slice that folds to a wrong one
    rules = "leak", "double-free", "use-after-free", "invalid-free"
    assert [str(one) for one in check_source(Source(output), rules).diagnostics] == []
    no_frees = re.sub(r"(?m)^ *(memref|bufferization).dealloc .*", "", output)
    assert len(check_source(Source(no_frees), rules).diagnostics) > count / 5


def tower(height, calls):
    """Each function calls the one before it, so many times and each time with another index."""
    texts = [GET.replace("@get", "@f0")]
    for level in range(1, height):
        body = [
            f"%c{n} = arith.constant {n * 3**level % 1009} : index\n"
            f"%j{n} = arith.addi %i, %c{n} : index\ncall @f{level - 1}(%m, %j{n}) : {TYPE}\n"
            for n in range(calls)
        ]
        head = f"func.func private @f{level}(%m: memref<4xi8>, %i: index)"
        texts.append(f"{head} {{\n{''.join(body)}return\n}}\n")
    return "".join(texts) + caller(callee=f"f{height - 1}", index="%c4")


@pytest.mark.parametrize(("height", "calls"), [(400, 1), (40, 2), (2, 600)])
def test_the_work_does_not_grow_with_the_paths_of_calls(height, calls):
    limit, text, events = sys.getrecursionlimit(), tower(height, calls), []
    sys.setrecursionlimit(limits.PYTHON_FRAMES)
    try:
        found, _ = analyse(text)
        walk([mk.parse(text)], (), lambda state: events.append)
    finally:
        sys.setrecursionlimit(limit)
    assert found[-1].location.line == text.count("\n") - 3
    assert height < sum(isinstance(one, Pass) and one.is_followed for one in events) < 10_000


def as_data(diagnostics):
    return [(one.offset, one.message, [n.span.start for n in one.notes]) for one in diagnostics]


TEXTS = [
    *[text for text, _ in PROOFS.values()],
    KERNEL.replace("constant 4", "constant 5"),
    " ".join(GET.split()) + "\n" + caller("a") + caller("b", index="%c4"),
    "".join(re.sub(r"@(\w+)", rf"@\1_{n}", Program(n).text) for n in range(4)),
]  # fmt: skip


@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_shares_of_a_file_give_what_the_whole_does(text):
    source, rules = Source(text), {*ALL_RULES, STATISTICS}
    whole, parts = (
        check_source(source, rules),
        merged(check_share(source, rules, n, 7) for n in range(7)),
    )
    assert (as_data(parts.diagnostics), +parts.counts) == (
        as_data(whole.diagnostics),
        +whole.counts,
    )


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (GET + RELAY + caller(callee="relay"), "%x =", NEXT),
        (TILES, "call @tiles", "// call @tiles"),
        (TILES, "@unrelated() {", "@unrelated() {\n  other.spawn @tiles"),
        (KERNEL, "%i = gpu.thread_id x", "%i = gpu.block_dim x"),
        (KERNEL, "constant 4", "constant 5"),
    ],
)  # fmt: skip
def test_an_edit_to_one_function_updates_the_others(text, old, new):
    rules, seen = frozenset(DEFAULT_RULES), []
    snapshot = Snapshot(Source(""), rules)
    for source in map(Source, [text, text.replace(old, new), text]):
        snapshot = snapshot.updated(source, rules)
        assert as_data(snapshot.diagnostics) == as_data(check_source(source, rules).diagnostics)
        seen.append(len(snapshot.diagnostics))
    assert seen == [0, 1, 0]
