import os
from pathlib import Path

import pytest

from memrefkit.writing import write_file


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a").write_bytes(b"old")
    return Path("a")


def test_the_mode_and_a_link_stay(file):
    file.chmod(0o750)
    os.utime(file, (0, 0))
    os.symlink("a", "link")
    write_file("link", [b"n", b"ew"], replacing=b"old")
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"new", 0o750)
    assert file.stat().st_mtime > 0
    assert (os.readlink("link"), sorted(os.listdir())) == ("a", ["a", "link"])


def test_a_new_file_has_the_usual_mode_even_behind_a_link(file):
    os.symlink("b", "link")
    write_file("link", [b"new"])
    assert (Path("b").read_bytes(), Path("b").stat().st_mode) == (b"new", file.stat().st_mode)


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_loses_nothing(file, monkeypatch, step):
    def fail(*arguments):
        raise OSError("no space left")

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(OSError, match="no space left: 'a'"):
        write_file("a", [b"new"])
    assert (file.read_bytes(), os.listdir()) == (b"old", ["a"])


def test_a_read_only_file_is_refused(file):
    file.chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_file("a", [b"new"])
    assert file.read_bytes() == b"old"


def test_a_change_by_another_is_kept(file):
    def chunks():
        file.write_bytes(b"odd")
        yield b"new"

    with pytest.raises(OSError, match="changed after it was read"):
        write_file("a", chunks(), replacing=b"old")
    assert (file.read_bytes(), os.listdir()) == (b"odd", ["a"])
    write_file("a", [b"odd"], replacing=b"old")  # as when two links lead to one file
    file.unlink()
    with pytest.raises(FileNotFoundError):
        write_file("a", [b"new"], replacing=b"odd")
    assert os.listdir() == []


def test_a_pipe_is_written_through_but_not_replaced(file):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file("pipe", [b"new"])
        assert reader.read() == b"new"
    with pytest.raises(OSError, match="not a regular file"):
        write_file("pipe", [b"new"], replacing=b"")


def test_a_descriptor_that_leads_to_a_file_is_written_through(file):
    with file.open("ab", buffering=0) as log:
        write_file(f"/dev/fd/{log.fileno()}", [b" new"])
        log.write(b" more")
    assert file.read_bytes() == b"old new more"
