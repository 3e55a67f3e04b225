"""Moved to `ir.builtin.floats`."""

from memrefkit.ir.builtin.floats import *  # noqa: F403
