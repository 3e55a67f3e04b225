"""The flags with which a test runs its tool."""

from __future__ import annotations

import re

_FLAG = r"""(?<!\S)--?([A-Za-z][\w-]*)(?:=(?:"([^"]*)"|'([^']*)'|(\S*)))?"""
_FILE_CHECK = r"(?i)\|\s*%?filecheck\b[^|]*"


def run_flags(text: str) -> dict[str, str] | None:
    """The value of each, by its name with two dashes; None if there is no `RUN:` line.

    If some commands verify diagnostics, only those count.
    """
    lines = "\n".join(line.rstrip() for line in re.findall(r"RUN:(.*)", text))
    commands = [re.sub(_FILE_CHECK, "", one) for one in lines.replace("\\\n", " ").splitlines()]
    chosen = [one for one in commands if "-verify-diagnostics" in one] or commands
    found = re.findall(_FLAG, " ".join(chosen))
    return {f"--{name}": "".join(values) for name, *values in found} if commands else None
