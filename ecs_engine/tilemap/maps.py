"""The maps of a world as they are now: each file, where it lies, and the tiles that the game has changed."""

from collections.abc import Callable
from itertools import takewhile
from math import isfinite
from typing import NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.loaders.tile_grid import Cell, Indices, Point
from ecs_engine.loaders.tilemap import (
    CHUNK,
    NO_TILES,
    Gids,
    MapObject,
    Stacks,
    TileLayer,
    Tilemap,
    chunk_pieces,
    find_tileset,
    stack_of,
)
from ecs_engine.spatial.poses import WorldTransforms, world_poses
from ecs_engine.tables import Rows

UNCHANGED = 0xF000_0000
"""In a chunk's edits, a cell that shows what the file has. Flags without a tile are no gid."""

IN_FRONT = 2**31 - 1

_UPRIGHT = [1, 0, 0, 1]

Edits = dict[str, bytes]
"""The changed cells of each chunk, by the text of its key."""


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


class LiveMap:
    """One version of a map file, with one entity's edits on top. A cache keeps the `revision` that it saw."""

    def __init__(self, file: Tilemap) -> None:
        self.file = file
        self.edits: Edits = {}
        self.revision = 0
        self.checked: tuple[str, int] | None = None
        """The name and the version of the assets under which `file` was last found to be current."""
        self._edited_at: dict[ChunkKey, int] = {}
        """The revision of each chunk's last edit, oldest first."""

    def chunk(self, layer: TileLayer, place: Cell) -> Gids | None:
        """A chunk's gids, or None if it has never had a tile."""
        stored = layer.chunks.get(place)
        edited = self.edits.get(str(ChunkKey(layer.id, *place)))
        if edited is None:
            return stored
        gids = _unpacked(edited)
        return np.where(gids == UNCHANGED, np.uint32(0) if stored is None else stored, gids)

    def drawn(self, layer: TileLayer, place: Cell) -> Stacks:
        """The tiles that a chunk shows. An edited cell shows its own gid, in front, and not its stack."""
        if layer.stacks is None:
            gids = self.chunk(layer, place)
            return NO_TILES if gids is None else stack_of(gids, place)
        stacked = layer.stacks.get(place, NO_TILES)
        if (edited := self.edits.get(str(ChunkKey(layer.id, *place)))) is None:
            return stacked
        gids = _unpacked(edited)
        kept = stacked[gids[stacked["row"] % CHUNK, stacked["column"] % CHUNK] == UNCHANGED]
        own = stack_of(np.where(gids == UNCHANGED, np.uint32(0), gids), place)
        own["order"] = IN_FRONT
        return np.concatenate([kept, own])

    def places(self, layer: TileLayer) -> set[Cell]:
        """The chunks of a layer that may have tiles."""
        return {(key.column, key.row) for key in self._edited_at if key.layer == layer.id}.union(layer.chunks)

    def has_tile(self, gid: int) -> bool:
        """False for 0, and for an edit whose tile has since been taken out of the tileset."""
        return find_tileset(self.file.tilesets, gid) is not None

    def edited_since(self, revision: int) -> list[ChunkKey]:
        """The chunks that were edited after a revision, oldest first."""
        return list(takewhile(lambda key: self._edited_at[key] > revision, reversed(self._edited_at)))[::-1]

    def paste(self, layer: TileLayer, cell: Cell, block: Gids) -> None:
        """Write a block of gids, whose first goes in `cell`."""
        for place, target, piece in chunk_pieces(block, *cell):
            key = ChunkKey(layer.id, *place)
            earlier = self.edits.get(str(key))
            chunk = _unpacked(earlier).copy() if earlier else np.full((CHUNK, CHUNK), UNCHANGED, "<u4")
            chunk[target] = piece
            self.edits[str(key)] = chunk.tobytes()
            self._record_edit(key)

    def replace_edits(self, edits: Edits) -> None:
        """Take another table of edits, as after a restore. Only the chunks that differ count as edited."""
        for text in edits | self.edits:
            if edits.get(text) != self.edits.get(text):
                self._record_edit(ChunkKey(*map(int, text.split())))
        self.edits = edits

    def _record_edit(self, key: ChunkKey) -> None:
        self.revision += 1
        self._edited_at.pop(key, None)
        self._edited_at[key] = self.revision


class _LiveMaps:
    """The resource through which all users of an entity's map share it. A map goes with its last user."""

    def __init__(self) -> None:
        self.by_entity: WeakValueDictionary[int, LiveMap] = WeakValueDictionary()


def live_map(world: World, entity: int, component: TileMap) -> LiveMap:
    """An entity's map. It is the same object until the file is reloaded or the component names another."""
    maps, name = world.resource(_LiveMaps).by_entity, component.name
    live = maps.get(entity)
    if live is None or live.checked != (name, world.assets.version):
        file = _load(world, entity, name)
        if live is None or live.file is not file:
            live = maps[entity] = LiveMap(file)
        live.checked = name, world.assets.version
    edits = component._edits if component._edits_of == name else {}
    if edits is not live.edits:
        live.replace_edits(edits)
    return live


def _load(world: World, entity: int, name: str) -> Tilemap:
    if world.dimensions != 2:
        raise EntityError(f"entity {entity} has a TileMap, but tile maps are for worlds of 2 dimensions")
    try:
        return world.assets.tilemap(name)
    except AssetError as error:
        raise AssetError(f"entity {entity}'s TileMap: {error}") from None


def map_origin(
    world: World, entity: int, poses: Callable[[World, Rows], WorldTransforms] = world_poses
) -> Point:
    """Where a map's lower left corner is."""
    if (own := world.try_get(entity, Transform)) is None:
        return 0.0, 0.0
    x, y, axes = own.x, own.y, [own.scale_x, own.rotation, 0, own.scale_y]
    # Physics asks before every query, and world poses would first catch up with all that has moved.
    if poses is not world_poses or axes != _UPRIGHT or world.try_get(entity, Parent) is not None:
        x, y, _, *axes = np.concatenate(poses(world, world.rows_of([entity]))).tolist()
    if axes != _UPRIGHT:
        raise EntityError(f"entity {entity} has a TileMap, which cannot be turned or scaled: zoom the camera")
    if not isfinite(x + y):
        raise EntityError(f"entity {entity} has a TileMap at ({x}, {y}), but a position must be finite")
    return x, y


def filled_cells(gids: Gids, place: Cell) -> tuple[Indices, Indices, Gids]:
    """The column, row and gid of each tile in a chunk."""
    rows, columns = np.nonzero(gids)
    return columns + place[0] * CHUNK, rows + place[1] * CHUNK, gids[rows, columns]


def _unpacked(edited: bytes) -> Gids:
    return np.frombuffer(edited, "<u4").reshape(CHUNK, CHUNK)
