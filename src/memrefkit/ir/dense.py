"""Moved to `ir.builtin.dense`."""

from memrefkit.ir.builtin.dense import *  # noqa: F403
