"""What a map collides with: the shapes of its tiles and objects, and the properties that say how."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from ecs_engine.geometry.convex_parts import convex_parts
from ecs_engine.loaders.tile_grid import Floats
from ecs_engine.loaders.tilemap import Layer, MapObject, Properties, Tilemap
from ecs_engine.systems.shared.maps import whole_property

SWITCHES = ("solid", "one_way", "sensor", "ladder")
"""The properties that make a tile without shapes, or an object, collide."""

DECIMALS = 6
"""Corners are rounded to millionths of a pixel, so that those of neighbouring tiles are equal."""


class Surface(NamedTuple):
    """How a shape collides."""

    one_way: bool
    ladder: bool
    sensor: str | None
    """The name of its MapSensor, if it is a sensor."""
    layer: int
    mask: int


class Solid(NamedTuple):
    """A convex, counter-clockwise polygon, or a line if it has two points."""

    surface: Surface
    points: Floats

    @property
    def is_box(self) -> bool:
        sides = self.points - np.roll(self.points, 1, axis=0)
        return len(sides) == 4 and bool((sides == 0).any(axis=1).all())


class _Says(NamedTuple):
    """The class and properties of a shape, or of something that it is in."""

    class_name: str
    properties: Properties


def collides(tilemap: Tilemap, layer: Layer) -> bool:
    """A layer that scrolls at its own pace is not where it is drawn, so it is only scenery."""
    is_in_place = tilemap.grid.orientation == "orthogonal" and layer.parallax == (1, 1)
    where = f"{tilemap.name}: layer {layer.path!r}"
    return is_in_place and whole_property(layer.properties, "solid", bool, where) != 0


def tile_solids(tilemap: Tilemap, layer: Layer, gid: int, item: MapObject | None = None) -> list[Solid]:
    """The shapes of a tile from its cell's lower left corner or, for the tile object `item`, on the map."""
    tile, tileset = tilemap.tile(gid), tilemap.tileset(gid)
    where = f"{tilemap.name}: layer {layer.path!r}: tile {tile.id} of {tileset.name!r}"
    outer = [_Says(each.class_name, each.properties) for each in (item, tile) if each]
    outer += [_Says("", tileset.properties), _Says(layer.class_name or layer.name, layer.properties)]
    if not tile.shapes and not _is_switched_on(outer, where):
        return []
    matrix = tilemap.placement(gid, item)
    solids: list[Solid] = []
    for shape in tile.shapes:
        if surface := _surface([_Says(shape.class_name, shape.properties), *outer], where):
            solids += _cut(surface, shape, np.array(shape.outline) @ matrix[:, :2].T + matrix[:, 2])
    if not tile.shapes and (surface := _surface(outer, where)):
        width, height = tile.rect[2:] if item else (tilemap.grid.tile_width, tilemap.grid.tile_height)
        box = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)
        solids += _cut(surface, None, box @ matrix[:, :2].T + matrix[:, 2] if item else box)
    return solids


def object_solids(tilemap: Tilemap, layer: Layer, item: MapObject) -> list[Solid]:
    """The shapes of an object, on the map."""
    if item.gid:
        return tile_solids(tilemap, layer, item.gid, item)
    where = f"{tilemap.name}: layer {layer.path!r}: object {item.id}"
    sayings = [
        _Says(item.class_name or item.name, item.properties),
        _Says(layer.class_name or layer.name, layer.properties),
    ]
    surface = _surface(sayings, where) if _is_switched_on(sayings, where) else None
    return list(_cut(surface, item, np.array(item.outline))) if surface else []


def _cut(surface: Surface, shape: MapObject | None, outline: Floats) -> Iterator[Solid]:
    if shape and shape.shape in ("point", "text"):
        return
    if shape and shape.shape == "polyline":
        points = outline.round(DECIMALS)
        for index in np.flatnonzero((points[1:] != points[:-1]).any(axis=1)):
            yield Solid(surface, points[index : index + 2])
        return
    for part in convex_parts([(x, y) for x, y in outline.round(DECIMALS).tolist()]):
        yield Solid(surface, np.array(part))


def _is_switched_on(sayings: list[_Says], where: str) -> bool:
    return any(next(_values(sayings, name, bool, where), False) for name in SWITCHES)


def _surface(sayings: list[_Says], where: str) -> Surface | None:
    """The innermost value of each property counts, except that `solid` is off if it is off anywhere."""
    if not all(_values(sayings, "solid", bool, where)):
        return None
    one_way, sensor, ladder = (bool(next(_values(sayings, name, bool, where), 0)) for name in SWITCHES[1:])
    name = next((says.class_name for says in sayings if says.class_name), "")
    return Surface(
        one_way=one_way,
        ladder=ladder,
        sensor=name if sensor else None,
        layer=next(_values(sayings, "collision_layer", int, where), 1),
        mask=next(_values(sayings, "collision_mask", int, where), -1),
    )


def _values(sayings: Iterable[_Says], name: str, kind: type[int], where: str) -> Iterator[int]:
    for says in sayings:
        if (value := whole_property(says.properties, name, kind, where)) is not None:
            yield value
