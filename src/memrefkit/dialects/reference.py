"""The page `docs/ops.md`, from the declarations: `python -m memrefkit.dialects.reference`."""

from __future__ import annotations

import inspect
from functools import cached_property
from importlib import import_module

from memrefkit.ir import registry
from memrefkit.ir.core import Operation
from memrefkit.ir.schema import Field, OptionalAttr

_OPENING = """\
# Ops

This page is generated from the ops' declarations. Each class is in `memrefkit.dialects.<dialect>`,
or in the module of it that is named. Its `build` makes an op that is in no block yet, and
[`Builder.op`](library.md#builder) takes the same arguments.

An operand or a result is a `Value`. A field with `?` may be `None`, and one with `*` is a tuple.
`Mixed` is an integer or a value. Properties are worked out from the fields."""


def page() -> str:
    parts = [_OPENING]
    for dialect in sorted(registry.dialect_modules):
        alike: dict[str, list[str]] = {}
        for name, op in sorted(registry.ops_of(dialect).items()):
            if op.__module__.startswith("memrefkit."):
                alike.setdefault(_described(op), []).append(f"**`{name}`**{_class_of(op)}")
        parts.append(f"## {dialect}")
        parts += [f"{', '.join(names)}\n\n{text}" for text, names in alike.items()]
    return "\n\n".join(parts)


def _class_of(op: type[Operation]) -> str:
    """Nothing for a row of a table, which has no class to import."""
    package = registry.dialect_modules[op.name.partition(".")[0]]
    for module in package, op.__module__:
        if getattr(import_module(module), op.__name__, None) is op:
            return f" (`{f'{module}.{op.__name__}'.removeprefix(f'{package}.')}`)"
    return ""


def _described(op: type[Operation]) -> str:
    members = {
        name: inspect.getattr_static(op, name)
        for base in reversed(op.__mro__)
        for name in vars(base)
        if not (name.startswith("_") or hasattr(Operation, name))
    }
    lists: dict[str, list[str]] = {
        part: [] for part in ("operands", "results", "attributes", "regions", "successors")
    }
    for name, member in members.items():
        if isinstance(member, Field):
            lists[member.part].append(
                name + ("?" if member.is_optional else "*" * member.is_variadic)
            )
        elif isinstance(member, OptionalAttr):
            lists["attributes"].append(name + "?" * (type(member) is OptionalAttr))
    kinds = property, cached_property
    lists["properties"] = sorted(name for name, one in members.items() if isinstance(one, kinds))
    lines = [f"- {part}: `{'`, `'.join(names)}`" for part, names in lists.items() if names]
    return "\n".join([*lines, _build_of(op)])


def _build_of(op: type[Operation]) -> str:
    build = op.build  # type: ignore[attr-defined]
    parameters: list[str] = []
    for one in inspect.signature(build).parameters.values():
        stars = "*" * (one.kind is one.VAR_POSITIONAL) + "**" * (one.kind is one.VAR_KEYWORD)
        if one.kind is one.KEYWORD_ONLY and not any(seen[0] == "*" for seen in parameters):
            parameters.append("*")
        default = repr(one.default) if isinstance(one.default, str) else one.default
        ending = "" if one.default is one.empty else f" = {default}"
        parameters.append(f"{stars}{one.name}: {one.annotation}{ending}")
    note = " ".join((build.__doc__ or "").split())
    return f"- `build({', '.join(parameters)})` {note}".rstrip()


if __name__ == "__main__":
    print(page())
