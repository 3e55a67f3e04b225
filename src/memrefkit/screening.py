"""Moved to `diagnostic_filter`."""

from memrefkit.diagnostic_filter import *  # noqa: F403
