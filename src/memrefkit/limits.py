"""Limits on input. Each is far above real IR; `docs/limits.md` lists them for users."""

REGION_DEPTH = 500
BRACKET_DEPTH = 200
EXPRESSION_DEPTH = 500
RANK = 1000
SYNTAX_ERRORS = 1000
RESULTS = 100_000
RESULTS_OF_A_PART = 1000
NUMBER_LENGTH = 1000
FILE_BYTES = 512 * 2**20
ALIAS_EXPANSION = 2**20

#: The recursion limit that leaves room for input at all these limits. The commands set it.
PYTHON_FRAMES = 20 * REGION_DEPTH
OUT_OF_FRAMES = (
    "the nesting exceeds what Python's recursion limit allows; "
    f"call sys.setrecursionlimit({PYTHON_FRAMES})"
)


def exceeded(what: str, limit: int) -> str:
    """The message for input past a limit."""
    return f"{what} exceeds the limit of {limit}"
