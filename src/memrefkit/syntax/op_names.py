"""Which op a written name means."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from memrefkit.ir import registry
from memrefkit.ir.core import Operation
from memrefkit.ir.opaque import OpaqueOp
from memrefkit.ir.releases import successors
from memrefkit.ir.source import Source
from memrefkit.ir.syntax_fault import IsOpaque, SyntaxFault
from memrefkit.syntax.spellings import BARE_NAMES, FULL_NAMES, OTHER_RELEASES
from memrefkit.syntax.tokens import PastLimit, tokens_at

_LIKELY_TYPO = 0.88


class BareNames:
    """What names with no prefix mean in one input."""

    def __init__(self) -> None:
        #: A `func` with no prefix was met, so ops of the standard dialect may follow.
        self.is_2021 = False

    def check(self, tokens: list[str], name: str, parent: Operation | None) -> None:
        """Raise unless the name, which has no prefix, is that of a modelled op here."""
        if name in ("func", "module"):
            self.is_2021 |= name == "func"
            if len(tokens) > 1 or not _is_foreign(parent):
                return
        if _is_foreign(parent) and not self.is_2021:
            raise IsOpaque  # it belongs to the opaque op's own dialect
        if name in ("dim", "rank") and any(token.startswith("tensor") for token in tokens):
            raise IsOpaque
        if name == "constant" and any(token[0] == "@" for token in tokens):
            raise IsOpaque
        if name not in FULL_NAMES:
            if self.are_allowed(parent):
                raise IsOpaque
            raise _unknown_bare_op(name, parent.default_dialect if parent else "builtin")

    def are_allowed(self, parent: Operation | None) -> bool:
        around = [parent, *parent.ancestors()] if parent else []
        return self.is_2021 or any(map(_is_foreign, around))


def _is_foreign(op: Operation | None) -> bool:
    return isinstance(op, OpaqueOp) and op.template is not None


def check_unknown_op(name: str, is_generic: bool) -> None:
    """Raise if no op of any dialect can have this name, for which we have no definition."""
    if not name:
        raise SyntaxFault("empty operation name is invalid")
    dialect = name.partition(".")[0]
    if dialect not in registry.dialect_modules or name in OTHER_RELEASES:
        return
    if dialect in registry.changing_dialects:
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


def is_of_earlier_release(source: Source) -> bool:
    """Whether it names an op that is gone. Its tokens tell, since a worker reads only a part."""
    with suppress(PastLimit):
        text = source.text
        tokens = {token for token, _ in tokens_at(text, 0, len(text), len(text))}
        return "func" in tokens or any(_is_gone(token.strip('"')) for token in tokens)
    return False


def _is_gone(name: str) -> bool:
    if "." not in name or registry.lookup(name):  # which also registers the dialect's older names
        return False
    return name in FULL_NAMES or name in successors


def likely_meant(name: str) -> str | None:
    """The op of its dialect that an unknown name is a near miss of."""
    return _nearest(name, tuple(registry.ops_of(name.partition(".")[0])), _LIKELY_TYPO)


def _unknown_bare_op(name: str, default_dialect: str) -> SyntaxFault:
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
