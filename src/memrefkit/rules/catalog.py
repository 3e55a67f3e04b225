"""The names of the rules. A rule is loaded only when it is run or described."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from memrefkit.rules.rule import Rule

#: The reader and the verifier report these.
BASIC_RULE_NAMES = ("syntax", "verify", "old-spelling")
#: Each is the `RULE` of the module of its name. It has nothing to judge, and is not loaded, until
#: the walk meets an event or a transform of one of the classes that are named here.
WOKEN_BY = {
    "out-of-bounds": "Access Transform",
    "bad-cast": "Cast Slice Reinterpret DistinctClaim",
    "shape-mismatch": "Allocate Transform Copy Tie",
    "misaligned": "Retype Align Access",
    "overlapping-copy": "Copy",
    "use-after-free": "Release",
    "double-free": "Release",
    "invalid-free": "Release",
    "escaping-alloca": "Escape",
    "write-to-constant": "Access",
    "size-overflow": "Allocate",
    "dropped-offset": "Reinterpret",
    "data-race": "End",
    "uninitialized-read": "Allocate",
    "partial-tile": "Access Transform",
    "unproven-bounds": "Access Transform",
    "leak": "Allocate",
}
RULE_NAMES = tuple(WOKEN_BY)
DEFAULT_RULES = tuple(name for name in RULE_NAMES if name not in ("unproven-bounds", "leak"))
#: It may stand among the names of the rules to run. The counts then say what was left open.
STATISTICS = "statistics"
#: Only a run can show these.
RUN_RULE_NAMES = (
    "changed-result",
    "undefined-behavior",
    "non-contiguous",
    "assertion",
    "endless-loop",
    "limit",
    "unsupported",
)
EVERY_RULE_NAME = (*RULE_NAMES, *BASIC_RULE_NAMES, *RUN_RULE_NAMES)
#: Among the counts: the functions whose findings may change with those that call them.
DEPENDS_ON_CALLERS = "depend on their callers"


@cache
def load_rule(name: str) -> Rule:
    """The rule of a name in any of the lists."""
    if name in WOKEN_BY:
        return cast("Rule", import_module(f"memrefkit.rules.{name.replace('-', '_')}").RULE)
    home = "basic" if name in BASIC_RULE_NAMES else "at_run_time"
    return cast("Rule", import_module(f"memrefkit.rules.{home}").RULES[name])
