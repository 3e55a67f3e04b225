"""What must hold for any bytes at all. Each target raises if it does not.

Those on text return whether the input got to the end: it was printed, repaired or run.
"""

import io
import re
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from memrefkit.checking import ALL_RULES, check_source
from memrefkit.comparing import compare as compare_programs
from memrefkit.fixes.repair import repair
from memrefkit.ir import hooks
from memrefkit.ir.builtin.attributes import StringAttr
from memrefkit.ir.diagnostics import ParseError
from memrefkit.ir.interfaces.symbols import FunctionLike
from memrefkit.ir.source import Source
from memrefkit.ir.verification.verifier import verify
from memrefkit.report.formats import write_diagnostics
from memrefkit.rules.catalog import BASIC_RULE_NAMES
from memrefkit.syntax.files import decode
from memrefkit.syntax.reader import read
from support.oracle import MLIR_OPT, mlir_opt


def _source(data):
    with suppress(ParseError):
        return decode(data, "fuzz.mlir")
    return Source("")


def _findings(source):
    return check_source(source, ALL_RULES).diagnostics


def _printed(source, *, generic=False):
    """The module as `memref-opt` prints it, or its first error."""
    reading = read(source)
    errors = reading.diagnostics or verify(reading.module).diagnostics
    return (None, errors[0]) if errors else (hooks.print_op(reading.module, generic=generic), None)


def check(data):
    """Findings can be shown and hold no control character; what is printed can be read back."""
    source, shown = _source(data), io.StringIO()
    write_diagnostics(_findings(source), "text", shown)
    assert ": expected \n" not in shown.getvalue(), "a message does not say what is expected"
    shown.getvalue().encode()  # raises for a byte that was not UTF-8 and is shown raw
    assert not set(shown.getvalue()) & set("\0\a\b\r\x1b\x9b"), "a control character is shown"
    text, _ = _printed(source)
    # An unknown op of January 2021 has no prefix, which today's `func.func` does not allow.
    if text is not None and not re.search(r"(?<![\w.])func(?![\w.])", source.text):
        generic, _ = _printed(source, generic=True)
        for printed, flags in (text, []), (generic, ["--mlir-print-op-generic"]):
            _, error = _printed(Source(printed))
            # MLIR too prints what it cannot read, such as a negative step of an `affine.for`.
            if error and not (MLIR_OPT and mlir_opt(source.text, *flags).stdout == printed):
                raise AssertionError(f"what was printed has an error: {error.message}")
    return text is not None


def fix(data):
    """No file gains a syntax or verify error, and a second run changes nothing.

    MLIR accepts a repaired file, if we have checked all of it.
    """
    source = _source(data)
    text = repair(source, _findings).text
    if text != source.text:
        fixed = Source(text)
        left = check_source(fixed, ALL_RULES)
        before = Counter(one.rule for one in _findings(source))
        after = Counter(one.rule for one in left.diagnostics)
        assert after["syntax"] <= before["syntax"], "a fix made a syntax error"
        assert after["verify"] <= before["verify"], "a fix made a verify error"
        assert repair(fixed, _findings).text == text, "a second run changed the file"
        if MLIR_OPT and not left.counts["unchecked"] and after.keys().isdisjoint(BASIC_RULE_NAMES):
            said = mlir_opt(text).stderr
            assert "error:" not in said, f"MLIR refuses the repaired file: {said}"
    return text != source.text


def compare(data):
    """A program agrees with itself, or is skipped for a reason of its own."""
    before, after = read(_source(data)), read(_source(data))
    if before.diagnostics or before.module.verify():
        return False
    for function in after.module.walk(FunctionLike):  # an unchanged one would not be run again
        function.set_attribute("fuzz.stage", StringAttr("after"))
    outcome = compare_programs(before.module, after.module, timeout=0.5)
    assert not outcome.findings, f"it differs from itself: {outcome}"
    assert "internal error" not in outcome.summary(), outcome.summary()
    return outcome.agrees


def load(data):
    """A file is refused with a `StorageError`, or all its buffers can be read."""
    from memrefkit import runtime

    with tempfile.TemporaryDirectory() as folder, suppress(runtime.StorageError):
        path = Path(folder, "fuzz.safetensors")
        path.write_bytes(data)
        for buffer in runtime.load(path).values():
            if (array := buffer.to_numpy()).size < 10_000:
                array.tobytes()


TARGETS = {"check": check, "fix": fix, "compare": compare, "load": load}
