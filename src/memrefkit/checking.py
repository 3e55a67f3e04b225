"""Checking one source: all that `memref check` and the language server find in it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from memrefkit import limits
from memrefkit.diagnostic_filter import independent, unexpected
from memrefkit.fixes import NeedsWholeModule
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import Diagnostic, MemrefkitError, VerifyError
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.source import Source, may_have_locations
from memrefkit.ir.symbols import SymbolTables
from memrefkit.ir.verification.verifier import verify
from memrefkit.phrasing import unknown
from memrefkit.rules.catalog import BASIC_RULE_NAMES, RULE_NAMES, STATISTICS
from memrefkit.rules.catalog import DEFAULT_RULES as DEFAULT_BUG_RULES
from memrefkit.syntax.chunks import Chunk, split_for_checking
from memrefkit.syntax.outline import FunctionText, function_at, functions_in, outline, unneeded
from memrefkit.syntax.reader import Reading, read

if TYPE_CHECKING:
    from memrefkit.syntax.links import Links
    from memrefkit.syntax.statements import StatementCache

ALL_RULES = (*BASIC_RULE_NAMES, *RULE_NAMES)
DEFAULT_RULES = (*BASIC_RULE_NAMES, *DEFAULT_BUG_RULES)


class Findings(NamedTuple):
    #: In the order of their places.
    diagnostics: list[Diagnostic]
    #: For the summary, by the words that it uses, such as `ops verified`. If the rules
    #: include `STATISTICS`, also by the items of `report.statistics`.
    counts: Counter[Any]


class Checked(NamedTuple):
    module: Operation
    findings: Findings
    #: The counts of each group of functions that was asked for, without any `STATISTICS`.
    counts_by_group: Sequence[Counter[Any]] = ()


class _Part(NamedTuple):
    """What of a reading is to be checked: some ops, less the functions checked `elsewhere`."""

    #: No call leads from one to another.
    groups: Sequence[Sequence[Operation]]
    elsewhere: Collection[Operation] = ()
    owns: Callable[[Diagnostic], bool] = bool
    is_whole: bool = True


def merged(parts: Iterable[Findings]) -> Findings:
    total = Findings([], Counter())
    for part in parts:
        total.diagnostics.extend(part.diagnostics)
        total.counts.update(part.counts)
    total.diagnostics.sort(key=lambda one: one.offset)
    return total


def check(
    module: Operation,
    select: str | Iterable[str] | None = None,
    *,
    extend_select: str | Iterable[str] = (),
    ignore: str | Iterable[str] = (),
) -> list[Diagnostic]:
    """The findings of `memref check` in a module or a function, as it is now.

    Rules are named as on the command line, or in a list. With no `select`, the default ones run.
    """
    from memrefkit.analysis.calls.callees import with_dependencies
    from memrefkit.fixes.consequences import without_consequences
    from memrefkit.rules.engine import run_rules
    from memrefkit.rules.suppression import unsuppressed

    if not isinstance(module, Operation):
        raise MemrefkitError(f"expected an op, but got {type(module).__name__}")
    rules = rules_named(DEFAULT_RULES if select is None else select) | rules_named(extend_select)
    rules -= rules_named(ignore)
    errors = module.verify()
    roots, faulty = [module], [error.op or module for error in errors]
    if module.parent is not None:
        roots, faulty = with_dependencies(module, SymbolTables())
    try:
        bugs, _ = run_rules(roots, faulty, rules)
    except RecursionError:
        raise MemrefkitError(limits.OUT_OF_FRAMES) from None
    bugs = [one for one in bugs if module in (one.op, *one.op.ancestors())]
    found = unsuppressed([*(without_consequences(errors) if "verify" in rules else ()), *bugs])
    # Explanations point into the text, which says nothing of an op that has been changed.
    _explain([one for one in found if one.op and one.op.is_as_written])
    add_locs(found)
    order = {op: position for position, op in enumerate(module.walk() if found else ())}
    return sorted(found, key=lambda one: order.get(one.op, 0))


def rules_named(rules: str | Iterable[str]) -> set[str]:
    """Names in a list or with commas, of which `all` stands for every rule."""
    names = rules.replace(",", " ").split() if isinstance(rules, str) else list(rules)
    for name in names:
        if name != "all" and name not in ALL_RULES:
            raise MemrefkitError(unknown("rule", str(name), ALL_RULES))
    return set(ALL_RULES if "all" in names else names)


def check_source(source: Source, rules: Collection[str]) -> Findings:
    chunks = split_for_checking(source.text)
    return merged(check_chunk(source, chunk, rules).findings for chunk in chunks)


def check_chunk(
    source: Source, chunk: Chunk, rules: Collection[str], cache: StatementCache | None = None
) -> Checked:
    reading = read(source, chunk.start, chunk.end, chunk.dump is not None, cache=cache)
    return _examine(source, chunk, rules, reading, _Part([[reading.module]]))


def check_part(
    source: Source,
    chunk: Chunk,
    rules: Collection[str],
    functions: Sequence[FunctionText],
    chosen: Collection[FunctionText],
    with_frame: bool,
    groups: Sequence[Sequence[FunctionText]] = (),
) -> Checked | None:
    """Check the `chosen` of a chunk's outlined `functions`, reading as little else as can be.

    The frame is all that lies outside the functions. If no part gives None or splits a group of
    linked functions, the findings of the frame and of every function together are the chunk's. With
    just their callees, the findings are right unless the counts have `DEPENDS_ON_CALLERS`.
    None means that the chunk must be checked whole: the outline is wrong, the frame is unreadable,
    or a fix depends on all the calls of a function.
    Without the frame, the chosen may be sorted into unlinked `groups`, which are counted apart.
    """
    skipped, left = unneeded(source.text, chunk.start, chunk.end, functions, chosen, with_frame)
    reading = read(source, chunk.start, chunk.end, chunk.dump is not None, skipped)
    by_body = {
        (body.start, body.end): op for op in functions_in(reading.module) for body in op.regions
    }
    ops = {one: by_body.get((one.opening, one.closing)) for one in left}
    if reading.is_garbled or not all(op and _is_within(op, one) for one, op in ops.items()):
        return None

    def owns(diagnostic: Diagnostic) -> bool:
        function = function_at(functions, diagnostic.offset)
        return with_frame if function is None else function in chosen

    # An error in the frame may come from what was left out, or bear on it.
    if not all(function_at(functions, one.offset) for one in reading.diagnostics):
        return None
    reading.diagnostics[:] = filter(owns, reading.diagnostics)
    in_order = [one for one in left if one in chosen]
    roots = [[op for one in group if (op := ops[one])] for group in groups or [in_order]]
    elsewhere = {op for one, op in ops.items() if op and one not in chosen}
    part = _Part([[reading.module]] if with_frame else roots, elsewhere, owns, False)
    try:
        return _examine(source, chunk, rules, reading, part)
    except NeedsWholeModule:
        return None


def links_of(
    source: Source, chunk: Chunk, rules: Collection[str], functions: Sequence[FunctionText]
) -> Links:
    """Those that bear on the rules."""
    from memrefkit.syntax.links import Links

    has_calls = any(rule in rules for rule in RULE_NAMES)
    return Links(source.text, chunk.start, chunk.end, functions if has_calls else ())


def _is_within(op: Operation, text: FunctionText) -> bool:
    """A function whose head could not be read is an opaque op."""
    return text.start <= op.offset < text.opening and not isinstance(op, OpaqueOp)


def check_share(source: Source, rules: Collection[str], share: int, shares: int) -> Findings | None:
    """One of several even shares of the work on a source; None as for `check_part`."""
    low, high = (len(source.text) * edge // shares for edge in (share, share + 1))
    parts = []
    for chunk in split_for_checking(source.text):
        with_frame = low <= chunk.start < high
        if with_frame and chunk.end <= high:
            parts.append(check_chunk(source, chunk, rules))
        elif chunk.start < high and chunk.end > low:
            functions = outline(source.text, chunk.start, chunk.end)
            starts = {one: one.start for one in functions}
            for group in links_of(source, chunk, rules, functions).groups():
                first = min(chunk.start if one is None else one.start for one in group)
                starts.update({one: first for one in group if one is not None})
            chosen = {one for one, start in starts.items() if low <= start < high}
            if chosen or with_frame:
                part = check_part(source, chunk, rules, functions, chosen, with_frame)
                # After a syntax error, what is read next may depend on what follows the part.
                if part is None or any(one.rule == "syntax" for one in part.findings.diagnostics):
                    return None
                parts.append(part)
    return merged(part.findings for part in parts)


def _examine(
    source: Source, chunk: Chunk, rules: Collection[str], reading: Reading, part: _Part
) -> Checked:
    """What is needed only where there are findings is imported only then."""
    module = reading.module
    # A dump of one function lacks the symbols around it.
    symbols = SymbolTables(is_partial=chunk.dump is not None and module.origin is None)
    shares: list[Counter[Any]] = [Counter() for _ in part.groups]
    errors: list[Diagnostic] = []
    for roots, share in zip(part.groups, shares, strict=True):
        verdicts = [verify(op, symbols, part.elsewhere, reading.uses_are_right) for op in roots]
        errors += [error for verdict in verdicts for error in verdict.diagnostics]
        share["ops verified"] = sum(verdict.ops_verified for verdict in verdicts)
        if module.origin is None and module in roots:  # no module was written
            share["ops verified"] -= 1
        share["unchecked"] = sum(verdict.ops_unchecked for verdict in verdicts)

    found = independent(reading, errors)
    found = [one for one in found if one.rule == "syntax" or one.rule in rules]
    if "old-spelling" in rules:
        from memrefkit.fixes.upgrades.suspects import old_spellings

        found += filter(part.owns, old_spellings(module, source, chunk.start, chunk.end))
    undecided: dict[Operation, str] = {}
    if not reading.is_garbled and any(rule in rules for rule in RULE_NAMES):
        from memrefkit.rules.engine import counts_of, judge_groups

        faulty = [*reading.faulty, *[error.op for error in errors if error.op], *part.elsewhere]
        for outcome, share in zip(judge_groups(part.groups, faulty, rules), shares, strict=True):
            found += outcome.findings
            undecided |= outcome.undecided
            share.update(counts_of(outcome))
    counts: Counter[Any] = Counter()
    for share in shares:
        counts.update(share)
    if STATISTICS in rules:
        counts.update(_left_open(chain(*part.groups), undecided))
    if found:
        from memrefkit.rules.suppression import unsuppressed

        found = sorted(unsuppressed(unexpected(found)), key=lambda one: one.offset)
        _add_advice(found, reading, rules, part.is_whole)
        add_locs(found)
    for diagnostic in found:
        diagnostic.after_pass = chunk.dump
    return Checked(module, Findings(found, counts), shares)


def _left_open(roots: Iterable[Operation], undecided: Mapping[Operation, str]) -> Iterator[object]:
    from memrefkit.report.statistics import UncheckedOp, UndecidedAccess

    for root in roots:
        yield from (UncheckedOp(one.name or "(no name)") for one in root.walk(OpaqueOp))
    for op, reason in undecided.items():
        if (at := op.location) is not None:
            yield UndecidedAccess(at.path, at.line, at.column, op.name, reason)


def add_locs(found: Iterable[Diagnostic]) -> None:
    for one in found:
        if one.op and one.span and one.span.source.derived(may_have_locations):
            from memrefkit.syntax.places import location_of

            one.loc = location_of(one.op)


def _explain(found: list[Diagnostic]) -> list[Diagnostic]:
    """Explain the verifier's errors among the findings, and give those."""
    if errors := [one for one in found if one.rule == "verify"]:
        from memrefkit.report.explanations import explain

        for error in errors:
            with suppress(VerifyError):  # with sizes near 2**63, the advice may be no valid type
                explain(error)
    return errors


def _add_advice(
    found: list[Diagnostic], reading: Reading, rules: Collection[str], is_whole: bool
) -> None:
    errors = _explain(found)
    errors += [one for one in found if one.rule in RULE_NAMES and one.cause is not None]
    if errors and not reading.is_garbled:
        from memrefkit.fixes.propose import attach_fixes

        attach_fixes(reading.module, errors, "out-of-bounds" in rules, is_whole)
