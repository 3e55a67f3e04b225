"""What a rule is made of."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from memrefkit.analysis.events import Event
    from memrefkit.ir.diagnostics import Severity
    from memrefkit.ir.interfaces.transforms import Transform
    from memrefkit.rules.context import Context


class Rule(NamedTuple):
    name: str
    #: A noun phrase for lists.
    summary: str
    #: Markdown, indented as it is written.
    text: str
    #: MLIR with just one finding, of this rule; and the same put right.
    bad: str
    good: str
    #: By the class of the event that each judges; for views, by that of the transform.
    checks: Mapping[type[Event | Transform], Callable[[Context, Any], None]] = {}
    severity: Severity = "error"
    #: If not, it reports what only some inputs meet, which the callers may rule out.
    is_certain: bool = True
