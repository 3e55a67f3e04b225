"""Random modules whose functions call each other, and what really happens in their runs.

`python -m support.call_programs COUNT [FIRST_SEED]` holds the rules against many.
"""

import itertools
import random
import re
import sys
from collections import Counter, defaultdict
from typing import NamedTuple

from memrefkit.ir.source import Source
from memrefkit.ir.verification.verifier import verify
from memrefkit.rules.catalog import DEFAULT_RULES
from memrefkit.rules.engine import judge_groups
from memrefkit.syntax.reader import read

VIEW = "memref<?xindex, strided<[1], offset: ?>>"
SIGNATURE = f"({VIEW}, {VIEW}, index, i1) -> ({VIEW}, index)"
MAIN_INPUTS = list(itertools.product(range(4), (False, True)))


class Memory:
    def __init__(self, place=None, written=()):
        self.place, self.written, self.is_freed = place, set(written), False


class View(NamedTuple):
    memory: Memory
    offset: int
    size: int


class Stop(Exception):
    pass


class Run:
    """It notes each fault and goes on. A place is the lines of the calls, and of the op."""

    def __init__(self, n):
        self.n = n
        self.reached, self.faults, self.overruns = set(), set(), set()
        self.sites, self.heap, self.iterations = [], [], []
        self.has_stopped = self.has_bad_view = False

    def place(self, line):
        return *self.sites, line

    def check(self, line, rule, is_wrong):
        self.reached.add(self.place(line))
        if is_wrong:
            self.faults.add((rule, *self.place(line)))
            if rule == "out-of-bounds" and not self.has_bad_view:
                self.overruns.add(line)

    def access(self, line, view, index, is_write):
        memory, element = view.memory, view.offset + index
        self.check(line, "out-of-bounds", not 0 <= index < view.size)
        self.check(line, "use-after-free", memory.is_freed)
        self.check(line, "uninitialized-read", not is_write and element not in memory.written)
        for touched, iteration in self.iterations:
            others = touched[memory, element]
            for other, place, writes in others:
                if other != iteration and (writes or is_write):
                    self.faults |= {("data-race", *place), ("data-race", *self.place(line))}
            others.add((iteration, self.place(line), is_write))
        memory.written |= {element} if is_write else set()


