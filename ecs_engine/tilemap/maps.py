"""The maps of a world as they are now: each file, where it lies, and the tiles that the game has changed."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.fields import Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.tile_grid import Cell, Indices, Point
from ecs_engine.loaders.tilemap import CHUNK, Gids, MapObject, TileLayer, Tilemap, find_tileset
from ecs_engine.spatial.poses import Poses, world_poses

UNCHANGED = 0xF000_0000
"""In a chunk's edits, a cell that shows what the file has. Flags without a tile are no gid."""

Edits = dict[str, bytes]

_NO_EDITS: Edits = {}


class ChunkKey(NamedTuple):
    """A chunk of the tile layer with this id."""

    layer: int
    column: int
    row: int

    def __str__(self) -> str:
        return f"{self.layer} {self.column} {self.row}"


class ObjectSpawners:
    """The game's function for each class of object. The table is replaced on every change."""

    def __init__(self) -> None:
        self.by_class: dict[str, Callable[[World, MapObject], object]] = {}


@dataclass(frozen=True, slots=True)
class LiveMap:
    """A map file with the game's edits on top."""

    file: Tilemap
    edits: Edits

    def chunk(self, layer: TileLayer, place: Cell) -> Gids | None:
        """A chunk's gids, or None if it has never had a tile."""
        stored = layer.chunks.get(place)
        edited = self.edits.get(str(ChunkKey(layer.id, *place)))
        if edited is None:
            return stored
        gids = unpack_edits(edited)
        return np.where(gids == UNCHANGED, np.uint32(0) if stored is None else stored, gids)

    def places(self, layer: TileLayer) -> set[Cell]:
        """The chunks of a layer that may have tiles."""
        edited = {(key.column, key.row) for key in self.edited_since({}) if key.layer == layer.id}
        return edited.union(layer.chunks)

    def has_tile(self, gid: int) -> bool:
        """False for 0, and for an edit whose tile has since been taken out of the tileset."""
        return find_tileset(self.file.tilesets, gid) is not None

    def edited_since(self, earlier: Edits) -> Iterator[ChunkKey]:
        """The chunks whose edits differ from `earlier`."""
        if earlier is not self.edits:
            for key in self.edits | earlier:
                if self.edits.get(key) != earlier.get(key):
                    yield ChunkKey(*map(int, key.split()))


def live_map(world: World, entity: int, component: TileMap) -> LiveMap:
    name = component.name
    if world.dimensions != 2:
        raise EntityError(f"entity {entity} has a TileMap, but tile maps are for worlds of 2 dimensions")
    try:
        file = world.assets.tilemap(name)
    except AssetError as error:
        raise AssetError(f"entity {entity}'s TileMap: {error}") from None
    return LiveMap(file, component._edits if component._edits_of == name else _NO_EDITS)


def map_origin(world: World, entity: int, poses: Callable[[World, Rows], Poses] = world_poses) -> Point:
    """Where a map's lower left corner is."""
    if world.try_get(entity, Transform) is None:
        return 0.0, 0.0
    row = store_of(world).row_of[entity]
    x, y, _, *axes = (float(column[0]) for column in poses(world, np.array([row])))
    if axes != [1, 0, 0, 1]:
        raise EntityError(f"entity {entity} has a TileMap, which cannot be turned or scaled: zoom the camera")
    if not np.isfinite(x + y):
        raise EntityError(f"entity {entity} has a TileMap at ({x}, {y}), but a position must be finite")
    return x, y


def filled_cells(gids: Gids, place: Cell) -> tuple[Indices, Indices, Gids]:
    """The column, row and gid of each tile in a chunk."""
    rows, columns = np.nonzero(gids)
    return columns + place[0] * CHUNK, rows + place[1] * CHUNK, gids[rows, columns]


def unpack_edits(edited: bytes) -> Gids:
    return np.frombuffer(edited, "<u4").reshape(CHUNK, CHUNK)
