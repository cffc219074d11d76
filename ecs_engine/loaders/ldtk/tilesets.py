"""Gives gids to a project's IntGrid values, to its tilesets, and to the pictures of a level's entities."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.map_source import MapSource, MissingFile, read_color
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tile_grid import Indices, Point
from ecs_engine.loaders.tilemap import Properties, Tile, Tileset

SWITCHES = {"oneway": "one_way", "ladder": "ladder", "sensor": "sensor"}
"""LDtk's tiles have no properties, so a tag that is spelt like one of these turns it on."""


class Tilesets:
    """The tilesets of one level, in order of first gid. Only those of entities differ between levels."""

    def __init__(self, definitions: schema.Definitions, in_use: set[int | None], source: MapSource) -> None:
        self.all: list[Tileset] = []
        self._source, self._next_gid = source, 1
        self.values = {
            layer.uid: self._add_values(layer) for layer in definitions.layers if layer.int_grid_values
        }
        """By the uid of an IntGrid layer. A tile's id is its value less one."""
        self._definitions = {raw.uid: raw for raw in definitions.tilesets}
        self._cut: dict[int, Tileset] = {}
        for raw in definitions.tilesets:
            columns, rows = _counts(raw)
            self._spend(columns * rows, raw.identifier)
            tiles = {}
            # A missing picture is an error only once a tile of it is asked for.
            with suppress(MissingFile):
                if raw.uid in in_use and (image := self.image(raw.uid, source.label)) is not None:
                    tiles = self._tiles(raw, image)
            self._cut[raw.uid] = self._add(raw.identifier, tiles, columns * rows)

    def add_picture(self, tile: Tile, scale: Point | None = None, offset: Point = (0, 0)) -> int:
        """Give a gid to a tile of id 0, in a tileset of its own."""
        self._spend(1, tile.class_name)
        self.all.append(Tileset(first_gid=self._next_gid, tiles={0: tile}, scale=scale, offset=offset))
        self._next_gid += 1
        return self._next_gid - 1

    def image(self, uid: int | None, where: str) -> Pixels | None:
        """A tileset's picture. The editor's own icons have none."""
        if uid not in self._definitions:
            raise AssetError(f"{where}: the project has no tileset with uid {uid}")
        raw = self._definitions[uid]
        where = f"{self._source.label}: tileset {raw.identifier!r}"
        return self._source.picture(raw.rel_path, where) if raw.rel_path else None

    def tiles_at(self, uid: int | None, corners: Indices, where: str) -> tuple[Indices, Indices, int] | None:
        """The gid and size of the tile whose picture starts at each corner, and a whole tile's side."""
        if uid is None or self.image(uid, where) is None:
            return None
        raw, tileset = self._definitions[uid], self._cut[uid]
        columns, rows = ((corners - raw.padding) // (raw.tile_grid_size + raw.spacing)).T
        ids = np.where((columns >= 0) & (columns < _counts(raw)[0]), rows * _counts(raw)[0] + columns, -1)
        used, which = np.unique(ids, return_inverse=True)
        if lacking := [number for number in used.tolist() if number not in tileset.tiles]:
            x, y = corners[ids == lacking[0]][0]
            raise AssetError(f"{where}: tileset {raw.identifier!r} has no tile at {x}, {y} of its picture")
        sizes = np.array([tileset.tiles[number].rect[2:] for number in used.tolist()])
        return tileset.first_gid + ids, sizes[which], raw.tile_grid_size

    def _spend(self, gids: int, name: str) -> None:
        self._source.load.tiles.spend(gids, f"{self._source.label}: {name!r}")

    def _add(self, name: str, tiles: Mapping[int, Tile], span: int) -> Tileset:
        """Give the next `span` gids to some tiles."""
        tileset = Tileset(name=name, first_gid=self._next_gid, tiles=tiles)
        self._next_gid += span
        if tiles:
            self.all.append(tileset)
        return tileset

    def _add_values(self, layer: schema.LayerDefinition) -> Tileset:
        where, side = f"{self._source.label}: layer {layer.identifier!r}", layer.grid_size
        self._source.load.pixels.spend(len(layer.int_grid_values) * side * side, where)
        groups, tiles = {group.uid: group.identifier for group in layer.int_grid_values_groups}, {}
        for index, raw in enumerate(layer.int_grid_values):
            value = raw.value or index + 1
            color = read_color(raw.color, f"{where}: the colour of value {value}") or (0, 0, 0, 255)
            image = np.full((side, side, 4), color, np.uint8)
            image.flags.writeable = False
            tags = [tag for tag in (raw.identifier, groups.get(raw.group_uid)) if tag]
            tiles[value - 1] = Tile(
                id=value - 1,
                image=image,
                rect=(0, 0, side, side),
                class_name=raw.identifier or str(value),
                properties={"value": value, **_tagged(tags)},
            )
        self._spend(max(tiles) + 1, layer.identifier)
        return self._add(layer.identifier, tiles, max(tiles) + 1)

    def _tiles(self, raw: schema.TilesetDefinition, image: Pixels) -> dict[int, Tile]:
        """As in the editor, a tile that the edge of the picture cuts short still counts."""
        tags, data = defaultdict(list), {each.tile_id: each.data for each in raw.custom_data}
        for tag in raw.enum_tags:
            for number in tag.tile_ids:
                tags[number].append(tag.enum_value_id)
        (columns, rows), side, (height, width) = _counts(raw), raw.tile_grid_size, image.shape[:2]
        lefts = range(raw.padding, width, side + raw.spacing)[:columns]
        tops = range(raw.padding, height, side + raw.spacing)[:rows]
        tiles = {}
        for row, top in enumerate(tops):
            for number, left in enumerate(lefts, row * columns):
                own = tags.get(number, [])
                tiles[number] = Tile(
                    id=number,
                    image=image,
                    rect=(left, top, min(side, width - left), min(side, height - top)),
                    class_name=own[0] if own else "",
                    properties={**_tagged(own), **({"data": data[number]} if number in data else {})},
                )
        return tiles


def _counts(raw: schema.TilesetDefinition) -> tuple[int, int]:
    pitch = raw.tile_grid_size + raw.spacing
    columns, rows = (max(-((2 * raw.padding - side) // pitch), 0) for side in (raw.px_wid, raw.px_hei))
    return columns, rows


def _tagged(tags: list[str]) -> Properties:
    spellings = (tag.lower().replace("_", "") for tag in tags)
    return {"tags": tuple(tags), **{SWITCHES[s]: True for s in spellings if s in SWITCHES}} if tags else {}
