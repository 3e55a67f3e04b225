"""Random kernels with parallel loops, launches, views, masks and calls, and a judge that runs them.

Each statement is made together with a Python function that executes it on NumPy arrays of element
numbers, so the judge shares no code with the analysis. To measure:
`PYTHONPATH=tests python -m support.kernels 5000`.
"""

import random
import sys
from collections import Counter, defaultdict
from itertools import combinations, count
from typing import NamedTuple

import numpy as np

import memrefkit as mk

INPUTS = (*range(-1, 8), 20)
VIEW = "memref<?x?xf32, strided<[?, ?], offset: ?>>"

CALLEES = f"""
func.func @get(%m: {VIEW}, %i: index, %j: index) -> f32 {{
  %x = memref.load %m[%i, %j] : {VIEW}
  return %x : f32
}}
func.func @put(%m: {VIEW}, %i: index, %j: index, %x: f32) {{
  memref.store %x, %m[%i, %j] : {VIEW}
  return
}}"""


class Touch(NamedTuple):
    line: int
    element: int
    #: "read", "write", "update", or "copy" for the read of one.
    deed: str
    #: What a write stores, as an expression.
    data: object
    #: For each loop around: its line, which run of it this is, and the trip.
    trips: tuple
    #: How many barriers the thread has passed.
    phase: int


class Run(dict):
    """The values of one run, and all that it has seen."""

    def __init__(self, n):
        super().__init__({"%n": n, "%x": "x"})
        self.touches, self.seen, self.overruns = [], defaultdict(list), set()
        self.trips, self.phase, self.instances = (), 0, count()

    def define(self, name, value):
        self[name] = value
        self.seen[name].append((value, self.trips))

    def touch(self, line, elements, deed, data=None):
        self.touches += [
            Touch(line, int(one), deed, data, self.trips, self.phase) for one in np.ravel(elements)
        ]

    def execute(self, steps):
        for step in steps:
            step(self)


class View(NamedTuple):
    name: str
    shape: tuple
    type: str


