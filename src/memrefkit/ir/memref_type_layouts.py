"""Moved to `ir.builtin.memref_layouts`."""

from memrefkit.ir.builtin.memref_layouts import *  # noqa: F403
