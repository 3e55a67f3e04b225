"""Moved to `syntax.opaque.statements`."""

from memrefkit.syntax.opaque.statements import *  # noqa: F403
