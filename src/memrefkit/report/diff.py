"""How a repair would change a file, as a unified diff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

_CONTEXT = 3


def name_for_patch(path: str) -> str:
    """`patch` refuses `..` and links, and takes an absolute name only when it runs in `/`."""
    file, here = Path(path).resolve(), Path.cwd()
    return (file.relative_to(here) if file.is_relative_to(here) else file).as_posix()


class _Change(NamedTuple):
    """Lines of the old text, and those of the new one that replace them."""

    old: range
    new: range


def unified_diff(path: str, old: str, new: str) -> str:
    """What `patch -p0` needs to turn `old` into `new`; empty if they are equal."""
    if old == new:
        return ""
    before, after = _lines(old), _lines(new)
    hunks: list[list[_Change]] = []
    for change in _changes(before, after):
        if not hunks or change.old.start - hunks[-1][-1].old.stop > 2 * _CONTEXT:
            hunks.append([])
        hunks[-1].append(change)
    name = _quoted(path)
    lines = [line for hunk in hunks for line in _hunk(hunk, before, after)]
    ended = (
        line if line[-1] == "\n" else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
    return f"--- {name}\n+++ {name}\n{''.join(ended)}"


def _lines(text: str) -> list[str]:
    """`str.splitlines` would also cut at characters that `patch` does not."""
    *ended, last = text.split("\n")
    return [f"{line}\n" for line in ended] + [last] * bool(last)


def _quoted(path: str) -> str:
    if not any(char <= " " or char in '"\x7f' for char in path):
        return path
    escaped = (f"\\{ord(char):03o}" if char < " " or char in '"\\\x7f' else char for char in path)
    return f'"{"".join(escaped)}"'


def _changes(old: Sequence[str], new: Sequence[str]) -> Iterator[_Change]:
    """In linear time, which `difflib` is far from on files with many equal lines."""
    here = there = 0
    while here < len(old) or there < len(new):
        if here < len(old) and there < len(new) and old[here] == new[there]:
            here, there = here + 1, there + 1
            continue
        old_stop, new_stop = _next_common_line(old, new, here, there)
        yield _Change(range(here, old_stop), range(there, new_stop))
        here, there = old_stop, new_stop


def _next_common_line(
    old: Sequence[str], new: Sequence[str], here: int, there: int
) -> tuple[int, int]:
    # Where as many lines are left on both sides, they were edited in place.
    is_aligned = len(old) - here == len(new) - there
    old_seen: dict[str, int] = {}
    new_seen: dict[str, int] = {}
    for ours, theirs in zip(count(here), range(there, there + len(old) + len(new))):
        if ours >= len(old) and theirs >= len(new):
            break
        if is_aligned:
            if old[ours] == new[theirs]:
                return ours, theirs
            continue
        if ours < len(old):
            old_seen.setdefault(old[ours], ours)
        if theirs < len(new):
            new_seen.setdefault(new[theirs], theirs)
            if new[theirs] in old_seen:
                return old_seen[new[theirs]], theirs
        if ours < len(old) and old[ours] in new_seen:
            return ours, new_seen[old[ours]]
    return len(old), len(new)


def _hunk(changes: list[_Change], old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    first, last = changes[0], changes[-1]
    lead, trail = min(_CONTEXT, first.old.start), min(_CONTEXT, len(old) - last.old.stop)
    removed = _range(first.old.start - lead, last.old.stop + trail)
    added = _range(first.new.start - lead, last.new.stop + trail)
    yield f"@@ -{removed} +{added} @@\n"
    done = first.old.start - lead
    for change in changes:
        yield from (f" {line}" for line in old[done : change.old.start])
        yield from (f"-{old[number]}" for number in change.old)
        yield from (f"+{new[number]}" for number in change.new)
        done = change.old.stop
    yield from (f" {line}" for line in old[done : done + trail])


def _range(start: int, stop: int) -> str:
    return f"{start + (stop > start)},{stop - start}"
