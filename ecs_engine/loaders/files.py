"""Reading files as people save them, and noticing when they are saved again."""

import glob
import json
import logging
import os
import stat
import time
import zlib
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from unicodedata import normalize

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.loaders.images import count_pixels, decode_image
from ecs_engine.loaders.limits import MAX_FILE_BYTES, check_count
from ecs_engine.loaders.sheet import Pixels

_log = logging.getLogger("ecs_engine.assets")

_DATE_RESOLUTION = 2_000_000_000
"""Nanoseconds. Two saves this close may carry one date (FAT), so a file so fresh is compared by content."""

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_PADDING = "\x00\x1a"
"""What old tools leave at the end of a text file."""


class _Stamp(NamedTuple):
    """A file's size, identity and dates, which differ after a save even if it sets an older date."""

    size: int
    inode: int
    modified: int
    changed: int

    @property
    def is_fresh(self) -> bool:
        return abs(time.time_ns() - max(self.modified, self.changed)) < _DATE_RESOLUTION


class Files:
    """Reads every file of one load and remembers which, found or not, so that `changed` can tell.

    Every failure is an AssetError that names the file.
    """

    def __init__(self, root: Path | None = None, *, strict: bool = False) -> None:
        self._root, self._strict = root, strict
        self.is_whole = True
        """False once a fault has been tolerated."""
        self._stamps: dict[Path, _Stamp | None] = {}
        self._fresh_checksums: dict[Path, int] = {}
        self._images: dict[Path, Pixels] = {}
        self._listings: list[tuple[Path, Callable[[str], object], list[str]]] = []

    def label(self, path: Path) -> str:
        """Return what to call a file in a message: its path from the root of the assets."""
        inside = self._root is not None and path != self._root and path.is_relative_to(self._root)
        return (path.relative_to(self._root) if self._root and inside else path).as_posix()

    def read_bytes(self, path: Path) -> bytes:
        """Return the content of a file."""
        stamp = self._watch(path)
        if stamp is None:
            raise AssetError(f"{self.label(path)}: {_describe_absence(path)}")
        check_count(self.label(path), stamp.size, "bytes", MAX_FILE_BYTES)
        fresh = stamp.is_fresh
        try:
            data = path.read_bytes()
        except OSError as error:
            # A lock can be lifted without the file changing, so `changed` must keep trying it.
            self._fresh_checksums[path] = -1
            raise AssetError(f"{self.label(path)} cannot be read: {error.strerror}") from error
        if fresh:
            self._fresh_checksums.setdefault(path, zlib.crc32(data))
        return data

    def read_text(self, path: Path) -> str:
        """Return a text file with "\\n" line ends, whether it is UTF-8, UTF-16 or Windows' Western code."""
        return decode_text(self.read_bytes(path), self.label(path))

    def read_json(self, path: Path) -> object:
        """Return a JSON file as dicts, lists, strings and numbers."""
        return parse_json(self.read_text(path), self.label(path))

    def read_image(self, path: Path) -> Pixels:
        """Return a picture as a read-only array. Asking twice for one path gives the same array."""
        if path not in self._images:
            self._images[path] = decode_image(self.read_bytes(path), self.label(path))
            self._images[path].flags.writeable = False
        return self._images[path]

    def count_pixels(self, path: Path) -> int:
        """Return how many pixels `read_image` would decode, so that a limit can be checked first."""
        return count_pixels(self.read_bytes(path), self.label(path))

    def locate(self, reference: str, beside: Path) -> Path:
        """Return the file that the file `beside` means by `reference`, or raise if there is none.

        Backslashes and the wrong case are forgiven. A path that leads nowhere, such as one from the artist's
        own computer, is tried again without its leading folders, down to the bare name.
        """
        written = reference.replace("\\", "/")
        parts = [part for part in written.split("/") if part]
        if not parts:
            raise AssetError(f"{self.label(beside)} refers to a file, but its name is empty")
        nearby = [beside.parent.joinpath(*parts[start:]) for start in range(len(parts))]
        # A copy that travels with the file wins over an original that only this computer has.
        is_absolute = bool(PureWindowsPath(reference).anchor)
        # Asking after another computer's network share can block for a long time.
        original = [] if written.startswith("//") else [Path(written)]
        for candidate in [*nearby[1:], nearby[0], *original] if is_absolute else nearby:
            if found := self.find(candidate):
                return found
        hint = did_you_mean(parts[-1], _names_in(beside.parent if is_absolute else nearby[0].parent))
        raise AssetError(
            f"{self.label(beside)} refers to {reference!r}, but there is no such file, "
            f"and no {parts[-1]} in {beside.parent}.{hint}"
        )

    def find(self, path: Path) -> Path | None:
        """Return the file at `path`, or the one whose path differs only in case, or None."""
        if self._watch(path):
            return path
        respelt = _respell(path)
        return respelt if respelt and self._watch(respelt) else None

    def names_in(self, folder: Path, keep: Callable[[str], object] = bool) -> list[str]:
        """Return the sorted names in a folder that `keep` accepts. One that comes or goes is a change."""
        names = list(filter(keep, _names_in(folder)))
        self._listings.append((folder, keep, names))
        return list(names)

    def matching(self, pattern: Path) -> dict[str, Path]:
        """Return the files that a path matches, in any case, where * stands for any part of one name.

        Their keys are their paths from the first name that has a *. Hidden files are left out.
        """
        folder = next(each for each in pattern.parents if "*" not in str(each) or os.path.isdir(each))
        start = _respell(folder) or folder
        found = [start]
        for part in pattern.relative_to(folder).parts:
            keep = partial(_matches, "*".join(map(glob.escape, _fold(part).split("*"))))
            found = [parent / name for parent in found for name in self.names_in(parent, keep)]
        return {path.relative_to(start).as_posix(): path for path in found if self._watch(path)}

    def tolerate(self, fault: AssetError, outcome: str) -> None:
        """Warn of a fault that costs only a part of the asset. A strict load raises it instead."""
        if self._strict:
            raise fault
        self.is_whole = False
        _log.warning("%s: %s", outcome, fault)

    def changed(self) -> bool:
        """Say whether any file that was read or looked for has been saved, made or deleted since."""
        return any(self._has_changed(path, stamp) for path, stamp in self._stamps.items()) or any(
            list(filter(keep, _names_in(folder))) != names for folder, keep, names in self._listings
        )

    def release(self) -> None:
        """Free the decoded pictures once the load is over."""
        self._images.clear()

    def _watch(self, path: Path) -> _Stamp | None:
        # The first stamp is kept, and taken before reading, so a save during the load shows as a change.
        stamp = _stamp(path)
        self._stamps.setdefault(path, stamp)
        return stamp

    def _has_changed(self, path: Path, stamp: _Stamp | None) -> bool:
        if _stamp(path) != stamp:
            return True
        if stamp is None or path not in self._fresh_checksums:
            return False
        settled = not stamp.is_fresh
        try:
            differs = zlib.crc32(path.read_bytes()) != self._fresh_checksums[path]
        except OSError:
            return False
        if settled and not differs:
            del self._fresh_checksums[path]
        return differs


