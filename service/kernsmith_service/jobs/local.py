"""Does jobs in this machine's processes, and turns what befalls them into diagnostics."""

from __future__ import annotations

from dataclasses import replace

from kernsmith.diagnostics.problems import InternalError, LimitExceeded
from kernsmith.request import RequestError
from kernsmith_service.jobs import tasks
from kernsmith_service.jobs.job import Answer, Job, Lane
from kernsmith_service.jobs.pool import WorkerDiedError, WorkerPool
from kernsmith_service.refusal import RefusedError
from kernsmith_service.sandbox.runner import Runner
from kernsmith_service.settings import Settings


class LocalExecutor:
    def __init__(self, settings: Settings) -> None:
        self.slots = settings.workers
        self._settings = settings
        self._compilers = WorkerPool(settings)
        self._runner = Runner(settings)

    def execute(self, job: Job, lane: Lane) -> Answer:
        try:
            return self._run(job) if job.run else self._compilers.call(tasks.answer, job)
        except RequestError as error:
            raise RefusedError.malformed(error) from None
        except TimeoutError:
            seconds = self._settings.compile_seconds
            return Answer.failure(job, LimitExceeded("the compile's time", f"{seconds:g} seconds"))
        except MemoryError:
            return Answer.failure(job, LimitExceeded("the compile's memory", f"{self._settings.compile_megabytes} MB"))
        except WorkerDiedError as error:
            return Answer.failure(job, InternalError("worker", str(error)))

    def _run(self, job: Job) -> Answer:
        result = self._compilers.call(tasks.prepare_run, job)
        if not result.ok:
            return Answer.of(job, result)
        ran = self._runner.run(job, result)
        artifacts = [artifact for artifact in result.artifacts if artifact.kind in job.request.emit]
        result = replace(result, artifacts=artifacts, diagnostics=[*result.diagnostics, *ran.diagnostics])
        reply = Answer.of(job, result).reply | {"args": ran.args, "launch": ran.launch, "output": ran.output}
        return Answer(reply, is_repeatable=False)

    def trouble(self) -> str | None:
        return None

    def close(self) -> None:
        self._compilers.close()
        self._runner.close()
