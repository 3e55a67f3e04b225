"""The grammar's parse tree over real text."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

from memrefkit.ir.element import Element
from memrefkit.ir.source import Source, Span
from memrefkit.syntax import kinds as kind
from memrefkit.syntax.actions import ACTIONS, dimensions
from memrefkit.syntax.cache.fragments import Fragments, token_offsets
from memrefkit.syntax.cache.plans import LIFTED_TERMINALS, list_items
from memrefkit.syntax.grammar import Grammar, Tree, grammar_of_rule
from memrefkit.syntax.tokens import COMMENT, PastLimit, tokens_at, unfold

_LOOSE_RULES = {
    kind.TYPE: "type",
    kind.ATTRIBUTE: "named_attribute",
    kind.DICTIONARY: "attribute_list",
    kind.LOCATION: "location",
    kind.BRACES: "region",
    "()": "brackets",
    "[]": "brackets",
    "%v": "VALUE",
    "@s": "SYMBOL",
    "^b": "BLOCK",
    '"s"': "STRING",
    "0": "INTEGER",
}
_SIZE = rf"{COMMENT}|(\[[^\]]*+\]|\d++|[?*])"


class Token(NamedTuple):
    #: As the reader has it: `{}` for a region.
    text: str
    span: Span


class Node:
    """A rule or a terminal of the grammar, and where it is written.

    A type is a `type` node and an attribute such as `#a` or `dense<1>` a `named_attribute`; if
    either is a builtin one with a body, its one child is the `memref_type` or the like. Text that
    the grammar does not read has a child for each token: a `type`, `named_attribute`,
    `attribute_list`, `brackets`, `region`, `VALUE` and so on, or else a `word`.
    """

    def __init__(self, fragments: Fragments, rule: str, span: Span) -> None:
        self.rule = rule
        self.span = span
        self.fragments = fragments

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def parts(self) -> Sequence[Node | None]:
        """One for each child of the rule, with None for an optional one that is left out."""
        return ()

    @property
    def children(self) -> list[Node]:
        return [part for part in self.parts if part is not None]

    @property
    def tokens(self) -> Sequence[Token]:
        """Its own tokens, quoted words included. A type or a bracketed list is mostly one."""
        return ()

    @cached_property
    def value(self) -> Any:
        """What it means: what an op's `parse` would get. No two nodes share a name or a type."""
        return self._evaluate()

    def _evaluate(self) -> Any:
        return self.text

    def _apply_action(self) -> Any:
        values = tuple([part and part.value for part in self.parts])
        action = ACTIONS.get(self.rule)
        return values if action is None else action(*values)

    def find_all(self, *rules: str) -> Iterator[Node]:
        """The outermost nodes of these rules inside this one, in the order written."""
        for child in self.children:
            if child.rule in rules:
                yield child
            else:
                yield from child.find_all(*rules)

    def find(self, *rules: str) -> Node | None:
        return next(self.find_all(*rules), None)

    def word(self, text: str) -> Span | None:
        """The first of its own tokens that is this keyword or mark."""
        return next((token.span for token in self.tokens if token.text == text), None)

    def path_to(self, offset: int) -> list[Node]:
        """This node and each one inside it that holds the offset, the innermost last."""
        for child in self.children:
            if child.span.start <= offset < child.span.end:
                return [self, *child.path_to(offset)]
        return [self]

    @property
    def twin(self) -> Node:
        """The first node of its input that was asked this and has the same text.

        Most types are written many times, and need be taken apart only once.
        """
        first: Node = self.fragments.first_nodes.setdefault((self.rule, self.text), self)
        return first

    @property
    def alone(self) -> Node:
        """The node without the rules that only wrap it, such as `type` or `typed_attribute`."""
        children = self.children
        return children[0].alone if [one.span for one in children] == [self.span] else self

    @property
    def resolved(self) -> Node:
        """For the name of an alias, the value in its definition. Else the node itself."""
        text = self.span.source.text
        if text[self.span.start : self.span.start + 1] not in ("#", "!"):
            return self
        value = self.definition
        return value.resolved if value and value.span.end <= self.span.start else self

    @property
    def definition(self) -> Node | None:
        """For the name of an alias, its value as written. That of a location may come later."""
        written = self.fragments.definitions.get(self.text)
        if not written:
            return None
        earlier = [one for one in written if one[0] < self.span.start] or written[:1]
        return alias_node(self.fragments, self.span.source, *earlier[-1]).parts[1]

    def __repr__(self) -> str:
        return f"<{self.rule} {self.text!r}>"


