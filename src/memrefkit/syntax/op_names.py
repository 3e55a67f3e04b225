"""Which op a written name means."""

from __future__ import annotations

from functools import lru_cache

from memrefkit.ir import registry
from memrefkit.ir.draft import SyntaxFault
from memrefkit.syntax.spellings import BARE_NAMES, OTHER_RELEASES

_LIKELY_TYPO = 0.88


def check_unknown_op(name: str, is_generic: bool) -> None:
    """Raise if no op of any dialect can have this name, for which we have no definition."""
    dialect = name.partition(".")[0]
    if dialect not in registry.dialect_modules or name in OTHER_RELEASES:
        return
    # Other releases have further ops in the other dialects, so there only a near miss is an error.
    nearest = _nearest(
        name, tuple(registry.ops_of(dialect)), 0 if dialect == "memref" else _LIKELY_TYPO
    )
    if nearest is None:
        return
    message = f"custom op '{name}' is unknown"
    if is_generic:
        message = (
            f"unregistered operation '{name}' found in dialect ('{dialect}') that does not allow "
            "unknown operations"
        )
    raise SyntaxFault(f"{message}; did you mean '{nearest}'?", name)


def unknown_bare_op(name: str, default_dialect: str) -> SyntaxFault:
    message = f"custom op '{name}' is unknown"
    if default_dialect:
        message += f" (tried '{default_dialect}.{name}' as well)"
    known = {full.partition(".")[2]: full for full in registry.ops_of("memref")} | BARE_NAMES
    if nearest := _nearest(name, tuple(known), 0.8):
        message += f"; did you mean '{known[nearest]}'?"
    return SyntaxFault(message, name)


@lru_cache(maxsize=256)
def _nearest(name: str, known: tuple[str, ...], cutoff: float) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(name[:100], known, 1, cutoff)), None)
