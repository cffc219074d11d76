"""Chooses the reader of a map or a world by its name. Each is imported when it is first needed."""

import re
from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.map_layout import MapLayout
from ecs_engine.loaders.tilemap import Tilemap

_LDTK = re.compile(r"(.*?\.ldtk)(?:#([^#]*))?", re.IGNORECASE)


def load_map(name: str, path: Path, files: Files) -> Tilemap:
    """Read a Tiled map, or a level of an LDtk project."""
    if project := _ldtk_project(name, path, files):
        from ecs_engine.loaders.ldtk.levels import load_level

        return load_level(name, *project, files)
    if path.suffix.lower() == ".ldtkl":
        raise AssetError(
            f'{files.label(path)} is a part of an LDtk project. Load "project.ldtk#{path.stem}".'
        )
    if path.suffix.lower() == ".world":
        raise AssetError(f"{files.label(path)} is a world of several maps. Give it to a TileWorld.")
    from ecs_engine.loaders.tiled.maps import load_tilemap

    return load_tilemap(name, path, files)


def load_layout(name: str, path: Path, files: Files) -> MapLayout:
    """Read a Tiled .world file, or a world of an LDtk project."""
    if project := _ldtk_project(name, path, files):
        from ecs_engine.loaders.ldtk.project import load_world

        return load_world(name, *project, files)
    from ecs_engine.loaders.tiled.worlds import load_world as load_tiled_world

    return load_tiled_world(name, path, files)


def _ldtk_project(name: str, path: Path, files: Files) -> tuple[Path, str] | None:
    """The project's file, and the part of the name after its "#"."""
    match = _LDTK.fullmatch(name.replace("\\", "/"))
    if match is None:
        return None
    if match[2] is not None:
        path = Path(path.as_posix().rpartition("#")[0])
    return files.find(path) or path, match[2] or ""
