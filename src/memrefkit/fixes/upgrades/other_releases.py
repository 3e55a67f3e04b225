"""The ops of the changing dialects that are not written as release 22 has them."""

from __future__ import annotations

from collections.abc import Iterable

from memrefkit.fixes.upgrades.upgrade import Upgrade
from memrefkit.ir import registry
from memrefkit.ir.diagnostics import Edit
from memrefkit.ir.releases import successors
from memrefkit.ir.source import Span
from memrefkit.syntax.edits import apply_edits
from memrefkit.syntax.forms import Form
from memrefkit.syntax.op_names import likely_meant
from memrefkit.syntax.opaque.mentions import OpaqueForm
from memrefkit.syntax.places import Statement
from memrefkit.syntax.spellings import FULL_NAMES

_LONGEST_ADVICE = 160


def of_other_form(statement: Statement, form: Form) -> Upgrade:
    """For an op that was read from another release's form."""
    from memrefkit.fixes.upgrades.reprint import reprinted

    name, written = statement.op.name, statement.name.text.strip('"')
    problem = f"in release 22 '{name}' {form.draft.outdated}"
    if written != name:
        problem = f"release 22 has no op '{written}'; it is now '{name}'"
        problem += f", which {form.draft.outdated}" if form.draft.outdated else ""
    edits = reprinted(statement)
    shown = _edited(statement.name._replace(end=statement.head.end), edits) if edits else ""
    is_short = 0 < len(shown) <= _LONGEST_ADVICE and "//" not in shown
    advice = f"write {shown}" if is_short else f"write it as release 22's '{name}'"
    return Upgrade(statement.name, problem, advice, edits)


def _edited(span: Span, edits: Iterable[Edit]) -> str:
    _, start, end = span
    inside = [Edit(at - start, to - start, text) for at, to, text in edits if to <= end]
    return " ".join(apply_edits(span.text, inside).split())


def of_opaque(statement: Statement, form: Form) -> Upgrade:
    """For one that could not be read. It may as well be a slip, so the advice says what is odd."""
    name = statement.op.name
    if successor := successors.get(name) or registry.lookup(FULL_NAMES.get(name, "")):
        problem = f"release 22 has no op '{name}', so it is not checked"
        advice = f"it is now '{successor.name}', in another form"
    elif registry.lookup(name) is None:
        problem = f"release 22 has no op '{name}', so it is not checked"
        meant = likely_meant(name)
        advice = f"did you mean '{meant}'?" if meant else "it may be an op of another release"
    else:
        problem = f"this is not release 22's form of '{name}', so it is not checked"
        advice = "it may be the form of another release"
        if isinstance(form, OpaqueForm) and form.mismatch:
            advice = f"if it is meant for release 22: {form.mismatch}"
    return Upgrade(statement.name, problem, advice, ())