class Program:
    def __init__(self, seed, frees=True):
        self.frees = frees
        self.chance, self.names = random.Random(seed), itertools.count()
        self.lines, self.functions, self.heads, self.open = [], [], [], []
        for _ in range(self.chance.randint(1, 4)):
            self.function()
        self.function(is_main=True)
        self.text = "\n".join(self.lines) + "\n"

    def emit(self, text, step=None):
        self.lines.append(text if text.startswith("func.func") else f"  {text}")
        line = len(self.lines)
        if step:
            self.steps.append(lambda run, values: step(run, values, line))

    def define(self, text, compute):
        name = f"%v{next(self.names)}"
        self.emit(f"{name} = {text}", lambda r, v, line: v.update({name: compute(r, v, line)}))
        return name

    def constant(self, number):
        return self.define(f"arith.constant {number} : index", lambda *_: number)

    def integer(self):
        kind = self.chance.randrange(8)
        if kind < 2:
            return self.constant(self.chance.randrange(5))
        if kind == 2:
            return self.size(self.chance.choice(self.views))
        a = self.chance.choice(self.integers[-3:])
        if kind < 6:
            return a
        name, compute = self.chance.choice(
            [("addi", int.__add__), ("subi", int.__sub__), ("minsi", min), ("muli", int.__mul__)]
        )
        b = self.constant(self.chance.randrange(3)) if name == "muli" else self.integer()
        return self.define(f"arith.{name} {a}, {b} : index", lambda r, v, _: compute(v[a], v[b]))

    def size(self, view):
        text = f"memref.dim {view}, {self.constant(0)} : {VIEW}"
        return self.define(text, lambda r, v, _: v[view].size)

    def test(self):
        if self.chance.randrange(3) == 0:
            return "%flag"
        name, holds = self.chance.choice(
            [("slt", int.__lt__), ("sle", int.__le__), ("eq", int.__eq__), ("ne", int.__ne__)]
        )
        a, b = self.integer(), self.integer()
        text = f"arith.cmpi {name}, {a}, {b} : index"
        return self.define(text, lambda r, v, _: holds(v[a], v[b]))

    def function(self, is_main=False):
        number, self.steps = len(self.functions), []
        steps, self.integers, self.views = self.steps, ["%n"], []
        self.heads.append(len(self.lines) + 1)
        self.open.append(is_main or self.chance.randrange(4) == 0)
        if is_main:
            self.emit("func.func @main(%n: index, %flag: i1) {")
            self.emit(f"%fits = arith.cmpi ult, %n, {self.constant(4)} : index")
            self.emit('cf.assert %fits, "small"')
            self.allocate(), self.allocate(), self.call()
        else:
            head = f"func.func{'' if self.open[-1] else ' private'} @f{number}"
            self.emit(f"{head}(%a: {VIEW}, %b: {VIEW}, %n: index, %flag: i1) -> ({VIEW}, index) {{")
            self.views = ["%a", "%b"]
        self.statements(2)
        results = [] if is_main else [self.chance.choice(self.views), self.integer()]
        self.emit(f"return {', '.join(results)}{f' : {VIEW}, index' * (not is_main)}")
        self.lines.append("}")
        self.functions.append((steps, results))

    def statements(self, depth):
        kinds = [self.load, self.store, self.store, self.slice, self.allocate]
        kinds += [self.free] * self.frees
        kinds += [self.masked_store, self.select, self.insist, *[self.call] * 3]
        kinds += [lambda kind=kind: kind(depth - 1) for kind in (self.loop, self.branch)] * depth
        for _ in range(self.chance.randint(1, 2 + depth)):
            self.chance.choice(kinds)()

    def allocate(self):
        size = self.chance.randint(2, 6)

        def allocate(run, values, line):
            run.reached.add(run.place(line))
            run.heap.append(Memory(run.place(line)))
            return View(run.heap[-1], 0, size)

        new = self.define(f"memref.alloc() : memref<{size}xindex>", allocate)
        text = f"memref.cast {new} : memref<{size}xindex> to {VIEW}"
        self.views.append(self.define(text, lambda r, v, _: v[new]))

    def load(self):
        view, i = self.chance.choice(self.views), self.integer()
        text = f"memref.load {view}[{i}] : {VIEW}"
        self.emit(text, lambda run, v, line: run.access(line, v[view], v[i], False))

    def store(self):
        view, i = self.chance.choice(self.views), self.integer()
        text = f"memref.store {self.integers[-1]}, {view}[{i}] : {VIEW}"
        self.emit(text, lambda run, v, line: run.access(line, v[view], v[i], True))

    def masked_store(self):
        view, i, count = self.chance.choice(self.views), self.integer(), self.integer()
        mask = self.define(f"vector.create_mask {count} : vector<3xi1>", lambda *_: None)
        ones = self.define("arith.constant dense<1> : vector<3xindex>", lambda *_: None)

        def store(run, values, line):
            run.check(line, "use-after-free", values[view].memory.is_freed)
            for lane in range(min(values[count], 3)):
                run.access(line, values[view], values[i] + lane, True)

        types = f"{VIEW}, vector<3xi1>, vector<3xindex>"
        self.emit(f"vector.maskedstore {view}[{i}], {mask}, {ones} : {types}", store)

    def slice(self):
        view, start, size = self.chance.choice(self.views), self.integer(), self.integer()

        def cut(run, values, line):
            whole, first, count = values[view], values[start], values[size]
            is_outside = count > 0 and (first < 0 or first + count > whole.size)
            run.check(line, "out-of-bounds", is_outside)
            run.check(line, "shape-mismatch", count < 0)
            run.has_bad_view |= is_outside or count < 0
            return View(whole.memory, whole.offset + first, count)

        text = f"memref.subview {view}[{start}] [{size}] [1] : {VIEW} to {VIEW}"
        self.views.append(self.define(text, cut))

    def select(self):
        test, a, b = self.test(), self.chance.choice(self.views), self.chance.choice(self.views)
        text = f"arith.select {test}, {a}, {b} : {VIEW}"
        self.views.append(self.define(text, lambda r, v, _: v[a] if v[test] else v[b]))

    def free(self):
        view = self.chance.choice(self.views)

        def free(run, values, line):
            run.check(line, "double-free", values[view].memory.is_freed)
            values[view].memory.is_freed = True

        self.emit(f"memref.dealloc {view} : {VIEW}", free)

    def insist(self):
        test = self.test()

        def insist(run, values, line):
            if not values[test]:
                raise Stop

        self.emit(f'cf.assert {test}, "holds"', insist)

    def call(self):
        if not self.functions:
            return self.store()
        number, name = self.chance.randrange(len(self.functions)), f"%v{next(self.names)}"
        given = [*self.chance.choices(self.views, k=2), self.integer(), self.test()]

        def call(run, values, line):
            run.sites.append(line)
            results = self.enter(number, run, [values[one] for one in given])
            run.sites.pop()
            values[f"{name}#0"], values[f"{name}#1"] = results

        self.emit(f"{name}:2 = func.call @f{number}({', '.join(given)}) : {SIGNATURE}", call)
        self.views.append(f"{name}#0")
        self.integers.append(f"{name}#1")

    def region(self, head, depth, variables=()):
        outer = self.steps, self.views, self.integers
        self.steps, self.views, self.integers = [], [*self.views], [*self.integers, *variables]
        self.emit(head)
        self.statements(depth)
        self.emit("}")
        steps = self.steps
        self.steps, self.views, self.integers = outer
        return lambda run, values: [step(run, values) for step in steps]

    def branch(self, depth):
        test = self.test()
        body = self.region(f"scf.if {test} {{", depth)
        self.steps.append(lambda run, values: values[test] and body(run, values))

    def loop(self, depth):
        i, is_parallel = f"%v{next(self.names)}", self.chance.randrange(3) == 0
        zero, end, one = self.constant(0), self.integer(), self.constant(1)
        head = f"scf.for {i} = {zero} to {end} step {one} {{"
        body = self.region(f"scf.forall ({i}) in ({end}) {{" if is_parallel else head, depth, [i])

        def loop(run, values):
            touched, outer = defaultdict(set), run.iterations
            has_stopped = False
            for trip in range(values[end]):
                values[i] = trip
                run.iterations = outer + [(touched, values[i])] * is_parallel
                sites = run.sites[:]
                try:
                    body(run, values)
                except Stop:
                    has_stopped, run.sites = True, sites
                    if not is_parallel:  # else the others may have come first
                        break
            run.iterations = outer
            if has_stopped:
                raise Stop

        self.steps.append(loop)

    def enter(self, number, run, given):
        steps, results = self.functions[number]
        values = dict(zip(["%a", "%b", "%n", "%flag"][-len(given) :], given, strict=True))
        for step in steps:
            step(run, values)
        return [values[one] for one in results]

    def runs(self, number):
        """Those of `@main` are all that it has."""
        is_main = number == len(self.functions) - 1
        shapes = [()] if is_main else [(1, 1), (2, 5), (5, 2), (3, 3), (9, 9)]
        others = MAIN_INPUTS if is_main else list(itertools.product(range(-1, 6), (False, True)))
        for sizes, inputs in itertools.product(shapes, others):
            views = [View(Memory(None, range(-99, 99)), 0, size) for size in sizes]
            run = Run(inputs[0])
            try:
                results = self.enter(number, run, [*views, *inputs])
            except Stop:
                run.has_stopped = True
            else:
                kept = results[0].memory if results else None
                lost = [one for one in run.heap if not one.is_freed and one is not kept]
                run.faults |= {("leak", *one.place) for one in lost}
            yield run


