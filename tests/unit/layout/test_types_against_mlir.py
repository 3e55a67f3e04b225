"""mlir-opt must accept each view type that we infer, and refuse what we refuse."""

import itertools
import os
import random
import re

import pytest

from memrefkit.ir.builtin import view_rules as rules
from memrefkit.ir.builtin.attributes import AffineMapAttr
from memrefkit.ir.builtin.memref_type import MemRefType, StridedLayout, UnrankedMemRefType
from memrefkit.ir.builtin.types import F32
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.layout import strided
from memrefkit.layout.affine import AffineMap
from memrefkit.layout.dynamic import DYNAMIC
from support.oracle import mlir_opt

COUNT = int(os.environ.get("MEMREFKIT_RANDOM_CASES", "1000"))
SIZES = [0, 1, 1, 1, 2, 2, 4, 4, 8, DYNAMIC, DYNAMIC, 2**62]
STRIDES = [0, 1, 1, 2, 4, 8, -1, DYNAMIC, DYNAMIC, 2**62, -(2**62)]


def random_type(rng, shape=None):
    shape = rng.choices(SIZES, k=rng.randint(0, 4)) if shape is None else shape
    plain = MemRefType(shape, F32)
    strides = rng.choice([plain.strides, rng.choices(STRIDES, k=len(shape))])
    layout = StridedLayout(strides, rng.choice([0, 0, 3, DYNAMIC]))
    written = MemRefType(shape, F32, layout)
    return rng.choice([plain, written, written, as_map(written)])


def as_map(type):
    return MemRefType(type.shape, F32, AffineMapAttr(type.affine_map))


def attempt(infer, *arguments):
    try:
        return infer(*arguments)
    except VerifyError:
        return None


def mixed(entries):
    return "[" + ", ".join("%n" if entry is DYNAMIC else str(entry) for entry in entries) + "]"


def random_groups(rng, rank):
    cuts = [0, *(dim for dim in range(1, rank) if rng.random() < 0.4), rank]
    return [list(range(start, end)) for start, end in itertools.pairwise(cuts) if start < end]


# Each maker returns the source type, the op after its name and whether we hold it valid.


def subview(rng):
    source = random_type(rng)
    offsets = rng.choices([0, 0, 0, 1, 2, DYNAMIC], k=source.rank)
    sizes = rng.choices([0, 1, 1, 1, 2, DYNAMIC], k=source.rank)
    lists = offsets, sizes, rng.choices([1, 1, 1, 2, 0, -1, DYNAMIC], k=source.rank)
    drop = [dim for dim, size in enumerate(sizes) if size == 1 and rng.random() < 0.5]
    result = source.with_layout(
        strided.drop_dims(rules.subview_layout(source.strided, *lists), drop)
    )
    ours = attempt(source.subview, *lists, drop)
    assert ours in (None, result)
    assert (result in list(attempt(source.rank_reduced_types, *lists) or [])) == bool(ours)
    return source, f"subview %a{''.join(map(mixed, lists))} : {source} to {result}", ours


def collapse_shape(rng):
    source = random_type(rng)
    groups = random_groups(rng, source.rank)
    ours = attempt(source.collapse, groups)
    result = ours or attempt(source.with_layout, rules.collapsed_layout(source.strided, groups))
    return source, f"collapse_shape %a {groups} : {source} into {result or source}", ours


def expand_shape(rng):
    shape = rng.choices(SIZES[:-1], k=rng.randint(0, 5))
    groups = random_groups(rng, len(shape))
    source = random_type(rng, [rules.collapsed_size([shape[d] for d in group]) for group in groups])
    ours = source.expand(groups, shape)
    op = f"expand_shape %a {groups} output_shape {mixed(shape)} : {source} into {ours}"
    return source, op, ours


def transpose(rng):
    source = random_type(rng)
    order = rng.sample(range(source.rank), source.rank)
    inferred = source.transpose(order)
    result = rng.choice([inferred, as_map(inferred), random_type(rng, inferred.shape)])
    op = f"transpose %a {AffineMap.from_permutation(order)} : {source} to {result}"
    return source, op, result.simplified() == inferred.simplified()


def cast(rng):
    source = random_type(rng)
    shape = [rng.choice([size, size, size, DYNAMIC, 4]) for size in source.shape]
    target = random_type(rng, shape)
    source, target = (
        UnrankedMemRefType(F32) if rng.random() < 0.1 else t for t in (source, target)
    )
    return source, f"cast %a : {source} to {target}", source.is_cast_compatible(target)


@pytest.mark.oracle
@pytest.mark.parametrize("make", [subview, collapse_shape, expand_shape, transpose, cast])
def test_verdicts_agree(make):
    rng = random.Random(7)
    cases = [make(rng) for _ in range(COUNT)]
    text = "\n".join(
        f"func.func @f{n}(%a: {source}, %n: index) {{ %0 = memref.{op} return }}"
        for n, (source, op, _) in enumerate(cases)
    )
    errors = dict(re.findall(r"^<stdin>:(\d+):\d+: error: (.*)", mlir_opt(text).stderr, re.M))
    wrong = [
        (op, errors.get(str(line)))
        for line, (_, op, is_valid) in enumerate(cases, 1)
        if bool(is_valid) == (str(line) in errors)
    ]
    assert not wrong, min(wrong, key=lambda case: len(case[0]))
