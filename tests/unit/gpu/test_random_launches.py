"""Random kernels: the rules against real runs, and the runs against mlir-runner's of loops."""

import io
import os
import random

import numpy as np
import pytest

from memrefkit.runtime import ExecutionError, run
from support import runner
from support.findings import analyse
from support.launches import launch
from support.running import function

COUNT = int(os.environ.get("MEMREFKIT_RANDOM_LAUNCHES", "120"))
OPERATORS = "add sub mul maxs maxu mins minu and or xor".split()  # noqa: SIM905
DIVISIONS = "divs divu ceildivs ceildivu floordivs rems remu shl shrs shru".split()  # noqa: SIM905
PREDICATES = "eq ne slt sle sgt sge ult ule ugt uge".split()  # noqa: SIM905
ROW = "memref<24xindex>"


def _arithmetic(chance, names, stem):
    """Lines that compute `stem` from the names."""
    names, lines = list(names), []
    for step in range(4):
        name, pair = f"{stem}.{step}", f"{chance.choice(names)}, {chance.choice(names)}"
        match chance.randrange(5):
            case 0:
                lines += [f"{name}.n = index.constant {chance.randint(1, 9)}"]
                lines += [f"{name} = index.{chance.choice(DIVISIONS)} {names[-1]}, {name}.n"]
            case 1:
                lines += [f"{name}.n = index.cmp {chance.choice(PREDICATES)}({pair})"]
                lines += [f"{name} = index.cast{chance.choice('su')} {name}.n : i1 to index"]
            case 2:
                lines += [f"{name}.n = index.casts {names[-1]} : index to i8"]
                lines += [f"{name} = index.cast{chance.choice('su')} {name}.n : i8 to index"]
            case _:
                lines += [f"{name} = index.{chance.choice(OPERATORS)} {pair}"]
        names.append(name)
    return [*lines, f"{stem} = index.add {names[-1]}, {names[-2]}"]


def _twins(chance):
    """A launch that passes values round through a workgroup buffer, and loops that do the same."""
    blocks, width, height = chance.randint(1, 3), chance.randint(1, 4), chance.randint(1, 2)
    count, phases = width * height, []
    own = f"symbol(%ty) * {width} + symbol(%tx)"
    for phase in range(chance.randint(1, 3)):
        place = f"%all[symbol(%bx) * {count} + {own}] : {ROW}"
        other = f"%tile[({own} + {chance.randrange(8)}) mod {count}] : {ROW}"
        value = _arithmetic(chance, ["%bx", "%tx", "%ty", f"%x{phase}"], f"%y{phase}")
        phases += [
            [
                f"%x{phase} = affine.load {place}",
                *value,
                f"affine.store %y{phase}, %tile[{own}] : {ROW}",
            ],
            [f"%z{phase} = affine.load {other}", f"affine.store %z{phase}, {place}"],
        ]
    phases = ["\n".join(one) for one in phases]
    threads = launch(
        "\ngpu.barrier\n".join(phases), [blocks], [width, height], f"workgroup(%tile : {ROW})"
    )
    nests = [
        f"affine.for %ty = 0 to {height} {{ affine.for %tx = 0 to {width} {{\n{one}\n}} }}"
        for one in phases
    ]
    body = "\n".join(nests).replace("symbol", "")
    loops = f"%tile = memref.alloca() : {ROW}\naffine.for %bx = 0 to {blocks} {{\n{body}\n}}"
    numbers = [chance.randint(-300, 300) for _ in range(24)]
    return [
        f"""memref.global "private" @all : {ROW} = dense<{numbers}>
func.func private @printMemrefInd(memref<*xindex>)
func.func @main() {{
%all = memref.get_global @all : {ROW}
{one}
%any = memref.cast %all : {ROW} to memref<*xindex>
call @printMemrefInd(%any) : (memref<*xindex>) -> ()
return
}}"""
        for one in (threads, loops)
    ]


@pytest.mark.oracle
def test_a_launch_gives_what_its_loops_give_under_mlir_runner():
    chance = random.Random(0)
    launches, loops = zip(*[_twins(chance) for _ in range(COUNT // 3)], strict=True)
    for text, expected in zip(launches, runner.run_all(loops), strict=True):
        run(text, output=(output := io.StringIO()))
        assert runner.mask_addresses(output.getvalue()) == expected, text


def _kernel(chance):
    lines = []
    for at in range(chance.randint(1, 4)):
        memory = chance.choice(["%all", "%all", "%tile"])
        index = " + ".join(
            f"{name} * {chance.choice(factors)}"
            for name, factors in (("b", [0, 8, 8, 8]), ("x", [0, 1, 1, 1, -1]), ("y", [0, 4, 4]))
        )
        ids = "()[%bx, %tx, %ty]"
        index += f" + {chance.choice([0, 0, 1, 3])}"
        access = [f"%i{at} = affine.apply affine_map<()[b, x, y] -> ({index})>{ids}"]
        if chance.random() < 0.4:
            access += [f"%v{at} = memref.load {memory}[%i{at}] : {ROW}"]
        else:
            distinct = f"affine_map<()[b, x, y] -> (b * 1000 + x * 100 + y * 10 + {at})>{ids}"
            access += [f"%v{at} = affine.apply {distinct}"]
            access += [f"memref.store %v{at}, {memory}[%i{at}] : {ROW}"]
        if chance.random() < 0.3:
            guard = (
                f"affine_set<()[b, x, y] : ({chance.choice(['x', 'b', 'x + y - 1'])} == 0)>{ids}"
            )
            access = [f"affine.if {guard} {{", *access, "}"]
        lines += access + ["gpu.barrier"] * (chance.random() < 0.5)
    sizes = [chance.randint(1, 4)], [chance.randint(1, 4), chance.randint(1, 2)]
    return function(f"%all: {ROW}", launch("\n".join(lines), *sizes, f"workgroup(%tile : {ROW})"))


def test_the_rules_find_a_fault_just_where_a_run_does():
    chance, faulty = random.Random(0), 0
    for _ in range(COUNT):
        text = _kernel(chance)
        try:
            run(text, np.full(24, -1))
            stops = False
        except ExecutionError:
            stops = True
        assert bool(analyse(text)[0]) == stops, text
        faulty += stops
    assert 0.2 < faulty / COUNT < 0.9
