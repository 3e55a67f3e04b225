"""The rules' own text, for `memref rule` and as `docs/rules.md`.

To write that page: `python -m memrefkit.rules.manual > docs/rules.md`.
"""

from __future__ import annotations

from textwrap import dedent, indent

from memrefkit.rules.catalog import (
    BASIC_RULE_NAMES,
    DEFAULT_RULES,
    EVERY_RULE_NAME,
    RUN_RULE_NAMES,
    load_rule,
)
from memrefkit.rules.rule import Rule

_OPENING = """
# Rules

<!-- Made from the rules' own text: python -m memrefkit.rules.manual > docs/rules.md -->

`memref check` finds memory bugs that MLIR's verifier accepts, without running anything. Each
finding has a witness: values at which the fault happens. `memref rule NAME` prints a rule's text.
"""

_METHOD = """
## What is reported

A fault is reported if every input that reaches the op meets it, in some trip of the loops around
the op. So these are not findings:

- an index or a loop bound that comes from an argument, and is right for some values of it;
- an empty slice, a loop that never runs, a branch that is never taken;
- a fault in some trips only, behind a test of loaded data or inside an opaque op's region;
- whatever rests on what an opaque op or a function with no body does. Such a function is taken to
  return, unless it is `@abort`, `@exit`, `@_exit`, `@_Exit`, `@quick_exit` or `@__assert_fail`.

An assertion in a loop guards what follows the loop as far as its first and last trips go. If it may
fail in another trip alone, whatever data is loaded, nothing after the loop is reported.

The summary counts the loads, stores and views that were proved in bounds, and those that were left
undecided. An op with an error is neither, nor is one in bounds that has a warning. Whatever goes
through a view, a cast or a reshape that is not itself proved is undecided. The types of arguments,
and of the results of what is not followed, are trusted.

One cause gives one finding: the accesses through a faulty view are not reported, nor a second
buffer that the same index overruns in the same way. An op that is right only if the caller passes
empty buffers is reported.

A function is looked at only if it verifies. Sizes, strides and offsets are
followed through every view and cast. Integers are followed through `arith`, the `affine` index
ops, `memref.dim`, `extract_strided_metadata`, loops, branches and `cf.assert`, but not through
memory. What ranges cannot settle goes to isl, with a fixed budget for each question; where isl is
not installed, it is undecided. A loop whose carried values follow no formula is walked trip by
trip, also within a budget.

Integers of every width wrap as on the machine, and so do loop counters; `index` has 64 bits. One
thing is assumed: a memref's sizes and strides, a loop's bounds and step, and the 64-bit inputs that
they are computed from lie within 2^48 of zero, and that computation does not overflow. An op that
is right only where a size above 2^30 wraps is reported.

## Calls and launches

Each function is judged for any arguments, and again for each call or launch of it in the module.
What a callee reads, writes, frees, asserts and returns counts in its caller. A fault that is
certain for any arguments is reported once, in the callee. One that is certain only for a call's
arguments is reported at that call, with a note at the access; a comment at either silences it.

An access in a private function, or in a kernel of a `gpu.module`, is proved if it is so for every
call. That function gets no warning for inputs that no caller gives. Neither holds if nothing calls
it, or if anything but a call names it, such as `func.constant` or an opaque op.

A call is not followed into a function that is already running, nor 1,500 calls deep, nor past
a budget that grows with the size of the functions that calls link. It may then do anything with
its buffers, and its callee is judged for any arguments.

## Silencing a finding

Write `// memref: ignore[rule, ...]` at the end of the op's first line, or on a line of its own
above it. That works for every rule but `syntax`.

```mlir title="probe.mlir"
func.func @probe(%page: memref<4096xi8>) -> i8 {
  // memref: ignore[out-of-bounds]
  %guard = affine.load %page[4096] : memref<4096xi8>
  return %guard : i8
}
```
"""


def all_rules() -> list[Rule]:
    return [load_rule(name) for name in EVERY_RULE_NAME]


def unindented(text: str) -> str:
    return dedent(text).strip("\n")


def _level(rule: Rule) -> str:
    if rule.name in RUN_RULE_NAMES:
        return f"{rule.severity}, in a run"
    is_default = rule.name in DEFAULT_RULES or rule.name in BASIC_RULE_NAMES
    return rule.severity if is_default else f"{rule.severity}, only when selected"


def listing() -> str:
    rules = all_rules()
    width = max(len(rule.name) for rule in rules)
    levels = ["" if _level(rule) == "error" else f" ({_level(rule)})" for rule in rules]
    return "\n".join(
        f"{rule.name:{width}}  {rule.summary}{level}"
        for rule, level in zip(rules, levels, strict=True)
    )


def description(rule: Rule) -> str:
    bad, good = (indent(unindented(example), "    ") for example in (rule.bad, rule.good))
    heading = f"{rule.name} ({_level(rule)}): {rule.summary}"
    return "\n\n".join([heading, unindented(rule.text), "Bad:", bad, "Good:", good])


def page() -> str:
    rules = all_rules()
    table = ["| rule | level | finds |", "|---|---|---|"]
    table += [f"| [`{r.name}`](#{r.name}) | {_level(r)} | {r.summary} |" for r in rules]
    parts = [unindented(_OPENING), "\n".join(table), unindented(_METHOD)]
    for rule in rules:
        parts += f"## {rule.name}", unindented(rule.text)
        for title, example in ("Bad:", rule.bad), ("Good:", rule.good):
            parts += title, f"```mlir\n{unindented(example)}\n```"
    return "\n\n".join(parts)


if __name__ == "__main__":
    print(page())
