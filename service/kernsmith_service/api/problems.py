"""Answers a request that is itself wrong, as `application/problem+json`."""

from __future__ import annotations

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kernsmith.devices import DeviceUnavailableError
from kernsmith.request import RequestError
from kernsmith_service.api.replies import ProblemReply

MEDIA_TYPE = "application/problem+json"


def problem(status: int, detail: str, field: str | None = None, headers: Mapping[str, str] | None = None) -> Response:
    text = detail.encode(errors="replace").decode()
    body = ProblemReply(
        title=HTTPStatus(status).phrase,
        status=status,
        detail=text,
        field=field and field.encode(errors="replace").decode(),
    )
    return Response(body.model_dump_json(exclude_none=True), status, headers, MEDIA_TYPE)


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(RequestValidationError)
    async def invalid_body(request: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return problem(400, f"the body is not JSON: {first['ctx']['error']} at character {first['loc'][-1]}")
        # Pydantic adds the member of a union to the path; a client knows only the field.
        path = [
            str(part) for part in first["loc"][1:] if "[" not in str(part) and part not in ("constrained-str", "str")
        ]
        if not path:
            return problem(400, "the body must be one JSON object, sent as `content-type: application/json`")
        return problem(400, f"{'.'.join(path)}: {first['msg']}", ".".join(path))

    @app.exception_handler(RequestError)
    async def invalid_request(request: Request, error: RequestError) -> Response:
        return problem(400, str(error), error.field)

    @app.exception_handler(DeviceUnavailableError)
    async def no_device(request: Request, error: DeviceUnavailableError) -> Response:
        return problem(503, str(error), "device")

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        return problem(error.status_code, error.detail, headers=error.headers)


class BodyLimit:
    """Refuses a body as soon as it is known to be too large."""

    def __init__(self, app: ASGIApp, megabytes: int) -> None:
        self._app = app
        self._megabytes = megabytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._megabytes << 20:
                raise HTTPException(413, f"the body is past the limit of {self._megabytes} MB")
            return message

        await self._app(scope, counted, send)
