"""A pool of worker processes, in which a crash or a hang costs only its own job."""

from __future__ import annotations

import asyncio
import multiprocessing
import resource
import signal
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

T = TypeVar("T")
_MOST_RESUBMISSIONS = 3
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["kernsmith_service.jobs.tasks"])


class WorkerDiedError(RuntimeError):
    pass


def _start_worker(most_bytes: int, warm_up: Callable[[], None] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server stops its workers
    # The data limit, since GPU drivers reserve far more address space than they use.
    resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if warm_up:
        warm_up()


class WorkerPool:
    """A job raises `TimeoutError` at the deadline, and `WorkerDiedError` if it takes its process with it."""

    def __init__(
        self,
        workers: int,
        seconds: float,
        megabytes: int,
        jobs_per_worker: int,
        warm_up: Callable[[], None] | None = None,
    ) -> None:
        self.seconds = seconds
        self._new_pool: Callable[[], ProcessPool] = lambda: ProcessPool(
            workers, jobs_per_worker, _start_worker, [megabytes << 20, warm_up], _CONTEXT
        )
        self._pool = self._new_pool()

    async def submit(self, job: Callable[..., T], *args: Any) -> T:
        for _ in range(_MOST_RESUBMISSIONS):
            pool = self._pool
            try:
                future = pool.schedule(job, list(args), timeout=self.seconds)
            except RuntimeError:
                self._replace(pool)
                continue
            try:
                result: T = await asyncio.wrap_future(future)
            except ProcessExpired as error:
                raise WorkerDiedError(_cause(error.exitcode)) from None
            except BrokenProcessPool:
                # An idle worker's death breaks the whole pool, through no fault of this job.
                self._replace(pool)
            else:
                return result
        raise WorkerDiedError("workers keep dying")

    def _replace(self, broken: ProcessPool) -> None:
        if self._pool is broken:
            self._pool = self._new_pool()
            asyncio.get_running_loop().run_in_executor(None, _stop, broken)

    def close(self) -> None:
        _stop(self._pool)


def _stop(pool: ProcessPool) -> None:
    pool.stop()
    pool.join()


def _cause(exit_code: int) -> str:
    return signal.strsignal(-exit_code) or "killed" if exit_code < 0 else f"exit status {exit_code}"