class Branch(Node):
    """A node whose children are known."""

    def __init__(
        self,
        fragments: Fragments,
        rule: str,
        span: Span,
        parts: Sequence[Node | None],
        tokens: Sequence[Token],
    ) -> None:
        super().__init__(fragments, rule, span)
        self._parts, self._tokens = parts, tokens

    @property
    def parts(self) -> Sequence[Node | None]:
        return self._parts

    @property
    def tokens(self) -> Sequence[Token]:
        return self._tokens

    def _evaluate(self) -> Any:
        return None if self.rule == "location" else self._apply_action()


class _Lifted(Node):
    """One token of its statement, which is parsed when its children are asked for."""

    @cached_property
    def tokens(self) -> Sequence[Token]:
        text = self.text
        if self._is_composite:
            return locate(self.span, self.fragments.split(self.rule, text)[0])
        start = text.find("<") + 1 if text[0] in "#!" else 0
        if not start:
            return ()
        source, offset, end = self.span
        return tokens_in(Span(source, offset + start, end - 1))

    @property
    def _is_composite(self) -> bool:
        source, start, end = self.span
        return source.text[start] not in "#!" and source.text[end - 1] in ">)]}"

    @cached_property
    def parts(self) -> Sequence[Node | None]:
        fragments, tokens = self.fragments, self.tokens
        if not self._is_composite or self.rule == "brackets":
            return loose_nodes(fragments, tokens[1:-1] if self._is_composite else tokens)
        skeleton = fragments.split(self.rule, self.text)[1]
        if self.rule.endswith("_list") and (items := self._items(skeleton)):
            return items
        node = parse(fragments, self.rule, tokens, skeleton)
        if node is None:
            return loose_nodes(fragments, tokens)
        return node.parts if node.rule == self.rule else [node]

    def _items(self, skeleton: str) -> list[Node]:
        opener, *tokens, closer = self.tokens
        items = []
        for start, stop, item in list_items(opener.text, skeleton[2:-2], closer.text):
            alone = parse(self.fragments, self.rule, [opener, *tokens[start:stop], closer], item)
            if alone is None:
                return []
            items += alone.children
        return items

    def _evaluate(self) -> Any:
        if self.rule == "brackets":
            return self.text
        # Reading it whole raises what is wrong with it.
        value = self.fragments.read(self.rule, self.text)
        if self.rule.endswith("_list"):
            return self._apply_action()
        # `dense<1>` is a function until it has its type.
        return copy(value) if isinstance(value, Element) else value


class _Dimensions(Node):
    @cached_property
    def parts(self) -> Sequence[Node]:
        source, start, end = self.span
        matches = re.compile(_SIZE).finditer(source.text, start, end)
        spans = [Span(source, *match.span()) for match in matches if match[1]]
        return [_Size(self.fragments, "size", span) for span in spans]

    def _evaluate(self) -> Any:
        return dimensions(self.text)


class _Size(Node):
    def _evaluate(self) -> Any:
        return next(iter(dimensions(f"{self.text}x").shape), None)


class _Region(Node):
    number = 0

    def _evaluate(self) -> int:
        return self.number


def type_node(fragments: Fragments, span: Span) -> Node:
    return _Lifted(fragments, "type", span)


def locate(span: Span, texts: Sequence[str]) -> list[Token]:
    """The tokens with their places, which begin at the span."""
    source = span.source
    offsets = token_offsets(source.text, span.start, texts)
    pairs = zip(texts, offsets, strict=True)
    return [Token(text, Span(source, offset, offset + len(text))) for text, offset in pairs]


