"""The art of each kind of map layer: which batches are in view, and where."""

import math
from collections.abc import Collection
from itertools import product

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.graphics.batches import Quads, Texture
from ecs_engine.loaders.tile_grid import Cell, Point
from ecs_engine.loaders.tilemap import CHUNK, NO_TILES, ImageLayer, ObjectLayer, TileLayer, Tilemap
from ecs_engine.systems.render.map_text import text_look
from ecs_engine.systems.render.tile_order import foot_of_cell, sort_offset, sort_quads
from ecs_engine.systems.render.tile_quads import Look, TileBatch, tile_look
from ecs_engine.tilemap.maps import LiveMap

Window = tuple[float, float, float, float]
"""Left, bottom, right and top of the view, in a layer's own pixels."""
Placed = list[tuple[Quads, Point]]

SPARE_BATCHES = 16
"""Batches kept out of view for each layer, so that pacing over a chunk's border builds nothing."""

REGION = 64
"""Chunks along the side of a region. Within one, quads share an origin, so neighbours' edges round alike and
cannot part. Across many, single precision would not be enough."""

SMALLEST_REPEAT = 128
"""Pixels. A smaller picture is first repeated up to this size, so that a screen of it is few quads."""

MOST_REPEATS = 512
"""Copies of a picture along one axis, which only a view zoomed out to specks reaches."""


