"""The messages of MLIR's interfaces, which ops of several dialects give."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from memrefkit.ir.element import Type


def quoted(types: Iterable[Type]) -> str:
    return ", ".join(f"'{type}'" for type in types)


def incompatible_cast(sources: Sequence[Type], result: Type) -> str:
    noun = "types" if len(sources) > 1 else "type"
    return f"operand {noun} {quoted(sources)} and result type '{result}' are cast incompatible"


def incompatible_results(inferred: Iterable[Type], written: Iterable[Type]) -> str:
    return (
        f"inferred type(s) {quoted(inferred)} are incompatible with return type(s) of operation "
        f"{quoted(written)}"
    )
