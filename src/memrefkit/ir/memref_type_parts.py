"""Moved to `ir.builtin.memref_parts`."""

from memrefkit.ir.builtin.memref_parts import *  # noqa: F403
