"""The forms that ops have in other releases of MLIR."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from memrefkit.ir.core import Operation
from memrefkit.ir.registry import OpClass, load
from memrefkit.ir.schema_checks import Schema


class OtherForm(NamedTuple):
    #: The name that it is written with.
    name: str
    #: The subclass that reads it.
    reader: type[Operation]
    #: As `Draft.outdated`; empty if the name says all.
    problem: str


#: For each op, in the order in which they are tried.
other_forms: dict[type[Operation], list[OtherForm]] = {}
#: The op that has taken the place of each name that is gone.
successors: dict[str, type[Operation]] = {}


def other_form(problem: str = "") -> Callable[[OpClass], OpClass]:
    """Class decorator for a subclass of an op, which reads the op as another release writes it.

    The subclass overrides what differs: `assembly_format` (or `syntax` and `parse`), a field, a
    hook, or the `name`. It only makes drafts; the op that results is of its base class, and `--fix`
    prints that. `problem` ends the sentence "in release 22 'the.op' ...".
    """

    def register(reader: OpClass) -> OpClass:
        op, name = reader.__mro__[1], reader.name
        assert issubclass(op, Operation)
        # In the grammar it has a name of its own, so that its rule cannot clash with the op's.
        has_rule = "assembly_format" in vars(reader) or "syntax" in vars(reader)
        reader.written_like = "" if has_rule else op.written_like or op.name
        reader.name = f"{op.name}.{reader.__name__.lstrip('_').lower()}"
        reader.schema = Schema(reader)
        other_forms.setdefault(op, []).append(OtherForm(name, reader, problem))
        if name != op.name:
            successors[name] = op
        return reader

    return register


def forms_named(op: type[Operation], name: str) -> list[OtherForm]:
    """Those to try for an op that is written with this name. A renamed op keeps its forms."""
    load(op.name.partition(".")[0])
    wanted = name if name in successors else op.name
    return [form for form in other_forms.get(op, ()) if form.name == wanted]
