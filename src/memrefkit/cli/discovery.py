"""Finding the files to check."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memrefkit.cli.process import CannotRun
from memrefkit.cli.settings import SettingsFinder

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class _Patterns(NamedTuple):
    """Patterns as in `.gitignore`, and the absolute folder that they are relative to."""

    folder: str
    lines: tuple[str, ...]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches leaves the path out; None if none matches."""
        relative = path[len(self.folder) :].lstrip(os.sep) + "/" * is_folder
        return _compiled(self).check_file(relative).include if self.lines else None


@cache
def _compiled(patterns: _Patterns) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns.lines)
    except ValueError as error:
        raise CannotRun(f"{patterns.folder}: {error}") from None


def find_files(
    paths: Iterable[str], settings: SettingsFinder, on_error: Callable[[OSError], None]
) -> list[str]:
    """Each file once. What is named is always checked; what is in a folder may be left out."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _Walk(path, settings, on_error).files() if os.path.isdir(path) else [path]:
            found.setdefault(os.path.abspath(file), file)
    return list(found.values())


class _Walk:
    def __init__(
        self, top: str, settings: SettingsFinder, on_error: Callable[[OSError], None]
    ) -> None:
        self._top, self._root = top, os.path.abspath(top)
        self._settings, self._on_error = settings, on_error

    def files(self) -> Iterator[str]:
        outer = [one for one in _gitignores_above(self._root) if self._applies(one)]
        return self._walk("" if self._top == os.curdir else self._top, self._root, outer)

    def _applies(self, patterns: _Patterns) -> bool:
        """Patterns that would leave out the folder that was asked for do not count."""
        return len(patterns.folder) >= len(self._root) or not patterns.verdict(self._root, True)

    def _walk(self, shown: str, folder: str, gitignores: Sequence[_Patterns]) -> Iterator[str]:
        try:
            entries = sorted(os.scandir(shown or os.curdir), key=lambda entry: entry.name)
        except OSError as error:
            self._on_error(error)
            return
        gitignores = [*_gitignore_in(folder), *gitignores]
        settings = self._settings.for_folder(folder)
        excluded = _Patterns(settings.folder, tuple(settings.exclude))
        is_excluding = self._applies(excluded)
        for entry in entries:
            is_folder = entry.is_dir(follow_symlinks=False) and entry.name != ".git"
            if not is_folder and not _is_mlir_file(entry):
                continue
            path = os.path.join(folder, entry.name)
            verdicts = (patterns.verdict(path, is_folder) for patterns in gitignores)
            if next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if is_excluding and excluded.verdict(path, is_folder):
                continue
            name = os.path.join(shown, entry.name)
            yield from self._walk(name, path, gitignores) if is_folder else [name]


def _is_mlir_file(entry: os.DirEntry[str]) -> bool:
    """A broken link counts, so that it is reported; a pipe, which would block, does not."""
    return entry.name.endswith(".mlir") and (os.path.isfile(entry) or not os.path.exists(entry))


def _gitignore_in(folder: str) -> list[_Patterns]:
    path = os.path.join(folder, ".gitignore")
    if not os.path.isfile(path):
        return []
    with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
        return [_Patterns(folder, tuple(file.read().splitlines()))]


def _gitignores_above(folder: str) -> list[_Patterns]:
    """Those between a folder and the top of its repository, nearest first."""
    above = []
    while not os.path.exists(os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return []
        folder = os.path.dirname(folder)
        above.append(folder)
    return [patterns for one in above for patterns in _gitignore_in(one)]
