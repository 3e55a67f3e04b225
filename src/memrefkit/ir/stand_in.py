"""Moved to `ir.unresolved`."""

from memrefkit.ir.unresolved import UnresolvedValue

StandIn = UnresolvedValue
