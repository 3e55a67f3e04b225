"""Running the stages of a pipeline on the same inputs, to find the one that changed the result."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from types import MappingProxyType
from typing import Any, NamedTuple

from memrefkit.comparing.outcome import Outcome
from memrefkit.ir.core import Operation
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.ir.source import Source
from memrefkit.syntax.files import load_source

Program = Operation | str | os.PathLike[str]
Externals = Mapping[str, Callable[..., Any]]

TIMEOUT = 30.0


class Settings(NamedTuple):
    entries: Sequence[str] = ()
    seed: int = 0
    rtol: float | None = None
    atol: float | None = None
    #: Arrays, numbers, and the paths of `.npy` files.
    inputs: Sequence[Any] | None = None
    timeout: float = TIMEOUT
    externals: Externals = MappingProxyType({})
    save_inputs: str | None = None
    #: What `--load` has named, which the command that repeats a difference needs too.
    loaded_modules: Sequence[str] = ()


def compare(
    before: Program,
    after: Program | None = None,
    *later: Program,
    entry: str | Sequence[str] = (),
    seed: int = 0,
    rtol: float | None = None,
    atol: float | None = None,
    inputs: Sequence[Any] | None = None,
    timeout: float = TIMEOUT,
    externals: Externals | None = None,
    save_inputs: str | os.PathLike[str] | None = None,
) -> Outcome:
    """Run the same functions of each side on the same inputs, and find the first that differs.

    A side is a module, its text or its `Path`. The text of a pass log stands for all its dumps.
    """
    import memrefkit.runtime  # noqa: F401 - it says what to install if NumPy is missing
    from memrefkit.comparing.comparison import compare_all

    given = [before, *([] if after is None else [after]), *later]
    entries = [entry] if isinstance(entry, str) else entry
    folder = None if save_inputs is None else os.fspath(save_inputs)
    settings = Settings(entries, seed, rtol, atol, inputs, timeout, externals or {}, folder)
    loaded = [_loaded(one, stage_name(at, len(given))) for at, one in enumerate(given)]
    return compare_all([one for some in loaded for one in some], settings)


def stage_name(position: int, count: int) -> str:
    """For one of so many stages that has no path."""
    return ("before", "after")[position] if count == 2 else f"stage {position + 1}"


def _loaded(program: Program, name: str) -> Sequence[Source | Operation]:
    if isinstance(program, Operation):
        return [program]
    if isinstance(program, str):
        return [Source(program, f"<{name}>")]
    if not isinstance(program, os.PathLike):
        raise MemrefkitError(f"expected a module, its text or its path, but got {program!r}")
    return sources_at(os.fspath(program))


def sources_at(path: str) -> list[Source]:
    """A file; or the dumps that `--mlir-print-ir-tree-dir` has put in a folder, in their order."""
    if not os.path.isdir(path):
        return [load_source(path)]
    # A dump's name starts with a count of the passes so far for each op around it, and for itself.
    dumps = [
        (list(map(int, takewhile(str.isdecimal, name.split("_")))), os.path.join(folder, name))
        for folder, _, names in os.walk(path)
        for name in names
        if name.endswith(".mlir")
    ]
    if not dumps or not all(counts for counts, _ in dumps):
        raise MemrefkitError(f"{path} is a folder, but not one of numbered dumps; name its files")
    return [load_source(file) for _, file in sorted(dumps)]
