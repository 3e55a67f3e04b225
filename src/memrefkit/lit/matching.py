"""Holding messages against the expectations of a test."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from memrefkit.ir.diagnostics import Diagnostic, ParseError
from memrefkit.ir.source import Source
from memrefkit.lit.expectations import Expectation, expectations_in
from memrefkit.lit.messages import Message, Place
from memrefkit.syntax.files import STDIN, encode, load_source


class Matcher:
    """The expectations of a file, and of each other file that a message turns out to be in."""

    def __init__(self, source: Source) -> None:
        #: Those that no message has met so far, in order.
        self.unmet: dict[Expectation, None] = {}
        #: What is wrong with each pattern that is malformed.
        self.malformed: dict[Expectation, str] = {}
        self._at: dict[Place, list[Expectation]] = {}
        self._patterns: dict[Expectation, re.Pattern[str] | None] = {}
        self._paths = {source.path}
        self._add(source)

    def _add(self, source: Source) -> None:
        for one in expectations_in(source):
            self.unmet[one] = None
            try:
                if one.is_pattern:
                    self._patterns[one] = _compiled(one.text)
            except re.error as error:
                self.malformed[one] = error.msg
            else:
                place = None if one.line is None else (source.path, one.line)
                self._at.setdefault(place, []).append(one)

    def _fitting(self, message: Message) -> Iterator[Expectation]:
        if message.place and (path := message.place[0]) not in self._paths:
            self._paths.add(path)
            if path != STDIN and os.path.isfile(path):
                with suppress(OSError, ParseError):
                    self._add(load_source(path))
        for one in self._at.get(message.place, ()):
            if not one.is_pattern:
                if one.text in message.text:
                    yield one
            elif (pattern := self._patterns[one]) and pattern.search(_as_bytes(message.text)):
                yield one

    def take(self, message: Message) -> Diagnostic | None:
        """Let it meet the first expectation that fits, met or not. Else gives MLIR's complaint."""
        other = None
        for other in self._fitting(message):
            if other.severity == message.severity:
                self.unmet.pop(other, None)
                return None
        if other is None:
            return Diagnostic(f"unexpected {message.severity}: {message.text}", message.span)
        problem = f"'{message.severity}' diagnostic emitted when expecting a '{other.severity}'"
        return Diagnostic(problem, other.span)


def mismatches(
    source: Source, messages: Iterable[Message], only_expected: bool
) -> list[Diagnostic]:
    """The errors of `--verify-diagnostics`."""
    matcher = Matcher(source)
    unexpected = list(filter(None, map(matcher.take, messages)))
    missing = [
        Diagnostic(
            matcher.malformed.get(one) or f'expected {one.severity} "{one.text}" was not produced',
            one.span,
        )
        for one in matcher.unmet
    ]
    return missing if only_expected else unexpected + missing


def _as_bytes(text: str) -> str:
    """To LLVM, each byte is a character."""
    return encode(text).decode("latin-1")


def _compiled(text: str) -> re.Pattern[str] | None:
    """Text with patterns in `{{...}}`. None if each is right, but LLVM refuses the whole."""
    from memrefkit.lit.posix_regex import translated

    flags = re.ASCII | re.DOTALL
    parts = re.split(r"\{\{(.*?)\}\}", _as_bytes(text))
    if "{{" in parts[-1]:
        raise re.error("found start of regex with no end '}}'")
    try:
        patterns = [re.compile(translated(part), flags).pattern for part in parts[1::2]]
    except re.error as error:
        raise re.error(f"invalid regex: {error.msg}") from None
    parts[::2] = map(re.escape, parts[::2])
    parts[1::2] = [f"({pattern})" for pattern in patterns]
    try:
        return re.compile("".join(parts), flags) if text else None
    except re.error:  # in the whole, `\1` is the first `{{...}}`
        return None
