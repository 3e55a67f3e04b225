"""Nearly valid ops, made from valid samples, and how our verdicts on them compare with MLIR's.

`MEMREFKIT_MUTANTS=20000 pytest -s -n0 -k mutants` tries more than the suite does.
"""

import os
import random
import re
from collections import Counter

from support.differential import our_outcome, their_outcomes
from support.oracle import mlir_opt

_BATCH = 250
_ELEMENTS = "f16", "f32", "f64", "i1", "i8", "i32", "i64", "index"
SHAPED = re.compile(r"\b(memref|tensor|vector)<((?:(?:\d+|\?|\[\d+\])x)*)(\w+)")
_ELEMENT = re.compile(rf"(?<![\w<#.%@])(?:{'|'.join(_ELEMENTS)})\b(?!\.)")
_NUMBER = re.compile(r"(?<![\w%#^.@])\d+(?![\d.x])")
_ITEM = re.compile(r", (?:%[\w#]+|-?\d+|[ds]\d|true|false|\"\w+\")(?=[],)>])")
_DIM = re.compile(r"\bd\d\b")
_VALUE = re.compile(r"%\w+")
_MARKER = "// -----\n"


def samples(*paths):
    """Each function or module at the top of these valid files, as MLIR prints it with no aliases.

    Those that need another's symbol are left out, so put such ops in a module of their own.
    """
    text = _MARKER.join(path.read_text() + "\n" for path in paths)
    printed = mlir_opt(text, "--split-input-file", "--mlir-print-local-scope")
    assert printed.returncode == 0, printed.stderr[:2000]
    parts = re.findall(r"^  \S.*\{\n(?:^  .+\n|^\n)*?^  \}\n", printed.stdout, re.M)
    outcomes = their_outcomes(parts)
    return [part for part, said in zip(parts, outcomes, strict=True) if not _is_error(said)]


def mutant(sample, dialect, chance):
    """The sample with a slip in one op of the dialect; a changed type changes everywhere."""
    lines = [line for line in sample.splitlines() if re.search(rf"\s{dialect}\.\w", line)]
    line = chance.choice(lines)
    if chance.random() < 0.55 and (types := list(SHAPED.finditer(line))):
        old = chance.choice(types)
        return re.sub(rf"{re.escape(old[0])}\b", other_type(*old.groups(), chance), sample)
    operands = line.find(f"{dialect}.")
    slips = [
        (_NUMBER, lambda old: str(max(int(old) + chance.choice([-1, 1, 1, 7]), -1))),
        (_ITEM, lambda old: chance.choice(["", old * 2])),
        (_DIM, lambda old: chance.choice(["d0", "d1", "d2", "0"])),
        (_ELEMENT, lambda old: chance.choice(_ELEMENTS)),
        (_VALUE, lambda old: chance.choice(_VALUE.findall(sample.partition(line)[0]) or [old])),
    ]
    spots = [(spot, slip) for pattern, slip in slips for spot in pattern.finditer(line, operands)]
    if not spots:
        return sample
    spot, slip = chance.choice(spots)
    return sample.replace(line, line[: spot.start()] + slip(spot[0]) + line[spot.end() :], 1)


def other_type(kind, shape, element, chance):
    sizes = shape.split("x")[:-1]
    at = chance.randrange(len(sizes) or 1)
    match chance.randrange(8):
        case 0 | 1:
            element = chance.choice(_ELEMENTS)
        case 2:
            sizes.insert(at, chance.choice("124"))
        case 3:
            del sizes[at : at + 1]
        case 4:
            chance.shuffle(sizes)
        case 5:
            sizes[at : at + 1] = ["[4]" if kind == "vector" else "?"]
        case 6 if chance.random() < 0.4:
            kind = chance.choice(["memref", "tensor", "vector"])
        case _:
            sizes[at : at + 1] = [str(chance.choice([1, 2, 3, 4, 8, 16]))]
    return f"{kind}<{'x'.join([*sizes, element])}"


def _is_error(outcome):
    return outcome.startswith("error")


def _outcomes_or_crashes(texts):
    """None for a text on which mlir-opt crashes."""
    try:
        return their_outcomes(texts)
    except AssertionError:
        half = len(texts) // 2
        if not half:
            return [None]
        return _outcomes_or_crashes(texts[:half]) + _outcomes_or_crashes(texts[half:])


def assert_mutants_agree(dialect, paths, count=600, is_known_difference=lambda *case: False):
    """Every verdict and printed text is mlir-opt's, and 98% of the messages are."""
    chance = random.Random(os.environ.get("MEMREFKIT_SEED", dialect))
    valid = [one for one in samples(*paths) if re.search(rf"\s{dialect}\.\w", one)]
    count = int(os.environ.get("MEMREFKIT_MUTANTS", count))
    made = [mutant(chance.choice(valid), dialect, chance) for _ in range(count)]
    texts = list(dict.fromkeys([*valid, *made]))
    tally, reports = Counter(), {"other verdict or text": [], "other words": []}
    for start in range(0, len(texts), _BATCH):
        batch = texts[start : start + _BATCH]
        for text, theirs in zip(batch, _outcomes_or_crashes(batch), strict=True):
            ours = our_outcome(text)
            if theirs is None or (ours != theirs and is_known_difference(text, ours, theirs)):
                kind = "left out"
            elif ours == theirs:
                kind = "same error" if _is_error(ours) else "same text"
            else:
                both_refuse = _is_error(ours) and _is_error(theirs)
                kind = "other words" if both_refuse else "other verdict or text"
                reports[kind].append(f"{text}ours:   {ours}\ntheirs: {theirs}\n")
            tally[kind] += 1
    print(dialect, dict(tally))
    assert not tally["other verdict or text"], "\n".join(reports["other verdict or text"][:10])
    assert tally["other words"] <= 0.02 * tally["same error"], "\n".join(
        reports["other words"][:20]
    )
    assert tally["same error"] > 0.2 * tally.total()
