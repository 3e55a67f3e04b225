"""Moved to `ir.verification.verifier`."""

from memrefkit.ir.verification.verifier import *  # noqa: F403
