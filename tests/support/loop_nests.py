"""Random loop nests with tiles, clamps, guards and view chains, and a judge that runs them.

The judge shares no code with the analysis: each statement is made together with a Python function
that executes it. To measure: `PYTHONPATH=tests python -m support.loop_nests 5000`.
"""

import operator
import random
import sys
from collections import Counter
from math import prod
from typing import NamedTuple

from support.findings import analyse

INPUTS = range(-3, 45)


def signed(value, width=64):
    return (value + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)


def toward_zero(a, b):
    return abs(a) // b * (1 if a >= 0 else -1)


ARITH = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "minsi": min,
    "maxsi": max,
    "minui": lambda a, b: min(a % 2**64, b % 2**64),
    "andi": operator.and_,
    "xori": operator.xor,
    "divsi": toward_zero,
    "remsi": lambda a, b: a - b * toward_zero(a, b),
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda a, b: -(-a // b),
    "divui": lambda a, b: a % 2**64 // b,
    "remui": lambda a, b: a % 2**64 % b,
    "shli": operator.lshift,
    "shrsi": operator.rshift,
}
BY_CONSTANT = ["muli", "divsi", "remsi", "floordivsi", "ceildivsi", "divui", "remui"]
BY_CONSTANT += ["andi", "xori", "shli", "shrsi"]
ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}


class Memref(NamedTuple):
    name: str
    #: The value that holds each size.
    sizes: list
    type: str
    #: The sizes, where they are written in the type and there is no layout.
    plain: tuple = ()


def dynamic_type(rank):
    return f"memref<{'?x' * rank}f32, strided<[{', '.join('?' * rank)}], offset: ?>>"


def plain_type(shape):
    return f"memref<{''.join(f'{size}x' for size in shape)}f32>"


class Run(dict):
    """The values of one run, with the lines that it has reached and those at fault."""

    def __init__(self, n):
        super().__init__({"%n": n})
        self.reached, self.faulty = set(), set()

    def judge(self, line, is_right):
        """None says that the run tells nothing: another dim has made the slice empty."""
        if is_right is None:
            return
        self.reached.add(line)
        if not is_right:
            self.faulty.add(line)

    def execute(self, steps):
        for step in steps:
            step(self)


