"""What the engine prints."""

import io
import sys


def escape_unprintable() -> None:
    """Keep `print` from failing on a path or a title: on Windows a pipe is in the locale's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
