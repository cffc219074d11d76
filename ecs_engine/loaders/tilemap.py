"""A loaded tile map: tilesets, layers and objects, +y up, with the map's lower left corner at the origin."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.geometry.angles import direction
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tile_grid import Cell, Floats, Point, TileGrid

# A gid is a tile's number within one map, 0 for no tile, with Tiled's flags in its top four bits.
FLIP_X = 0x8000_0000
FLIP_Y = 0x4000_0000
FLIP_DIAGONAL = 0x2000_0000  # on a hexagonal map, a turn of 60 degrees clockwise instead
TURN_120 = 0x1000_0000  # hexagonal maps only
WITHOUT_FLAGS = 0x0FFF_FFFF

# Cells along a chunk's side: a screen shows a handful of chunks, and one is quick to rebuild after an edit.
CHUNK = 32
# Sides of the polygon that stands for an ellipse: within 2% of the radius everywhere.
ELLIPSE_SIDES = 16

Color = tuple[int, int, int, int]
Gids = NDArray[np.uint32]

STACKED = np.dtype(
    [("column", "i8"), ("row", "i8"), ("offset", "f4", 2), ("gid", "u4"), ("alpha", "u1"), ("order", "i4")]
)
"""A tile drawn for a cell, at `offset` from its lower left corner. Those of higher `order` are in front."""
Stacks = NDArray[np.void]
NO_TILES: Stacks = np.zeros(0, STACKED)

Property: TypeAlias = "bool | int | float | str | Color | Sequence[Property] | Mapping[str, Property] | None"
Properties: TypeAlias = Mapping[str, Property]
ObjectShape = Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text", "tile"]


class MapPoint(NamedTuple):
    """A property that is a position on the map. The function that spawns an object gets it in the world."""

    x: float
    y: float


@dataclass(frozen=True, slots=True, kw_only=True)
class MapText:
    """What a text object says, and how Tiled sets it."""

    text: str
    font: str
    size: int
    color: Color
    wrap: bool
    bold: bool
    italic: bool
    underline: bool
    strikeout: bool
    kerning: bool
    align_x: str
    align_y: str


@dataclass(frozen=True, slots=True, kw_only=True)
class MapObject:
    """An object of an object layer, or a collision shape of a tile, with its template and tile merged in.

    `x, y` is the middle of anything with a width and height, and the origin of a point, polygon or polyline.
    `points` are relative to it and come before `rotation`, which is counter-clockwise degrees around it.
    """

    id: int = 0
    name: str = ""
    class_name: str = ""
    shape: ObjectShape
    x: float
    y: float
    width: float
    height: float
    rotation: float = 0.0
    points: tuple[Point, ...] = ()
    visible: bool = True
    opacity: float = 1.0
    properties: Properties = field(default_factory=dict)
    layer: str = ""
    gid: int = 0
    text: MapText | None = None
    # Saves hold a checksum of an object's repr, so later fields stay out of it.
    iid: str = field(default="", repr=False)
    tags: tuple[str, ...] = field(default=(), repr=False)

    @property
    def outline(self) -> tuple[Point, ...]:
        """The positions of the corners, rotated: a polyline's path, or the polygon around any other shape."""
        cos, sin = direction(self.rotation)
        points = self.points or box_outline(self.shape, self.width, self.height)
        return tuple((self.x + x * cos - y * sin, self.y + x * sin + y * cos) for x, y in points)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Tile:
    """One tile of a tileset. Its `shapes` are placed from the lower left corner of its picture."""

    id: int
    image: Pixels = field(repr=False)
    rect: tuple[int, int, int, int]
    """The tile's part of `image`: left, top, width and height."""
    class_name: str = ""
    properties: Properties = field(default_factory=dict)
    shapes: tuple[MapObject, ...] = ()
    frames: tuple[tuple[int, float], ...] = ()
    """The animation: the id of a tile in the same tileset, and its seconds."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Tileset:
    """Tiles by id. A tile's gid is `first_gid` plus its id."""

    name: str = ""
    class_name: str = ""
    first_gid: int
    tiles: Mapping[int, Tile] = field(repr=False)
    properties: Properties = field(default_factory=dict)
    offset: Point = (0.0, 0.0)
    object_alignment: str = "unspecified"
    fits_grid: bool = False
    keeps_aspect: bool = False
    scale: Point | None = None
    """The scale at which its tiles are drawn in the middle of an object, if they are not fitted to it."""
    missing: Mapping[int | None, str] = field(default_factory=dict, repr=False)
    """The error for each tile that is left out since its picture is missing. None stands for every id."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Layer:
    """What every layer has, combined with the groups that it is in."""

    id: int = 0
    name: str = ""
    class_name: str = ""
    groups: tuple[str, ...] = ()
    visible: bool = True
    opacity: float = 1.0
    tint: Color = (255, 255, 255, 255)
    offset: Point = (0.0, 0.0)
    parallax: Point = (1.0, 1.0)
    properties: Properties = field(default_factory=dict)

    @property
    def path(self) -> str:
        """The name with its groups in front, such as "cave/walls"."""
        return "/".join((*self.groups, self.name))


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class TileLayer(Layer):
    """Gids in read-only blocks of CHUNK x CHUNK, indexed `[row, column]`. Empty blocks are left out."""

    grid: TileGrid = field(repr=False)
    """The map's own grid, except in LDtk, where each layer has its own size of cell."""
    chunks: Mapping[Cell, Gids] = field(repr=False)
    stacks: Mapping[Cell, Stacks] | None = field(default=None, repr=False)
    """If given, the STACKED tiles of each chunk, which are drawn in place of the unedited cells."""
    tile_count: int
    used_gids: frozenset[int] = field(repr=False)

    def gid(self, cell: Cell) -> int:
        """What the file has in a cell, flags included, or 0."""
        chunk = self.chunks.get(chunk_of(cell))
        return 0 if chunk is None else int(chunk[cell[1] % CHUNK, cell[0] % CHUNK])


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ObjectLayer(Layer):
    """Objects in file order, whose positions include `offset`, and their indices in painting order."""

    objects: tuple[MapObject, ...] = field(repr=False)
    draw_order: tuple[int, ...] = field(repr=False)
    is_scenery: bool = False
    """Whether the objects only stand for scaled tiles, and so are not among the map's `objects`."""


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class ImageLayer(Layer):
    """One picture, whose top left corner is `offset` from the map's."""

    image: Pixels | None = field(repr=False)
    repeat_x: bool = False
    repeat_y: bool = False
    scale: Point = (1.0, 1.0)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Tilemap:
    """A Tiled map or an LDtk level. Every world that uses the file shares it, so it never changes."""

    name: str
    class_name: str = ""
    grid: TileGrid
    infinite: bool = False
    background: Color | None
    fills_screen: bool = True
    """Whether the background colour reaches beyond the map."""
    parallax_origin: Point
    properties: Properties
    tilesets: tuple[Tileset, ...] = field(repr=False)
    layers: tuple[Layer, ...] = field(repr=False)
    """Back to front, with groups flattened."""
    neighbours: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """The names of the LDtk levels that touch this one, by direction."""
    references: Mapping[int, str] = field(default_factory=dict, repr=False)
    """The name of the LDtk level that holds each object to which a property here refers, by its id."""
    written_objects: tuple[MapObject, ...] = field(default=(), repr=False)
    """If classes have given `objects` defaults, the objects without them: saves know an object by these."""

    @property
    def tile_layers(self) -> list[TileLayer]:
        """The tile layers, back to front."""
        return [layer for layer in self.layers if isinstance(layer, TileLayer)]

    @property
    def objects(self) -> list[MapObject]:
        """The objects of every object layer, hidden ones included."""
        layers = (layer for layer in self.layers if isinstance(layer, ObjectLayer) and not layer.is_scenery)
        return [item for layer in layers for item in layer.objects]

    def layer(self, name: str) -> Layer:
        """The layer with this path, or else the first with this name."""
        found = [layer for layer in self.layers if layer.path == name]
        found = found or [layer for layer in self.layers if layer.name == name]
        if not found:
            known = [layer.path for layer in self.layers]
            listed = ", ".join(known) or "none"
            raise AssetError(
                f"{self.name} has no layer {name!r}; it has: {listed}.{did_you_mean(name, known)}"
            )
        return found[0]

    def layers_named(self, name: str) -> list[Layer]:
        """Every layer with this name or path, and those in a group of that path."""
        return [each for each in self.layers if name == each.name or f"{each.path}/".startswith(f"{name}/")]

    def find_object(self, key: int | str) -> MapObject:
        """The object with this id, such as an object property holds, or the first with this name or iid."""
        objects = self.objects
        for item in objects:
            if key in (item.id, item.name, item.iid or None):
                return item
        hint = did_you_mean(str(key), [item.name for item in objects])
        raise AssetError(f"{self.name} has no object {key!r}.{hint}")

    def tileset(self, gid: int) -> Tileset:
        """The tileset that holds a gid's tile."""
        tileset = find_tileset(self.tilesets, gid)
        if tileset is None:
            raise AssetError(f"{self.name}: {no_such_gid(self.tilesets, gid)}")
        return tileset

    def tile(self, gid: int) -> Tile:
        """The tile that a gid shows, whatever its flags."""
        tileset = self.tileset(gid)
        return tileset.tiles[(gid & WITHOUT_FLAGS) - tileset.first_gid]

    def gid(
        self, class_name: str, *, flip_x: bool = False, flip_y: bool = False, flip_diagonal: bool = False
    ) -> int:
        """The gid of the first tile of a class. Unlike a number, it stays right when tilesets change."""
        known = set()
        for tileset in self.tilesets:
            for tile in tileset.tiles.values():
                gid = tileset.first_gid + tile.id
                # An image that has grown since the map was saved runs into the next tileset's gids.
                if tile.class_name == class_name and find_tileset(self.tilesets, gid) is tileset:
                    return gid | FLIP_X * flip_x | FLIP_Y * flip_y | FLIP_DIAGONAL * flip_diagonal
                known.add(tile.class_name)
        raise AssetError(f"{self.name} has no tile of class {class_name!r}.{did_you_mean(class_name, known)}")

    def placement(self, gid: int, item: MapObject | None = None, *, frame: Tile | None = None) -> Floats:
        """The 2 x 3 matrix that flips, scales and offsets a tile's picture and shapes as Tiled does.

        It takes pixels from the picture's lower left corner to pixels from a cell's lower left corner or, for
        the tile object `item`, to positions on the map. `frame` is the tile that an animation shows instead.
        """
        tileset, tile = self.tileset(gid), self.tile(gid)
        if item is not None:
            box = np.array([item.width, item.height])
        elif tileset.fits_grid:
            box = np.array([self.grid.tile_width, self.grid.tile_height])
        else:
            box = np.array(tile.rect[2:])
        size = np.array((frame or tile).rect[2:])
        scale = np.full(2, min(box / size)) if tileset.keeps_aspect else box / size
        scale = scale if tileset.scale is None else np.array(tileset.scale)
        linear = np.diag(scale * (-1 if gid & FLIP_X else 1, -1 if gid & FLIP_Y else 1))
        middle = box / 2
        if self.grid.orientation == "hexagonal":
            linear = _turn(-60 * bool(gid & FLIP_DIAGONAL) - 120 * bool(gid & TURN_120)) @ linear
        elif gid & FLIP_DIAGONAL:
            linear = np.diag(np.sign(linear.diagonal())) @ np.array([[0, -1], [-1, 0]]) @ np.diag(scale)
            middle = middle[::-1]
        matrix = np.column_stack([linear, middle + scale * tileset.offset - linear @ size / 2])
        if item is not None:
            matrix[:, 2] -= box / 2
            matrix = _turn(item.rotation) @ matrix
            matrix[:, 2] += item.x, item.y
        return matrix


