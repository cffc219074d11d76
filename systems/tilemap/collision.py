"""Keeps one map's part of LevelShapes up to date, a chunk at a time."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.tile_grid import Cell, Floats, Point
from ecs_engine.loaders.tilemap import Layer, ObjectLayer, TileLayer
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.systems.tilemap.solids import (
    DECIMALS,
    Solid,
    Surface,
    collides,
    filled_layers,
    object_solids,
    sensor_names,
    tile_solids,
)
from ecs_engine.tables import Array
from ecs_engine.tilemap.maps import ChunkKey, LiveMap, filled_cells

LEFT, BOTTOM, RIGHT, TOP = range(4)


class _Shapes(NamedTuple):
    """The shapes of one tile or object, sorted into boxes and the rest."""

    boxes: list[tuple[Surface, Floats]]
    polygons: list[Solid]

    @staticmethod
    def of(solids: list[Solid]) -> "_Shapes":
        boxes = [(s.surface, np.concatenate([s.points.min(0), s.points.max(0)])) for s in solids if s.is_box]
        return _Shapes(boxes, [solid for solid in solids if not solid.is_box])


class _Part(NamedTuple):
    """Shapes of one chunk, wherever the map is: merged boxes, or the cells that hold an outline."""

    surface: Surface
    places: Floats
    outline: Floats | None = None

    def at(self, origin: Floats) -> Pieces:
        if self.outline is None:
            return _pieces(self.surface, boxes=(self.places + np.tile(origin, 2)).round(DECIMALS))
        return _pieces(self.surface, outline=self.outline, origins=self.places + origin)


class MapCollision:
    """The shapes of one entity's map."""

    def __init__(self, level: LevelShapes, entity: int, live: LiveMap, component: TileMap) -> None:
        self._level, self._entity, self.live, tilemap = level, entity, live, live.file
        self.solid, strict = component.solid, not component._in_world
        try:
            filled = self._filled = defaultdict(set, filled_layers(tilemap, self.solid, strict=strict))
        except AssetError as error:
            raise AssetError(f"entity {entity}'s TileMap.solid: {error}") from None
        layers = [layer for layer in tilemap.layers if collides(tilemap, layer)]
        self._tile_layers = {layer.id: layer for layer in layers if isinstance(layer, TileLayer)}
        self._objects = [
            (
                layer,
                [(i.class_name, object_solids(tilemap, layer, filled[layer.id], i)) for i in layer.objects],
            )
            for layer in layers
            if isinstance(layer, ObjectLayer)
        ]
        self._tile_sensors = {n for layer in self._tile_layers.values() for n in sensor_names(tilemap, layer)}
        self._tile_shapes: dict[tuple[int, int], _Shapes] = {}
        self._owners: dict[ChunkKey, Collection[int]] = {}
        self._parts: dict[ChunkKey, list[_Part]] = {}
        self._revision: int | None = None
        self._origin: Point | None = None
        self._sensors: Mapping[str, int] = {}
        self._spawned_classes: Collection[str] | None = None

    def sensor_names(self, spawned_classes: Collection[str]) -> list[str]:
        """The sensors that need an entity, given the classes of object that the game spawns itself."""
        solids = [s for _, items in self._objects for s in _solids_except(items, spawned_classes)]
        return sorted(
            self._tile_sensors.union(s.surface.sensor for s in solids if s.surface.sensor is not None)
        )

    def update(self, origin: Point, sensors: Mapping[str, int], spawned_classes: Collection[str]) -> None:
        """Rebuild what has changed since the last call."""
        live, layers = self.live, self._tile_layers
        if self._revision is None:
            keys = [
                ChunkKey(n, *place) for n, layer in layers.items() for place in sorted(live.places(layer))
            ]
        else:
            keys = [key for key in live.edited_since(self._revision) if key.layer in layers]
        rebuilt = {key: _parts_of(self._chunk(layers[key.layer], (key.column, key.row))) for key in keys}
        if spawned_classes is not self._spawned_classes:
            for objects, items in self._objects:
                shapes = _Shapes.of(_solids_except(items, spawned_classes))
                rebuilt[ChunkKey(objects.id, 0, 0)] = _parts_of([(shapes, np.zeros((1, 2)))])
        self._parts |= rebuilt
        has_moved = origin != self._origin or sensors != self._sensors
        self._revision, self._spawned_classes = live.revision, spawned_classes
        self._origin, self._sensors = origin, sensors
        for key in self._parts if has_moved else rebuilt:
            self._place(key, np.add(origin, layers[key.layer].offset if key.layer in layers else (0, 0)))

    def clear(self) -> None:
        """Take the shapes out of the world, for good."""
        for key, owners in self._owners.items():
            for owner in owners:
                self._level.replace(owner, key, ())

    def _chunk(self, layer: TileLayer, place: Cell) -> list[tuple[_Shapes, Floats]]:
        """Each different tile of a chunk that collides, with the corners of the cells that it is in."""
        chunk = self.live.chunk(layer, place)
        if chunk is None:
            return []
        columns, rows, gids = filled_cells(chunk, place)
        corners = np.column_stack(layer.grid.corners(columns, rows))
        tiles = ((gid, self._shapes_of(layer, gid)) for gid in np.unique(gids).tolist())
        return [(shapes, corners[gids == gid]) for gid, shapes in tiles if any(shapes)]

    def _shapes_of(self, layer: Layer, gid: int) -> _Shapes:
        if (layer.id, gid) not in self._tile_shapes:
            filled = self._filled[layer.id]
            solids = tile_solids(self.live.file, layer, gid, filled) if self.live.has_tile(gid) else []
            self._tile_shapes[layer.id, gid] = _Shapes.of(solids)
        return self._tile_shapes[layer.id, gid]

    def _place(self, key: ChunkKey, origin: Floats) -> None:
        """Give physics a chunk's shapes."""
        by_owner: dict[int, list[Pieces]] = defaultdict(list)
        for part in self._parts[key]:
            by_owner[self._owner(part.surface)].append(part.at(origin))
        by_owner.pop(0, None)
        for owner in sorted({*self._owners.pop(key, ()), *by_owner}):
            self._level.replace(owner, key, by_owner.get(owner, ()))
        if by_owner:
            self._owners[key] = list(by_owner)

    def _owner(self, surface: Surface) -> int:
        """The entity that a shape belongs to, or 0 for a sensor whose entity has yet to be spawned."""
        return self._entity if surface.sensor is None else self._sensors.get(surface.sensor, 0)


