"""Writing a file so that a kill or a full disk leaves the previous one whole."""

import os
from contextlib import suppress
from pathlib import Path

from ecs_engine.core.errors import SaveError


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write beside the file, flush to the disk, then rename. Makes missing folders; raises SaveError."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name[:100]}.{os.getpid()}.tmp")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(scratch, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, target)
    except OSError as error:
        raise SaveError(f"{os.fspath(path)} could not be written: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            scratch.unlink()
