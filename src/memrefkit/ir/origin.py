"""The way back from an op to its text."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memrefkit.ir.source import Elsewhere, Source, Span

if TYPE_CHECKING:
    from memrefkit.ir.builtin.locations import Loc
    from memrefkit.ir.core import Operation


class Origin:
    """A statement as written. Ops written alike share one, so each method takes the op."""

    __slots__ = ("is_settled", "is_verified", "model", "source", "tokens")

    source: Source
    #: The statement cut into tokens. A type, an attribute or a bracketed list is mostly one token.
    tokens: Sequence[str]
    #: An op that is as written here has passed `verify_types`.
    is_verified: bool
    #: Moreover, there is nothing else to verify about such an op.
    is_settled: bool
    #: A statement with the same types and attributes, whose verdict holds for this one too.
    model: Origin | None

    @property
    def written_name(self) -> str:
        """The op's name as written, such as a bare `subview`; in quotes for the generic form."""
        raise NotImplementedError

    def describes(self, op: Operation) -> bool:
        """Whether the op still has the types and the attributes that are written here."""
        raise NotImplementedError

    def token_spans(self, op: Operation) -> list[Span]:
        """Where each of `tokens` is. A region is one token, from brace to brace."""
        raise NotImplementedError

    def name_span(self, op: Operation) -> Span | None:
        raise NotImplementedError


class GivenOrigin(Origin):
    """A location that a program has set. Without a file in it, the op keeps the place it had."""

    def __init__(self, loc: Loc, op: Operation | None = None) -> None:
        place = loc.place
        self.loc = loc
        self._span = Span(Elsewhere(place), 0, 0) if place else op.span if op else None
        self.source = self._span.source if self._span else Source("")
        self.tokens = op.origin.tokens if op and op.origin else ()
        self.is_verified = self.is_settled = False
        self.model = None

    @property
    def written_name(self) -> str:
        return ""

    def describes(self, op: Operation) -> bool:
        return False

    def name_span(self, op: Operation) -> Span | None:
        return self._span
