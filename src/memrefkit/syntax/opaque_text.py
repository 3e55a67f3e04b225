"""Moved to `syntax.opaque.mentions`."""

from memrefkit.syntax.opaque.mentions import *  # noqa: F403
