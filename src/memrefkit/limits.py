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
#: The bytes of the buffers and tensors that one run holds at once, unless it is allowed more.
RUN_BYTES: Final = 4 * 2**30
#: In a comparison: the same, the elements of all arguments, and the text that one run prints.
COMPARE_RUN_BYTES: Final = 2**30
COMPARE_ELEMENTS: Final = 2**26
COMPARE_CHARACTERS: Final = 2**24
#: The inputs and outputs of all functions, which are kept from one stage to the next.
COMPARE_KEPT_BYTES: Final = 2 * 2**30

#: The recursion limit that leaves room for input at all these limits. The commands set it.
PYTHON_FRAMES: Final = 20 * REGION_DEPTH
OUT_OF_FRAMES: Final = (
    "the nesting exceeds what Python's recursion limit allows; "
    f"call sys.setrecursionlimit({PYTHON_FRAMES})"
)


def exceeded(what: str, limit: int) -> str:
    """The message for input past a limit."""
    return f"{what} exceeds the limit of {limit}"
