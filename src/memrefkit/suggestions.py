"""What to say of a name that may be misspelt."""

from __future__ import annotations

from collections.abc import Collection


def did_you_mean(name: str, known: Collection[str]) -> str:
    """The end of a message; empty if no known name is near."""
    from difflib import get_close_matches

    return "".join(f"; did you mean '{close}'?" for close in get_close_matches(name, known, 1))


def unknown(noun: str, name: str, known: Collection[str]) -> str:
    hint = did_you_mean(name, known) or f"; the {noun}s are {', '.join(known)}"
    return f"unknown {noun} '{name}'{hint}"
