"""Notices that a file was saved."""

from pathlib import Path


class WatchedFile:
    def __init__(self, path: Path, *, new: bool = False) -> None:
        """A `new` file counts as saved."""
        self.path = path
        self._seen = self._stamp()
        self._reported = None if new else self._seen

    def was_saved(self) -> bool:
        """True once for each save, when the file has been left alone since the last call."""
        before, self._seen = self._seen, self._stamp()
        if self._seen is None or before != self._seen or self._seen == self._reported:
            return False
        self._reported = self._seen
        return True

    def _stamp(self) -> tuple[int, int] | None:
        try:
            status = self.path.stat()
        except OSError:  # Some editors delete a file and then write it.
            return None
        return status.st_mtime_ns, status.st_size
