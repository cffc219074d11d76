"""One of the files that make up a map, and the images and other files that it refers to."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders import limits
from ecs_engine.loaders.files import Files, parse_json
from ecs_engine.loaders.images import decode_image
from ecs_engine.loaders.limits import Allowance
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.tmx import read_xml
from ecs_engine.loaders.tilemap import Color


@dataclass(slots=True)
class Load:
    """What the files of one map share while it is read."""

    files: Files
    cells: Allowance = field(default_factory=lambda: Allowance(limits.MAX_MAP_CELLS, "cells a map"))
    tiles: Allowance = field(default_factory=lambda: Allowance(limits.MAX_TILES, "tiles in a map's tilesets"))
    pixels: Allowance = field(default_factory=lambda: Allowance(limits.MAX_MAP_PIXELS, "pixels of images"))
    parts: Allowance = field(default_factory=lambda: Allowance(limits.MAX_PARTS, "points and properties"))
    images: dict[tuple[Path | str, Color | None], Pixels] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Source:
    """A map, tileset or template file. The paths written in it start from its folder."""

    path: Path
    load: Load

    @property
    def label(self) -> str:
        return self.load.files.label(self.path)

    def read(self, kind: str) -> schema.Node:
        """The file's root, which must be a `kind`. The content decides between XML and JSON, not the name."""
        text = self.load.files.read_text(self.path)
        root = read_xml(text, self.label) if text.lstrip().startswith("<") else parse_json(text, self.label)
        if not isinstance(root, dict):
            raise AssetError(f"{self.label} is not a Tiled {kind}")
        if root.get("type", kind) != kind:
            raise AssetError(f"{self.label} is not a Tiled {kind}: it holds a {root['type']!r:.40}")
        return root

    def follow(self, reference: str, where: str) -> "Source":
        """The file that this one refers to."""
        try:
            return Source(self.load.files.locate(reference, self.path), self.load)
        except AssetError as error:
            raise AssetError(f"{where}: {str(error).replace(self.label, 'it', 1)}") from None

    def asset_name(self, reference: str) -> str:
        """The name under which Assets finds a file that this one refers to."""
        if not reference:
            return ""
        path = os.path.join(os.path.dirname(self.label), reference.replace("\\", "/"))
        return Path(os.path.normpath(path)).as_posix()

    def image(self, element: schema.WithImage, where: str) -> Pixels | None:
        """An element's picture, from a file or embedded, with its transparent colour cleared."""
        embedded = element.image.partition(",")[2] if element.image.startswith("data:") else element.imagedata
        if not embedded and not element.image:
            return None
        origin = embedded or self.follow(element.image, where).path
        clear = read_color(element.transparentcolor, f"{where}: transparent colour")
        if (origin, clear) not in self.load.images:
            pixels = (
                self.load.files.read_image(origin) if isinstance(origin, Path) else _unpack(origin, where)
            )
            self.load.pixels.spend(pixels.shape[0] * pixels.shape[1], where)
            if clear is not None:
                pixels = np.where(
                    (pixels[..., :3] == clear[:3]).all(axis=2, keepdims=True), np.uint8(0), pixels
                )
            pixels.flags.writeable = False
            self.load.images[origin, clear] = pixels
        return self.load.images[origin, clear]


def read_color(text: str, where: str) -> Color | None:
    """Tiled's #RRGGBB or #AARRGGBB as red, green, blue and alpha, or None if it is unset."""
    digits = text.strip().removeprefix("#")
    if not digits:
        return None
    try:
        alpha, red, green, blue = bytes.fromhex(digits if len(digits) == 8 else f"ff{digits}")
    except ValueError:
        raise AssetError(f"{where} is {text!r:.40}, but a colour is #RRGGBB or #AARRGGBB") from None
    return red, green, blue, alpha


def _unpack(text: str, where: str) -> Pixels:
    try:
        data = base64.b64decode(text)
    except ValueError as error:
        raise AssetError(f"{where}: its embedded image is damaged ({error})") from None
    return decode_image(data, f"{where}: its embedded image")
