"""Puts the application together."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from typing import Any

from fastapi import FastAPI

from kernsmith import __version__
from kernsmith_service.api.problems import BodyLimit, answer_with_problems
from kernsmith_service.api.routes import router
from kernsmith_service.jobs.service import Jobs
from kernsmith_service.settings import Settings
from kernsmith_service.store.artifacts import ArtifactStore


def create_app(settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[dict[str, Any]]:
        with (
            closing(ArtifactStore(settings.data_dir, settings.store_megabytes << 20)) as store,
            closing(Jobs(settings)) as jobs,
        ):
            yield {"store": store, "jobs": jobs, "targets": await jobs.describe_targets()}

    summary = "Post a GPU kernel's source and argument types; get a binary, or the line at fault."
    app = FastAPI(title="Kernsmith", version=__version__, summary=summary, lifespan=lifespan, redoc_url=None)
    app.include_router(router)
    app.add_middleware(BodyLimit, megabytes=settings.body_megabytes)
    answer_with_problems(app)
    return app
