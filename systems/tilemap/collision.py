"""Keeps one map's part of LevelShapes true, a chunk at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.loaders.tile_grid import Cell, Floats, Point
from ecs_engine.loaders.tilemap import Layer, ObjectLayer, TileLayer, Tilemap
from ecs_engine.physics.level_shapes import LevelShapes, Pieces
from ecs_engine.systems.tilemap.solids import (
    DECIMALS,
    Solid,
    Surface,
    collides,
    object_solids,
    sensor_names,
    tile_solids,
)
from ecs_engine.tilemap.maps import ChunkKey, Edits, LiveMap, filled_cells

LEFT, BOTTOM, RIGHT, TOP = range(4)


class _Stamp(NamedTuple):
    """The shapes of one tile or object, sorted into boxes and the rest."""

    boxes: list[tuple[Surface, Floats]]
    polygons: list[Solid]

    @staticmethod
    def of(solids: list[Solid]) -> "_Stamp":
        boxes = [(s.surface, np.concatenate([s.points.min(0), s.points.max(0)])) for s in solids if s.is_box]
        return _Stamp(boxes, [solid for solid in solids if not solid.is_box])


class MapCollision:
    """The shapes of one version of a map file on one entity."""

    def __init__(self, level: LevelShapes, entity: int, tilemap: Tilemap) -> None:
        self._level, self._entity, self._tilemap = level, entity, tilemap
        layers = [layer for layer in tilemap.layers if collides(tilemap, layer)]
        self._tile_layers = {layer.id: layer for layer in layers if isinstance(layer, TileLayer)}
        self._objects = [
            (layer, [(item.class_name, object_solids(tilemap, layer, item)) for item in layer.objects])
            for layer in layers
            if isinstance(layer, ObjectLayer)
        ]
        self._tile_sensors = {n for layer in self._tile_layers.values() for n in sensor_names(tilemap, layer)}
        self._stamps: dict[tuple[int, int], _Stamp] = {}
        self._owners: dict[ChunkKey, Collection[int]] = {}
        self._edits: Edits = {}
        self._origin: Point | None = None
        self._sensors: Mapping[str, int] = {}
        self._taken: Collection[str] | None = None

    def sensor_names(self, taken: Collection[str]) -> list[str]:
        """The sensors that need an entity, given the classes of object that the game spawns itself."""
        solids = [s for _, items in self._objects for name, own in items if name not in taken for s in own]
        return sorted(
            self._tile_sensors.union(s.surface.sensor for s in solids if s.surface.sensor is not None)
        )

    def update(
        self, live: LiveMap, origin: Point, sensors: Mapping[str, int], taken: Collection[str]
    ) -> None:
        """Rebuild what has changed since the last call."""
        keys: Iterable[ChunkKey] = live.edited_since(self._edits)
        if origin != self._origin or sensors != self._sensors:
            self.clear()
            self._sensors = sensors
            layers = self._tile_layers.values()
            keys = [ChunkKey(layer.id, *place) for layer in layers for place in sorted(live.places(layer))]
        for key in keys:
            if layer := self._tile_layers.get(key.layer):
                self._hand_over(key, self._chunk(live, layer, (key.column, key.row), origin))
        if taken is not self._taken:
            for objects, items in self._objects:
                stamp = _Stamp.of([solid for name, own in items if name not in taken for solid in own])
                self._hand_over(ChunkKey(objects.id, 0, 0), [(stamp, np.array([origin]))])
        self._edits, self._origin, self._taken = live.edits, origin, taken

    def clear(self) -> None:
        for key, owners in self._owners.items():
            for owner in owners:
                self._level.replace(owner, key, ())
        self._owners, self._origin, self._taken = {}, None, None

    def _chunk(
        self, live: LiveMap, layer: TileLayer, place: Cell, origin: Point
    ) -> list[tuple[_Stamp, Floats]]:
        """Each different tile of a chunk that collides, with the corners of the cells that it is in."""
        chunk = live.chunk(layer, place)
        if chunk is None:
            return []
        columns, rows, gids = filled_cells(chunk, place)
        corners = np.column_stack(self._tilemap.grid.corners(columns, rows)) + np.add(origin, layer.offset)
        stamps = ((gid, self._stamp(live, layer, gid)) for gid in np.unique(gids).tolist())
        return [(stamp, corners[gids == gid]) for gid, stamp in stamps if any(stamp)]

    def _stamp(self, live: LiveMap, layer: Layer, gid: int) -> _Stamp:
        if (layer.id, gid) not in self._stamps:
            solids = tile_solids(self._tilemap, layer, gid) if live.has_tile(gid) else []
            self._stamps[layer.id, gid] = _Stamp.of(solids)
        return self._stamps[layer.id, gid]

    def _hand_over(self, key: ChunkKey, stamped: list[tuple[_Stamp, Floats]]) -> None:
        by_owner: dict[int, list[Pieces]] = defaultdict(list)
        boxes: dict[Surface, list[Floats]] = defaultdict(list)
        for stamp, corners in stamped:
            for surface, box in stamp.boxes:
                boxes[surface].append((corners[:, None] + box.reshape(2, 2)).reshape(-1, 4))
            for surface, points in stamp.polygons:
                by_owner[self._owner(surface)].append(_pieces(surface, outline=points, origins=corners))
        for surface, parts in boxes.items():
            by_owner[self._owner(surface)].append(_pieces(surface, boxes=_merged(surface, parts)))
        by_owner.pop(0, None)
        for owner in sorted({*self._owners.pop(key, ()), *by_owner}):
            self._level.replace(owner, key, by_owner.get(owner, ()))
        if by_owner:
            self._owners[key] = list(by_owner)

    def _owner(self, surface: Surface) -> int:
        """0 for a sensor whose entity has yet to be spawned."""
        return self._entity if surface.sensor is None else self._sensors.get(surface.sensor, 0)


def _pieces(
    surface: Surface,
    *,
    boxes: Array | None = None,
    outline: Array | None = None,
    origins: Array | None = None,
) -> Pieces:
    return Pieces(
        boxes=boxes,
        outline=outline,
        origins=origins,
        sensor=surface.sensor is not None,
        one_way=surface.one_way,
        ladder=surface.ladder,
        layer=surface.layer,
        mask=surface.mask,
    )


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
