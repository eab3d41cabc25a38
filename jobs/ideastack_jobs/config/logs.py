"""Logs, as lines of JSON that hold no answer, key or whole job id."""

import logging
import re
import sys
import traceback
from types import TracebackType
from typing import Any

import structlog
from structlog.typing import EventDict

_JOB_ID = re.compile(r"([0-9a-f]{8})[0-9a-f]{24}")  # A whole id grants reading.


def configure_logs(level: str) -> None:
    """Send our records and the libraries' to standard error."""
    stamps: list[Any] = [structlog.stdlib.add_log_level, structlog.processors.TimeStamper("iso")]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        [*stamps, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(formatter(processors=[formatter.remove_processors_meta, _render], foreign_pre_chain=stamps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logging.getLogger("ideastack").setLevel(level.upper())


def _render(logger: object, method: str, event: EventDict) -> str:
    if failure := event.pop("exc_info", None):
        error = failure[1] if isinstance(failure, tuple) else sys.exception()
        # An exception's message may quote an answer; its type and place do not.
        event["error"] = type(error).__name__
        event["traceback"] = _places(error.__traceback__ if error else None)
    return _JOB_ID.sub(r"\1", str(structlog.processors.JSONRenderer()(logger, method, event)))


def _places(trace: TracebackType | None) -> list[str]:
    return [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(trace)]
