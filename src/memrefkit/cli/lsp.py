"""`memref lsp`."""

from __future__ import annotations

import argparse
import os

from memrefkit.cli.process import CannotRun
from memrefkit.cli.settings import Settings, SettingsFinder

EXAMPLE = "memref lsp"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="no effect; some editors pass it")


def run(options: argparse.Namespace) -> int:
    try:
        import pygls.lsp.server  # noqa: F401
    except ImportError:
        raise CannotRun(
            "lsp needs pygls 2; install it with: pip install 'memrefkit[lsp]'"
        ) from None
    from memrefkit.lsp.server import serve

    return serve(_rules_for)


def _rules_for(path: str | None) -> tuple[frozenset[str], str | None]:
    """The settings are read each time, so a change to them needs no restart."""
    try:
        finder = SettingsFinder()
        settings = finder.for_file(path) if path else finder.for_folder(os.getcwd())
        return settings.rules(), None
    except (CannotRun, OSError) as error:
        return Settings().rules(), str(error)
