"""What can be told from the text of an op whose syntax we do not know."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from memrefkit.ir.builtin.attributes import unescape
from memrefkit.ir.builtin.types import UNKNOWN
from memrefkit.ir.core import Value, log_operands
from memrefkit.ir.diagnostics import VerifyError
from memrefkit.ir.draft import Draft
from memrefkit.ir.opaque import AliasSlot, OpaqueOp, Slot, Template
from memrefkit.ir.source import Source
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.forms import Form, find_tokens
from memrefkit.syntax.names import ValueNames
from memrefkit.syntax.scanner import Braces
from memrefkit.syntax.tokens import (
    ALIAS,
    BLOCK,
    COMMENT,
    GENERIC_SYMBOL_NAME,
    STRING,
    SYMBOL,
    VALUE,
)

_MENTION = rf"({VALUE})(\s*+=(?!=))?|({BLOCK})|({SYMBOL})(\s*+\()?|{STRING}|{COMMENT}"
#: A parameter that has a keyword before it, as in `@adder(in %a : i32)`.
_PORT = rf"[(,]\s*+\w++\s++{VALUE}\s*+(?:{STRING}\s*+)?:"
_PLACEHOLDER = rf"({VALUE})|({BLOCK})|({ALIAS})|({COMMENT})|{SYMBOL}|{STRING}"


class Mention(NamedTuple):
    name: str
    #: It is written as names are where they are introduced: before `=`, or in a signature.
    looks_bound: bool


class OpaqueForm(Form):
    """An unknown op in a custom form, or a statement that could not be parsed.

    With no `op_name` it is the header of a region, whose names last to the region's end.
    """

    __slots__ = ("defined_symbol", "is_broken", "may_bind", "mentions", "mismatch", "symbols")

    def __init__(
        self,
        source: Source,
        fragments: Fragments,
        tokens: list[str],
        name_position: int,
        result_names: Sequence[str],
        op_name: str,
        may_bind: bool,
    ) -> None:
        self.is_broken = False
        #: For an op that release 22 has, why this text is not that op.
        self.mismatch = ""
        self.mentions: list[Mention] = []
        blocks, symbols = [], []
        body = tokens[name_position + bool(op_name) :]
        in_signature = not op_name
        for value, equals, block, symbol, parameters in re.findall(_MENTION, "\n".join(body)):
            if value:
                self.mentions.append(Mention(value, bool(equals) or in_signature))
            elif block:
                blocks.append(block)
            elif symbol:
                symbols.append(symbol_name(symbol))
                in_signature = bool(parameters) and _has_typed_parameter(body, symbol)
        self.symbols = tuple(symbols)
        is_definition = bool(symbols) and any(token[0] == "@" for token in body[:4])
        self.defined_symbol = symbols[0] if is_definition else None
        #: A name that is not yet defined may be an argument of a region, written or left out.
        self.may_bind = (
            may_bind
            or any(mention.looks_bound for mention in self.mentions)
            or (is_definition and re.search(_PORT, " ".join(body)) is not None)
        )
        if tokens[name_position][0] == '"':  # the generic form, with a syntax error
            named = re.search(GENERIC_SYMBOL_NAME, " ".join(body))
            self.defined_symbol = named[1] if named else None
        draft = Draft(
            result_types=(UNKNOWN,) * len(result_names),
            regions=range(body.count(kind.BRACES)),
            successors=blocks,
        )
        super().__init__(
            source, fragments, tokens, name_position, OpaqueOp, tuple(result_names), draft
        )
        self.op_name = op_name

    def template(self, offset: int, ends: Mapping[int, int], slots: Sequence[Slot]) -> Template:
        """The text after the name, on one line. `slots` has one entry for each of `mentions`."""
        spans = list(find_tokens(self.source, offset, self.tokens, ends))
        last = len(self.tokens) - (self.fragments.kinds.of(self.tokens[-1]) == kind.LOCATION)
        parts: list[str | Slot | AliasSlot] = []
        values = iter(slots)
        regions = blocks = 0
        for position in range(self.name_position + bool(self.op_name), last):
            token = self.tokens[position]
            has_gap = position > 0 and spans[position - 1].end < spans[position].start
            parts.append(" " if has_gap else "")
            if token == kind.BRACES:
                parts.append(Slot("region", regions))
                regions += 1
                continue
            done = 0
            for match in re.finditer(_PLACEHOLDER, token):
                value, block, alias, comment = match.groups()
                if not (value or block or comment or alias in self.fragments.aliases):
                    continue
                parts.append(token[done : match.start()])
                done = match.end()
                if value:
                    parts.append(next(values))
                elif block:
                    parts.append(Slot("successor", blocks))
                    blocks += 1
                elif alias:
                    parts.append(AliasSlot(alias, self.fragments.aliases[alias]))
            parts.append(token[done:])
        return [part.replace("\r", "") if isinstance(part, str) else part for part in parts if part]


def describe_opaque(op: OpaqueOp, form: Form, braces: Sequence[Braces], names: ValueNames) -> None:
    """Give an op its name and, for a custom form, the values that it uses or introduces."""
    op.name = form.op_name
    if not isinstance(form, OpaqueForm):  # the generic form, where all is plain to see
        op.properties = form.properties
        return
    op.mentioned_symbols, op.defined_symbol = form.symbols, form.defined_symbol
    operands: list[Value] = []
    bindings: dict[str, int] = {}
    slots = []
    has_scope = bool(braces) or not op.name
    for name, looks_bound in form.mentions:
        is_bound = form.may_bind if names.find(name) is None else looks_bound and has_scope
        if is_bound or name in bindings:
            slots.append(Slot("binding", bindings.setdefault(name, len(bindings))))
        else:
            slots.append(Slot("operand", len(operands)))
            operands.append(names.use(name, UNKNOWN, op))
    log_operands(op, tuple(operands), names.log)
    ends = {one.start: one.end for one in braces}
    op.template = partial(form.template, op.offset, ends, slots)
    if bindings:
        op.bindings = tuple([Value(UNKNOWN, op, name) for name in bindings])
        for name, value in zip(bindings, op.bindings, strict=True):
            names.define(name.removesuffix("#0"), value, is_binding=True)


def symbol_name(symbol: str) -> str:
    """The name in `@name` or `@"name"`, in text that the grammar does not read."""
    try:
        return unescape(symbol[1:]) if symbol[1] == '"' else symbol[1:]
    except VerifyError:  # an unknown escape
        return symbol[1:]


def _has_typed_parameter(body: Sequence[str], symbol: str) -> bool:
    after = body.index(symbol) + 1 if symbol in body else len(body)
    return re.match(rf"\(\s*{VALUE}\s*:", "".join(body[after : after + 3])) is not None
