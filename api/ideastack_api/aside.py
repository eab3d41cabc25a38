"""Long work in a process of its own. In a thread it would hold Python's lock, and with it every other request."""

import os
import pickle
from collections import defaultdict
from collections.abc import Callable

import structlog
from gevent.fileobject import FileObjectPosix
from gevent.lock import Semaphore

from ideastack_formats.problems import IdeastackError

NICENESS = 10

_log = structlog.get_logger("ideastack")
_turns: dict[object, Semaphore] = defaultdict(Semaphore)


def aside[Done](turn: object, work: Callable[[], Done]) -> Done:
    """Work with the same `turn` runs one at a time, since it may take hundreds of megabytes. It cannot use Redis."""
    with _turns[turn]:
        reading, writing = os.pipe()
        if not (child := os.fork()):
            _work_and_exit(work, writing)
        os.close(writing)
        with FileObjectPosix(reading, "rb") as pipe:
            sent = pipe.read()
        _, status = os.waitpid(child, 0)
    if status:
        raise IdeastackError("The work on this request broke off, perhaps for lack of memory", status=500)
    done: Done | IdeastackError = pickle.loads(sent)
    if isinstance(done, IdeastackError):
        raise done
    return done


def _work_and_exit(work: Callable[[], object], writing: int) -> None:
    """Never returns, and never waits in gevent's way, which would let the parent's other requests run here."""
    status = 1
    try:
        os.dup2(writing, 1)
        os.closerange(3, os.sysconf("SC_OPEN_MAX"))  # Or a connection that the parent closes would stay open.
        os.nice(NICENESS)
        with open(1, "wb") as pipe:
            try:
                pickle.dump(work(), pipe)
            except IdeastackError as refusal:
                pickle.dump(refusal, pipe)
        status = 0
    except Exception:
        _log.exception("request failed")
    finally:
        os._exit(status)