def _is_true(finding, runs, are_all):
    inner = [one for one in finding.notes if re.search("it happens|is called here", one.message)]
    place = finding.location.line, *[one.span.location.line for one in reversed(inner)]
    if " returns " in finding.message and finding.rule == "use-after-free":
        return True  # a run does not note what inner calls return
    reaching = [run for run in runs if place in run.reached]
    faulty = [run for run in reaching if (finding.rule, *place) in run.faults]
    if not are_all and (not reaching or finding.rule in ("leak", "data-race")):
        return True
    if finding.rule in ("out-of-bounds", "shape-mismatch", "use-after-free", "double-free"):
        sound = [run for run in reaching if run.n > 0 and not (run.has_stopped or run.has_bad_view)]
        if {*sound} - {*faulty}:
            return False
    return bool(faulty) or not are_all


def verdicts(seed):
    program = Program(seed)
    reading = read(Source(program.text), 0, len(program.text))
    assert not reading.diagnostics + verify(reading.module).diagnostics, program.text
    (outcome,) = judge_groups([[reading.module]], (), {*DEFAULT_RULES, "leak"} - {"partial-tile"})
    runs = [list(program.runs(number)) for number in range(len(program.functions))]
    for finding in outcome.findings:
        number = sum(head <= finding.location.line for head in program.heads) - 1
        is_true = _is_true(finding, runs[number], are_all=number == len(runs) - 1)
        yield finding.rule if is_true else f"false alarm: {finding}"
    proved = {op.location.line for op in outcome.proved}
    possible = [
        run for some, is_open in zip(runs, program.open, strict=True) for run in some * is_open
    ]
    for line in proved & {line for run in possible for line in run.overruns}:
        yield f"false proof: line {line}"
    yield from ["proved"] * len(proved)
    certain = set.intersection(*[{one[0] for one in run.faults} for run in runs[-1]]) - {"leak"}
    if certain:
        yield "found" if any(one.rule != "leak" for one in outcome.findings) else "missed"


def tally(seeds):
    counts = Counter()
    for seed in seeds:
        counts.update(f"{one}, seed {seed}" if "false " in one else one for one in verdicts(seed))
    return counts


if __name__ == "__main__":
    count, first = [*map(int, sys.argv[1:]), 0][:2]
    for verdict, times in tally(range(first, first + count)).items():
        print(times, verdict)
