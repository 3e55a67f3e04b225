"""Limits on input. Each is far above real IR; `docs/limits.md` lists them for users."""

from typing import Final

REGION_DEPTH: Final = 500
BRACKET_DEPTH: Final = 200
EXPRESSION_DEPTH: Final = 500
RANK: Final = 1000
SYNTAX_ERRORS: Final = 1000
RESULTS: Final = 100_000
RESULTS_OF_A_PART: Final = 1000
NUMBER_LENGTH: Final = 1000
FILE_BYTES: Final = 512 * 2**20
ALIAS_EXPANSION: Final = 2**20

#: The recursion limit that leaves room for input at all these limits. The commands set it.
PYTHON_FRAMES: Final = 20 * REGION_DEPTH
OUT_OF_FRAMES: Final = (
    "the nesting exceeds what Python's recursion limit allows; "
    f"call sys.setrecursionlimit({PYTHON_FRAMES})"
)


def exceeded(what: str, limit: int) -> str:
    """The message for input past a limit."""
    return f"{what} exceeds the limit of {limit}"
