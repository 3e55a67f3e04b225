"""Running tasks in forked processes.

`ProcessPoolExecutor` adds 20 ms to two tasks and 40 ms to 300, imports included, which is 7% and
15% of checking a 5 MB file and a folder. And one worker that dies fails all its waiting tasks.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NoReturn, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_in_order(
    work: Callable[[Task], Result], tasks: Sequence[Task], jobs: int
) -> Iterator[Result | None]:
    """The result of each task, in order; None for one whose process died."""
    if jobs < 2 or len(tasks) < 2 or not hasattr(os, "fork"):
        yield from map(work, tasks)
        return
    import pickle  # noqa: F401 - once, before the forks
    import select
    import signal

    waiting = list(reversed(range(len(tasks))))
    workers: list[_Worker[Task, Result]] = []
    ended: list[int] = []
    results: dict[int, Result | None] = {}
    try:
        for index in range(len(tasks)):
            while index not in results:
                while waiting and len(workers) < jobs:
                    workers.append(_Worker(work, tasks, workers))
                    workers[-1].give(waiting.pop())
                for worker in select.select(workers, [], [])[0]:
                    results[worker.index] = result = worker.receive()
                    if waiting and result is not None:
                        worker.give(waiting.pop())
                    else:
                        workers.remove(worker)
                        worker.close()
                        ended.append(worker.pid)
            yield results.pop(index)
    finally:
        for worker in workers:
            os.kill(worker.pid, signal.SIGTERM)  # not SIGINT, which a background job ignores
        for pid in ended:  # only now, since a process takes a while to give back its memory
            os.waitpid(pid, 0)


class _Worker(Generic[Task, Result]):
    def __init__(
        self,
        work: Callable[[Task], Result],
        tasks: Sequence[Task],
        others: Sequence[_Worker[Task, Result]],
    ) -> None:
        orders, self._orders = os.pipe()
        results, answers = os.pipe()
        self._results = open(results, "rb")  # noqa: SIM115 - `close` does it
        self.index = 0
        self.pid = os.fork()
        if self.pid == 0:
            for worker in (*others, self):
                worker.close()
            _serve(work, tasks, orders, answers)
        os.close(orders)
        os.close(answers)

    def fileno(self) -> int:
        return self._results.fileno()

    def give(self, index: int) -> None:
        self.index = index
        try:
            os.write(self._orders, index.to_bytes(4))
        except BrokenPipeError:
            return  # it has died, as `receive` will find

    def receive(self) -> Result | None:
        import pickle

        try:
            result: Result = pickle.load(self._results)
        except (EOFError, pickle.UnpicklingError):
            return None
        return result

    def close(self) -> None:
        os.close(self._orders)
        self._results.close()


def _serve(
    work: Callable[[Task], Result], tasks: Sequence[Task], orders: int, answers: int
) -> NoReturn:
    import pickle
    import signal

    try:
        # An exception, so that it removes a file that it has half written.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with open(answers, "wb") as stream:
            while order := os.read(orders, 4):
                pickle.dump(work(tasks[int.from_bytes(order)]), stream)
                stream.flush()
    finally:
        os._exit(0)
