"""The op definitions by name. Dialects and users fill it; the reader looks ops up in it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeVar, cast

if TYPE_CHECKING:
    from memrefkit.ir.core import Operation
    from memrefkit.ir.directives import Directive

OpClass = TypeVar("OpClass", bound="type[Operation]")

_definitions: dict[str, type[Operation]] = {}
#: The module that defines each modelled dialect. It is imported when one of its ops is met.
dialect_modules: dict[str, str] = {}
#: The modules of a dialect's package, in the order in which they are searched for an op.
_parts: dict[str, list[str]] = {}
#: The dialects, ops, attributes and types whose modules have run to the end. A name is registered
#: before that, so another thread must await the import.
_loaded: set[str] = set()
#: The dialects whose ops change from release to release; each adds itself. An op that release 22
#: does not have, or whose custom form is not that release's, is opaque there and no error.
changing_dialects: set[str] = set()
bodies: dict[str, Directive] = {}
#: The modelled dialects' other attributes and types, such as `#gpu.object`, of any release. They
#: are kept as text.
names_without_body: set[str] = set()
#: How like a known name an unknown one must be to count as a mistake, and not as a later release's.
_LIKELY_TYPO = 0.75
#: By dialect, the check of an attribute such as `gpu.container_module` on any op.
attribute_checks: dict[str, Callable[[Operation, str], None]] = {}
#: By dialect: what verifies an attribute of its own on an argument of a function.
argument_checks: dict[str, Callable[[Any, str, Any], None]] = {}


def register_op(definition: OpClass) -> OpClass:
    """Class decorator: make an op known to the reader and the verifier."""
    from memrefkit.ir.schema_checks import Schema

    definition.schema = Schema(definition)
    _definitions[definition.name] = definition
    return definition


def register_variant(family: OpClass, name: str, **values: object) -> OpClass:
    """Make and register a subclass that only gives class variables other `values`.

    It shares its family's schema, so a table of such ops is quick to load.
    """
    from memrefkit.ir.schema_checks import Schema

    if "schema" not in vars(family):
        family.schema = Schema(family)
    title = name.partition(".")[2].title().replace("_", "")
    members = {"name": name, "__module__": family.__module__, **values}
    variant = _definitions[name] = cast("OpClass", type(f"{title}Op", (family,), members))
    return variant


def register_body(name: str, directive: Directive) -> None:
    """Have a dialect's `#name<...>` or `!name<...>` read, by a rule named `..._body`.

    The directive's `parse` gives the attribute or the type. Without this, it is kept as text.
    """
    bodies[name] = directive


def load_lazily(package: str, exported: Collection[str], parts: str) -> Callable[[str], Any]:
    """Have a dialect's `parts` imported in turn, until the op that is wanted is there.

    Most files use few of its ops. The result is the package's `__getattr__`.
    """
    modules = _parts[package] = [f"{package}.{part}" for part in parts.split()]

    def get(name: str) -> Any:
        for module in map(import_module, modules if name in exported else ()):
            if hasattr(module, name):
                setattr(import_module(package), name, getattr(module, name))
                return getattr(module, name)
        raise AttributeError(f"module '{package}' has no attribute '{name}'")

    return get


def body_of(name: str) -> Directive | None:
    """What reads the `<...>` after `#name` or `!name`. Raises `SyntaxFault` for a misspelt name."""
    if name.startswith("#gpu."):  # a memory space in a type must not load all the ops
        import_module("memrefkit.dialects.gpu_attributes")
    elif name not in _loaded:
        _import_until(name, name[1:].partition(".")[0], lambda module: name in bodies)
    if name not in bodies and name not in names_without_body:
        _refuse_near_miss(name)
    return bodies.get(name)


def _refuse_near_miss(name: str) -> None:
    prefix, _, word = name.partition(".")
    if (dialect := prefix[1:]) not in dialect_modules:
        return
    from difflib import get_close_matches

    from memrefkit.ir.syntax_fault import SyntaxFault

    known = [one.partition(".") for one in (*bodies, *names_without_body)]
    words = [other for start, _, other in known if start == prefix]
    for nearest in get_close_matches(word[:100], words, 1, _LIKELY_TYPO):
        message = f"unknown attribute `{word}` in dialect `{dialect}`"
        if name[0] == "!":
            message = f"unknown {dialect} type: {word}"
        raise SyntaxFault(f"{message}; did you mean '{prefix}.{nearest}'?", word)


def verify_dialect_attributes(op: Operation) -> None:
    for name in op.attributes:
        if "." in name:
            load(dialect := name.partition(".")[0])
            if dialect in attribute_checks:
                attribute_checks[dialect](op, name)


def verify_argument_attribute(function: Operation, name: str, value: object) -> None:
    load(dialect := name.partition(".")[0])
    if dialect in argument_checks:
        argument_checks[dialect](function, name, value)


def lookup(name: str) -> type[Operation] | None:
    if name not in _loaded:
        _import_until(name, name.partition(".")[0], lambda module: _is_defined_in(name, module))
    return _definitions.get(name)


def _is_defined_in(name: str, module: str) -> bool:
    return name in _definitions and _definitions[name].__module__ == module


def _import_until(name: str, dialect: str, has_it: Callable[[str], bool]) -> None:
    if any(map(has_it, _importing(dialect))):
        _loaded.add(name)


def ops_of(dialect: str) -> Mapping[str, type[Operation]]:
    load(dialect)
    known = _definitions.copy()  # another thread may register ops meanwhile
    return {name: op for name, op in known.items() if name.startswith(f"{dialect}.")}


def load(dialect: str) -> None:
    """Import all of a dialect, if it is modelled."""
    for _ in _importing(dialect):
        pass


def _importing(dialect: str) -> Iterator[str]:
    """Import a dialect's modules, and give the name of each when it has run."""
    if dialect not in _loaded and dialect in dialect_modules:
        import_module(package := dialect_modules[dialect])
        for module in _parts.get(package, ()):
            import_module(module)
            yield module
        _loaded.add(dialect)
