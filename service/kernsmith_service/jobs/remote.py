"""Hands jobs to `kernsmith worker` processes. This side holds the deadline, and sends again what was lost."""

from __future__ import annotations

import math
import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from kombu.exceptions import OperationalError
from pydantic_core import from_json, to_json
from redis import RedisError

from kernsmith.diagnostics.problems import InternalError
from kernsmith.version import compiler_id
from kernsmith_service.jobs import broker
from kernsmith_service.jobs.broker import key, queue_name
from kernsmith_service.jobs.job import Answer, Job, Lane
from kernsmith_service.logs import REQUEST_ID, log
from kernsmith_service.refusal import RefusedError
from kernsmith_service.settings import Settings

_POLL_SECONDS = 0.5
# How long a job outlasts a broker that is away, or a fleet with no worker, which is enough for either to restart.
_GRACE_SECONDS = 6
_UNREACHABLE = "the broker cannot be reached"


@dataclass
class _Wait:
    job: Job
    lane: Lane
    deadline: float
    ticket: str = field(default_factory=lambda: secrets.token_hex(16))
    is_announced: bool = False
    lost_workers: set[bytes] = field(default_factory=set)
    last_well: float = field(default_factory=time.monotonic)


class CeleryExecutor:
    def __init__(self, url: str, settings: Settings) -> None:
        self.slots = settings.broker_jobs
        self._settings = settings
        self._redis: Any = broker.connect(url)
        self._celery = broker.celery_app(url)
        self._is_closed = False

    def execute(self, job: Job, lane: Lane) -> Answer:
        settings = self._settings
        seconds = settings.queue_seconds + 2 * settings.compile_seconds + (settings.run_seconds if job.run else 0)
        wait = _Wait(job, lane, time.monotonic() + seconds)
        while time.monotonic() < wait.deadline and not self._is_closed:
            try:
                if not wait.is_announced:
                    self._announce(wait)
                if answer := self._answer(wait):
                    return answer
                trouble = self._look_after(wait)
            except (RedisError, OperationalError):
                trouble = _UNREACHABLE
                time.sleep(_POLL_SECONDS)
            if len(wait.lost_workers) > 1:
                return Answer.failure(job, InternalError("worker", "two workers were lost with this job"))
            if not trouble:
                wait.last_well = time.monotonic()
            elif time.monotonic() - wait.last_well > _GRACE_SECONDS:
                raise RefusedError.unavailable(trouble)
        raise RefusedError.unavailable(f"no worker answered within the limit of {seconds:g} seconds")

    def _announce(self, wait: _Wait) -> None:
        """Sends the job, unless another API server already has."""
        earlier = None
        with self._redis.pipeline(transaction=False) as commands:
            commands.set(key("wanted", wait.ticket), 1, ex=_GRACE_SECONDS)
            if identity := wait.job.identity:
                seconds = math.ceil(wait.deadline - time.monotonic()) + 1
                earlier = commands.set(key("flight", identity), wait.ticket, ex=seconds, nx=True, get=True).execute()[1]
            commands.execute()
        if earlier and earlier.decode() != wait.ticket:
            wait.ticket = earlier.decode()
        else:
            self._send(wait)
        wait.is_announced = True

    def _send(self, wait: _Wait) -> None:
        message = [wait.ticket, wait.job.identity, to_json(wait.job.to_json()).decode(), REQUEST_ID.get()]
        # `argsrepr` is what Celery would log.
        self._celery.send_task(broker.TASK, message, queue=queue_name(wait.lane), argsrepr="", ignore_result=True)

    def _answer(self, wait: _Wait) -> Answer | None:
        stream = key("answer", wait.ticket)
        found = self._redis.xread({stream: 0}, count=1, block=int(_POLL_SECONDS * 1000))
        if not found:
            return None
        [(_, [(_, fields)])] = found
        sent = from_json(fields[b"json"])
        if "refusal" in sent:
            raise RefusedError(**sent["refusal"])
        return Answer(**sent["answer"])

    def _look_after(self, wait: _Wait) -> str | None:
        """Sends the job again if it is lost. Gives the reason, if nobody can do it now."""
        queue, claim = queue_name(wait.lane), key("claim", wait.ticket)
        with self._redis.pipeline() as commands:
            commands.set(key("wanted", wait.ticket), 1, ex=_GRACE_SECONDS)
            commands.get(claim).llen(queue).exists(key("answer", wait.ticket))
            _, worker, queued, is_answered = commands.execute()
        if is_answered or (worker and self._redis.exists(key("alive", worker.decode()))):
            return None
        if worker:
            log.warning("a worker was lost with a job", worker=worker.decode())
            wait.lost_workers.add(worker)
            self._redis.delete(claim)
        # An unclaimed job that is in no queue went down with the broker, or with a worker that had just taken it.
        if len(wait.lost_workers) < 2 and (worker or not queued):
            self._send(wait)
        return self._missing_workers(wait.lane)

    def _missing_workers(self, lane: Lane) -> str | None:
        if self._redis.exists(key("alive", queue_name(lane))):
            return None
        return f"no worker of Kernsmith {compiler_id()} {'takes runs' if lane == 'run' else 'is connected'}"

    def trouble(self) -> str | None:
        with suppress(RedisError):
            return self._missing_workers("compile")
        return _UNREACHABLE

    def close(self) -> None:
        self._is_closed = True
