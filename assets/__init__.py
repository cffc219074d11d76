"""The art and sound of the demos. README.md in this folder lists every file."""

from pathlib import Path

FOLDER = Path(__file__).parent
"""Where the files are: pass it to `Assets`."""

__all__ = ["FOLDER"]
