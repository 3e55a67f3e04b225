"""Moved to `syntax.opaque.boundaries`."""

from memrefkit.syntax.opaque.boundaries import *  # noqa: F403
