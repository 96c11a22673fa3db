"""Run independent tasks here, on all cores, or on a Dask cluster. Tasks and their results are plain data.

Arb's precision is process-wide, so work is spread over processes, never threads. Each task sets its own precision, and
takes its seed from its claim's id, so that no result depends on the workers.
"""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from verify.errors import InputError, InternalError
from verify.isolation import collect_rarely

T = TypeVar("T")
Progress = Callable[[int, int, str], None]  # tasks done, tasks in all, and the name of the last


def silent(done: int, total: int, label: str) -> None:
    """Report no progress."""


@dataclass(frozen=True)
class Workers:
    """Where tasks run."""

    executor: Executor | None  # None to work in this process
    width: int  # tasks in flight

    def run(self, tasks: Iterable[Callable[[], T]]) -> Iterator[tuple[int, T]]:
        """Each task's position and result, as they finish. A task is a picklable call, such as a `partial`."""
        queue = enumerate(tasks)
        if self.executor is None:
            yield from ((position, task()) for position, task in queue)
            return
        running: dict[Future[T], int] = {}
        try:
            while True:
                for position, task in islice(queue, self.width - len(running)):
                    running[self.executor.submit(task)] = position
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
        except BrokenProcessPool:
            raise InternalError(
                "a worker process died, so the run has no result. Was it killed, or out of memory? "
                'A script that passes jobs > 1 needs the guard `if __name__ == "__main__":`.'
            ) from None

    def map(
        self,
        tasks: Iterable[Callable[[], T]],
        finished: Callable[[int, int], None],
        *,
        save: Callable[[int, T], None] | None = None,
    ) -> list[T]:
        """The results in the order of the tasks.

        As each ends, `save` gets its position and result, and then `finished` gets the count so far and its position.
        """
        results: dict[int, T] = {}
        for position, result in self.run(tasks):
            results[position] = result
            if save:
                save(position, result)
            finished(len(results), position)
        return [results[position] for position in range(len(results))]


def cores() -> int:
    """How many processors this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers(jobs: int, scheduler: str | None = None) -> Iterator[Workers]:
    """On leaving, for whatever reason, no local worker is left running."""
    if jobs < 1:
        raise InputError("--jobs must be at least 1")
    if scheduler:
        with _cluster(scheduler) as client:
            yield Workers(client.get_executor(pure=False), 4 * max(1, sum(client.nthreads().values())))
    elif jobs == 1:
        yield Workers(None, 1)
    else:
        others = set(multiprocessing.active_children())
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), initializer=_serve_parent)
        try:
            yield Workers(pool, 2 * jobs)
        finally:
            for process in set(multiprocessing.active_children()) - others:
                process.kill()
            pool.shutdown(cancel_futures=True)


def _serve_parent() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


def _cluster(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; install the extra with: pip install ".[cluster]"') from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"--scheduler {address}: cannot connect ({error})") from None
    if any(threads > 1 for threads in client.nthreads().values()):
        client.close()
        raise InputError("Arb's precision is process-wide, so start each Dask worker with --nthreads 1")
    return client
