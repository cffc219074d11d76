"""Files that an art tool writes, as opposed to a .sheet.toml that a person writes."""

from pathlib import Path

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.sheet import Pixels, Rect
from ecs_engine.loaders.sheets.atlas import read_atlas
from ecs_engine.loaders.sheets.draft import Draft, IsMap, plain_frame


def _read_aseprite(path: Path, files: Files) -> Draft:
    from ecs_engine.loaders.sheets.native import read_aseprite

    return read_aseprite(path, files)


READERS = {".json": read_atlas, ".aseprite": _read_aseprite, ".ase": _read_aseprite}
"""By extension. Any other file is taken for an image."""

_OTHER_FORMATS = {
    ".tps": "a TexturePacker project. Publish it as JSON",
    ".plist": "an atlas in a format that cannot be read. Export it as JSON",
    ".atlas": "an atlas in a format that cannot be read. Export it as JSON",
    ".xml": "an atlas in a format that cannot be read. Export it as JSON",
}


def read_export(path: Path, files: Files) -> Draft:
    """Read a JSON atlas, an Aseprite file, or an image as a sheet of one frame."""
    extension = path.suffix.lower()
    if extension in READERS:
        return READERS[extension](path, files)
    page = read_page(path, files)
    return Draft(files.label(path), [page], [plain_frame(Rect(0, 0, page.shape[1], page.shape[0]))])


def read_page(path: Path, files: Files) -> Pixels:
    """Read an image, or say what else the file is."""
    extension = path.suffix.lower()
    if extension in (".tmx", ".tmj"):
        raise IsMap(files.label(path))
    if extension in _OTHER_FORMATS:
        raise AssetError(f"{files.label(path)} is {_OTHER_FORMATS[extension]}.")
    return files.read_image(path)
