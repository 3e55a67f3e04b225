"""Moved to `ir.builtin.types`."""

from memrefkit.ir.builtin.types import *  # noqa: F403
