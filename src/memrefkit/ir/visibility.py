"""Moved to `ir.verification.visibility`."""

from memrefkit.ir.verification.visibility import *  # noqa: F403
