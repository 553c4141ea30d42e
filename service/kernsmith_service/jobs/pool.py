"""Worker processes, in which a crash or a hang costs only its own job.

Each has a pipe of its own. A pool whose workers share one queue is broken by a worker that dies holding its lock.
"""

from __future__ import annotations

import math
import multiprocessing
import resource
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import Any, TypeVar

import psutil

from kernsmith.request import RequestError
from kernsmith_service import metrics
from kernsmith_service.logs import REQUEST_ID, configure_logs, log
from kernsmith_service.settings import Settings

T = TypeVar("T")
_START_SECONDS = 120
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__, "kernsmith_service.jobs.tasks", "kernsmith_service.jobs.warm"])


class WorkerDiedError(RuntimeError):
    @classmethod
    def with_status(cls, status: int | None) -> WorkerDiedError:
        return cls(signal.strsignal(-status) if status and status < 0 else f"exit status {status}")


def _serve(pipe: Connection, settings: Settings) -> None:
    # The parent stops its workers, once it has drained.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    # The data limit, since libraries reserve far more address space than they use.
    resource.setrlimit(resource.RLIMIT_DATA, (settings.compile_megabytes << 20,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    configure_logs(settings.log_level)
    process = psutil.Process()
    with suppress(EOFError, OSError):
        pipe.send(None)
        while True:
            task, argument, request_id = pipe.recv()
            REQUEST_ID.set(request_id)
            signal.alarm(math.ceil(settings.compile_seconds) + 5)  # in case the parent is no longer there to end it
            outcome: Any
            try:
                outcome = task(argument)
            except (RequestError, MemoryError) as error:
                outcome = error.with_traceback(None)
            except Exception as error:
                log.exception("a job failed")
                outcome = WorkerDiedError(type(error).__name__)
            signal.alarm(0)
            pipe.send((outcome, process.memory_info().rss))


class _Worker:
    def __init__(self, settings: Settings) -> None:
        self.pipe, theirs = _CONTEXT.Pipe()
        self.process = _CONTEXT.Process(target=_serve, args=(theirs, settings), name="kernsmith-compiler")
        with theirs:
            self.process.start()
        try:
            self.receive(_START_SECONDS)
        except (EOFError, OSError):
            self.stop()
            raise

    def receive(self, seconds: float) -> Any:
        if not self.pipe.poll(seconds):
            raise TimeoutError
        return self.pipe.recv()

    def stop(self) -> int | None:
        """How it ended."""
        self.pipe.close()
        self.process.kill()
        self.process.join(5)
        return self.process.exitcode


class WorkerPool:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        # None stands for a worker that is started when it is next needed.
        self._idle = LifoQueue[_Worker | None]()
        self._all = {_Worker(settings) for _ in range(settings.workers)}
        self._is_closed = False
        for worker in self._all:
            self._idle.put(worker)

    def call(self, task: Callable[[Any], T], argument: object) -> T:
        """Raises `TimeoutError` at the deadline, `MemoryError` at the cap, and `WorkerDiedError`."""
        worker = self._idle.get()
        try:
            # A worker may die through no fault of its job, so only a second death, of a new one, fails the job.
            for _ in range(2):
                if self._is_closed:
                    raise WorkerDiedError("the service is stopping")
                worker = worker or self._start()
                try:
                    worker.pipe.send((task, argument, REQUEST_ID.get()))
                    outcome, resident = worker.receive(self._settings.compile_seconds)
                    break
                except TimeoutError:
                    self._retire(worker, "timeout")
                    worker = None
                    raise
                except (EOFError, OSError):
                    status, worker = self._retire(worker, "died"), None
            else:
                raise WorkerDiedError.with_status(status)
            # LLVM keeps a little memory from every compile.
            if resident > self._settings.worker_megabytes << 20 or isinstance(outcome, MemoryError):
                self._retire(worker, "memory")
                worker = None
        finally:
            self._idle.put(worker)
        if isinstance(outcome, Exception):
            raise outcome
        result: T = outcome
        return result

    def _start(self) -> _Worker:
        """The process that workers are forked from may itself be dying, and is replaced only once it is gone."""
        for pause in (0, 0.2, 1):
            time.sleep(pause)
            with suppress(EOFError, OSError):
                self._all.add(worker := _Worker(self._settings))
                return worker
        raise WorkerDiedError("none can be started")

    def _retire(self, worker: _Worker, reason: str) -> int | None:
        self._all.discard(worker)
        status = worker.stop()
        metrics.REPLACED.labels(reason).inc()
        log.info("a worker is replaced", reason=reason, pid=worker.process.pid, status=status)
        return status

    def close(self) -> None:
        self._is_closed = True
        for worker in list(self._all):
            worker.process.kill()
