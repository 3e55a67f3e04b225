"""Finding the files to check."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from memrefkit.cli.settings import Settings, SettingsFinder
from memrefkit.syntax.files import STDIN

#: pathspec also matches what is below a match, but git's `!build` brings back no file. With this
#: as the last part of both the pattern and the path, it matches only the path itself.
_END = "/\x01"


class _Pattern(NamedTuple):
    matches: Callable[[str], object]
    leaves_out: bool
    is_for_folders: bool


class _Patterns(NamedTuple):
    """Patterns as in `.gitignore`, and the absolute folder that they are relative to."""

    folder: str
    lines: tuple[str, ...]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        """Whether the last pattern that matches leaves the path out; None if none matches."""
        relative = path[len(self.folder) :].lstrip(os.sep).replace(os.sep, "/")
        for matches, leaves_out, is_for_folders in _last_first(self.lines) if self.lines else ():
            if (is_folder or not is_for_folders) and matches(relative + _END):
                return leaves_out
        return None

    def covers(self, path: str, is_folder: bool) -> bool:
        """Whether the path is left out, or a folder that it lies in."""
        while self.lines and len(path) > len(self.folder):
            if self.verdict(path, is_folder):
                return True
            path, is_folder = os.path.dirname(path), True
        return False


@lru_cache(maxsize=256)
def _last_first(lines: tuple[str, ...]) -> list[_Pattern]:
    from pathspec import GitIgnoreSpec

    found = []
    for line in reversed(lines):
        glob = (line if line.endswith("\\ ") else line.rstrip()).removeprefix("!")
        is_for_folders, glob = glob.endswith("/"), glob.removesuffix("/")
        if not glob or line[0] == "#":
            continue
        glob = glob if "/" in glob else f"**/{glob}"
        glob = f"{glob}/*" if glob.endswith("/**") else glob
        with suppress(ValueError, re.error):  # to git, a malformed pattern matches nothing
            spec = GitIgnoreSpec.from_lines([f"/{glob.removeprefix('/')}{_END}"])
            found += [
                _Pattern(one.match_file, line[0] != "!", is_for_folders) for one in spec.patterns
            ]
    return found


def _excluded_by(settings: Settings) -> _Patterns:
    """As with ruff, `./gen` is the one `gen` beside the settings."""
    lines = [line[1:] if line.startswith("./") else line for line in settings.exclude]
    return _Patterns(settings.folder, tuple(lines))


def find_files(
    paths: Iterable[str],
    settings: SettingsFinder,
    on_error: Callable[[OSError], None],
    force_exclude: bool = False,
) -> list[str]:
    """Each file once. What is named is checked, unless it is excluded and that is forced."""
    found: dict[str, str] = {}
    for path in paths:
        is_folder = os.path.isdir(path)
        excluded = _excluded_by(settings.for_file(path)) if force_exclude else None
        if excluded and path != STDIN and excluded.covers(os.path.abspath(path), is_folder):
            continue
        for file in _Walk(path, settings, on_error).files() if is_folder else [path]:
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
        return not patterns.covers(self._root, True)

    def _walk(self, shown: str, folder: str, gitignores: Sequence[_Patterns]) -> Iterator[str]:
        try:
            entries = sorted(os.scandir(shown or os.curdir), key=lambda entry: entry.name)
        except OSError as error:
            self._on_error(error)
            return
        gitignores = [*_gitignore_in(folder), *gitignores]
        excluded = _excluded_by(self._settings.for_folder(folder))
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
