"""The op definitions by name. Dialects and users fill it; the reader looks ops up in it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from memrefkit.ir.core import Operation

OpClass = TypeVar("OpClass", bound="type[Operation]")

_definitions: dict[str, type[Operation]] = {}
#: The module that defines each modelled dialect. It is imported when one of its ops is met.
dialect_modules: dict[str, str] = {}
#: What `str(op)` calls. The package's top level sets it, since `ir` cannot import the printer.
print_op: Callable[..., str]


def register_op(definition: OpClass) -> OpClass:
    """Class decorator: make an op known to the reader and the verifier."""
    from memrefkit.ir.schema_checks import Schema

    definition.schema = Schema(definition)
    _definitions[definition.name] = definition
    return definition


def lookup(name: str) -> type[Operation] | None:
    if name not in _definitions:
        _load(name.partition(".")[0])
    return _definitions.get(name)


def ops_of(dialect: str) -> Mapping[str, type[Operation]]:
    _load(dialect)
    return {name: op for name, op in _definitions.items() if name.startswith(f"{dialect}.")}


def _load(dialect: str) -> None:
    if dialect in dialect_modules:
        import_module(dialect_modules[dialect])
