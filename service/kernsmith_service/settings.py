"""The service's settings, each from a `KERNSMITH_` environment variable."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_cache_path
from pydantic import Field, PositiveFloat, PositiveInt
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="KERNSMITH_")

    data_dir: Path = Field(default_factory=lambda: user_cache_path("kernsmith"))
    store_megabytes: PositiveInt = 1024
    workers: PositiveInt = Field(default_factory=lambda: min(os.cpu_count() or 1, 8))
    compile_seconds: PositiveFloat = 20
    compile_megabytes: PositiveInt = 2048
    run_seconds: PositiveFloat = 30
    run_megabytes: PositiveInt = 8192
    body_megabytes: PositiveInt = 64
