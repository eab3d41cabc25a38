"""What is said while a model is downloaded or loaded: plain lines and bars for a person, records for a log."""

import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_log = logging.getLogger("ideastack")
_LIBRARIES = ("huggingface_hub", "transformers", "sentence_transformers")


def notify(message: str) -> None:
    """To the program's log if it has set one up, and otherwise to standard error."""
    if _log.hasHandlers():
        _log.info(message)
    else:
        print(message, file=sys.stderr)


@contextmanager
def quiet_libraries() -> Iterator[None]:
    """Away from a terminal, Hugging Face's libraries draw no bars, and their warnings reach only the program's log.

    Import them first: each adds a handler of its own as it is imported.
    """
    from huggingface_hub.utils.tqdm import are_progress_bars_disabled, disable_progress_bars, enable_progress_bars

    with ExitStack() as undo:
        if not sys.stderr.isatty():
            for logger in map(logging.getLogger, _LIBRARIES):
                undo.callback(setattr, logger, "handlers", logger.handlers)
                undo.callback(setattr, logger, "propagate", logger.propagate)
                logger.handlers, logger.propagate = [logging.NullHandler()], True
            undo.callback(disable_progress_bars if are_progress_bars_disabled() else enable_progress_bars)
            disable_progress_bars()
            if (transformers := sys.modules.get("transformers")) and transformers.logging.is_progress_bar_enabled():
                undo.callback(transformers.logging.enable_progress_bar)
                transformers.logging.disable_progress_bar()
        yield
