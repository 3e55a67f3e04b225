"""Passes on the command line of `memref-opt`."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location

from memrefkit.ir.diagnostics import MemrefkitError
from memrefkit.rewriting.catalog import UnknownPassError, find_pass, pass_names, suggestion
from memrefkit.rewriting.manager import PassManager


def load_module(name: str) -> None:
    """Import a `.py` file, or a module by its dotted name. Its own errors keep their traceback."""
    if name.endswith(".py"):
        return _load_file(name)
    if not all(part.isidentifier() for part in name.split(".")):
        raise MemrefkitError(f"cannot load '{name}': it is neither a .py file nor a module's name")
    sys.path.append(os.getcwd())
    try:
        import_module(name)
    except ModuleNotFoundError as error:
        raise MemrefkitError(f"cannot load '{name}': {error}") from None
    return None


def _load_file(path: str) -> None:
    folder, file = os.path.split(os.path.abspath(path))
    spec = spec_from_file_location(file.removesuffix(".py"), os.path.join(folder, file))
    if not (os.path.isfile(path) and spec and spec.loader):
        raise MemrefkitError(f"cannot load '{path}': there is no such file")
    sys.path.append(folder)  # so that it can import the files beside it
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)


def manager_for(flags: list[str], other_flags: list[str]) -> PassManager:
    manager = PassManager()
    for flag in flags:
        try:
            manager.add(flag.removeprefix("--"))
        except UnknownPassError:
            hint = suggestion(flag, [*other_flags, *[f"--{name}" for name in pass_names()]])
            raise MemrefkitError(f"there is no flag or pass '{flag}'{hint}") from None
    return manager


def describe_passes() -> str:
    lines = ["passes, which run in the order given:"]
    for name in pass_names():
        try:
            summary = (find_pass(name).__doc__ or "").strip().partition("\n")[0]
        except MemrefkitError as error:
            summary = str(error)
        lines.append(f"  --{name:<26}{summary}".rstrip())
    return "\n".join(lines)
