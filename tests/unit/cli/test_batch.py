import os
import signal
import time

import pytest

from memrefkit.checking import DEFAULT_RULES
from memrefkit.cli import batch
from memrefkit.cli.workers import run_in_order
from support.commands import BAD, GOOD, OLD, check, write

MANY = [f"{number}.mlir" for number in range(10)]


def functions(count):
    texts = [{0: BAD, 1: OLD}.get(number % 50, GOOD) for number in range(count)]
    return [text.replace("@f", f"@f{number}") for number, text in enumerate(texts)]


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(MANY, BAD),
        {"one.mlir": "".join(functions(7000)) + GOOD.replace("@f", "@f7")},
        {"garbled.mlir": "".join(functions(7000)).replace("@f3501(", "@f3501((")},
        {"split.mlir": "// -----\n".join(text + "//" * 500 + "\n" for text in functions(400))},
    ],
    ids=lambda files: next(iter(files)),
)
def test_the_output_is_the_same_for_any_number_of_processes(files):
    write(files)
    alone, together = (check(".", "--format=json", f"-j{count}") for count in (1, 3))
    assert alone.returncode == together.returncode == 1
    assert (alone.stdout, alone.stderr) == (together.stdout, together.stderr)


@pytest.mark.parametrize(
    ("mishap", "reason"),
    [
        (lambda: os._exit(9), "the process that was checking it died"),
        (lambda: 1 // 0, "internal error, please report it: ZeroDivisionError"),
        (lambda: bytes(1 << 62), "out of memory"),
    ],
)
def test_a_mishap_costs_one_file(monkeypatch, mishap, reason):
    write(dict.fromkeys(MANY, BAD))
    load = batch.load_source
    monkeypatch.setattr(batch, "load_source", lambda path: mishap() if "3" in path else load(path))
    outcomes = list(batch.check_all([batch.Job(path, DEFAULT_RULES) for path in MANY], 2))
    assert outcomes.pop(3).failure.reason.startswith(reason)
    assert [(one.failure, len(one.findings.diagnostics)) for one in outcomes] == [(None, 1)] * 9


def test_results_come_in_order_even_if_most_workers_die():
    def work(number):
        time.sleep(0.05 * (number == 0))
        return os._exit(1) if number % 3 else "x" * number * 100_000

    lengths = [result and len(result) for result in run_in_order(work, range(7), 3)]
    assert lengths == ["", None, None, 300_000, None, None, 600_000]


@pytest.fixture
def background_job():
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    yield
    signal.signal(signal.SIGINT, handler)


def test_a_worker_that_is_stopped_cleans_up(background_job):
    def work(number):
        if number == 0:
            wait_for("started")
            return "done"
        try:
            write({"started": ""})
            time.sleep(30)
        finally:
            write({"cleaned": ""})

    results = run_in_order(work, range(2), 2)
    assert next(results) == "done"
    results.close()
    assert wait_for("cleaned")


def wait_for(path):
    return any(os.path.exists(path) or time.sleep(0.01) for _ in range(2000))