class Kernel:
    def __init__(self, seed, has_input=False):
        self.chance = chance = random.Random(seed)
        self.has_input = has_input
        self.lines, self.steps, self.names = [], [], count()
        #: The indices in scope, each with its highest value; the views; the floats.
        self.indices, self.views, self.floats = {}, [], ["%x"]
        #: By the line of each loop: "sequential", "parallel", "blocks" or "threads".
        self.loops, self.may_synchronize = {}, False
        shape = chance.choice([(1, 12), (4, 6), (3, 8), (6, 6)])
        type = f"memref<{shape[0]}x{shape[1]}xf32>"
        self.lines.append(
            f"func.func @kernel(%a: {type}, %n: index, %x: f32, %v: vector<4xf32>) {{"
        )
        elements = np.arange(shape[0] * shape[1]).reshape(shape)
        self.steps.append(lambda run: run.define("%a", elements + 1000))
        local = self.define(f"memref.alloc() : {type}", lambda: elements)
        self.local = View(local, shape, type)
        self.views += [View("%a", shape, type), self.local, self.local]
        if chance.random() < 0.7:
            self.fill()
        self.block(3)
        self.text = "\n".join([*self.lines, "return", "}", CALLEES])

    def run(self, n):
        run = Run(n)
        run.execute(self.steps)
        return run

    def fresh(self):
        return f"%v{next(self.names)}"

    def define(self, text, function, *operands):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        self.steps.append(lambda run: run.define(name, function(*map(run.get, operands))))
        return name

    def act(self, text, step):
        self.lines.append(text)
        line = len(self.lines)
        self.steps.append(lambda run: step(run, line))

    def constant(self, value):
        return self.define(f"arith.constant {value} : index", lambda: value)

    def index(self, limit):
        """One below the limit: a sum of some indices, folded back in where it must be."""
        chance, names = self.chance, list(self.indices)
        names = names[-2:] if chance.random() < 0.5 else names
        names = chance.sample(names, min(len(names), chance.choice([0, 1, 1, 1, 1, 2, 2])))
        factors = [chance.choice([1, 1, 1, 2, 3, 4]) for _ in names]
        start = min(chance.choice([0, 0, 0, 1, 2]), limit - 1)
        text = " + ".join([str(start), *[f"d{d} * {factor}" for d, factor in enumerate(factors)]])
        top = start + sum(k * self.indices[one] for k, one in zip(factors, names, strict=True))
        divisor = 1 if top < limit or chance.random() < 0.5 else top // limit + 1
        text = f"({text}) floordiv {divisor}" if top // divisor < limit else f"({text}) mod {limit}"
        sign, end = (-1, limit - 1) if chance.random() < 0.1 else (1, 0)
        dims = ", ".join(f"d{d}" for d in range(len(names)))
        return self.define(
            f"affine.apply affine_map<({dims}) -> (({text}) * {sign} + {end})>({', '.join(names)})",
            lambda *values: (start + int(np.dot(values, factors))) // divisor % limit * sign + end,
            *names,
        )

    def nested(self, opening, fill, step, closing="}"):
        """`step` gets the run and a function that executes the region."""
        self.lines.append(opening)
        saved = self.steps, {**self.indices}, [*self.views], [*self.floats], self.may_synchronize
        self.steps = inner = []
        fill()
        self.steps, self.indices, self.views, self.floats, self.may_synchronize = saved
        self.lines.append(closing)
        self.steps.append(lambda run: step(run, lambda: run.execute(inner)))

    def bound(self, top):
        limit = self.constant(top)
        if self.has_input and self.chance.random() < 0.4:
            return self.define(f"arith.minsi %n, {limit} : index", min, "%n", limit)
        return limit

    def loop(self, fill, top=None, stride=None):
        chance, i = self.chance, self.fresh()
        top, stride = (
            top or chance.choice([1, 2, 3, 4, 4, 6]),
            stride or chance.choice([1, 1, 1, 2]),
        )
        lower, upper, step = self.constant(0), self.bound(top), self.constant(stride)
        opening, closing, kind = chance.choice(
            [
                *[(f"scf.for {i} = {lower} to {upper} step {step} {{", "}", "sequential")] * 4,
                (f"scf.parallel ({i}) = ({lower}) to ({upper}) step ({step}) {{", "}", "parallel"),
                (f"scf.forall ({i}) = (0) to ({upper}) step ({stride}) {{", "}", "parallel"),
                (
                    f"scf.while ({i} = {lower}) : (index) -> index {{\t"
                    f"{i}t = arith.cmpi slt, {i}, {upper} : index\t"
                    f"scf.condition({i}t) {i} : index }} do {{ ^body({i} : index):",
                    f"{i}n = arith.addi {i}, {step} : index\tscf.yield {i}n : index }}",
                    "sequential",
                ),
            ]
        )
        line = len(self.lines) + 1
        self.loops[line] = kind

        def inside():
            self.indices[i] = top - 1
            self.may_synchronize &= kind == "sequential"
            fill(i)

        def repeat(run, body):
            outer, instance = run.trips, next(run.instances)
            for value in range(0, run[upper], stride):
                run.trips = (*outer, (line, instance, value))
                run.define(i, value)
                body()
            run.trips = outer

        self.nested(opening, inside, repeat, closing)

    def launch(self, depth):
        blocks, threads = self.chance.choice([1, 1, 1, 2]), self.chance.choice([2, 3, 4])
        one, grid, size = map(self.constant, (1, blocks, threads))
        b, t, line = self.fresh(), self.fresh(), len(self.lines) + 1
        self.loops |= {-line: "blocks", line: "threads"}

        def inside():
            self.indices |= {b: blocks - 1, t: threads - 1}
            self.may_synchronize = True
            self.block(depth, 3)

        def repeat(run, body):
            outer, instance = run.trips, next(run.instances)
            for block, thread in np.ndindex(blocks, threads):
                run.trips = (*outer, (-line, instance, block), (line, instance, thread))
                run.phase = 0
                run.define(b, block)
                run.define(t, thread)
                body()
            run.trips = outer

        self.nested(
            f"gpu.launch blocks({b}, {b}y, {b}z) in ({b}X = {grid}, {b}Y = {one}, {b}Z = {one}) "
            f"threads({t}, {t}y, {t}z) in ({t}X = {size}, {t}Y = {one}, {t}Z = {one}) {{",
            inside,
            repeat,
            "gpu.terminator }",
        )

    def guard(self, depth):
        left, right = self.index(6), self.bound(self.chance.randrange(4))
        predicate, holds = self.chance.choice(
            [("eq", int.__eq__), ("slt", int.__lt__), ("ne", int.__ne__)]
        )
        test = self.define(f"arith.cmpi {predicate}, {left}, {right} : index", holds, left, right)

        def inside():
            self.may_synchronize = False
            self.block(depth)

        self.nested(f"scf.if {test} {{", inside, lambda run, body: run[test] and body())

    def fill(self):
        """Of all the local buffer, or nearly."""
        (rows, columns), chance = self.local.shape, self.chance

        def store(i, j):
            self.act(
                f"memref.store %x, {self.local.name}[{i}, {j}] : {self.local.type}",
                lambda run, line: run.touch(
                    line, run[self.local.name][run[i], run[j]], "write", "x"
                ),
            )

        top, stride = columns - (chance.random() < 0.2), 1 + (chance.random() < 0.1)
        self.loop(lambda i: self.loop(lambda j: store(i, j), top, stride), rows, 1)

    def block(self, depth, length=None):
        chance = self.chance
        for _ in range(length or chance.choice([1, 1, 2, 2, 3])):
            kind = chance.random() if depth else 0.5 + chance.random() / 2
            is_on_gpu = any(one.startswith("gpu.launch") for one in self.lines)
            if kind < 0.35:
                self.loop(lambda _: self.block(depth - 1))
            elif kind < 0.42:
                self.guard(depth - 1)
            elif kind < 0.5 and not is_on_gpu:
                self.launch(depth - 1)
            else:
                if chance.random() < 0.3:
                    self.view()
                chance.choice(
                    [*[self.load, self.store] * 4, self.update, self.copy, self.lanes, self.lanes]
                )()
            if self.may_synchronize and chance.random() < 0.5:
                self.act("gpu.barrier", lambda run, _: setattr(run, "phase", run.phase + 1))

    def view(self, shape=None):
        chance = self.chance
        fitting = [one for one in self.views if all(np.greater_equal(one.shape, shape or 0))]
        source, kind = chance.choice(fitting), 0 if shape else chance.randrange(5)
        if kind == 3:
            type = VIEW
            source = self.dynamic(source)
            text = f"memref.transpose {source.name} (i, j) -> (j, i) : {VIEW} to {VIEW}"
            name, shape = self.define(text, np.transpose, source.name), source.shape[::-1]
        elif kind == 4 and source.type != VIEW:
            shape = (2, source.shape[0] * source.shape[1] // 2)
            type = f"memref<2x{shape[1]}xf32>"
            name = self.define(
                f"memref.reinterpret_cast {source.name} to offset: [0], sizes: {list(shape)}, "
                f"strides: [{shape[1]}, 1] : {source.type} to {type}",
                lambda array: array.reshape(shape),
                source.name,
            )
        else:
            type, source = VIEW, self.dynamic(source)
            shape = shape or tuple(chance.randint(1, min(size, 4)) for size in source.shape)
            step = 2 if 2 * shape[1] <= source.shape[1] and chance.random() < 0.3 else 1
            i = self.index(source.shape[0] - shape[0] + 1)
            j = self.index(source.shape[1] - (shape[1] - 1) * step)
            rows, columns = map(self.constant, shape)
            name = self.define(
                f"memref.subview {source.name}[{i}, {j}] [{rows}, {columns}] [1, {step}]"
                f" : {VIEW} to {VIEW}",
                lambda array, i, j: array[i:, j::step][: shape[0], : shape[1]],
                *(source.name, i, j),
            )
        self.views += [View(name, shape, type)] * 2
        return self.views[-1]

    def dynamic(self, view):
        if view.type == VIEW:
            return view
        text = f"memref.cast {view.name} : {view.type} to {VIEW}"
        return View(self.define(text, lambda array: array, view.name), view.shape, VIEW)

    def element(self):
        view = self.chance.choice(self.views)
        i, j = map(self.index, view.shape)
        return view, f"{view.name}[{i}, {j}]", lambda run: run[view.name][run[i], run[j]]

    def load(self):
        (view, place, element), name = self.element(), self.fresh()

        def step(run, line):
            run.touch(line, element(run), "read")
            run[name] = name, int(element(run))

        text = f"memref.load {place} : {view.type}"
        if view.type == VIEW and self.chance.random() < 0.3:
            arguments = place.replace("[", ", ").rstrip("]")
            text = f"func.call @get({arguments}) : ({VIEW}, index, index) -> f32"
        self.act(f"{name} = {text}", step)
        self.floats.append(name)

    def store(self):
        data = self.chance.choice(self.floats)
        if self.indices and self.chance.random() < 0.5:
            i, data = self.chance.choice(list(self.indices)), self.fresh()
            self.act(
                f"{data}i = arith.index_cast {i} : index to i32\t"
                f"{data} = arith.sitofp {data}i : i32 to f32",
                lambda run, _: run.update({data: (data, run[i])}),
            )
        view, place, element = self.element()
        text = f"memref.store {data}, {place} : {view.type}"
        if view.type == VIEW and self.chance.random() < 0.3:
            arguments = place.replace("[", ", ").rstrip("]")
            text = f"func.call @put({arguments}, {data}) : ({VIEW}, index, index, f32) -> ()"
        self.act(
            text,
            lambda run, line: run.touch(line, element(run), "write", run[data]),
        )

    def update(self):
        view, place, element = self.element()
        self.act(
            f"{self.fresh()} = memref.atomic_rmw addf %x, {place} : (f32, {view.type}) -> f32",
            lambda run, line: run.touch(line, element(run), "update"),
        )

    def copy(self):
        source = self.view((1, 2)) if any(one.shape[1] > 1 for one in self.views) else None
        target = self.view((1, 2))

        def step(run, line):
            ours, theirs = run[source.name], run[target.name]
            run.touch(line, ours, "copy")
            run.touch(line, theirs, "write", (line, *ours.ravel(), *theirs.ravel()))

        self.act(f"memref.copy {source.name}, {target.name} : {VIEW} to {VIEW}", step)

    def lanes(self):
        """A transfer along either dim, whose lanes may be masked, clipped or out of bounds."""
        chance, view = self.chance, self.chance.choice(self.views)
        dim, start = chance.randrange(2), [*map(self.index, view.shape)]
        is_clipped, is_read = chance.random() < 0.3, chance.random() < 0.5
        end = self.bound(view.shape[dim] + (chance.random() < 0.05))
        on = self.define(f"arith.subi {end}, {start[dim]} : index", int.__sub__, end, start[dim])
        mask = self.define(f"vector.create_mask {on} : vector<4xi1>", lambda on: None, on)
        is_masked = chance.random() < (0.3 if is_clipped else 0.95)
        map_ = f"permutation_map = affine_map<(d0, d1) -> (d{dim})>"
        rest = f"{f', {mask}' * is_masked} {{in_bounds = [{str(not is_clipped).lower()}], {map_}}}"
        place = f"{view.name}[{', '.join(start)}]"

        def step(run, line):
            array, (i, j) = run[view.name], map(run.get, start)
            row = array[i, j:] if dim else array[i:, j]
            length = max(min(run[on], 4), 0) if is_masked else 4
            if length > len(row) and not is_clipped:
                run.overruns.add(line)
            for lane, element in enumerate(row[:length]):
                run.touch(line, element, "read" if is_read else "write", ("v", lane))

        self.act(
            f"{self.fresh()} = vector.transfer_read {place}, %x{rest} : {view.type}, vector<4xf32>"
            if is_read
            else f"vector.transfer_write %v, {place}{rest} : vector<4xf32>, {view.type}",
            step,
        )


def clashes(run):
    """Each pair of touches of one element that has a write, with the loop whose trips differ."""
    by_element = defaultdict(list)
    for touch in run.touches:
        by_element[touch.element].append(touch)
    for touches in by_element.values():
        for a, b in combinations(touches, 2):
            if {a.deed, b.deed} & {"write", "update"}:
                for ours, theirs in zip(a.trips, b.trips, strict=False):
                    if ours != theirs:
                        yield from [(a, b, ours[0])] * (ours[:2] == theirs[:2])
                        break


def races(kernel, run):
    """The lines that take part in one."""
    lines = set()
    for a, b, loop in clashes(run):
        is_harmless = a.deed == b.deed and (a.deed == "update" or a.data == b.data)
        is_ordered = kernel.loops[loop] == "threads" and a.phase != b.phase
        if kernel.loops[loop] != "sequential" and not is_harmless and not is_ordered:
            lines |= {a.line, b.line}
    return lines


def unwritten_reads(run):
    """The lines that have one, when the trips of parallel loops run one after another."""
    written, lines, moving = set(), set(), []
    for touch in run.touches:
        if touch.deed == "copy":
            moving.append(touch.element >= 1000 or touch.element in written)
        elif moving and not moving.pop(0):
            written.discard(touch.element)
            continue
        if (
            touch.element < 1000
            and touch.element not in written
            and touch.deed in ("read", "update")
        ):
            lines.add(touch.line)
        if touch.deed in ("write", "update"):
            written.add(touch.element)
    return lines


def rule_verdicts(kernel, module, runs):
    """For each rule: `found`, `missed`, `false alarm` or `clean`."""
    found = defaultdict(list)
    for finding in mk.check(module, ignore="overlapping-copy"):
        found[finding.rule].append(finding.location.line)
    yield from (f"{rule}: false alarm" for rule in found.keys() - JUDGED)
    for rule, faulty_lines in JUDGED.items():
        faulty = [faulty_lines(kernel, run) for run in runs]
        for line in found[rule]:
            reaching = [
                lines
                for run, lines in zip(runs, faulty, strict=True)
                if line in lines or any(touch.line == line for touch in run.touches)
            ]
            # A race needs a second trip, which not each input that gets there gives.
            is_true = reaching and (any if rule == "data-race" else all)(
                line in n for n in reaching
            )
            yield f"{rule}: {'found' if is_true else 'false alarm'}"
        if not any(found.values()) and not kernel.has_input:
            yield f"{rule}: {'missed' if any(faulty) else 'clean'}"


JUDGED = {
    "data-race": races,
    "uninitialized-read": lambda kernel, run: unwritten_reads(run),
    "out-of-bounds": lambda kernel, run: run.overruns,
}


def graded(answer, truths, has_input):
    """`truths` has what is so in each run; an answer must be so in all, or for `False` in one."""
    if answer is None:
        return "undecided" if not has_input else "open"
    return "right" if answer in truths and (len(set(truths)) == 1 or not answer) else "wrong"


def graded_range(answer, values, has_input):
    low, high = answer
    if (low is not None and low > min(values)) or (high is not None and high < max(values)):
        return "wrong"
    return "right" if answer == (min(values), max(values)) else "open" if has_input else "undecided"


def fact_verdicts(kernel, module, runs):
    """For each question: `right`, `wrong`, `undecided`, or `open` where there is an input."""
    facts, has_input = mk.analyze(module, distinct_arguments=True), kernel.has_input
    function = module.walk("func.func")[0]
    values = {one.name: one for op in function.walk() for one in op.operands}
    seen = {name: [one for run in runs for one, _ in run.seen[name]] for name in values}
    views = [name for name in values if seen[name] and isinstance(seen[name][0], np.ndarray)]
    for name, value in values.items():
        if seen[name] and value.type == mk.INDEX and value.op:
            yield f"range_of: {graded_range(facts.range_of(value), seen[name], has_input)}"
    for a, b in combinations(views[-4:], 2):
        shares = [
            bool(np.isin(ours, theirs).any())
            for run in runs
            for ours, here in run.seen[a]
            for theirs, there in run.seen[b]
            if all(p == q or p[0] != q[0] for p, q in zip(here, there, strict=False))
        ]
        if shares:
            is_apart = {None: None, True: False, False: True}[facts.overlap(values[a], values[b])]
            yield f"overlap: {graded(is_apart, [not one for one in shares], has_input)}"
            if not facts.may_alias(values[a], values[b]):
                yield f"may_alias: {'wrong' if any(shares) else 'right'}"
    if any(run.overruns for run in runs):
        yield f"in_bounds: {graded(facts.in_bounds(function), [False], has_input)}"
        return
    yield f"in_bounds: {graded(facts.in_bounds(function), [True], has_input)}"
    dependent = [{loop for *_, loop in clashes(run)} for run in runs]
    for loop in module.walk(mk.LoopLike):
        truths = [loop.location.line not in one for one in dependent]
        yield f"is_parallel: {graded(facts.is_parallel(loop), truths, has_input)}"
    local, lines = values.get(kernel.local.name), set()
    for op in function.regions[0].blocks[0] if local else ():
        inside = {one.location.line for one in op.walk() if one.location}
        touched = {t.element for run in runs for t in run.touches if t.line in inside}
        elements = [one for one in touched if one < 1000]
        if elements:
            lines.add(op.location.line)
            dims = np.unravel_index(elements, kernel.local.shape)
            for answer, indices in zip(
                facts.footprint(op, local) or [(1, 0)] * 2, dims, strict=True
            ):
                yield f"footprint: {graded_range(answer, indices, has_input)}"
    if lines:
        first, last = (op.location.line for op in facts.live_range(local))
        yield f"live_range: {graded_range((first, last), lines, has_input)}"


def tally(seeds, has_input, verdicts):
    """The seeds of each verdict."""
    seeds_by_verdict = defaultdict(list)
    for seed in seeds:
        kernel = Kernel(seed, has_input)
        module = mk.parse(kernel.text)
        assert not module.verify(), kernel.text
        runs = [kernel.run(n) for n in (INPUTS if has_input else [0])]
        for verdict in verdicts(kernel, module, runs):
            seeds_by_verdict[verdict].append(seed)
    return seeds_by_verdict


if __name__ == "__main__":
    for verdicts in rule_verdicts, fact_verdicts:
        for has_input in False, True:
            print("with an input:" if has_input else "closed:")
            result = tally(range(int(sys.argv[1]) // (1 + 2 * has_input)), has_input, verdicts)
            for verdict, seeds in sorted(result.items()):
                is_fine = verdict.endswith(("found", "clean", "right", "open"))
                print(f"  {verdict}: {len(seeds)}", "" if is_fine else list(Counter(seeds))[:12])