def tokens_in(span: Span) -> list[Token]:
    source, start, end = span
    try:
        found = list(tokens_at(source.text, start, end, end))
    except PastLimit:
        return []
    return [Token(text, Span(source, offset, offset + len(text))) for text, offset in found]


def covering(tokens: Sequence[Token]) -> Span:
    return tokens[0].span._replace(end=tokens[-1].span.end)


def parse(
    fragments: Fragments,
    rule: str,
    tokens: Sequence[Token],
    skeleton: str = "",
    grammar: Grammar | None = None,
) -> Node | None:
    """The tree of the tokens as a rule of the grammar; None if they are not that."""
    grammar = grammar or grammar_of_rule(rule)
    skeleton = skeleton or fragments.skeleton_like([token.text for token in tokens], grammar)
    tree = grammar.tree(rule, skeleton)
    if tree[0] in ("unexpected", "refused"):
        return None
    if tree[0] != "unfold":
        return _node(fragments, tree, tokens)
    unfolded: list[Token] = []
    for position, token in enumerate(tokens):
        if position in tree[1]:
            unfolded += locate(token.span, [text for text, _ in unfold(token.text)])
        else:
            unfolded.append(token)
    return parse(fragments, rule, unfolded, grammar=grammar)


def _node(fragments: Fragments, tree: Tree, tokens: Sequence[Token]) -> Node:
    if tree[0] == "lifted":
        _, rule, position = tree
        if rule != "region":
            return _Lifted(fragments, rule, tokens[position].span)
        region = _Region(fragments, rule, tokens[position].span)
        region.number = sum(token.text == kind.BRACES for token in tokens[:position])
        return region
    if len(tree) == 2:
        terminal, span = tree[0], tokens[tree[1]].span
        if terminal == "DIMENSIONS":
            return _Dimensions(fragments, terminal, span)
        if terminal in LIFTED_TERMINALS and terminal != "NAME":
            return _Lifted(fragments, LIFTED_TERMINALS[terminal], span)
        return Node(fragments, terminal, span)
    rule, start, stop, children = tree
    own = tokens[start:stop]
    span = covering(own) if own else tokens[0].span._replace(end=tokens[0].span.start)
    parts = [child and _node(fragments, child, tokens) for child in children]
    return Branch(fragments, rule, span, parts, own)


def loose_nodes(fragments: Fragments, tokens: Sequence[Token]) -> list[Node]:
    """A node for each token. Brackets that were too deep or long to be one token become one."""
    levels: list[tuple[int, list[Node]]] = [(0, [])]
    for position, (text, span) in enumerate(tokens):
        if text in ("(", "["):
            levels.append((position, []))
            continue
        node: Node
        if text in (")", "]") and len(levels) > 1:
            start, inner = levels.pop()
            own = tokens[start : position + 1]
            node = Branch(fragments, "brackets", covering(own), inner, own)
        else:
            rule = _LOOSE_RULES.get(fragments.kinds.of(text), "word")
            is_lifted = rule.islower() and rule not in ("word", "region")
            node = (_Lifted if is_lifted else Node)(fragments, rule, span)
        levels[-1][1].append(node)
    return [node for _, nodes in levels for node in nodes]


def alias_node(fragments: Fragments, source: Source, offset: int, texts: Sequence[str]) -> Node:
    """An `alias_definition`. Its children are the name and the value."""
    tokens = locate(Span(source, offset, offset), texts)
    value = parse(fragments, "type" if texts[0][0] == "!" else "attribute", tokens[2:])
    name = Node(fragments, "ALIAS", tokens[0].span)
    return Branch(fragments, "alias_definition", covering(tokens), [name, value], tokens)


def loose_node(span: Span) -> Node:
    """Any text, with a child for each token. It knows of no aliases."""
    fragments, tokens = Fragments(), tokens_in(span)
    return Branch(fragments, "text", span, loose_nodes(fragments, tokens), tokens)


def parsed_node(rule: str, span: Span) -> Node | None:
    """Text that stands alone as a `type`, an `attribute` or the like. It knows of no aliases."""
    return parse(Fragments(), rule, tokens_in(span))
