"""Where the type of a value is written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memrefkit.ir.builtin.memref_type import BaseMemRefType
from memrefkit.ir.core import Block, Operation, Value
from memrefkit.ir.element import Type
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.origin import WrittenType
from memrefkit.ir.source import Source, Span
from memrefkit.syntax.tokens import COMMENT, GAP, STRING, SYMBOL, VALUE, tokens_at, unfold

Types = Mapping[Value, Type]


class Site(NamedTuple):
    """A written type that stands for the type of these values, which get the same new one."""

    written: WrittenType
    values: Sequence[Value]


class UnclearError(Exception):
    """An op's text cannot safely be made to follow its operands; the argument says why."""


class Sites:
    """Finds the written types that must change when values get `types`."""

    def __init__(self, module: Operation) -> None:
        self._module = module

    def in_op(self, op: Operation, types: Types) -> list[Site]:
        if op.origin is None:  # the reader made it up, for an older spelling
            return []
        written = op.origin.written_types(op)
        values = [*op.operands, *op.results]
        changed = [value for value in values if value in types]
        if isinstance(op, OpaqueOp) and op.template is not None:
            pairs = _pair_in_opaque(op, written, types)
        else:
            pairs = _pair_by_position(op, written)
        if pairs is None:
            sites = _pair_by_type(op, written, types)
        else:
            sites = [
                Site(one, [value])
                for one, value in pairs
                if value in types and one.type == value.type
            ]
        for value in changed:
            if not _is_memref(value.type) and any(one.type == value.type for one in written):
                raise UnclearError(f"'{op.name}' would get an operand or a result of another type")
        if sites:
            self._check_unseen_signatures(op, sites)
        return sites

    def _check_unseen_signatures(self, op: Operation, sites: list[Site]) -> None:
        """Opaque calls, returns and loops tie a type to one that we do not know how to change."""
        others: list[Operation] = []
        parent = op.parent_op
        old = {site.written.type for site in sites}
        is_opaque = isinstance(op, OpaqueOp)
        if isinstance(op, OpaqueOp) and op.origin is not None:
            inner = (user for value in op.bindings for user in value.users)
            if op.successors or any(not old.isdisjoint(_declared_types(user)) for user in inner):
                raise UnclearError(f"'{op.name}' hands the value on in a way that is not known")
            for name in re.findall(SYMBOL, " ".join(op.origin.tokens)):
                others += self._definitions.get(name[1:].strip('"'), ())
        ends_region = op.is_terminator or (is_opaque and op.name.endswith(("return", "yield")))
        if parent and ends_region and (is_opaque or isinstance(parent, OpaqueOp)):
            others.append(parent)
        for other in others:
            if other is not op and not old.isdisjoint(_declared_types(other)):
                raise UnclearError(f"'{op.name}' ties the type to that of a '{other.name}'")

    @cached_property
    def _definitions(self) -> dict[str, list[Operation]]:
        found: dict[str, list[Operation]] = {}
        for op in self._module.walk():
            # An opaque call looks like a definition, but has operands.
            if not op.operands and (name := op.symbol_name) is not None:
                found.setdefault(name, []).append(op)
        return found


def _declared_types(op: Operation) -> Iterator[Type]:
    yield from (one.type for one in (op.origin.written_types(op) if op.origin else ()))
    for block in (region.blocks[0] for region in op.regions if region.blocks):
        yield from (argument.type for argument in block.arguments)


def in_label(source: Source, block: Block, types: Types) -> Iterator[Site]:
    """The arguments of a block with no label get their types from the op around it."""
    if block.name is None:
        return
    text, start = source.text, block.offset
    declaration = re.compile(rf"{COMMENT}|{STRING}|({VALUE}){GAP}:{GAP}")
    for value in block.arguments:
        match = next((one for one in declaration.finditer(text, start) if one[1]), None)
        if match is None:
            return
        start = match.end()
        if value in types:
            token, _ = next(tokens_at(text, start, len(text), len(text)))
            yield Site(WrittenType(value.type, Span(source, start, start + len(token))), [value])


def _is_memref(type: Type) -> bool:
    return isinstance(type, BaseMemRefType)


