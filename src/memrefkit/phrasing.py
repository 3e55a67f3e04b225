"""Phrases that the messages of any package may need."""

from __future__ import annotations

from collections.abc import Collection


def counted(count: object, noun: str, plural: str | None = None) -> str:
    """`1 dim`, `2 dims`"""
    return f"{count} {noun if count == 1 else plural or f'{noun}s'}"


def did_you_mean(name: str, known: Collection[str]) -> str:
    """The end of a message; empty if no known name is near."""
    from difflib import get_close_matches

    return "".join(f"; did you mean '{close}'?" for close in get_close_matches(name, known, 1))


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    hint = did_you_mean(name, known) or f"; the {noun}s are {', '.join(known)}"
    return f"unknown {noun} '{name}'{hint}"
