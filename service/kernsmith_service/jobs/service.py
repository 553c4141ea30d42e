"""Hands each request to workers, and turns what befalls them into diagnostics."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from kernsmith.devices import DeviceUnavailableError, KernelCrashError
from kernsmith.devices.execute import Execution
from kernsmith.devices.findings import Crashed, fault_finding
from kernsmith.devices.launch import Launch
from kernsmith.diagnostics.model import Finding, Problem
from kernsmith.diagnostics.problems import InternalError, LimitExceeded
from kernsmith.diagnostics.report import report
from kernsmith.request import Request, RequestError
from kernsmith.result import Result
from kernsmith.version import compiler_id
from kernsmith_service.jobs import tasks
from kernsmith_service.jobs.pool import WorkerDiedError, WorkerPool
from kernsmith_service.settings import Settings

log = logging.getLogger(__name__)

# LLVM keeps a little memory from every compile.
COMPILES_PER_WORKER = 1000


class Jobs:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._compilers = WorkerPool(
            settings.workers, settings.compile_seconds, settings.compile_megabytes, COMPILES_PER_WORKER, tasks.warm_up
        )
        # A kernel can write anywhere in the process that runs it, so that process serves nothing else.
        self._runners = WorkerPool(settings.workers, settings.run_seconds, settings.run_megabytes, jobs_per_worker=1)

    def close(self) -> None:
        self._compilers.close()
        self._runners.close()

    async def describe_targets(self) -> list[dict[str, Any]]:
        return await self._compilers.submit(tasks.describe_targets)

    async def check(self, request: Request) -> Result:
        return await self._compile(tasks.check, request)

    async def compile(self, request: Request) -> Result:
        return await self._compile(tasks.compile, request)

    async def run(self, request: Request, device: str, launch: Launch, args: Any) -> tuple[Result, Execution | None]:
        result = await self._compile(tasks.compile_for_run, request, launch, args)
        if not result.ok:
            return result, None
        execution, findings = None, list[Finding]()
        try:
            execution = await self._runners.submit(tasks.execute, device, result.binary, result.manifest, launch, args)
            findings += [fault_finding(fault, request) for fault in execution.faults]
        except TimeoutError:
            findings.append((LimitExceeded("the run's time", f"{self._runners.seconds:g} seconds"), None))
        except MemoryError:
            findings.append((LimitExceeded("the run's memory", f"{self._settings.run_megabytes} MB"), None))
        except (WorkerDiedError, KernelCrashError) as error:
            findings.append((Crashed(str(error)), None))
        except (RequestError, DeviceUnavailableError):
            raise
        except Exception as error:
            log.exception("the %s device failed", device)
            findings.append((InternalError("run", type(error).__name__), None))
        artifacts = [artifact for artifact in result.artifacts if artifact.kind in request.emit]
        return replace(result, artifacts=artifacts, diagnostics=[*result.diagnostics, *report(findings)]), execution

    async def _compile(self, task: Callable[..., Result], request: Request, *args: Any) -> Result:
        problem: Problem
        try:
            return await self._compilers.submit(task, request, *args)
        except TimeoutError:
            problem = LimitExceeded("the compile's time", f"{self._compilers.seconds:g} seconds")
        except MemoryError:
            problem = LimitExceeded("the compile's memory", f"{self._settings.compile_megabytes} MB")
        except WorkerDiedError as error:
            problem = InternalError("worker", str(error))
        return Result(compiler=compiler_id(), key=request.key(compiler_id()), diagnostics=report([(problem, None)]))
