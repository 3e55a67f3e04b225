"""The stretch in which two texts differ."""

from __future__ import annotations

from bisect import bisect_left

from memrefkit.ir.diagnostics import Edit

_BLOCK = 4096


def difference(old: str, new: str) -> Edit:
    """The shortest single edit that turns `old` into `new`."""
    start = _common_start(old, new)
    kept = _common_start(old[start:][::-1], new[start:][::-1])
    return Edit(start, len(old) - kept, new[start : len(new) - kept])


def _common_start(first: str, second: str) -> int:
    length, done = min(len(first), len(second)), 0
    while done + _BLOCK <= length and first.startswith(second[done : done + _BLOCK], done):
        done += _BLOCK
    ends = range(done + 1, min(done + _BLOCK, length) + 1)
    return done + bisect_left(ends, True, key=lambda end: first[done:end] != second[done:end])


def differences(old: str, new: str) -> list[Edit]:
    """An edit for each changed line if no line is added or removed, so that cursors stay put."""
    before, after = old.split("\n"), new.split("\n")
    if len(before) != len(after):
        before, after = [old], [new]
    edits, offset = [], 0
    for was, now in zip(before, after, strict=True):
        if was != now:
            start, end, text = difference(was, now)
            edits.append(Edit(offset + start, offset + end, text))
        offset += len(was) + 1
    return edits
