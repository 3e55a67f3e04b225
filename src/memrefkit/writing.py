"""Writing a file so that a failure, at any point, leaves what it held."""

from __future__ import annotations

import errno
import os
import stat
from collections.abc import Iterable
from contextlib import suppress

Bytes = bytes | memoryview


def write_file(path: str, chunks: Iterable[Bytes], replacing: bytes | None = None) -> None:
    """Create or replace a file, all at once or, on `OSError`, not at all.

    Links are followed, a read-only file is refused, and a device or a pipe is written through.
    With `replacing`, the file must be a regular one that still holds those bytes.
    """
    try:
        if not _is_stream(path):
            _replace(os.path.realpath(path), chunks, replacing)
        elif replacing is None:
            with open(path, "ab") as stream:
                stream.writelines(chunks)
        else:
            raise OSError(errno.EINVAL, "not a regular file")
    except OSError as error:  # it may name our temporary file
        raise OSError(error.errno, error.strerror or str(error), path) from None


def _is_stream(path: str) -> bool:
    """`/dev/stdout` is one even if it leads to a file, which others have open."""
    folder = os.path.realpath(os.path.dirname(path))
    if folder in ("/dev", os.path.realpath("/dev/fd")) or not os.path.basename(path):
        return True
    try:
        return not stat.S_ISREG(os.stat(path).st_mode)
    except FileNotFoundError:
        return False


def _replace(target: str, chunks: Iterable[Bytes], replacing: bytes | None) -> None:
    old = os.stat(target) if os.path.exists(target) else None
    # Renaming needs no right to the file itself, and root has every right.
    if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
        raise OSError(errno.EACCES, "the file is read-only")
    temporary = os.path.join(os.path.dirname(target), f".memref-{os.urandom(8).hex()}.tmp")
    mode = 0o600 if old else 0o666
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_rights(target, old, temporary)
            file.writelines(chunks)
            file.flush()
            os.fsync(file.fileno())
        if replacing is not None and _content(target) not in (replacing, _content(temporary)):
            raise OSError(
                errno.EAGAIN, "the file changed after it was read, so it is left as it is"
            )
        os.replace(temporary, target)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise


def _content(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def _copy_rights(target: str, old: os.stat_result, temporary: str) -> None:
    from shutil import copystat

    if hasattr(os, "chown"):
        for owner in -1, old.st_uid:  # one may be allowed to keep the group but not the owner
            with suppress(PermissionError):
                os.chown(temporary, owner, old.st_gid)
    copystat(target, temporary)
    os.utime(temporary)
