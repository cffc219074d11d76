"""Files that an art tool writes, as opposed to a .sheet.toml that a person writes."""

from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.sheets.draft import Draft, IsMap, one_frame
from ecs_engine.loaders.sheets.numbered import is_pattern, read_pattern

_OTHER_FORMATS = {
    ".tps": "a TexturePacker project. Publish it as JSON",
    ".plist": "an atlas in a format that cannot be read. Export it as JSON",
}


def read_export(path: Path, files: Files) -> Draft | None:
    """Read a file that has frames of its own, or return None if its extension says that it has not."""
    if is_pattern(path):
        return read_pattern(path, files)
    # Each reader is imported only by the games that need it.
    match path.suffix.lower():
        case ".json":
            from ecs_engine.loaders.sheets.atlas import read_atlas

            return read_atlas(path, files)
        case ".aseprite" | ".ase":
            from ecs_engine.loaders.sheets.native import read_aseprite

            return read_aseprite(path, files)
        case ".xml":
            from ecs_engine.loaders.sheets.starling import read_starling

            return read_starling(path, files)
        case ".atlas":
            from ecs_engine.loaders.sheets.libgdx import read_libgdx

            return read_libgdx(path, files)
        case ".gif":
            from ecs_engine.loaders.sheets.gif import read_gif

            return read_gif(path, files)
    return None


def read_art(path: Path, files: Files) -> Draft:
    """Read a file that has frames of its own, or an image as a sheet of one frame."""
    return read_export(path, files) or one_frame(files.label(path), read_page(path, files))


def read_page(path: Path, files: Files) -> Pixels:
    """Read an image, or say what else the file is."""
    extension = path.suffix.lower()
    if extension in (".tmx", ".tmj", ".ldtk"):
        raise IsMap(files.label(path))
    if extension in _OTHER_FORMATS:
        raise AssetError(f"{files.label(path)} is {_OTHER_FORMATS[extension]}.")
    return files.read_image(path)