def _pair_by_position(
    op: Operation, written: list[WrittenType]
) -> list[tuple[WrittenType, Value]] | None:
    """Nearly every form lists the memrefs of its operands, of its results, or of both in turn."""
    memrefs = [one for one in written if _is_memref(one.type)]
    listed = [one.type for one in memrefs]
    operands = [value for value in op.operands if _is_memref(value.type)]
    results = [value for value in op.results if _is_memref(value.type)]
    # A load of a memref and a store of one do not write its type.
    for values in operands + results, results, operands, operands[1:]:
        if listed == [value.type for value in values]:
            return list(zip(memrefs, values, strict=True))
    return None


def _pair_by_type(op: Operation, written: list[WrittenType], types: Types) -> list[Site]:
    """Each mention of an old type, where all that have that type change in the same way."""
    is_opaque = isinstance(op, OpaqueOp)
    sites = []
    for old in dict.fromkeys(value.type for value in (*op.operands, *op.results) if value in types):
        mentions = [one for one in written if one.type == old]
        if not mentions:
            continue
        alike = [value for value in (*op.operands, *op.results) if value.type == old]
        new = {types.get(value) for value in alike}
        if is_opaque and len(new) == 1 and any(one.type in new for one in written):
            continue  # it has the right type already, and the old one is another's
        if len(new) > 1 or (is_opaque and len(mentions) > len(alike)):
            raise UnclearError(f"it is not plain which type in '{op.name}' is the operand's")
        sites += [Site(one, alike) for one in mentions]
    return sites


def _pair_in_opaque(
    op: OpaqueOp, written: list[WrittenType], types: Types
) -> list[tuple[WrittenType, Value]] | None:
    def fit(pairs: list[tuple[WrittenType, Value]]) -> bool:
        is_covered = {value for value in op.operands if value in types} <= {v for _, v in pairs}
        known = ((one, value) for one, value in pairs if _is_memref(value.type))
        return is_covered and all(one.type in (v.type, types.get(v)) for one, v in known)

    listed = list(_typed_lists(op, written))
    if fit(listed):
        return listed
    # As in `: (T1, T2) -> R`, or `: vector<4xf32>, T`. A result may share an operand's type.
    memrefs = [one for one in written if _is_memref(one.type)]
    operands = [value for value in op.operands if _is_memref(value.type)]
    spare = len(memrefs) - len(operands)
    results = sum(_is_memref(value.type) for value in op.results)
    pairs = list(zip(memrefs, operands, strict=False))
    return pairs if results <= spare <= len(op.results) and fit(pairs) else None


def _typed_lists(op: OpaqueOp, written: list[WrittenType]) -> Iterator[tuple[WrittenType, Value]]:
    """The pairs in each `%a, %b : T1, T2`."""
    assert op.origin is not None
    type_at = {one.span.start: one for one in written}
    operands = {(value.name or "").removesuffix("#0"): value for value in op.operands}
    tokens = [
        part
        for token, span in zip(op.origin.tokens, op.origin.token_spans(op), strict=True)
        for part in _flattened(token, span.start)
    ]
    letters = "".join(
        "T" if offset in type_at else token[0] if token[0] in "%,:" else "."
        for token, offset in tokens
    )
    kept = {value.type for value in op.results}
    for match in re.finditer(r"(%(?:,%)*+)(?::(T(?:,T)*))?", letters):
        names = tokens[match.start(1) : match.end(1) : 2]
        places = tokens[match.start(2) : match.end(2) : 2]
        if len(names) != len(places):
            continue
        for (name, _), (_, offset) in zip(names, places, strict=True):
            value, one = operands.get(name.removesuffix("#0")), type_at[offset]
            # In `%r = op %a : T`, the one `T` may be the result's as well.
            is_shared = one.type in kept and sum(w.type == one.type for w in written) == 1
            if value is not None and not is_shared:
                yield one, value


def _flattened(token: str, offset: int) -> Iterator[tuple[str, int]]:
    if token[0] in "([" and len(token) > 1:
        for part, inner in unfold(token):
            yield from _flattened(part, offset + inner)
    else:
        yield token, offset
