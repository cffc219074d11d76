"""The game's files, loaded by name, kept, and loaded again when they are saved."""

import logging
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar, cast

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import Frame, Pixels, Rect, Sheet

if TYPE_CHECKING:
    import pygame

    from ecs_engine.geometry.navmesh.mesh import NavMesh
    from ecs_engine.graphics.picture import Picture
    from ecs_engine.loaders.map_layout import MapLayout
    from ecs_engine.loaders.tilemap import Tilemap

T = TypeVar("T")

_log = logging.getLogger("ecs_engine.assets")


@dataclass(slots=True)
class _Entry:
    """The last good version of an asset, and the files of the last attempt to read it."""

    value: object
    read: Callable[[Path, Files], object]
    files: Files
    is_whole: bool = True
    """Whether the version was read without a fault. If so, a damaged one never replaces it."""


class Assets:
    """Loads files from under `root`, each once. Every failure is an AssetError.

    A relative root is taken from the working folder of this moment, or from the bundle in a frozen game.
    """

    def __init__(self, root: str | os.PathLike[str] = ".") -> None:
        self.root = _absolute_root(Path(root))
        self.version = 0
        """A counter that rises whenever a loaded asset is replaced."""
        self._entries: dict[tuple[object, str], _Entry] = {}
        self._pictures: dict[str, Picture] = {}

    def __repr__(self) -> str:
        return f"Assets({str(self.root)!r})"

    def sheet(self, name: str) -> Sheet:
        """Return a sprite sheet: an image, a .sheet.toml, an Aseprite file, an atlas or a pattern."""

        def read(path: Path, files: Files) -> Sheet:
            from ecs_engine.loaders.sheets import load_sheet

            return load_sheet(os.fspath(name), path, files)

        return self._get("sheet", name, read)

    def tilemap(self, name: str) -> "Tilemap":
        """Return a Tiled map, or a level of an LDtk project, as in "world.ldtk#Level_0"."""

        def read(path: Path, files: Files) -> "Tilemap":
            from ecs_engine.loaders.maps import load_map

            return load_map(os.fspath(name), path, files)

        return self._get("tilemap", name, read)

    def tileworld(self, name: str) -> "MapLayout":
        """Return where the levels of a Tiled .world file, or of an LDtk world, lie."""

        def read(path: Path, files: Files) -> "MapLayout":
            from ecs_engine.loaders.maps import load_layout

            return load_layout(os.fspath(name), path, files)

        return self._get("tileworld", name, read)

    def navmesh(self, name: str, *, up: Literal["y", "z"] | None = None, scale: float = 1) -> "NavMesh":
        """Return the floor in an OBJ file, at `scale` pixels a unit. Without `up`, its faces tell."""
        from ecs_engine.geometry.navmesh.mesh import Origin
        from ecs_engine.loaders.obj import ObjReader

        return self.load(name, ObjReader(Origin(str(name), up, scale)))

    def load(self, name: str, reader: Callable[[Path, Files], T]) -> T:
        """Return `reader(path, files)`, kept and reloaded like a sheet.

        The result is kept under the name and the reader together, so pass the same function each time. What
        the reader reads through `files` is watched.
        """
        return self._get(reader, name, reader)

    def add_sheet(self, name: str, sheet: Sheet) -> Callable[[], None]:
        """Name a sheet made in memory, over any of that name. Returns a function that undoes this."""
        if not isinstance(sheet, Sheet):
            raise AssetError(f"{name} must be a Sheet, not {type(sheet).__name__}. Make one with make_sheet.")
        key = "sheet", name
        entry, covered = _Entry(sheet, lambda path, files: sheet, Files()), self._entries.get(key)
        self._entries[key] = entry
        self.version += covered is not None

        def undo() -> None:
            if self._entries.get(key) is entry:
                del self._entries[key]
                if covered:
                    self._entries[key] = covered
                self.version += 1

        return undo

    def add_picture(self, name: str, source: "tuple[int, int] | Pixels | pygame.Surface") -> "Picture":
        """Name a picture that can be written to, over any picture or sheet of that name.

        `source` is a (width, height) for a clear one, or what to copy. To a Sprite it is a sheet of one
        frame, with the pivot in the middle.
        """
        from ecs_engine.graphics.picture import new_picture

        picture = self._pictures[name] = new_picture(name, source)
        width, height = picture.size
        frame = Frame(
            page=0, rect=Rect(0, 0, width, height), size=picture.size, pivot=(width / 2, height / 2)
        )
        self.add_sheet(name, Sheet(name, (picture.pixels,), (frame,)))
        return picture

    def picture(self, name: str) -> "Picture":
        """Return the picture that `add_picture` gave this name."""
        if name not in self._pictures:
            raise AssetError(
                f"there is no picture {name!r}: make it with add_picture.{did_you_mean(name, self._pictures)}"
            )
        return self._pictures[name]

    def reload_changed(self) -> list[str]:
        """Load again whatever has been saved since it was read, and return those names. Never raises.

        A version that cannot be read is logged once as a warning, and the last good one stays.
        """
        changed = [(name, entry) for (_, name), entry in self._entries.items() if entry.files.changed()]
        return list(dict.fromkeys([name for name, entry in changed if self._reload(name, entry)]))

    def _get(self, kind: object, name: str, read: Callable[[Path, Files], T]) -> T:
        if not isinstance(name, str | os.PathLike) or not name:
            raise AssetError(f"an asset is named by its path under {self.root}, not by {name!r}")
        key = kind, os.fspath(name)
        if key not in self._entries:
            files = Files(self.root)
            value = self._read(key[1], read, files)
            self._entries[key] = _Entry(value, read, files, files.is_whole)
        return cast(T, self._entries[key].value)

    def _reload(self, name: str, entry: _Entry) -> bool:
        entry.files = Files(self.root, strict=entry.is_whole)
        try:
            entry.value = self._read(name, entry.read, entry.files)
        except Exception as error:  # A game's own reader may raise anything at a half-written file.
            _log.warning("Keeping the last good version of %s: %s", name, error)
            return False
        entry.is_whole = entry.files.is_whole
        self.version += 1
        return True

    def _read(self, name: str, read: Callable[[Path, Files], T], files: Files) -> T:
        path = self.root / name.replace("\\", "/")
        try:
            return read(files.find(path) or path, files)
        finally:
            files.release()


def _absolute_root(root: Path) -> Path:
    bundle = getattr(sys, "_MEIPASS", None)
    if bundle is not None and Path(bundle, root).is_dir():
        return Path(bundle, root)
    return root.absolute()
