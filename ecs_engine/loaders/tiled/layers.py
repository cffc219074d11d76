"""Layers: flattens groups, handing each group's settings down to what is in it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_DEPTH
from ecs_engine.loaders.map_source import MissingFile, read_color
from ecs_engine.loaders.tile_grid import Cell
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.cells import read_chunks
from ecs_engine.loaders.tiled.objects import ObjectReader
from ecs_engine.loaders.tiled.properties import class_defaults, read_properties
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tilemap import (
    CHUNK,
    Gids,
    ImageLayer,
    Layer,
    MapObject,
    ObjectLayer,
    TileLayer,
    find_tileset,
    no_such_gid,
    shared_settings,
)


class _Ids:
    """Keeps ids unique. Old files have none, and files merged by hand repeat them."""

    def __init__(self) -> None:
        self._taken: set[int] = set()
        self._spare = 0

    def claim(self, wanted: int) -> int:
        """The id that the file gives, or a negative one if that will not do."""
        if wanted <= 0 or wanted in self._taken:
            self._spare -= 1
            return self._spare
        self._taken.add(wanted)
        return wanted


@dataclass(frozen=True, slots=True)
class LayerReader:
    """Reads the layers of one map."""

    source: Source
    objects: ObjectReader
    _layer_ids: _Ids = field(default_factory=_Ids)
    _object_ids: _Ids = field(default_factory=_Ids)

    def read(self, nodes: list[schema.Node], group: Layer | None = None) -> Iterator[Layer]:
        """The layers in `nodes` and in their groups, back to front."""
        for node in nodes:
            where = f"{self.source.label}: {schema.describe('layer', node)}"
            raw = schema.parse(node, schema.Layer, where)
            layer = self._settings(raw, group, where)
            shared = shared_settings(layer)
            if raw.type == "group":
                yield from self.read(raw.layers, layer)
            elif raw.type == "tilelayer":
                chunks = read_chunks(raw, self.objects.grid, self.source.load.cells, where)
                count = sum(int(np.count_nonzero(chunk)) for chunk in chunks.values())
                grid, used = self.objects.grid, self._used(chunks, where)
                yield TileLayer(**shared, grid=grid, chunks=chunks, tile_count=count, used_gids=used)
            elif raw.type == "imagelayer":
                try:
                    image = self.source.image(raw, where)
                except MissingFile:
                    if layer.visible and layer.opacity:
                        raise
                    image = None
                yield ImageLayer(**shared, image=image, repeat_x=raw.repeatx, repeat_y=raw.repeaty)
            else:
                found = [self.objects.read(item, where, layer.path, layer.offset) for item in raw.objects]
                depths = [depth if raw.draworder == "topdown" else 0 for _, depth in found]
                order = tuple(sorted(range(len(found)), key=depths.__getitem__))
                objects = tuple(self._with_unique_id(item) for item, _ in found)
                yield ObjectLayer(**shared, objects=objects, draw_order=order)

    def _with_unique_id(self, item: MapObject) -> MapObject:
        number = self._object_ids.claim(item.id)
        return item if number == item.id else replace(item, id=number)

    def _settings(self, raw: schema.Layer, group: Layer | None, where: str) -> Layer:
        outer = group or Layer()
        if len(outer.groups) > MAX_DEPTH:
            raise AssetError(f"{where}: it is in more than {MAX_DEPTH} groups")
        tint = read_color(raw.tintcolor, f"{where}: tintcolor")
        # Tiled ignores a tint without its "#".
        tint = tint if tint and "#" in raw.tintcolor else (255, 255, 255, 255)
        red, green, blue, alpha = (round(a * b / 255) for a, b in zip(outer.tint, tint, strict=True))
        # Image layers were placed by x and y before layers had offsets.
        x, y = (raw.x, raw.y) if raw.type == "imagelayer" and not (raw.offsetx or raw.offsety) else (0, 0)
        if raw.type == "imagelayer":
            x, y = x + self.objects.grid.inset[0], y + self.objects.grid.inset[1]
        defaults = class_defaults("layer", raw.class_name, self.source)
        self.source.load.parts.spend(len(outer.properties), where)
        return Layer(
            id=self._layer_ids.claim(raw.id),
            name=raw.name,
            class_name=raw.class_name,
            groups=() if group is None else (*group.groups, group.name),
            visible=outer.visible and raw.visible,
            opacity=outer.opacity * min(max(raw.opacity, 0), 1),
            tint=(red, green, blue, alpha),
            offset=(outer.offset[0] + raw.offsetx + x, outer.offset[1] - raw.offsety - y),
            parallax=(outer.parallax[0] * raw.parallaxx, outer.parallax[1] * raw.parallaxy),
            properties={**outer.properties, **defaults, **read_properties(raw, self.source, where)},
        )

    def _used(self, chunks: dict[Cell, Gids], where: str) -> frozenset[int]:
        """The different gids in a layer, each of which must be a tile."""
        used = {0}
        for (chunk_column, chunk_row), chunk in chunks.items():
            for gid in set(np.unique(chunk).tolist()) - used:
                if find_tileset(self.objects.tilesets, gid) is None:
                    row, column = np.argwhere(chunk == gid)[0]
                    cell = f"{chunk_column * CHUNK + column}, {chunk_row * CHUNK + row}"
                    raise AssetError(f"{where}: cell {cell}: {no_such_gid(self.objects.tilesets, gid)}")
                used.add(gid)
        return frozenset(used - {0})