class Nest:
    def __init__(self, seed, has_input=False):
        self.chance = chance = random.Random(seed)
        self.has_input = has_input
        #: How often a choice is made without care.
        self.sloppiness = chance.choice([0, 0.05, 0.1, 0.2])
        self.lines, self.steps, self.count = [""], [], 0
        self.indices = ["%n"] * has_input
        shape = tuple(chance.randrange(4, 25) for _ in range(chance.choice([1, 1, 2, 2, 3])))
        shape = shape if len(shape) < 3 else tuple(size // 2 for size in shape)
        self.lines[0] = f"func.func @nest(%a: {plain_type(shape)}, %n: index, %x: f32) {{"
        self.body(Memref("%a", [*map(self.constant, shape)], plain_type(shape), shape), 3)
        self.text = "\n".join([*self.lines, "return", "}"])

    def run(self, n=0):
        run = Run(n)
        run.execute(self.steps)
        return run

    def is_sloppy(self):
        return self.chance.random() < self.sloppiness

    def fresh(self):
        self.count += 1
        return f"%v{self.count}"

    def define(self, text, function, *operands):
        name = self.fresh()
        self.lines.append(f"{name} = {text}")
        self.steps.append(lambda run: run.update({name: function(*map(run.get, operands))}))
        return name

    def check(self, is_right):
        line = len(self.lines)
        self.steps.append(lambda run: run.judge(line, is_right(run)))

    def constant(self, value):
        return self.define(f"arith.constant {value} : index", lambda: value)

    def arith(self, op, left, right):
        right = self.constant(right) if isinstance(right, int) else right
        text = f"arith.{op} {left}, {right} : index"
        return self.define(text, lambda a, b: signed(ARITH[op](a, b)), left, right)

    def compare(self, predicate, left, right):
        def holds(a, b):
            if predicate in ("eq", "ne"):
                return (a == b) == (predicate == "eq")
            a, b = (a % 2**64, b % 2**64) if predicate[0] == "u" else (a, b)
            return ORDERS[predicate[1:]](a, b)

        return self.define(f"arith.cmpi {predicate}, {left}, {right} : index", holds, left, right)

    def select(self, test, yes, no):
        text = f"arith.select {test}, {yes}, {no} : index"
        return self.define(text, lambda t, a, b: a if t else b, test, yes, no)

    def nudged(self, value):
        return (
            self.arith("addi", value, self.chance.choice([-1, 1, 2])) if self.is_sloppy() else value
        )

    def least(self, left, right):
        kind = self.chance.randrange(3)
        if kind == 0:
            text = f"affine.min affine_map<(a, b) -> (a, b)>({left}, {right})"
            return self.define(text, min, left, right)
        if kind == 1:
            return self.arith("minsi", left, right)
        return self.select(self.compare("slt", left, right), left, right)

    def expression(self, depth=2):
        chance = self.chance
        if not self.indices:
            return self.constant(chance.randrange(-2, 20))
        if depth == 0:
            return chance.choice(self.indices)
        left, kind, k = self.expression(depth - 1), chance.randrange(7), chance.randrange(1, 6)
        if kind < 2:
            return self.arith(chance.choice(BY_CONSTANT), left, k)
        if kind == 2:
            narrow = self.define(
                f"arith.index_cast {left} : index to i4", lambda a: signed(a, 4), left
            )
            if chance.random() < 0.5:
                return self.define(f"arith.index_cast {narrow} : i4 to index", int, narrow)
            return self.define(
                f"arith.index_castui {narrow} : i4 to index", lambda a: a % 16, narrow
            )
        right = self.expression(chance.randrange(depth))
        if kind == 3:
            text = (
                f"affine_map<(a, b) -> (a floordiv {k} + (b * 2 - 1) mod {k + 2})>({left}, {right})"
            )
            function = lambda a, b: a // k + (b * 2 - 1) % (k + 2)  # noqa: E731
            return self.define(f"affine.apply {text}", function, left, right)
        ops = ["addi", "addi", "subi", "minsi", "maxsi", "minui", "muli"]
        return self.arith(chance.choice(ops), left, right)

    def nested(self, opening, variable, values, fill, closing="}"):
        """A region that runs once for each of `values(run)`."""
        self.lines.append(opening)
        outer, self.steps = self.steps, []
        indices, self.indices = self.indices, self.indices + [variable] * bool(variable)
        fill()
        inner, self.steps, self.indices = self.steps, outer, indices
        self.lines.append(closing)

        def step(run):
            for value in values(run):
                run[variable] = value
                run.execute(inner)

        self.steps.append(step)

    def loop(self, lower, upper, stride, fill):
        step, i = self.constant(stride), self.fresh()
        opening, closing = self.chance.choice(
            [
                (f"scf.for {i} = {lower} to {upper} step {step} {{", "}"),
                (f"scf.for {i} = {lower} to {upper} step {step} {{", "}"),
                (f"scf.parallel ({i}) = ({lower}) to ({upper}) step ({step}) {{", "}"),
                (f"scf.forall ({i}) = ({lower}) to ({upper}) step ({stride}) {{", "}"),
                (
                    f"scf.while ({i} = {lower}) : (index) -> index {{\t"
                    f"{i}t = arith.cmpi slt, {i}, {upper} : index\t"
                    f"scf.condition({i}t) {i} : index }} do {{ ^body({i} : index):",
                    f"{i}n = arith.addi {i}, {step} : index\tscf.yield {i}n : index }}",
                ),
            ]
        )
        trips = lambda run: range(run[lower], run[upper], stride)  # noqa: E731
        self.nested(opening, i, trips, lambda: fill(i), closing)

    def guard(self, test, fill):
        is_else = self.chance.random() < 0.25
        if is_else:
            true = self.define("arith.constant true", lambda: True)
            test = self.define(f"arith.xori {test}, {true} : i1", operator.not_, test)
        opening = f"scf.if {test} {{" + " } else {" * is_else
        self.nested(opening, None, lambda run: [0] * (run[test] != is_else), fill)

    def body(self, memref, depth):
        moves = [self.tile] * 4 + [self.stepped, self.guarded, self.transposed, self.reshaped]
        for _ in range(self.chance.choice([1, 1, 1, 2])):
            if depth and self.chance.random() < 0.85:
                self.chance.choice(moves)(memref, depth - 1)
            else:
                self.access(memref, [])

    def subview(self, memref, dim, offset, size, step=1):
        rank, name = len(memref.sizes), self.fresh()
        if memref.plain:
            cast = f"memref.cast {memref.name} : {memref.type} to {dynamic_type(rank)}"
            memref = Memref(self.define(cast, int), memref.sizes, dynamic_type(rank))
        sizes = [size if d == dim else old for d, old in enumerate(memref.sizes)]
        offsets = ", ".join(offset if d == dim else "0" for d in range(rank))
        steps = ", ".join(str(step if d == dim else 1) for d in range(rank))
        self.lines.append(
            f"{name} = memref.subview {memref.name}[{offsets}] [{', '.join(sizes)}] [{steps}]"
            f" : {memref.type} to {memref.type}"
        )

        def is_right(run):
            if run[size] > 0 and any(run[one] == 0 for one in sizes):
                return None
            if any(run[one] <= 0 for one in sizes):
                return all(run[one] >= 0 for one in sizes)
            ends = run[offset], run[offset] + (run[size] - 1) * step
            return all(0 <= end < run[memref.sizes[dim]] for end in ends)

        self.check(is_right)
        return Memref(name, sizes, memref.type)

    def size_of(self, memref, dim):
        """The size as the program learns it; when it is sloppy, perhaps of another dim."""
        dim = self.chance.randrange(len(memref.sizes)) if self.is_sloppy() else dim
        if self.has_input and self.chance.random() < 0.3:
            return self.chance.choice(["%n", self.least("%n", memref.sizes[dim])])
        text = f"memref.dim {memref.name}, {self.constant(dim)} : {memref.type}"
        return self.nudged(self.define(text, int, memref.sizes[dim]))

    def tile(self, memref, depth):
        chance = self.chance
        dim, length = chance.randrange(len(memref.sizes)), chance.randrange(2, 9)
        extent, kind = self.size_of(memref, dim), chance.randrange(3)
        whole = self.constant(length)

        def fill(i):
            if kind == 0 or self.is_sloppy():
                left = self.arith("subi", self.size_of(memref, dim), i)
                size = whole if self.is_sloppy() else self.least(whole, left)
                self.body(self.subview(memref, dim, i, size), depth)
            elif kind == 1:
                fits = self.compare("sle", self.nudged(self.arith("addi", i, whole)), extent)
                self.guard(fits, lambda: self.body(self.subview(memref, dim, i, whole), depth))
            else:
                self.body(self.subview(memref, dim, i, whole), depth)

        if kind == 2:
            extent = self.arith("subi", extent, self.arith("remsi", extent, length))
        self.loop(self.nudged(self.constant(0)), extent, length, fill)

    def stepped(self, memref, depth):
        dim, step = self.chance.randrange(len(memref.sizes)), self.chance.choice([2, 3, -1, -2])
        extent = self.size_of(memref, dim)
        start = self.constant(0) if step > 0 else self.arith("subi", extent, 1)
        size = self.nudged(self.arith("ceildivsi", extent, abs(step)))
        self.body(self.subview(memref, dim, self.nudged(start), size, step), depth)

    def guarded(self, memref, depth):
        predicate = self.chance.choice(["eq", "ne", "slt", "sge", "ule", "ugt"])
        test = self.compare(predicate, self.expression(1), self.constant(self.chance.randrange(12)))
        self.guard(test, lambda: self.body(memref, depth))

    def transposed(self, memref, depth):
        if len(memref.sizes) == 2 and not memref.plain:
            text = (
                f"memref.transpose {memref.name} (i, j) -> (j, i) : {memref.type} to {memref.type}"
            )
            memref = Memref(self.define(text, int), memref.sizes[::-1], memref.type)
        self.body(memref, depth)

    def reshaped(self, memref, depth):
        if shape := memref.plain:
            count, op = prod(shape), "collapse_shape"
            new, groups = (count,), str([list(range(len(shape)))])
            if len(shape) == 1:
                inner = self.chance.choice([n for n in range(1, count + 1) if count % n == 0])
                new, op = (count // inner, inner), "expand_shape"
                groups = f"[[0, 1]] output_shape {list(new)}"
            text = f"memref.{op} {memref.name} {groups} : {memref.type} into {plain_type(new)}"
            memref = Memref(
                self.define(text, int), [*map(self.constant, new)], plain_type(new), new
            )
        self.body(memref, depth)

    def access(self, memref, chosen):
        """Choose an index for the next dim, and at last store."""
        if len(chosen) == len(memref.sizes):
            self.lines.append(
                f"memref.store %x, {memref.name}[{', '.join(chosen)}] : {memref.type}"
            )
            pairs = list(zip(chosen, memref.sizes, strict=True))
            self.check(lambda run: all(0 <= run[index] < run[size] for index, size in pairs))
            return

        def go_on(index):
            self.access(memref, [*chosen, self.nudged(index)])

        extent, kind = self.size_of(memref, len(chosen)), self.chance.randrange(6)
        if kind < 3:
            self.loop(self.constant(0), extent, self.chance.choice([1, 1, 2, 5]), go_on)
            return
        index, zero = self.expression(), self.constant(0)
        if self.is_sloppy():
            go_on(index)
        elif kind == 3:
            self.guard(self.compare("ult", index, extent), lambda: go_on(index))
        elif kind == 4:
            low, high = self.compare("sge", index, zero), self.compare("slt", index, extent)
            both = self.define(f"arith.andi {low}, {high} : i1", operator.and_, low, high)
            self.guard(both, lambda: go_on(index))
        else:
            go_on(self.arith("maxsi", self.least(index, self.arith("subi", extent, 1)), zero))


def verdict(nest):
    """`found`, `missed`, `false alarm`, `false proof`, `clean` or `depends on the input`."""
    findings, counts = analyse(nest.text)
    runs = [nest.run(n) for n in (INPUTS if nest.has_input else [0])]
    for line in (finding.location.line for finding in findings):
        reaching = [run for run in runs if line in run.reached]
        if not all(line in run.faulty for run in reaching) or not (reaching or nest.has_input):
            return "false alarm"
    if findings:
        return "found"
    if not any(run.faulty for run in runs):
        return "clean"
    if nest.has_input:
        return "depends on the input"
    return "missed" if counts["undecided"] else "false proof"


def tally(seeds, has_input=False):
    """The seeds of each verdict."""
    seeds_by_verdict = {}
    for seed in seeds:
        seeds_by_verdict.setdefault(verdict(Nest(seed, has_input)), []).append(seed)
    return seeds_by_verdict


if __name__ == "__main__":
    for has_input in False, True:
        result = tally(range(int(sys.argv[1]) // (5 if has_input else 1)), has_input)
        print(
            "with an input:" if has_input else "closed:",
            Counter({k: len(v) for k, v in result.items()}),
        )
        for bad in "missed", "false alarm", "false proof":
            if bad in result:
                print(f"  {bad}: seeds {result[bad][:20]}")