def shared_settings(layer: Layer) -> dict[str, Any]:
    """The fields that every layer has, from which to make a layer of some kind."""
    return {setting.name: getattr(layer, setting.name) for setting in fields(Layer)}


def stack_of(gids: Gids, place: Cell) -> Stacks:
    """The tiles of a chunk, each alone in its cell."""
    rows, columns = np.nonzero(gids)
    tiles = np.zeros(len(rows), STACKED)
    tiles["column"], tiles["row"] = columns + place[0] * CHUNK, rows + place[1] * CHUNK
    tiles["gid"], tiles["alpha"] = gids[rows, columns], 255
    return tiles


def tile_of(tilesets: Sequence[Tileset], gid: int) -> Tile:
    """The tile of a gid that is known to have one."""
    number = gid & WITHOUT_FLAGS
    tileset = tilesets[bisect_right(tilesets, number, key=lambda tileset: tileset.first_gid) - 1]
    return tileset.tiles[number - tileset.first_gid]


def chunk_of(cell: Cell) -> Cell:
    """The key of the chunk that holds a cell."""
    return cell[0] // CHUNK, cell[1] // CHUNK


def chunk_pieces(gids: Gids, left: int, top: int) -> Iterator[tuple[Cell, tuple[slice, slice], Gids]]:
    """Cut a block of cells along chunk borders: each chunk's key, the cells within it, and their gids."""
    height, width = gids.shape
    for chunk_row, rows, from_rows in _spans(top, height):
        for chunk_column, columns, from_columns in _spans(left, width):
            yield (chunk_column, chunk_row), (rows, columns), gids[from_rows, from_columns]


