"""Sprite sheets, from any supported file or from memory."""

from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.limits import check_image_size
from ecs_engine.loaders.sheet import Sheet
from ecs_engine.loaders.sheets.description import describe_pixels, read_description
from ecs_engine.loaders.sheets.draft import IsMap
from ecs_engine.loaders.sheets.exports import read_art
from ecs_engine.loaders.sheets.values import Value

__all__ = ["load_sheet", "make_sheet"]


def load_sheet(name: str, path: Path, files: Files) -> Sheet:
    """Read a sheet in the format that its extension names."""
    if path.suffix.lower() == ".toml":
        return read_description(path, files).finish(name)
    if ".ldtk#" not in name.lower():
        with suppress(IsMap):
            return read_art(path, files).finish(name)
    from ecs_engine.loaders.map_sheet import load_tile_sheet

    return load_tile_sheet(name, path, files)


def make_sheet(pixels: ArrayLike, name: str = "sheet", **description: object) -> Sheet:
    """Make a sheet from an RGBA array and the keys of a .sheet.toml: `grid`, `pivot`, `clips` and so on.

    The array is copied. Pass the result to `Assets.add_sheet` to give it to sprites.
    """
    page = np.array(pixels, order="C")
    if page.dtype != np.uint8 or page.ndim != 3 or page.shape[2] != 4:
        raise AssetError(
            f"{name}: the pixels must be uint8 of shape (height, width, 4), not {page.dtype} of {page.shape}"
        )
    check_image_size(name, page.shape[1], page.shape[0])
    return describe_pixels(page, Value(description, name)).finish(name)
