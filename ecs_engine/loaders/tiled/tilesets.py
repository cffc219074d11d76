"""Tilesets: cut from one image or collected from many, inline or in files of their own."""

import os
from collections import defaultdict
from dataclasses import replace

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.map_source import MissingFile
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.loaders.tile_grid import TileGrid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.objects import ObjectReader
from ecs_engine.loaders.tiled.properties import class_defaults, read_properties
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
        last = self.all[-1] if self.all else None
        free = last.first_gid + max([0, *last.tiles, *filter(None, last.missing)]) + 1 if last else 1
        return known or self._add_file(source, free)

    def _add_file(self, source: Source, first_gid: int) -> Tileset:
        tileset = _read_tileset(source.read("tileset"), first_gid, source, source.label)
        self._by_file[os.path.realpath(source.path)] = tileset
        self.all.append(tileset)
        return tileset


def _read_tileset(node: schema.Node, first_gid: int, source: Source, where: str) -> Tileset:
    raw = schema.parse(node, schema.Tileset, where)
    source.load.tiles.spend(1, where)
    # A tile whose picture is missing is left out, and is an error only where the map uses it.
    tiles: dict[int, Tile] = {}
    missing: dict[int | None, str] = {}
    try:
        if (image := source.image(raw, where)) is not None:
            tiles = _cut(raw, image, source, where)
    except MissingFile as error:
        missing[None] = str(error)
    for entry in _entries(raw):
        place = f"{where}: {schema.describe('tile', entry)}"
        details = schema.parse(entry, schema.Tile, place)
        try:
            tile = _collected(details, source, place) or tiles.get(details.id)
        except MissingFile as error:
            tile, missing[details.id] = None, str(error)
        # What is said of a tile that a smaller image no longer has stays in the file, and does no harm.
        if tile:
            tiles[tile.id] = _with_details(tile, details, source, place)
    _check_animations(tiles, missing, where)
    if first_gid + max(tiles, default=0) > WITHOUT_FLAGS:
        raise AssetError(f"{where}: its gids go past {WITHOUT_FLAGS:,}, the last that Tiled has")
    return Tileset(
        name=raw.name,
        class_name=raw.class_name,
        first_gid=first_gid,
        tiles=tiles,
        properties={
            **class_defaults("tileset", raw.class_name, source),
            **read_properties(raw, source, where),
        },
        missing=missing,
        offset=(raw.tileoffset.x, 0.0 - raw.tileoffset.y),
        object_alignment=raw.objectalignment,
        fits_grid=raw.tilerendersize == "grid",
        keeps_aspect=raw.fillmode == "preserve-aspect-fit",
    )


def _check_animations(tiles: dict[int, Tile], missing: dict[int | None, str], where: str) -> None:
    """Refuse a frame that is no tile. A tile that shows one without a picture joins the missing."""
    shown_by = defaultdict(list)
    for tile in tiles.values():
        for number, _ in tile.frames:
            shown_by[number].append(tile.id)
            if number not in tiles and number not in missing:
                raise AssetError(
                    f"{where}: tile {tile.id}: its animation shows tile {number}, which is missing"
                )
    lost = [number for number in missing if number is not None]
    for frame in lost:
        for number in shown_by[frame]:
            if tiles.pop(number, None):
                missing[number] = missing[frame]
                lost.append(number)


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
    reader = ObjectReader(source, TileGrid("orthogonal", 1, 1, *tile.rect[2:]))
    class_name = raw.type or raw.class_name
    return replace(
        tile,
        class_name=class_name,
        properties={**class_defaults("tile", class_name, source), **read_properties(raw, source, where)},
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