def find_tileset(tilesets: Sequence[Tileset], gid: int) -> Tileset | None:
    """The one of `tilesets`, which are in order of first gid, that has this tile."""
    number = gid & WITHOUT_FLAGS
    index = bisect_right(tilesets, number, key=lambda tileset: tileset.first_gid) - 1
    if 0 < gid < 2**32 and index >= 0 and number - tilesets[index].first_gid in tilesets[index].tiles:
        return tilesets[index]
    return None


def no_such_gid(tilesets: Sequence[Tileset], gid: int) -> str:
    """Explain that no tileset has this tile."""
    spans = [f"{s.name!r} has {s.first_gid} to {s.first_gid + max(s.tiles)}" for s in tilesets if s.tiles]
    number = gid & WITHOUT_FLAGS if 0 < gid < 2**32 else gid
    for tileset in [each for each in tilesets if each.first_gid <= number][-1:]:
        if error := tileset.missing.get(number - tileset.first_gid) or tileset.missing.get(None):
            return f"the picture of gid {number} is missing: {error}"
    return f"no tileset has a tile with gid {number} ({', '.join(spans) or 'the map has no tiles'})"


def box_outline(shape: ObjectShape, width: float, height: float) -> tuple[Point, ...]:
    """The counter-clockwise outline of a shape that fills a box around the origin."""
    x, y = width / 2, height / 2
    if shape == "point":
        return ((0.0, 0.0),)
    if shape not in ("ellipse", "capsule"):
        return (-x, -y), (x, -y), (x, y), (-x, y)
    radius_x, radius_y = (x, y) if shape == "ellipse" else (min(x, y), min(x, y))
    steps = ELLIPSE_SIDES // 4
    points = []
    for quarter, (side_x, side_y) in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
        for step in range(steps + 1):
            cos, sin = direction(90 * (quarter + step / steps))
            points.append(
                (side_x * (x - radius_x) + radius_x * cos, side_y * (y - radius_y) + radius_y * sin)
            )
    return tuple(dict.fromkeys(points))


def _spans(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    """Along one axis: each chunk's number, the cells within it, and the same cells within the block."""
    for number in range(start // CHUNK, (start + length - 1) // CHUNK + 1):
        first = number * CHUNK
        low, high = max(start, first), min(start + length, first + CHUNK)
        yield number, slice(low - first, high - first), slice(low - start, high - start)


def _turn(degrees: float) -> Floats:
    cos, sin = direction(degrees)
    return np.array([[cos, -sin], [sin, cos]], np.float64)
