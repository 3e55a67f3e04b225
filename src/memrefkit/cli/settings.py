"""A project's settings: `memrefkit.toml`, or `[tool.memrefkit]` in `pyproject.toml`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from memrefkit.checking import DEFAULT_RULES, rules_named
from memrefkit.cli.process import CannotRun
from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.phrasing import unknown

_KEYS = ("select", "ignore", "exclude", "extend-select", "error-on-warning")
#: As with ruff, the first in a folder counts, and a pyproject.toml only if it has our table.
_FILES = (".memrefkit.toml", "memrefkit.toml", "pyproject.toml")
#: However TOML spells our table, this is in it. It spares most runs the import of tomllib.
_MAY_BE_OURS = r"""tool["'\s]*(?:[]=]|\.["'\s]*memrefkit)"""


class Settings(NamedTuple):
    #: The folder that `exclude` is relative to.
    folder: str = ""
    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    extend_select: Sequence[str] = ()
    error_on_warning: bool = False

    def rules(
        self,
        select: Sequence[str] | None = None,
        ignore: Sequence[str] = (),
        extend_select: Sequence[str] = (),
    ) -> frozenset[str]:
        """The rules to run. What is given here overrides the file, and a `select` replaces it."""
        if select is None:
            chosen = DEFAULT_RULES if self.select is None else self.select
            select = list(rules_named([*chosen, *self.extend_select]) - rules_named(self.ignore))
        return frozenset(rules_named([*select, *extend_select]) - rules_named(ignore) | {"syntax"})


def checked_rule_names(names: Sequence[str], place: str) -> Sequence[str]:
    try:
        rules_named(names)
    except MemrefkitError as error:
        raise CannotRun(f"{place}: {error}") from None
    return names


class SettingsFinder:
    """Finds the nearest settings file above a path. Files are not merged."""

    def __init__(self) -> None:
        self._by_folder: dict[str, Settings] = {}

    def for_file(self, path: str) -> Settings:
        return self.for_folder(os.path.dirname(os.path.abspath(path)))

    def for_folder(self, folder: str) -> Settings:
        """`folder` is absolute."""
        if folder not in self._by_folder:
            above = os.path.dirname(folder)
            own = _settings_in(folder)
            self._by_folder[folder] = own or (
                self.for_folder(above) if above != folder else Settings()
            )
        return self._by_folder[folder]


def _settings_in(folder: str) -> Settings | None:
    for name in _FILES:
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            continue
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        if name != "pyproject.toml":
            return _validated(_parse(text, path), path)
        if "memrefkit" in text and re.search(_MAY_BE_OURS, text):
            tools = _parse(text, path).get("tool")
            if isinstance(tools, dict) and "memrefkit" in tools:
                return _validated(tools["memrefkit"], path)
    return None


def _parse(text: str, path: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise CannotRun(f"{path}: {error}") from None


def _validated(table: object, path: str) -> Settings:
    if not isinstance(table, dict):
        raise CannotRun(f"{path}: 'tool.memrefkit' must be a table")
    for key, value in table.items():
        if key not in _KEYS:
            raise CannotRun(f"{path}: {unknown('key', key, _KEYS)}")
        if key == "error-on-warning":
            if not isinstance(value, bool):
                raise CannotRun(f"{path}: '{key}' must be true or false")
        elif not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise CannotRun(f"{path}: '{key}' must be a list of strings")
        elif key != "exclude":
            checked_rule_names(value, path)
    fields = {key.replace("-", "_"): value for key, value in table.items()}
    return Settings(os.path.dirname(path), **fields)
