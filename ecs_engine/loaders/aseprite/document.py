"""What an Aseprite file holds, with its pixels still compressed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ecs_engine.loaders.sheet import Pixels, Rect


@dataclass(slots=True)
class DocumentLayer:
    index: int
    name: str
    visible: bool
    is_background: bool
    is_group: bool
    blend_mode: int
    opacity: int
    tileset: int | None
    children: list["DocumentLayer"] = field(default_factory=list)


class TileBits(NamedTuple):
    """How a tilemap packs each tile: the bytes it takes, and a bit mask for each of its parts."""

    size: int
    number: int
    flip_x: int
    flip_y: int
    flip_diagonal: int


class Raster(NamedTuple):
    """Rows of pixels or of tiles, as the file stores them."""

    width: int
    height: int
    data: memoryview
    compressed: bool = True
    tile_bits: TileBits | None = None


@dataclass(slots=True)
class Cel:
    """What one layer shows on one frame."""

    x: int
    y: int
    opacity: int
    z_index: int
    raster: Raster
    text: str = ""


class Tileset(NamedTuple):
    name: str
    tile_width: int
    tile_height: int
    strip: Raster | None
    """Every tile, one below another, or None if they are kept in another file."""


@dataclass(slots=True)
class DocumentFrame:
    milliseconds: int
    palette: Pixels
    """256 colours. A frame shares the array of the frame before it unless it changes a colour."""
    cels: dict[int, Cel] = field(default_factory=dict)
    """By layer index."""


class DocumentTag(NamedTuple):
    name: str
    first: int
    last: int
    direction: int
    repeat: int


class DocumentSlice(NamedTuple):
    name: str
    keys: list[tuple[int, Rect, tuple[int, int] | None, Rect | None]]
    """The first frame, the bounds, the pivot and the nine-patch centre of each key."""


@dataclass(slots=True)
class Document:
    name: str
    width: int
    height: int
    bytes_per_pixel: int
    """4 for RGBA, 2 for grey and alpha, 1 for an index into the palette."""
    transparent_index: int
    composes_groups: bool
    """Each group is flattened by itself, then blended with its own mode and opacity."""
    layers: list[DocumentLayer] = field(default_factory=list)
    """Every layer, bottom first, with a group before its children."""
    top_level: list[DocumentLayer] = field(default_factory=list)
    frames: list[DocumentFrame] = field(default_factory=list)
    tilesets: dict[int, Tileset] = field(default_factory=dict)
    tags: list[DocumentTag] = field(default_factory=list)
    slices: list[DocumentSlice] = field(default_factory=list)
