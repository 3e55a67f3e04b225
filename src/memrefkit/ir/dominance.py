"""Moved to `ir.verification.dominance`."""

from memrefkit.ir.verification.dominance import *  # noqa: F403
