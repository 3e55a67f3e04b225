"""The `loc(...)` of an op or of a block's argument."""

from __future__ import annotations

from contextlib import suppress

from memrefkit import limits
from memrefkit.ir.builtin.attributes import LocationAttr, unescape
from memrefkit.ir.builtin.locations import (
    UNKNOWN_LOC,
    CallSiteLoc,
    FileLoc,
    FusedLoc,
    Loc,
    NameLoc,
)
from memrefkit.ir.core import Operation, Value
from memrefkit.ir.draft import SyntaxFault
from memrefkit.ir.origin import GivenOrigin
from memrefkit.ir.source import Source, Span, may_have_locations
from memrefkit.syntax.cache.fragments import Fragments
from memrefkit.syntax.forms import Form
from memrefkit.syntax.places import statements
from memrefkit.syntax.places.nodes import Node, parse, tokens_in

#: A few aliases can stand for any length. Past this many parts, only the first place is kept.
_MOST_PARTS = 100_000
_LONGEST_SHOWN = 1000


def loc_of(op: Operation) -> Loc:
    """As in MLIR, an op that is written with none has its place in the text."""
    return stated_loc(op) or _at(op.span)


def stated_loc(op: Operation) -> Loc | None:
    """The one that is written after the op or that it was given, or that its model has."""
    form = op.origin
    if isinstance(form, GivenOrigin):
        return form.loc
    if not (isinstance(form, Form) and form.source.derived(may_have_locations)):
        return None
    text = statements.location_tokens(form.tokens)
    return _reader(form).read(" ".join(text)) if text else None


def location_of(op: Operation) -> str | None:
    """For a report. None if no location is stated, or an unknown one."""
    loc = stated_loc(op)
    if loc is None or loc == UNKNOWN_LOC:
        return None
    text = str(loc)
    return text if len(text) <= _LONGEST_SHOWN else f"{text[:_LONGEST_SHOWN]}...)"


def argument_loc(argument: Value, owner: Operation) -> Loc:
    """One that is not in the text has the location of the op around it."""
    name, location = statements.argument_declaration(argument)
    if name is None:
        return loc_of(owner)
    assert isinstance(owner.origin, Form)
    return _reader(owner.origin).read(location.text) if location else _at(name.span)


def _at(span: Span | None) -> Loc:
    return FileLoc(*span.location) if span else UNKNOWN_LOC


def _readers(source: Source) -> dict[Fragments, _Reader]:
    return {}


def _reader(form: Form) -> _Reader:
    known = form.source.derived(_readers)
    return known.get(form.fragments) or known.setdefault(form.fragments, _Reader(form.fragments))


class _Reader:
    """Reads the locations of one input, each text once."""

    def __init__(self, fragments: Fragments) -> None:
        self._fragments = fragments
        self._known: dict[str, Loc] = {}
        #: Comparing equal copies would walk all their parts.
        self._interned: dict[Loc, Loc] = {}
        #: The number of parts of each location, and their depth.
        self._extents: dict[Loc, tuple[int, int]] = {}

    def read(self, text: str) -> Loc:
        # A list and no recursion: aliases may name each other in long chains, and in circles.
        pending, begun = [text], dict[str, Node | None]()
        while pending:
            if (last := pending[-1]) in self._known:
                pending.pop()
            elif last in begun:
                place = begun[pending.pop()]
                self._known[last] = self._value(place) if place else UNKNOWN_LOC
            else:
                place = begun[last] = self._parse(last)
                names = place.find_all("named_attribute") if place else ()
                pending += [one.text for one in names if one.text not in begun]
        return self._known[text]

    def _parse(self, text: str) -> Node | None:
        """The `place` of a location, or of the alias of this name."""
        if not text.startswith("loc"):
            written = self._fragments.definitions.get(text)
            text = " ".join(written[-1][1][2:]) if written else ""
        tokens = tokens_in(Span(Source(text), 0, len(text)))
        node = parse(self._fragments, "location", tokens) if text.startswith("loc") else None
        return node and node.find("place")

    def _value(self, place: Node) -> Loc:
        loc = self._made_of(place)
        extents = [self._extents.get(part, (1, 1)) for part in loc.parts]
        size, depth = 1 + sum(n for n, _ in extents), 1 + max([n for _, n in extents], default=0)
        if size > _MOST_PARTS or depth > limits.BRACKET_DEPTH:
            loc, size, depth = FileLoc(*first) if (first := loc.place) else UNKNOWN_LOC, 1, 1
        self._extents[loc] = size, depth
        return self._interned.setdefault(loc, loc)

    def _made_of(self, place: Node) -> Loc:
        children, first = place.children, place.tokens[0].text if place.tokens else ""
        inner = [one for one in children if one.rule == "place"]
        if first == "fused":
            metadata = None
            with suppress(SyntaxFault):  # an alias that is defined nowhere
                metadata = children[0].value if children[1:] else None
            if isinstance(metadata, LocationAttr):
                metadata = self.read(metadata.text)
            return FusedLoc.fuse(map(self._value, children[-1].children), metadata)
        if first == "callsite":
            return CallSiteLoc(*map(self._value, inner))
        if not children or children[0].rule != "STRING":
            return self._known.get(place.text, UNKNOWN_LOC)
        name = unescape(children[0].text)
        if len(children) == 1 + len(inner):
            return NameLoc(name, *map(self._value, inner))
        line, *rest = (int(one.text[:20], 16 if "x" in one.text else 10) for one in children[1:])
        end = (rest[-2] if rest[2:] else line, rest[-1]) if rest[1:] else None
        return FileLoc(name, line, rest[0] if rest else 0, end)
