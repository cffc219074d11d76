"""A navigation mesh that follows the solids of a tile map."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from ecs_engine.components.shapes import ALL_LAYERS
from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import EntityError
from ecs_engine.core.registry import register
from ecs_engine.core.world import World
from ecs_engine.geometry.navmesh.faces import MeshError
from ecs_engine.geometry.navmesh.mesh import NavMesh, for_paths, sector_mesh, signature_of
from ecs_engine.geometry.navmesh.polygons import area
from ecs_engine.geometry.navmesh.sectors import Sectors, Solid
from ecs_engine.geometry.navmesh.tolerances import MAX_COORDINATE
from ecs_engine.geometry.shape import Rectangle
from ecs_engine.loaders.tile_grid import Point
from ecs_engine.loaders.tilemap import Tilemap
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.tilemap.maps import filled_cells, live_map, map_origin

SECTOR_TILES = 16
"""The side of the squares that are cut apart. Smaller ones make edits cheaper, and searches dearer."""

MAX_SECTORS = 1 << 16


@register
@dataclass(frozen=True)
class MeshedMap:
    """The map that the world's mesh follows, for as long as that mesh has this signature."""

    entity: int
    mask: int
    signature: int


class _Builder:
    """The last mesh that was made of a map, and what it was made from. It is not state."""

    def __init__(self) -> None:
        self._source: tuple[int, int, Tilemap, Point] | None = None
        self._chunks: dict[Hashable, tuple[Pieces, ...]] = {}
        self._extent: tuple[Rectangle, float] | None = None
        self._mesh: NavMesh | None = None

    def mesh(self, world: World, entity: int, mask: int) -> NavMesh:
        level = world.resource(LevelShapes)
        for refresh in level.refreshers:
            refresh()
        file, origin = live_map(world, entity, world.get(entity, TileMap)).file, map_origin(world, entity)
        try:
            if (source := (entity, mask, file, origin)) != self._source:
                extent = _extent(file, origin)
                if not self._source or (*self._source[:2], self._extent) != (entity, mask, extent):
                    self._sectors, self._chunks, self._mesh = Sectors(*extent), {}, None
                self._source, self._extent = source, extent
            if (chunks := level.chunks_of(entity)) != self._chunks:
                if changes := self._changes(chunks, mask):
                    self._sectors, self._mesh = self._sectors.changed(changes), None
                self._chunks = dict(chunks)
            self._mesh = self._mesh or sector_mesh(self._sectors)
        except MeshError as error:
            raise EntityError(
                f"entity {entity}'s map, {file.name}, makes no navigation mesh: {error}"
            ) from None
        return self._mesh

    def _changes(self, chunks: Mapping[Hashable, tuple[Pieces, ...]], mask: int) -> Counter[Solid]:
        changes: Counter[Solid] = Counter()
        for key in {**chunks, **self._chunks}:
            now, before = chunks.get(key, ()), self._chunks.get(key, ())
            if now is not before:
                changes.update(_solids(now, mask))
                changes.subtract(_solids(before, mask))
        return Counter({solid: number for solid, number in changes.items() if number})


def navmesh_from_map(world: World, entity: int, mask: int = ALL_LAYERS) -> NavMesh:
    """Give the world a mesh of an entity's TileMap, less its solids on the layers in `mask`, and return it.

    The world's mesh then follows the map's tiles, file and position, until the game gives it another.
    """
    if not world.resource(LevelShapes).refreshers:
        raise EntityError(f"entity {entity}'s map has no solids to make a mesh of, without a TileMapSystem")
    mesh = world.add_resource(world.resource(_Builder).mesh(world, entity, mask))
    world.add_resource(MeshedMap(int(entity), int(mask), signature_of(mesh)))
    return mesh


def follow_map(world: World) -> None:
    """Bring the world's mesh up to date, if it is a map's."""
    source, mesh = world.try_resource(MeshedMap), world.try_resource(NavMesh)
    if not source or not mesh or for_paths(mesh) is not mesh or signature_of(mesh) != source.signature:
        return
    if (
        world.try_get(source.entity, TileMap)
        and world.resource(_Builder).mesh(world, source.entity, source.mask) is not mesh
    ):
        navmesh_from_map(world, source.entity, source.mask)


def _extent(file: Tilemap, origin: Point) -> tuple[Rectangle, float]:
    """The bounds of the floor, and the side of a sector. An infinite map ends where its file's tiles do."""
    grid = file.grid
    if grid.orientation != "orthogonal":
        raise MeshError(f"it is {grid.orientation}, and only orthogonal maps have solids")
    low, high = np.zeros(2), np.array(grid.size)
    chunks = (item for layer in file.tile_layers for item in layer.chunks.items()) if file.infinite else ()
    cells = [np.column_stack(grid.corners(*filled_cells(gids, place)[:2])) for place, gids in chunks]
    if sum(map(len, cells)):
        corners = np.concatenate(cells)
        low, high = corners.min(0), corners.max(0) + np.array([grid.tile_width, grid.tile_height])
    side = float(SECTOR_TILES * max(grid.tile_width, grid.tile_height))
    if not 0 < math.prod(np.ceil((high - low) / side)) <= MAX_SECTORS:
        raise MeshError(f"it must span from 1 to {MAX_SECTORS * SECTOR_TILES**2:,} tiles")
    left, bottom, right, top = bounds = [*(low + origin).tolist(), *(high + origin).tolist()]
    if max(map(abs, bounds)) > MAX_COORDINATE:
        raise MeshError(f"it must lie within {MAX_COORDINATE:,.0f} pixels of the origin")
    return (left, bottom, right, top), side


def _solids(chunk: Iterable[Pieces], mask: int) -> Iterator[Solid]:
    for pieces in chunk:
        if pieces.sensor or pieces.one_way or pieces.ladder or not pieces.layer & mask:
            continue
        if pieces.boxes is not None:
            for left, bottom, right, top in pieces.boxes.tolist():
                yield (left, bottom), (right, bottom), (right, top), (left, top)
        if pieces.outline is not None and pieces.origins is not None:
            outline = pieces.outline if area(pieces.outline.tolist()) > 0 else pieces.outline[::-1]
            for points in (pieces.origins[:, None] + outline).tolist():
                yield tuple(map(tuple, points))
