"""Tilesets: cut from one image or collected from many, inline or in files of their own."""

import os
from dataclasses import replace

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tile_grid import Grid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.objects import ObjectReader
from ecs_engine.loaders.tiled.properties import read_properties
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tilemap import WITHOUT_FLAGS, Tile, Tileset

FOR_EVER = 1e9
"""Seconds. Thirty years, but finite, so that sums of durations stay numbers."""


class Tilesets:
    """The tilesets of one map, in order of first gid."""

    def __init__(self, nodes: list[schema.Node], source: Source) -> None:
        self.all: list[Tileset] = []
        self._by_file: dict[str, Tileset] = {}
        for index, node in enumerate(nodes):
            where = f"{source.label}: {schema.describe(f'tileset {index + 1}', node)}"
            link = schema.parse(node, schema.TilesetLink, where)
            if link.source:
                self._add_file(source.follow(link.source, where), link.firstgid)
            else:
                self.all.append(_read_tileset(node, link.firstgid, source, where))
        self.all.sort(key=lambda tileset: tileset.first_gid)

    def include(self, source: Source) -> Tileset:
        """The tileset in a file, added after the others if only a template uses it."""
        known = self._by_file.get(os.path.realpath(source.path))
        free = self.all[-1].first_gid + max(self.all[-1].tiles, default=0) + 1 if self.all else 1
        return known or self._add_file(source, free)

    def _add_file(self, source: Source, first_gid: int) -> Tileset:
        tileset = _read_tileset(source.read("tileset"), first_gid, source, source.label)
        self._by_file[os.path.realpath(source.path)] = tileset
        self.all.append(tileset)
        return tileset


def _read_tileset(node: schema.Node, first_gid: int, source: Source, where: str) -> Tileset:
    raw = schema.parse(node, schema.Tileset, where)
    source.load.tiles.spend(1, where)
    image = source.image(raw, where)
    tiles = {} if image is None else _cut(raw, image, source, where)
    for entry in _entries(raw):
        place = f"{where}: {schema.describe('tile', entry)}"
        details = schema.parse(entry, schema.Tile, place)
        # What is said of a tile that a smaller image no longer has stays in the file, and does no harm.
        if tile := _collected(details, source, place) or tiles.get(details.id):
            tiles[tile.id] = _with_details(tile, details, source, place)
    for tile in tiles.values():
        for number, _ in tile.frames:
            if number not in tiles:
                raise AssetError(
                    f"{where}: tile {tile.id}: its animation shows tile {number}, which is missing"
                )
    if first_gid + max(tiles, default=0) > WITHOUT_FLAGS:
        raise AssetError(f"{where}: its gids go past {WITHOUT_FLAGS:,}, the last that Tiled has")
    return Tileset(
        name=raw.name,
        class_name=raw.class_name,
        first_gid=first_gid,
        tiles=tiles,
        properties=read_properties(raw, source, where),
        offset=(raw.tileoffset.x, 0.0 - raw.tileoffset.y),
        object_alignment=raw.objectalignment,
        fits_grid=raw.tilerendersize == "grid",
        keeps_aspect=raw.fillmode == "preserve-aspect-fit",
    )


def _cut(raw: schema.Tileset, image: Pixels, source: Source, where: str) -> dict[int, Tile]:
    width, height = raw.tilewidth, raw.tileheight
    if not width or not height:
        raise AssetError(f"{where}: its tiles are {width} x {height} pixels, but must be at least 1 x 1")

    def starts(extent: int, size: int) -> range:
        return range(raw.margin, extent - size + 1, size + raw.spacing)

    lefts, tops = starts(image.shape[1], width), starts(image.shape[0], height)
    # Ids count along the rows that the image had when the tileset was saved, so widening it moves no tile.
    columns = raw.columns or len(starts(raw.imagewidth, width)) or len(lefts)
    source.load.tiles.spend(len(lefts[:columns]) * len(tops), where)
    return {
        row * columns + column: Tile(id=row * columns + column, image=image, rect=(left, top, width, height))
        for row, top in enumerate(tops)
        for column, left in enumerate(lefts[:columns])
    }


def _entries(raw: schema.Tileset) -> list[schema.Node]:
    if isinstance(raw.tiles, list) and not raw.tileproperties:
        return raw.tiles
    tiles = raw.tiles if isinstance(raw.tiles, dict) else {str(tile.get("id")): tile for tile in raw.tiles}
    return [
        {"properties": raw.tileproperties.get(key, {}), "propertytypes": raw.tilepropertytypes.get(key, {})}
        | tiles.get(key, {})
        | {"id": key}
        for key in tiles | raw.tileproperties
    ]


def _collected(raw: schema.Tile, source: Source, where: str) -> Tile | None:
    """The tile of an image collection: all of its own image, or a rectangle of it."""
    image = source.image(raw, where)
    if image is None:
        return None
    source.load.tiles.spend(1, where)
    room_x, room_y = image.shape[1] - raw.x, image.shape[0] - raw.y
    width, height = raw.width or room_x, raw.height or room_y
    if not (0 < width <= room_x and 0 < height <= room_y):
        raise AssetError(
            f"{where}: its rectangle of {raw.width} x {raw.height} at {raw.x}, {raw.y} "
            f"leaves its image of {image.shape[1]} x {image.shape[0]}"
        )
    return Tile(id=raw.id, image=image, rect=(raw.x, raw.y, width, height))


def _with_details(tile: Tile, raw: schema.Tile, source: Source, where: str) -> Tile:
    reader = ObjectReader(source, Grid("orthogonal", 1, 1, *tile.rect[2:]))
    return replace(
        tile,
        class_name=raw.type or raw.class_name,
        properties=read_properties(raw, source, where),
        shapes=tuple(reader.read(node, where)[0] for node in (raw.objectgroup or schema.Shapes()).objects),
        frames=_frames(raw.animation),
    )


def _frames(animation: list[schema.Frame]) -> tuple[tuple[int, float], ...]:
    """Return an animation up to its first frame without a duration, at which Tiled stops for good."""
    frames = []
    for frame in animation:
        frames.append((frame.tileid, frame.duration / 1000 or FOR_EVER))
        if not frame.duration:
            break
    return tuple(frames)
