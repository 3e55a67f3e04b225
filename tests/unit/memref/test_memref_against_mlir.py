"""Random memref ops get mlir-opt's verdict, message and printed form.

`MEMREFKIT_RANDOM_OPS=10000 pytest tests/unit/memref -s` tries more, and prints the tally.
"""

import os
from collections import Counter

import pytest
from hypothesis import Phase, given, settings

import memrefkit
from memrefkit.dialects import memref
from memrefkit.dialects.shaped import causes
from memrefkit.ir import registry
from memrefkit.ir.diagnostics import MemrefkitError
from support.differential import differences, our_outcome, their_outcomes
from support.random_memref_ops import MOSTLY_VIEWS, OTHERS, VIEWS, batches

BATCH = 500
OPS = int(os.environ.get("MEMREFKIT_RANDOM_OPS", "2500"))


def examples(count):
    return settings(max_examples=count, phases=[Phase.generate])


def kind_of_difference(text, ours, theirs):
    """Which of the differences in docs/differences.md this is; None for any other."""
    if theirs == "error: 'memref.assume_alignment' op requires one result" and "-> ()" in text:
        return "spelling of another release"
    if not ours.startswith("error"):
        return None
    if theirs.startswith("error: invalid properties"):
        return "other words for a property of the wrong kind"
    if not theirs.startswith("error") and "(mismatch of result layout)" in ours:
        (error,) = memrefkit.parse(text).verify()
        return "unsound in MLIR" if "MLIR 22 accepts this" in "".join(error.help) else None
    return None


@pytest.mark.oracle
@pytest.mark.parametrize(
    ("names", "count"), [(MOSTLY_VIEWS, OPS), (OTHERS, OPS // 2)], ids=["mostly views", "others"]
)
def test_verdict_message_and_text(names, count):
    tally = Counter()

    @examples(max(count // BATCH, 1))
    @given(batches(names, BATCH))
    def compare(texts):
        for text, theirs in zip(texts, their_outcomes(texts), strict=True):
            ours = our_outcome(text)
            if ours == theirs:
                tally["same error" if ours.startswith("error") else "same text"] += 1
            else:
                kind = kind_of_difference(text, ours, theirs)
                assert kind, f"{text}\nours:   {ours}\ntheirs: {theirs}"
                tally[kind] += 1

    compare()
    print(dict(tally))
    assert min(tally["same error"], tally["same text"]) > 0.3 * tally.total()
    assert tally["same error"] + tally["same text"] >= 0.99 * tally.total()


def valid(texts):
    return [text for text in texts if not our_outcome(text).startswith("error")]


@pytest.mark.oracle
@examples(1)
@given(batches(VIEWS + OTHERS, BATCH))
def test_generic_text(texts):
    assert differences([our_outcome(text) for text in valid(texts)], generic=True) == []


@examples(1)
@given(batches(VIEWS + OTHERS, 2 * BATCH))
def test_every_op_reads_back(texts):
    met = set()
    for text in valid(texts):
        printed = our_outcome(text)
        assert our_outcome(printed) == printed
        assert our_outcome(our_outcome(text, generic=True)) == printed
        met |= {op.name for op in memrefkit.parse(text).walk(memref.MemRefOp)}
    assert {*met, "memref.alloca_scope.return"} == set(registry.ops_of("memref"))
    assert len(registry.ops_of("memref")) == 32


@examples(3)
@given(batches(VIEWS, BATCH))
def test_the_inferred_type_mends_a_wrong_result(texts):
    mended = 0
    for text in texts:
        try:
            module = memrefkit.parse(text)
        except MemrefkitError:
            continue
        (op,) = module.walk(memref.ViewLikeOp)
        errors = module.verify()
        cause = errors[0].cause if errors else None
        is_mendable = isinstance(cause, causes.ResultMismatch) and cause.expected
        if errors and not is_mendable:
            continue
        try:
            inferred = op.infer_result_type(op.source_type)
        except MemrefkitError:
            assert errors, text
            continue
        op.result.set_type(inferred)
        mended += bool(errors)
        for error in module.verify():
            assert errors, text
            assert not isinstance(error.cause, causes.ResultMismatch), text
    assert mended > BATCH // 10
