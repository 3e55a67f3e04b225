"""Moved to `ir.builtin.attributes`."""

from memrefkit.ir.builtin.attributes import *  # noqa: F403
