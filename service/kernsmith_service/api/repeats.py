"""Answers a body that was a hit before without routing, parsing or hashing it again, which is most of a hit's cost."""

from __future__ import annotations

from collections import OrderedDict

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from kernsmith_service.api.context import respond, service_of
from kernsmith_service.jobs.job import Job

_PATHS = frozenset({"/v1/compile", "/v1/check"})
_MOST_BYTES = 16 << 20
_JOB_BYTES = 2000  # beyond its text

_Sent = tuple[str, str | None, bytes]


class Repeats:
    """It remembers only which job a body means. The reply still comes from the store, so it is never stale."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._jobs = OrderedDict[_Sent, Job]()
        self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") not in _PATHS or scope.get("method") != "POST":
            return await self._app(scope, receive, send)
        request, state = Request(scope, receive), scope["state"]
        state["route"] = scope["path"]
        try:
            body = await request.body()
        except ClientDisconnect:
            return None
        sent = scope["path"], request.headers.get("content-type"), body
        if job := self._jobs.get(sent):
            self._jobs.move_to_end(sent)
            if reply := await service_of(request).jobs.cached(job):
                return await respond(request, job, reply)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send)
        if (job := state.get("hit")) and sent not in self._jobs:
            self._remember(sent, job)
        return None

    def _remember(self, sent: _Sent, job: Job) -> None:
        self._jobs[sent] = job
        self._bytes += _cost(sent)
        while self._bytes > _MOST_BYTES:
            self._bytes -= _cost(self._jobs.popitem(last=False)[0])


def _cost(sent: _Sent) -> int:
    return 2 * len(sent[2]) + _JOB_BYTES
