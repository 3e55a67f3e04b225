import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from memrefkit.cli import check as check_command
from memrefkit.cli.main import COMMANDS
from memrefkit.version import __version__
from support.commands import BAD, GOOD, command_line, run, write


@pytest.mark.parametrize(
    "command", [["memref"], ["memref-opt"], *(["memref", name] for name in COMMANDS)], ids=" ".join
)
def test_help_has_an_example_and_there_is_a_version(command):
    help, version = run(*command, "--help"), run(*command, "--version")
    assert help.returncode == version.returncode == 0
    assert f"example:\n  {' '.join(command)}" in help.stdout
    assert version.stdout.startswith(f"memrefkit {__version__}")


@pytest.mark.parametrize("arguments", [[], ["chek"], ["check"], ["check", "--fi", "."]])
def test_wrong_arguments_get_the_usage(arguments):
    result = run("memref", *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert result.stderr.startswith("usage: memref")


@pytest.mark.parametrize(
    "command",
    [["memref", "check", "-j2", "."], ["memref", "--help"], ["memref-opt", "good.mlir"]],
    ids=" ".join,
)
def test_a_closed_pipe_ends_it_quietly(command):
    write({"good.mlir": GOOD, **{f"{number}.mlir": BAD for number in range(10)}})
    reader, writer = os.pipe()
    os.close(reader)
    buffered = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    result = subprocess.run(
        command_line(*command), stdout=writer, stderr=subprocess.PIPE, env=buffered, timeout=60
    )
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize("descriptor", range(3))
def test_a_closed_stream_does_no_harm(descriptor):
    write({"a.mlir": BAD})
    result = run("memref", "check", "a.mlir", "-", preexec_fn=lambda: os.close(descriptor))
    assert result.returncode == 1
    assert "Error" not in result.stderr
    assert "ops verified" not in result.stdout


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_an_interrupt_ends_it_and_its_workers_quietly(jobs, send):
    write({f"{number}.mlir": BAD for number in range(10)})
    os.mkfifo("slow")
    process = subprocess.Popen(
        command_line("memref", "check", f"-j{jobs}", "slow", "."),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with process, open("slow", "w"):  # opens once the command is reading it
        send(process.pid, signal.SIGINT)
        # A worker that lived on would keep the output open.
        assert process.communicate(timeout=30) == (b"", None)
    assert process.returncode == 130


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_on_a_terminal_only_and_is_erased(monkeypatch, capsys, is_terminal):
    from memrefkit.cli.main import run as run_memref

    write({"a.mlir": GOOD, "b.mlir": GOOD})
    monkeypatch.setattr(check_command.time, "monotonic", count().__next__)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    assert run_memref(["check", "."]) == 0
    progress = "\rchecked 1 of 2 files\r\x1b[K" * is_terminal
    assert capsys.readouterr().err.startswith(f"{progress}2 files, ")
