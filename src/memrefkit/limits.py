"""Limits on input. Each is far above real IR; `docs/limits.md` lists them for users."""

import sys

REGION_DEPTH = 500
BRACKET_DEPTH = 200
EXPRESSION_DEPTH = 500
RANK = 1000
SYNTAX_ERRORS = 1000
RESULTS = 100_000
NUMBER_LENGTH = 1000
FILE_BYTES = 512 * 2**20
ALIAS_EXPANSION = 2**20


def exceeded(what: str, limit: int) -> str:
    """The message for input past a limit."""
    return f"{what} exceeds the limit of {limit}"


def allow_deep_nesting() -> None:
    """Make room on Python's stack for input that is nested up to the limits."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 20 * REGION_DEPTH))
