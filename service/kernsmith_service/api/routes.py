"""The routes."""

from __future__ import annotations

from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from kernsmith.devices import DEVICES
from kernsmith.frontends import LANGUAGES
from kernsmith.result import Result
from kernsmith.version import compiler_id
from kernsmith_service.api import problems
from kernsmith_service.api.replies import CheckReply, CompileReply, ProblemReply, RunReply, TargetsReply
from kernsmith_service.api.requests import CompileBody, RunBody
from kernsmith_service.jobs.service import Jobs
from kernsmith_service.store.artifacts import ArtifactStore

router = APIRouter()
_MEDIA_TYPES = {"ptx": "text/plain; charset=utf-8", "text": "text/plain; charset=utf-8"}


def _problem(description: str) -> dict[str, Any]:
    return {"description": description, "content": {problems.MEDIA_TYPE: {"schema": ProblemReply.model_json_schema()}}}


def _responses(model: type[CompileReply]) -> dict[int | str, dict[str, Any]]:
    return {
        200: {"model": model, "description": "It compiled; there may be warnings."},
        422: {"model": model, "description": "The kernel is rejected, or Kernsmith could not tell."},
        500: {"model": model, "description": "A fault of Kernsmith's, with an `internal-error` diagnostic."},
        400: _problem("The request is malformed."),
        413: _problem("The body is too large."),
    }


def _jobs(request: Request) -> Jobs:
    jobs: Jobs = request.state.jobs
    return jobs


def _store(request: Request) -> ArtifactStore:
    store: ArtifactStore = request.state.store
    return store


def _reply(request: Request, result: Result, **more: Any) -> Response:
    body: dict[str, Any] = result.to_json() | {"cached": False} | more
    for artifact, described in zip(result.artifacts, body["artifacts"], strict=True):
        _store(request).put(described["sha256"], artifact.format, artifact.data)
        described["url"] = f"/v1/artifacts/{described['sha256']}"
    is_our_fault = any(diagnostic.code == "internal-error" for diagnostic in result.diagnostics)
    return JSONResponse(body, 500 if is_our_fault else 200 if result.ok else 422)


@router.post("/v1/check", responses=_responses(CheckReply))
async def check(body: CompileBody, request: Request) -> Response:
    """Diagnostics only. Without `kernel`, for every kernel in the file."""
    result = await _jobs(request).check(body.to_request())
    return _reply(request, result, **({} if result.kernels else {"kernels": []}))


@router.post("/v1/compile", responses=_responses(CompileReply))
async def compile(body: CompileBody, request: Request) -> Response:
    """A binary with its manifest, or the diagnostics that say why not."""
    return _reply(request, await _jobs(request).compile(body.to_request()))


@router.post("/v1/run", responses=_responses(RunReply) | {503: _problem("This machine lacks the device.")})
async def run(body: RunBody, request: Request) -> Response:
    """Compile, launch, and give back the arguments as the kernel left them."""
    result, execution = await _jobs(request).run(body.to_request(), body.device, body.launch.to_launch(), body.args)
    if execution is None:
        return _reply(request, result, args=None, launch=None, output="")
    return _reply(request, result, args=execution.args, launch=execution.launch.to_json(), output=execution.output)


@router.get(
    "/v1/artifacts/{sha256}", response_class=Response, responses={404: _problem("There is none, or it was evicted.")}
)
async def artifact(sha256: str, request: Request) -> Response:
    """The bytes of an artifact that a reply listed."""
    found = _store(request).get(sha256)
    if found is None:
        raise HTTPException(404, "there is no such artifact; it may have been evicted, so compile again")
    format, data = found
    return Response(
        data,
        media_type=_MEDIA_TYPES.get(format, "application/octet-stream"),
        headers={"x-content-type-options": "nosniff"},
    )


@router.get("/v1/targets")
async def targets(request: Request) -> TargetsReply:
    """What this server compiles from and to, and the default options."""
    return TargetsReply(
        compiler=compiler_id(), languages=list(LANGUAGES), targets=request.state.targets, devices=list(DEVICES)
    )


@router.get("/healthz")
async def health() -> dict[str, str]:
    """The server listens only once a worker is ready."""
    return {"status": "ok"}