def decode_text(data: bytes, name: str) -> str:
    """Return the text of the file `name`, with "\\n" line ends and without a byte order mark or padding."""
    import chardet

    length = len(data.rstrip(_PADDING.encode("ascii")))
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=max(length, 1))["encoding"]
    try:
        text = data.decode(str(encoding))
    except (UnicodeDecodeError, LookupError) as error:  # Binary data has the encoding None.
        raise AssetError(
            f"{name} is cut off or is not text. Save it as UTF-8 with a byte order mark."
        ) from error
    return text.lstrip("\ufeff").rstrip(_PADDING).replace("\r\n", "\n").replace("\r", "\n")


def parse_json(
    text: str, name: str, make_object: Callable[[list[tuple[str, object]]], object] = dict
) -> object:
    """Parse the text of the file `name`. `make_object` makes each object from its keys and values."""
    if not text.strip():
        raise AssetError(f"{name} is empty")
    try:
        return json.loads(text, strict=False, object_pairs_hook=make_object)
    except json.JSONDecodeError as error:
        cut_off = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the file is cut off" if cut_off else f"not valid JSON ({error.msg})"
        raise AssetError(f"{name}: line {error.lineno}, column {error.colno}: {cause}") from error
    except (ValueError, RecursionError) as error:
        raise AssetError(f"{name}: a value is too long or too deeply nested") from error


def _stamp(path: Path) -> _Stamp | None:
    """Return the stamp of an ordinary file, or None: reading a pipe or a device might never end."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    if not stat.S_ISREG(status.st_mode):
        return None
    return _Stamp(status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def _fold(name: str) -> str:
    """Drop the differences that Windows and macOS ignore: case, and how an accent is encoded."""
    return normalize("NFC", name).casefold()


def _matches(pattern: str, name: str) -> bool:
    return not name.startswith(".") and fnmatchcase(_fold(name), pattern)


def _respell(path: Path) -> Path | None:
    """Return `path` as the disk spells it, or None if nothing is there under any spelling."""
    found = Path()
    for part in path.parts:
        if not os.path.exists(found / part):
            spellings = [name for name in _names_in(found) if _fold(name) == _fold(part)]
            if not spellings:
                return None
            part = spellings[0]
        found /= part
    return found


def _describe_absence(path: Path) -> str:
    if os.path.isdir(path):
        return "this is a folder, not a file"
    if not os.path.isdir(path.parent):
        return f"no such file, for there is no folder {path.parent}"
    return f"no such file in {path.parent}.{did_you_mean(path.name, _names_in(path.parent))}"
