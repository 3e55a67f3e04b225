"""Moved to `ir.builtin.memref_type`."""

from memrefkit.ir.builtin.memref_type import *  # noqa: F403
