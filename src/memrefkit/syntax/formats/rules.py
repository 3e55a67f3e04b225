"""What the build needs of the formats: their rules for `grammar/`, and their usual spellings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice, product

from memrefkit.ir import registry
from memrefkit.ir.core import Operation
from memrefkit.ir.releases import other_forms
from memrefkit.syntax.formats.elements import Element, Group, elements_of, rule_of, uses_format

HEADING = "// The rest follows from assembly formats: `python -m memrefkit.syntax.precompile`."
_MOST_SAMPLES = 200
_LONGEST_LIST = 4


def regular_ops(dialect: str) -> list[type[Operation]]:
    definitions = sorted(registry.ops_of(dialect).items())
    ours = [op for _, op in definitions if op.__module__.startswith("memrefkit.")]
    return [op for op in ours if uses_format(op, "parse")]


def _other_readers(dialect: str) -> list[type[Operation]]:
    """Those of other releases' forms that have a rule of their own."""
    definitions = sorted(registry.ops_of(dialect).items())
    readers = [form.reader for _, op in definitions for form in other_forms.get(op, ())]
    return [op for op in readers if op.__module__.startswith("memrefkit.") and not op.written_like]


def with_generated_rules(dialect: str, text: str) -> str:
    """A dialect's grammar file as it should be. Ops of one format share a rule."""
    alike: dict[tuple[str, str], list[str]] = {}
    for op in regular_ops(dialect) + _other_readers(dialect):
        key = "Another release's form.", op.syntax or ""
        if uses_format(op, "parse"):
            key = " ".join((op.assembly_format or "").split()), rule_of(elements_of(op))
        alike.setdefault(key, []).append(op.name)
    blocks = [text.partition(HEADING)[0].strip()]
    rules = [names[0].replace(".", "_") for names in alike.values()]
    if rules:
        start = "?custom_op:" if dialect == "builtin" else "%extend custom_op:"
        blocks += [HEADING, f"{start} " + "\n    | ".join(rules)]
    for rule, ((format, body), names) in zip(rules, alike.items(), strict=True):
        quoted = " | ".join(f'"{name}"' for name in names)
        head = f"({quoted})" if len(names) > 1 else quoted
        blocks.append(f"// {format}\n{rule}: {head} {body}")
    return "\n\n".join(filter(None, blocks)) + "\n"


def samples_of(op: type[Operation]) -> Iterator[str]:
    """The op with and without each optional part, and with lists of several lengths."""
    for sample in islice(_samples(elements_of(op)), _MOST_SAMPLES):
        repeated = r"\{(, [^}]*)\}"
        for count in range(_LONGEST_LIST if re.search(repeated, sample) else 1):
            yield f"{op.name} " + re.sub(repeated, r"\1" * count, sample)


def _samples(elements: list[Element]) -> Iterator[str]:
    choices = [
        ["", *_samples(one.elements)] if isinstance(one, Group) else one.samples or [""]
        for one in elements
    ]
    # Those that differ least from the first choices are the most usual.
    ranks = islice(product(*[range(len(one)) for one in choices]), 100 * _MOST_SAMPLES)
    for rank in sorted(ranks, key=lambda chosen: sum(map(bool, chosen))):
        yield " ".join(choice[number] for choice, number in zip(choices, rank, strict=True))
