"""The checks that `out-of-bounds` and `unproven-bounds` share."""

from collections.abc import Callable, Mapping
from typing import Any

from memrefkit.analysis.events import Access, Event
from memrefkit.ir.interfaces.transforms import Reinterpret, Retype, Transform
from memrefkit.rules.bounds.accesses import check_access
from memrefkit.rules.bounds.views import check_byte_view, check_reinterpretation, check_view
from memrefkit.rules.context import Context

CHECKS: Mapping[type[Event | Transform], Callable[[Context, Any], None]] = {
    Access: check_access,
    Transform: check_view,
    Reinterpret: check_reinterpretation,
    Retype: check_byte_view,
}
