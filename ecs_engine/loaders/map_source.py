"""One of the files that make up a map, and the pictures and other files that it refers to."""

import hashlib
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from weakref import WeakValueDictionary

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders import limits
from ecs_engine.loaders.files import Files
from ecs_engine.loaders.images import count_pixels, decode_image, with_color_key
from ecs_engine.loaders.limits import Allowance
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tilemap import Color

_in_use: WeakValueDictionary[tuple[bytes, Color | None], Pixels] = WeakValueDictionary()
"""Pictures by the digest of their file, so that the levels of a world share one texture for a tileset."""


class MissingFile(AssetError):
    """A file that a map refers to is not there."""


@dataclass(slots=True)
class Load:
    """What the files of one map share while it is read."""

    files: Files
    cells: Allowance = field(default_factory=lambda: Allowance(limits.MAX_MAP_CELLS, "cells a map"))
    tiles: Allowance = field(default_factory=lambda: Allowance(limits.MAX_TILES, "tiles in a map's tilesets"))
    pixels: Allowance = field(default_factory=lambda: Allowance(limits.MAX_MAP_PIXELS, "pixels of images"))
    parts: Allowance = field(default_factory=lambda: Allowance(limits.MAX_PARTS, "points and properties"))
    images: dict[tuple[Path | bytes, Color | None], Pixels] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class MapSource:
    """A file of a map. The paths written in it start from its folder."""

    path: Path
    load: Load

    @property
    def label(self) -> str:
        return self.load.files.label(self.path)

    def follow(self, reference: str, where: str) -> Self:
        """The file that this one refers to."""
        try:
            return replace(self, path=self.load.files.locate(reference, self.path))
        except AssetError as error:
            raise MissingFile(f"{where}: {str(error).replace(self.label, 'it', 1)}") from None

    def asset_name(self, reference: str) -> str:
        """The name under which Assets finds a file that this one refers to."""
        if not reference:
            return ""
        path = os.path.join(os.path.dirname(self.label), reference.replace("\\", "/"))
        return Path(os.path.normpath(path)).as_posix()

    def picture(self, reference: str | bytes, where: str, clear: Color | None = None) -> Pixels:
        """The picture in the file that `reference` names or is, with the colour `clear` made transparent."""
        load = self.load
        origin = reference if isinstance(reference, bytes) else self.follow(reference, where).path
        if (origin, clear) not in load.images:
            if isinstance(origin, Path):
                data, name = load.files.read_bytes(origin), load.files.label(origin)
            else:
                data, name = origin, f"{where}: its embedded image"
            key = hashlib.sha256(data).digest(), clear
            if (pixels := _in_use.get(key)) is None:
                pixels = _in_use[key] = _decode(data, name, clear, load.pixels, where)
            else:
                load.pixels.spend(pixels.shape[0] * pixels.shape[1], where)
            load.images[origin, clear] = pixels
        return load.images[origin, clear]


def read_color(text: str, where: str) -> Color | None:
    """#RRGGBB or #AARRGGBB as red, green, blue and alpha, or None if it is unset."""
    digits = text.strip().removeprefix("#")
    if not digits:
        return None
    try:
        alpha, red, green, blue = bytes.fromhex(digits if len(digits) == 8 else f"ff{digits}")
    except ValueError:
        raise AssetError(f"{where} is {text!r:.40}, but a colour is #RRGGBB or #AARRGGBB") from None
    return red, green, blue, alpha


def schema_error(error: Exception, where: str, node: object = None) -> AssetError:
    """Reword msgspec's complaint about an element. Given the element as `node`, it quotes the bad value."""
    problem, _, path = str(error).partition(" - at `$")
    problem = problem.replace("Object missing required field", "it has no").replace("`", "")
    path = path.strip(".`")
    if isinstance(node, dict) and path.isidentifier():
        path = f"{path} is {node.get(path)!r:.40}"
    return AssetError(": ".join(filter(None, [where, path, problem[:1].lower() + problem[1:200]])))


def _decode(data: bytes, name: str, clear: Color | None, allowance: Allowance, where: str) -> Pixels:
    """An image, or the first frame of an Aseprite file."""
    if name.lower().endswith((".aseprite", ".ase")):
        from ecs_engine.loaders.aseprite.flatten import Flattener
        from ecs_engine.loaders.aseprite.parse import parse_document

        document = parse_document(data, name)
        allowance.spend(document.width * document.height, where)
        pixels = np.zeros((document.height, document.width, 4), np.uint8)
        Flattener(document).paint(0, pixels)
    else:
        allowance.spend(count_pixels(data, name), where)
        pixels = decode_image(data, name)
    if clear is not None:
        pixels = with_color_key(pixels, clear[:3])
    pixels.flags.writeable = False
    return pixels
