"""Moved to `ir.builtin.dense_literal`."""

from memrefkit.ir.builtin.dense_literal import *  # noqa: F403
