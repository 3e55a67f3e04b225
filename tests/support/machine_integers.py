"""Random integer programs that end in one store, and a judge that runs them as a machine would.

The judge shares no code with the analysis. To measure: `python -m support.machine_integers 5000`.
"""

import itertools
import operator
import random
import re
import sys
from collections import Counter
from contextlib import contextmanager

from support.findings import analyse

WIDTHS = {"i1": 1, "i3": 3, "i8": 8, "i16": 16, "i32": 32, "i64": 64, "index": 64, "i128": 128}
MULTIPLIERS = [31, 65599, 1103515245, 1640531527, 2654435761, 6364136223846793005]
ORDERS = {name: getattr(operator, name) for name in ("lt", "le", "gt", "ge", "eq", "ne")}
MOST_TRIPS = 300


class Stopped(Exception):
    """The run has met undefined behaviour, or has gone on for too long."""


def signed(value, width):
    return (value + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)


def toward_zero(a, b):
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


SIGNED = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "minsi": min,
    "maxsi": max,
    "divsi": toward_zero,
    "remsi": lambda a, b: a - b * toward_zero(a, b),
    "floordivsi": operator.floordiv,
    "ceildivsi": lambda a, b: -(-a // b),
    "shli": operator.lshift,
    "shrsi": operator.rshift,
}
UNSIGNED = {
    "minui": min,
    "maxui": max,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "ceildivui": lambda a, b: -(-a // b),
    "shrui": operator.rshift,
}


def arithmetic(op, a, b, width):
    is_division = "div" in op or "rem" in op
    if is_division and (b == 0 or (op in SIGNED and (a, b) == (-(2 ** (width - 1)), -1))):
        raise Stopped
    if op.startswith("sh") and not 0 <= b < width:
        raise Stopped
    result = SIGNED[op](a, b) if op in SIGNED else UNSIGNED[op](a % 2**width, b % 2**width)
    return signed(result, width)


def compared(predicate, a, b, width):
    if predicate[0] == "u":
        a, b = a % 2**width, b % 2**width
    return -ORDERS[predicate[-2:]](a, b)


class Run(dict):
    """The values of one run, and the indices that it has stored at."""

    def __init__(self, inputs, steps):
        super().__init__(inputs)
        self.trips, self.indices, self.is_whole = 0, set(), True
        try:
            self.execute(steps)
        except Stopped:
            self.is_whole = False

    def execute(self, steps):
        for step in steps:
            step(self)


class Program:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.lines, self.steps, self.types, self.variables = [], [], {}, []
        #: Whether its loops and branches are made of blocks.
        self.is_flat = chance.random() < 0.3
        self.type = chance.choice(["i3", "i8", "i8", "i16", "i32", "i32", "i64", "index", "index"])
        #: The second rule takes more questions to isl.
        self.rules = ["out-of-bounds", "unproven-bounds"][: 1 + seed % 2]
        self.samples = {}
        for _ in range(chance.choice([0, 0, 1, 1, 2])):
            name = self.fresh(self.any_type())
            self.samples[name] = self.telling_numbers(WIDTHS[self.types[name]])
            self.variables.append(name)
        self.body(chance.randrange(4))
        combinations = list(itertools.product(*self.samples.values()))
        chosen = chance.sample(combinations, min(len(combinations), 80))
        self.runs = [Run(zip(self.samples, one, strict=True), self.steps) for one in chosen]
        # The tightest size that holds all indices, or one less.
        largest = max([n for run in self.runs for n in run.indices if n < 2**40], default=7)
        self.size = max(largest + chance.randrange(2), 1)
        arguments = "".join(f", {name}: {self.types[name]}" for name in self.samples)
        lines = [f"func.func @f(%a: TABLE, %x: i8{arguments}) {{", *self.lines, "return", "}"]
        self.text = "\n".join(lines).replace("TABLE", f"memref<{self.size}xi8>")

    def any_type(self):
        return self.type if self.chance.random() < 0.75 else self.chance.choice(list(WIDTHS))

    def telling_numbers(self, width):
        powers = [2**bits for bits in (width - 1, width - 2, width // 2, 7, 31, 32) if bits >= 0]
        near = [n + d for n in powers for d in (-17, -2, -1, 0, 1, 3)]
        others = [self.chance.getrandbits(width) for _ in range(6)]
        return sorted({signed(n, width) for n in (*range(-3, 20), *near, *others)})

    def fresh(self, type):
        name = f"%v{len(self.types)}"
        self.types[name] = type
        return name

    def define(self, text, type, function, *operands):
        name = self.fresh(type)
        self.lines.append(f"{name} = {text}")
        self.steps.append(lambda run: run.update({name: function(*map(run.get, operands))}))
        return name

    def constant(self, number, type):
        number = signed(number, WIDTHS[type])
        return self.define(f"arith.constant {number} : {type}", type, lambda: number)

    def number(self, type):
        kinds = [range(-2, 18), range(1, 9), MULTIPLIERS, self.telling_numbers(WIDTHS[type])]
        return self.constant(self.chance.choice(self.chance.choice(kinds)), type)

    def arith(self, op, left, right):
        type = self.types[left]
        right = self.constant(right, type) if isinstance(right, int) else right
        text = f"arith.{op} {left}, {right} : {type}"
        return self.define(text, type, lambda a, b: arithmetic(op, a, b, WIDTHS[type]), left, right)

    def compare(self, predicate, left, right):
        type = self.types[left]
        text = f"arith.cmpi {predicate}, {left}, {right} : {type}"
        holds = lambda a, b: compared(predicate, a, b, WIDTHS[type])  # noqa: E731
        return self.define(text, "i1", holds, left, right)

    def cast(self, value, type):
        old, is_signed = self.types[value], self.chance.random() < 0.6
        if old == type:
            return value
        if "index" in (old, type):
            op = "index_cast" if is_signed else "index_castui"
        else:
            op = "trunci" if WIDTHS[type] < WIDTHS[old] else "extsi" if is_signed else "extui"
        convert = lambda a: signed(a if is_signed else a % 2 ** WIDTHS[old], WIDTHS[type])  # noqa: E731
        return self.define(f"arith.{op} {value} : {old} to {type}", type, convert, value)

    def test(self, left):
        predicate = self.chance.choice(["eq", "ne", *[s + o for s in "ssu" for o in [*ORDERS][:4]]])
        return self.compare(predicate, left, self.expression(self.types[left], 0, 0.7))

    def expression(self, type, depth, constancy=0.1):
        chance = self.chance
        if depth == 0:
            if not self.variables or chance.random() < constancy:
                return self.number(type)
            return self.cast(chance.choice(self.variables[-3:]), type)
        kind = chance.randrange(12)
        if kind == 0:
            return self.cast(self.expression(self.any_type(), depth - 1), type)
        left = self.expression(type, depth - 1)
        if kind == 1:
            op = chance.choice(["shli", "shrsi", "shrui"])
            return self.arith(op, left, chance.randrange(WIDTHS[type]))
        right = self.expression(type, chance.randrange(depth), 0.5)
        if kind == 2:
            test = self.test(left)
            text = f"arith.select {test}, {left}, {right} : {type}"
            return self.define(text, type, lambda t, a, b: a if t else b, test, left, right)
        if kind == 3 and type == "index":
            k, m = chance.choice([2, 3, 65599, 2**40 + 1]), chance.randrange(2, 20)
            op, divide = chance.choice([("mod", operator.mod), ("floordiv", operator.floordiv)])
            text = f"affine.apply affine_map<(a, b) -> ((a * {k} + b) {op} {m})>({left}, {right})"
            if op == "mod" or k % m:  # or MLIR's parser takes the product out of the division
                return self.define(
                    text.replace(f"a * {k}", "a") if k % m == 0 else text,
                    type,
                    lambda a, b: divide(signed(a * (k if k % m else 1) + b, 64), m),
                    left,
                    right,
                )
        ops = ["addi", "subi", "muli", "muli"] if kind < 9 else [*SIGNED, *UNSIGNED]
        return self.arith(chance.choice(ops), left, right)

    @contextmanager
    def region(self, *variables):
        outer, self.steps = self.steps, []
        visible, self.variables = self.variables, [*self.variables, *variables]
        yield self.steps
        self.steps, self.variables = outer, visible

    def guard(self, test, fill):
        label = self.fresh(None).replace("%", "^")
        flat = f"cf.cond_br {test}, {label}then, {label}end\n{label}then:"
        self.lines.append(flat if self.is_flat else f"scf.if {test} {{")
        with self.region() as inner:
            fill()
        self.lines.append(f"cf.br {label}end\n{label}end:" if self.is_flat else "}")
        self.steps.append(lambda run: run[test] and run.execute(inner))

    def loop_bounds(self, type, is_falling):
        """An input of 64 bits that bounds a loop has the range of a size."""
        chance, half = self.chance, 2 ** (WIDTHS[type] - 1)
        step = chance.choice([1, 1, 2, 3, 50, half // 3, half // 40 + 1]) % half or 1
        end = chance.choice([9, 20, half - 1, half - 2, half - step, -1, -3])
        start = chance.choice([0, 0, 1, end - step * chance.randrange(12) - chance.randrange(3)])
        if is_falling:
            start, end = (end, start) if chance.random() < 0.5 else (-start, -end - 1)
        bounds = [self.constant(start, type), self.constant(end, type)]
        if chance.random() < 0.4:
            if WIDTHS[type] < 64:
                bounds[chance.randrange(2)] = self.expression(type, chance.randrange(2))
            else:
                bounds[1] = self.fresh(type)
                self.samples[bounds[1]] = [-1, 0, 1, 3, 4, 9, 16, 33, 7000]
                self.variables.append(bounds[1])
        return *bounds, self.constant(-step if is_falling else step, type)

    def loop(self, fill):
        """Runs `fill` in the body. Gives the last value of what the loop carries."""
        chance, type, other = self.chance, self.any_type().replace("i1", "i8"), self.any_type()
        type = type if type in WIDTHS else "i16"
        form = "blocks" if self.is_flat else chance.choice(["for", "for", "while"])
        order = "lt" if form == "for" else chance.choice(["lt", "lt", "le", "gt", "ge", "ne"])
        predicate = order if order == "ne" else chance.choice("sssu") + order
        lower, upper, step = self.loop_bounds(type, order[0] == "g")
        initial, change = self.expression(other, 0, 0.7), self.expression(other, 0, 0.8)
        i, k, last = self.fresh(type), self.fresh(other), self.fresh(other)
        label, both = i.replace("%", "^"), f"{type}, {other}"
        test = f"{i}t = arith.cmpi {predicate}, {i}, {upper} : {type}"
        openings = {
            "for": f"{last} = scf.for {'unsigned' * (predicate[0] == 'u')} {i} = {lower} to {upper}"
            f" step {step} iter_args({k} = {initial}) -> ({other}) : {type} {{",
            "while": f"{i}r, {last} = scf.while ({i} = {lower}, {k} = {initial}) : ({both}) ->"
            f" ({both}) {{\n{test}\nscf.condition({i}t) {i}, {k} : {both}\n"
            f"}} do {{\n^body({i}: {type}, {k}: {other}):",
            "blocks": f"cf.br {label}({lower}, {initial} : {both})\n"
            f"{label}({i}: {type}, {k}: {other}):\n{test}\n"
            f"cf.cond_br {i}t, {label}body, {label}end({k} : {other})\n{label}body:",
        }
        self.lines.append(openings[form])
        with self.region(k, i) as inner:
            fill()
            passed = self.arith(chance.choice(["addi", "addi", "subi", "muli"]), k, change)
            following = self.arith("addi", i, step)
        closings = {
            "for": f"scf.yield {passed} : {other}\n}}",
            "while": f"scf.yield {following}, {passed} : {both}\n}}",
            "blocks": f"cf.br {label}({following}, {passed} : {both})\n"
            f"{label}end({last}: {other}):",
        }
        self.lines.append(closings[form])

        def repeat(run):
            run[i], run[k] = run[lower], run[initial]
            while compared(predicate, run[i], run[upper], WIDTHS[type]):
                run.trips += 1
                if run.trips > MOST_TRIPS:
                    raise Stopped
                run.execute(inner)
                run[i], run[k] = run[following], run[passed]
            run[last] = run[k]

        self.steps.append(repeat)
        return last

    def body(self, depth):
        kind = self.chance.randrange(6)
        if depth == 0:
            self.store()
        elif kind < 3:
            self.loop(lambda: self.body(depth - 1))
        elif kind == 3:
            last = self.loop(lambda: None)
            self.variables.append(last)
            self.body(depth - 1)
        else:
            tested = self.expression(self.any_type(), self.chance.randrange(2))
            self.variables.append(tested)
            self.guard(self.test(tested), lambda: self.body(depth - 1))

    def store(self):
        chance, type = self.chance, self.any_type()
        value, width = self.expression(type, chance.randrange(4)), WIDTHS[type]
        kind = chance.randrange(8) if width > 3 else None
        if kind in (0, 1):
            value = self.arith(chance.choice(["remsi", "remui"]), value, chance.choice([7, 16]))
        elif kind == 2:
            value = self.arith("shrui", value, width - 4)
        elif kind == 3:
            value = self.arith(chance.choice(["andi", "minsi", "minui"]), value, 15)

        def write():
            index = self.cast(value, "index")
            self.lines.append(f"memref.store %x, %a[{index}] : TABLE")
            self.steps.append(lambda run: run.indices.add(run[index]))

        if kind in (4, 5):
            end = self.arith("addi", value, chance.choice([0, 0, 1, 4]))
            fits = self.compare(chance.choice(["slt", "ult"]), end, self.constant(16, type))
            if kind == 5:
                fits = self.arith("andi", fits, self.compare("sge", value, self.constant(0, type)))
            self.guard(fits, write)
        else:
            write()


def verdict(program):
    """`found`, `proved`, `undecided`, `false alarm`, `false witness` or `false proof`."""
    found, counts = analyse(program.text, program.rules)
    findings = [one for one in found if one.severity == "error"]
    reaching = [run for run in program.runs if run.indices]
    faulty = [run for run in reaching if not all(0 <= n < program.size for n in run.indices)]
    if not findings:
        # A store that is taken never to run is in no count, which is a proof as well.
        return "undecided" if counts["undecided"] else "false proof" if faulty else "proved"
    if any(run.is_whole for run in reaching if not any(run is one for one in faulty)):
        return "false alarm"
    if not program.samples and program.runs[0].is_whole:
        index = int(re.search(r"writes index (-?\d+)", findings[0].message)[1])
        return "found" if index in program.runs[0].indices else "false witness"
    return "found"


def tally(seeds):
    """The seeds of each verdict."""
    seeds_by_verdict = {}
    for seed in seeds:
        seeds_by_verdict.setdefault(verdict(Program(seed)), []).append(seed)
    return seeds_by_verdict


if __name__ == "__main__":
    result = tally(range(*map(int, sys.argv[1:])))
    print(Counter({name: len(seeds) for name, seeds in result.items()}))
    print({name: seeds[:20] for name, seeds in result.items() if name.startswith("false")})
