"""Moved to `ir.builtin.view_rules`."""

from memrefkit.ir.builtin.view_rules import *  # noqa: F403
