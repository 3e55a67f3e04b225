"""Many small inputs through one run of mlir-opt, and through our library."""

import re
from bisect import bisect_right
from itertools import accumulate

import memrefkit
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.syntax.printer import print_op
from support.oracle import mlir_opt

_MARKER = "// -----\n"
_FLAGS = {"generic": "--mlir-print-op-generic", "local_scope": "--mlir-print-local-scope"}


def their_outcomes(texts, **options):
    """For each text, what mlir-opt prints, or else `error: ` and its first message."""
    chunks = [f"{text}\n" for text in texts]
    flags = [_FLAGS[option] for option, is_on in options.items() if is_on]
    done = mlir_opt(_MARKER.join(chunks), "--split-input-file", *flags)
    assert done.returncode in (0, 1), done.stderr[-2000:]
    outcomes = done.stdout.split(_MARKER)
    ends = list(accumulate(chunk.count("\n") + 1 for chunk in chunks))
    errors = re.findall(r"^(?:.* at )?<stdin>:(\d+).*?: (error: .*)", done.stderr, re.M)
    for line, message in reversed(errors):
        outcomes[bisect_right(ends, int(line))] = message
    # The ops of a body that MLIR builds itself have no place.
    unplaced = iter(re.findall(r"^<unknown>:0: (error: .*)", done.stderr, re.M))
    return [outcome or next(unplaced, "") for outcome in outcomes]


def our_outcome(text, **options):
    try:
        module = memrefkit.parse(text)
    except MemrefkitError as error:
        return f"error: {error.diagnostic.message}"
    errors = module.verify()
    return f"error: {errors[0].message}" if errors else print_op(module, **options)


def differences(texts, **options):
    """Each text on which we differ from mlir-opt, with our outcome and its."""
    pairs = zip(texts, their_outcomes(texts, **options), strict=True)
    outcomes = [(text, our_outcome(text, **options), theirs) for text, theirs in pairs]
    return [(text, ours, theirs) for text, ours, theirs in outcomes if ours != theirs]
