"""`--load`: importing a user's Python, which registers passes and ops."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location

from memrefkit.ir.diagnostics import MemrefkitError


def load_module(name: str) -> None:
    """Import a `.py` file, or a module by its dotted name. Its own errors keep their traceback."""
    if name.endswith(".py"):
        _load_file(name)
    else:
        _import_by_name(name)


def _import_by_name(name: str) -> None:
    if not all(part.isidentifier() for part in name.split(".")):
        raise MemrefkitError(f"cannot load '{name}': it is neither a .py file nor a module's name")
    sys.path.append(os.getcwd())
    try:
        import_module(name)
    except ModuleNotFoundError as error:
        raise MemrefkitError(f"cannot load '{name}': {error}") from None


def _load_file(path: str) -> None:
    folder, file = os.path.split(os.path.abspath(path))
    spec = spec_from_file_location(file.removesuffix(".py"), os.path.join(folder, file))
    if not (os.path.isfile(path) and spec and spec.loader):
        raise MemrefkitError(f"cannot load '{path}': there is no such file")
    imported = getattr(sys.modules.get(spec.name), "__file__", None)
    if imported and os.path.realpath(imported) == os.path.realpath(path):
        return  # a second run would register other classes than those that its importers hold
    sys.path.append(folder)  # so that it can import the files beside it
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    spec.loader.exec_module(module)