class TileLayerArt:
    """A batch for each chunk or, where tiles overlap and so need one order, for all the chunks in view."""

    def __init__(
        self, live: LiveMap, layer: TileLayer, looks: dict[int, Look], mode: int, y_sorted: bool
    ) -> None:
        self._y_sorted = y_sorted
        self._live, self._layer, self._looks, self._mode = live, layer, looks, mode
        self._places, self._revision = {*layer.chunks, *(layer.stacks or ())}, 0
        self._batches: dict[tuple[Cell, ...], tuple[TileBatch, Point] | None] = {}
        """In order of last use."""
        self._span: tuple[int, int, int, int] | None = None
        """The first column and row of the chunks in view, and the last."""
        self._shown: list[tuple[TileBatch, Point]] = []
        self._cell = self._reach = [0.0, 0.0, float(layer.grid.tile_width), float(layer.grid.tile_height)]
        offsets = np.concatenate([[(0, 0)], *(tiles["offset"] for tiles in (layer.stacks or {}).values())])
        self._spread = np.concatenate([offsets.min(axis=0), offsets.max(axis=0)])
        """The least and the most by which a stacked tile is off its cell."""
        self._seen: set[int] = set()
        self._make_room_for(layer.used_gids)

    def in_view(self, window: Window, time: float) -> Placed:
        if self._revision != self._live.revision:
            self._take_in_edits()
        (left, bottom, right, top), (_, _, width, height) = self._reach, self._cell
        (x0, y0), (x1, y1) = self._layer.grid.cells_over(
            window[0] - right + width, window[1] - top + height, window[2] - left, window[3] - bottom
        )
        if (span := (x0 // CHUNK, y0 // CHUNK, x1 // CHUNK, y1 // CHUNK)) != self._span:
            self._shown, self._span = self._batches_in(*span), span
        return [(batch.at(time), origin) for batch, origin in self._shown]

    def _take_in_edits(self) -> None:
        live = self._live
        edited = {
            (key.column, key.row) for key in live.edited_since(self._revision) if key.layer == self._layer.id
        }
        for place in edited:
            if len(tiles := live.drawn(self._layer, place)):
                self._places.add(place)
                self._make_room_for(np.unique(tiles["gid"]).tolist())
            else:
                self._places.discard(place)
        self._batches = {
            places: batch for places, batch in self._batches.items() if edited.isdisjoint(places)
        }
        self._revision, self._span = live.revision, None

    def _batches_in(self, x0: int, y0: int, x1: int, y1: int) -> list[tuple[TileBatch, Point]]:
        if (x1 - x0 + 1) * (y1 - y0 + 1) > len(self._places):
            places = sorted((x, y) for x, y in self._places if x0 <= x <= x1 and y0 <= y <= y1)
        else:
            places = [at for at in product(range(x0, x1 + 1), range(y0, y1 + 1)) if at in self._places]
        overlaps = self._layer.grid.orientation != "orthogonal" or self._reach != self._cell or self._y_sorted
        groups = [tuple(places)] if overlaps else [(place,) for place in places]
        shown = {group: self._batches.pop(group, None) or self._build(group) for group in groups}
        self._batches = dict(list(self._batches.items())[-1 if overlaps else -SPARE_BATCHES :]) | shown
        return [batch for batch in shown.values() if batch]

    def _make_room_for(self, gids: Collection[int]) -> None:
        """Widen how far a picture may reach from its cell's corner."""
        for gid in set(gids) - self._seen:
            self._seen.add(gid)
            if self._live.has_tile(gid):
                if gid not in self._looks:
                    self._looks[gid] = tile_look(self._live.file, gid)
                bounds, reach = (self._looks[gid].bounds + self._spread).tolist(), self._reach
                self._reach = [*map(min, bounds[:2], reach[:2]), *map(max, bounds[2:], reach[2:])]

    def _build(self, places: tuple[Cell, ...]) -> tuple[TileBatch, Point] | None:
        grid = self._layer.grid
        tiles = np.concatenate([NO_TILES, *(self._live.drawn(self._layer, place) for place in places)])
        columns, rows, gids = tiles["column"], tiles["row"], tiles["gid"]
        known = [gid for gid in np.unique(gids).tolist() if gid in self._looks]
        if not known:
            return None
        order = grid.draw_order(columns, rows)
        if self._layer.stacks is not None:
            order = order[tiles["order"][order].argsort(kind="stable")]
        order = order[np.isin(gids, known)[order]]
        region = np.array(places[0])[:, None] // REGION * REGION * CHUNK
        x, y = np.concatenate(grid.corners(*region)).tolist()
        origins = np.column_stack(grid.corners(columns[order], rows[order])) + tiles["offset"][order] - (x, y)
        looks = [self._looks[gid] for gid in known]
        which = np.searchsorted(known, gids[order])
        batch = TileBatch(looks, which, origins, self._mode)
        if self._y_sorted:
            offsets = np.array([sort_offset(self._live.file.tile(gid).properties) for gid in known])
            sort_quads(batch.quads, origins[:, 1] + foot_of_cell(grid) + offsets[which])
        batch.quads.tint[:] = pack_color((255, 255, 255, 0)) | tiles["alpha"][order].astype(np.uint32) << 24
        return batch, (x, y)


class ObjectLayerArt:
    """The tile and text objects, except those of the classes in `spawned_classes`."""

    def __init__(
        self,
        tilemap: Tilemap,
        layer: ObjectLayer,
        spawned_classes: Collection[str],
        mode: int,
        y_sorted: bool,
    ) -> None:
        items = [layer.objects[index] for index in layer.draw_order]
        spawned_classes = () if layer.is_scenery else spawned_classes
        items = [i for i in items if i.visible and (i.gid or i.text) and i.class_name not in spawned_classes]
        self._batch = None
        if items:
            looks = [text_look(i, i.text) if i.text else tile_look(tilemap, i.gid, i) for i in items]
            origins = np.array([(item.x, item.y) for item in items]) - layer.offset
            self._batch = TileBatch(looks, np.arange(len(items)), origins, mode)
            self._batch.quads.tint[:] = [pack_color((255, 255, 255, round(255 * i.opacity))) for i in items]
            if y_sorted:
                feet = [
                    look.bounds[1] + sort_offset(i.properties) for look, i in zip(looks, items, strict=True)
                ]
                sort_quads(self._batch.quads, origins[:, 1] + feet)

    def in_view(self, window: Window, time: float) -> Placed:
        return [(self._batch.at(time), (0, 0))] if self._batch else []


class ImageLayerArt:
    """One picture, or as many copies of it as fill the view."""

    def __init__(self, tilemap: Tilemap, layer: ImageLayer, mode: int) -> None:
        self._repeats, self._mode, self._top = (layer.repeat_x, layer.repeat_y), mode, tilemap.grid.size[1]
        self._texture, self._scale = None, layer.scale
        if (image := layer.image) is not None:
            sides = zip(self._repeats, image.shape[1::-1], strict=True)
            across, down = (math.ceil(SMALLEST_REPEAT / side) if repeats else 1 for repeats, side in sides)
            self._texture = Texture.of(np.tile(image, (down, across, 1)) if across * down > 1 else image)
        self._quads: Quads | None = None
        self._counts = (0, 0)

    def in_view(self, window: Window, time: float) -> Placed:
        if self._texture is None:
            return []
        rows, columns = self._texture.pixels.shape[:2]
        width, height = columns * self._scale[0], rows * self._scale[1]
        x, across = _copies(0, width, window[0], window[2], self._repeats[0])
        y, up = _copies(self._top - height, height, window[1], window[3], self._repeats[1])
        if not across or not up:
            return []
        if self._quads is None or self._counts != (across, up):
            origins = np.indices((across, up)).reshape(2, -1).T * (width, height)
            source, rect = (0, 0, columns, rows), (0, 0, width, height)
            self._quads = Quads([self._texture], origins, source, rect=rect, mode=self._mode)
            self._counts = across, up
        return [(self._quads, (x, y))]


def _copies(start: float, size: float, low: float, high: float, repeats: bool) -> tuple[float, int]:
    """Along one axis: where the first copy in view starts, and how many there are."""
    if not repeats:
        return start, int(start <= high and start + size >= low)
    # Without the allowance, rounding in a view that is a whole number of copies wide would vary the count.
    count = int((high - low - 1e-6) // size) + 2
    return start + (low - start) // size * size, count if count < MOST_REPEATS else MOST_REPEATS
