"""One JSON object a line, on standard error. No line holds a user's source."""

from __future__ import annotations

import logging
import sys
import traceback

import structlog
from structlog.typing import EventDict, FilteringBoundLogger, Processor

log: FilteringBoundLogger = structlog.get_logger()


def _describe_exception(logger: object, method: str, event: EventDict) -> EventDict:
    """Its type and frames, but not its message, which may quote the request."""
    if given := event.pop("exc_info", None):
        kind, _, trace = given if isinstance(given, tuple) else sys.exc_info()
        frames = traceback.extract_tb(trace)[-30:]
        event["exception"] = kind and kind.__name__
        event["frames"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event


def configure_logs(level: str) -> None:
    steps: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        _describe_exception,
    ]
    as_json = structlog.processors.JSONRenderer()
    structlog.configure(
        [*steps, as_json],
        structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
    libraries = logging.StreamHandler()
    libraries.setFormatter(structlog.stdlib.ProcessorFormatter(as_json, foreign_pre_chain=steps))
    logging.basicConfig(level=logging.WARNING, handlers=[libraries], force=True)
    logging.captureWarnings(True)