def _parts_of(placed: list[tuple[_Shapes, Floats]]) -> list[_Part]:
    """Each set of shapes at each of its corners, with boxes merged."""
    polygons: list[_Part] = []
    boxes: dict[Surface, list[Floats]] = defaultdict(list)
    for shapes, corners in placed:
        for surface, box in shapes.boxes:
            boxes[surface].append((corners[:, None] + box.reshape(2, 2)).reshape(-1, 4))
        polygons += [_Part(surface, corners, points) for surface, points in shapes.polygons]
    return polygons + [_Part(surface, _merged(surface, parts)) for surface, parts in boxes.items()]


def _solids_except(items: list[tuple[str, list[Solid]]], classes: Collection[str]) -> list[Solid]:
    return [solid for class_name, solids in items if class_name not in classes for solid in solids]


def _pieces(surface: Surface, **arrays: Array) -> Pieces:
    settings: dict[str, Any] = {**surface._asdict(), "sensor": surface.sensor is not None, **arrays}
    return Pieces(**settings)


def _merged(surface: Surface, parts: list[Floats]) -> Floats:
    """Fewer boxes over the same area. Ladders side by side, and platforms above each other, stay apart."""
    boxes = np.concatenate(parts).round(DECIMALS)
    if not surface.ladder:
        boxes = _joined(boxes, LEFT, RIGHT, [BOTTOM, TOP])
    if surface.ladder or not surface.one_way:
        boxes = _joined(boxes, BOTTOM, TOP, [LEFT, RIGHT])
    return boxes


def _joined(boxes: Floats, low: int, high: int, sides: list[int]) -> Floats:
    """Make one box of each run that share their `sides`, and where each starts as the last one ends."""
    boxes = boxes[np.lexsort((boxes[:, high], boxes[:, low], *boxes[:, sides].T))]
    before, after = boxes[:-1], boxes[1:]
    breaks = (after[:, low] != before[:, high]) | (after[:, sides] != before[:, sides]).any(axis=1)
    runs: Floats = boxes[np.append(True, breaks)]
    runs[:, high] = boxes[np.append(breaks, True), high]
    return runs
