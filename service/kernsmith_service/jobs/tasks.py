"""The jobs, as compile workers do them."""

from __future__ import annotations

from kernsmith.devices.prepare import compile_for_run
from kernsmith.pipeline import Compilation
from kernsmith.result import Result
from kernsmith_service.jobs.job import Answer, Job


def answer(job: Job) -> Answer:
    return Answer.of(
        job, Compilation(job.request).run(Compilation.check if job.kind == "check" else Compilation.compile)
    )


def prepare_run(job: Job) -> Result:
    assert job.run
    return compile_for_run(job.request, job.run.launch, job.run.args)
