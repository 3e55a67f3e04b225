"""Random frees under loops and branches, and random copies, judged by running them."""

import itertools
import random

import pytest

from support.findings import analyse
from support.loop_nests import Nest

TYPE = "memref<4xf32>"


class Lifetimes(Nest):
    def body(self, memref, depth):
        self.buffers = [self.allocate(), self.allocate()]
        self.statements(3, 5)

    def allocate(self):
        return self.define(f"memref.alloc() : {TYPE}", lambda: {"is_freed": False})

    def test(self):
        predicate = self.chance.choice(["eq", "eq", "ne", "slt", "sge"])
        return self.compare(predicate, self.expression(0), self.constant(self.chance.randrange(4)))

    def statements(self, depth, most=3):
        chance, outer = self.chance, self.buffers
        for _ in range(chance.randint(1, most)):
            kind, buffer = chance.randrange(9 if depth else 5), chance.choice(self.buffers)
            if kind < 2:
                self.lines.append(f"affine.store %x, {buffer}[0] : {TYPE}")
                self.check(lambda run, name=buffer: not run[name]["is_freed"])
            elif kind == 2:
                self.lines.append(f"memref.dealloc {buffer} : {TYPE}")
                self.check(lambda run, name=buffer: not run[name]["is_freed"])
                self.steps.append(lambda run, name=buffer: run[name].update(is_freed=True))
            elif kind == 3:
                self.buffers = [*self.buffers, self.allocate()]
            elif kind == 4:
                parts = self.test(), buffer, chance.choice(self.buffers)
                text = f"arith.select {', '.join(parts)} : {TYPE}"
                self.buffers = [
                    *self.buffers,
                    self.define(text, lambda t, a, b: a if t else b, *parts),
                ]
            elif kind < 7:
                self.guard(self.test(), lambda: self.statements(depth - 1))
            else:
                i, step, lower = self.fresh(), self.constant(1), self.constant(0)
                upper = (
                    self.expression(0)
                    if self.indices and kind == 7
                    else self.constant(chance.randrange(5))
                )
                self.nested(
                    f"scf.for {i} = {lower} to {upper} step {step} {{",
                    i,
                    lambda run, upper=upper: range(run[upper]),
                    lambda: self.statements(depth - 1),
                )
        self.buffers = outer


class Carrying(Lifetimes):
    """Loops that carry two buffers and an index, which they swap, replace and step at will."""

    def body(self, memref, depth):
        self.buffers = [self.allocate(), self.allocate()]
        self.carry(2)
        self.statements(0)

    def carry(self, depth):
        chance, outer = self.chance, self.buffers
        i, *arguments = (self.fresh() for _ in range(4))
        results, types = [self.fresh() for _ in range(3)], f"{TYPE}, {TYPE}, index"
        initial = [*chance.sample(outer, 2), self.constant(chance.randrange(2))]
        upper = chance.choice([self.constant(chance.randrange(6)), *self.indices[:1]])
        pairs = ", ".join(map(" = ".join, zip(arguments, initial, strict=True)))
        opening = (
            f"{', '.join(results)} = scf.for {i} = {self.constant(0)} to {upper} "
            f"step {self.constant(1)} iter_args({pairs}) -> ({types}) {{"
        )

        def hand_over(sources, targets):
            self.steps.append(
                lambda run: run.update(list(zip(targets, map(run.get, sources), strict=True)))
            )

        def fill():
            self.buffers = [*arguments[:2], *[self.allocate() for _ in range(chance.randrange(2))]]
            self.guard(self.test(), lambda: self.probe(arguments[2]))
            if depth > 1 and chance.random() < 0.3:
                self.carry(depth - 1)
            self.statements(1, 2)
            index = self.arith(chance.choice(["addi", "muli"]), arguments[2], chance.choice([i, 2]))
            passed = [*chance.sample(self.buffers, 2), index]
            self.lines.append(f"scf.yield {', '.join(passed)} : {types}")
            hand_over(passed, arguments)

        hand_over(initial, arguments)
        self.nested(opening, i, lambda run: range(run[upper]), fill)
        hand_over(arguments, results)
        self.buffers = [*outer, *results[:2]]
        self.probe(results[2])

    def probe(self, index):
        self.lines.append(f"memref.store %x, {self.allocate()}[{index}] : {TYPE}")
        self.check(lambda run: 0 <= run[index] < 4)


@pytest.mark.parametrize(("kind", "seeds"), [(Lifetimes, 1500), (Carrying, 600)])
def test_frees(kind, seeds):
    faulty = found = 0
    for seed in range(seeds):
        has_input = seed % 3 == 0
        program = kind(seed, has_input)
        runs = [program.run(n) for n in (range(-1, 7) if has_input else [0])]
        findings, _ = analyse(program.text)
        for line in (finding.location.line for finding in findings):
            reaching = [run for run in runs if line in run.reached]
            assert reaching and all(line in run.faulty for run in reaching), (seed, line)
        if not has_input and runs[0].faulty:
            faulty, found = faulty + 1, found + bool(findings)
    assert faulty > 100 and found >= 0.98 * faulty, (found, faulty)


def test_copies_overlap_exactly_when_they_share_an_element():
    chance, verdicts = random.Random(0), set()
    view = "memref<?x?xf32, strided<[?, ?], offset: ?>>"
    for _ in range(300):
        rows, columns = chance.randint(1, 12), chance.randint(1, 5)
        lines, addresses = [], []
        for name in "st":
            offset, down, across = (
                chance.randint(100, 130),
                chance.randint(-8, 8),
                chance.randint(1, 4),
            )
            cells = itertools.product(range(rows), range(columns))
            addresses.append([offset + i * down + j * across for i, j in cells])
            lines.append(
                f"%{name} = memref.reinterpret_cast %a to offset: [{offset}], sizes: "
                f"[{rows}, {columns}], strides: [{down}, {across}] : memref<300xf32> to {view}"
            )
        copy = f"memref.copy %s, %t : {view} to {view}"
        text = "\n".join(["func.func @f(%a: memref<300xf32>) {", *lines, copy, "return }"])
        overlaps = addresses[0] != addresses[1] and not set(addresses[0]).isdisjoint(addresses[1])
        assert bool(analyse(text)[0]) == overlaps, text
        verdicts.add(overlaps)
    assert verdicts == {True, False}
