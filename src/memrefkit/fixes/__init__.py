"""Edits that repair findings."""


class NeedsWholeModule(Exception):
    """A fix may change a private function's signature, and some of its calls were not read."""
