"""Writing a file so that a kill or a full disk leaves the previous one whole."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ecs_engine.core.errors import SaveError

T = TypeVar("T")

RETRY_WAITS = (0.005, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32)
"""Seconds. On Windows a virus scanner or a sync client that has a file open locks it for a moment."""


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write beside the file, flush to the disk, then rename. Makes missing folders; raises SaveError."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name[:50]}.{os.getpid()}.{threading.get_native_id()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(scratch, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        past_locks(lambda: os.replace(scratch, target))
    except OSError as error:
        raise SaveError(f"{os.fspath(path)} could not be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def past_locks(action: Callable[[], T]) -> T:
    """Do something to a file, and try again for a while if access to it is denied."""
    for wait in RETRY_WAITS:
        with suppress(PermissionError):
            return action()
        time.sleep(wait)
    return action()
