"""Ops that say in Python how they run."""

from __future__ import annotations

from typing import Any

from memrefkit.ir.core import Operation


class Runnable(Operation):
    """An op that the interpreter runs by calling `run`."""

    def run(self, *operands: Any) -> Any:
        """Take a NumPy array or a number for each operand; return None, one result or a tuple."""
        raise NotImplementedError
