"""What a map collides with: the shapes of its tiles and objects, and the properties that say how."""

from collections.abc import Iterable, Iterator, Set
from itertools import dropwhile, pairwise, starmap
from typing import NamedTuple

import numpy as np

from ecs_engine.components.shapes import ALL_LAYERS
from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.geometry.convex_parts import convex_parts
from ecs_engine.loaders.tile_grid import Floats, Point
from ecs_engine.loaders.tilemap import (
    Layer,
    MapObject,
    ObjectShape,
    Properties,
    Tile,
    TileLayer,
    Tilemap,
    Tileset,
)
from ecs_engine.tilemap.properties import SWITCHES, setting

DECIMALS = 6
"""Corners are rounded to millionths of a pixel, so that those of neighbouring tiles are equal."""

LINE_THICKNESS = 1 / 4
"""Pixels. A polyline needs an inside to collide, and this much cannot be seen."""


class Surface(NamedTuple):
    """How a shape collides."""

    one_way: bool
    ladder: bool
    sensor: str | None
    """The name of its MapSensor, if it is a sensor."""
    layer: int
    mask: int


class Solid(NamedTuple):
    """A convex, counter-clockwise polygon."""

    surface: Surface
    points: Floats

    @property
    def is_box(self) -> bool:
        sides = self.points - np.roll(self.points, 1, axis=0)
        return len(sides) == 4 and bool((sides == 0).any(axis=1).all())


class _Scope(NamedTuple):
    """The class and properties of a shape, or of something that it is in."""

    class_name: str
    properties: Properties


def collides(tilemap: Tilemap, layer: Layer) -> bool:
    """Whether a layer has shapes. One with parallax is not where it is drawn, so it is only scenery."""
    is_in_place = tilemap.grid.orientation == "orthogonal" and layer.parallax == (1, 1)
    return is_in_place and setting(layer.properties, "solid") != 0


def filled_layers(tilemap: Tilemap, solid: Iterable[str], *, strict: bool) -> dict[int, set[str]]:
    """What `TileMap.solid` picks: by the id of each layer, the classes and tags of tile, with "" for all."""
    picked: dict[int, set[str]] = {}
    for name in solid:
        path, _, kind = name.rpartition("/")
        if layers := tilemap.layers_named(name):
            kind = ""
        elif not path or not (layers := tilemap.layers_named(path)):
            layers = [tilemap.layer(name)] if strict else []
        elif strict:
            known = {k for tileset in tilemap.tilesets for t in tileset.tiles.values() for k in _kinds(t)}
            if kind not in known | {item.class_name for item in tilemap.objects}:
                raise AssetError(f"{tilemap.name} has no tile of class {kind!r}.{did_you_mean(kind, known)}")
        for layer in layers:
            picked.setdefault(layer.id, set()).add(kind)
    return picked


def tile_solids(
    tilemap: Tilemap, layer: Layer, gid: int, filled: Set[str], item: MapObject | None = None
) -> list[Solid]:
    """The shapes of a tile from its cell's lower left corner or, for the tile object `item`, on the map."""
    tile, tileset = tilemap.tile(gid), tilemap.tileset(gid)
    is_filled = not filled.isdisjoint({"", item.class_name} if item else _kinds(tile))
    solids: list[Solid] = []
    for shape, surface in _tile_surfaces(layer, tileset, tile, item, is_filled):
        if shape is None and isinstance(layer, TileLayer):
            outline = _box(layer.grid.tile_width, layer.grid.tile_height)
        elif item and tileset.scale:
            outline = np.array(item.outline)
        else:
            matrix = tilemap.placement(gid, item)
            outline = np.array(shape.outline) if shape else _box(*tile.rect[2:])
            outline = outline @ matrix[:, :2].T + matrix[:, 2]
        solids += _convex_solids(surface, shape.shape if shape else "rectangle", outline)
    return solids


def object_solids(tilemap: Tilemap, layer: Layer, filled: Set[str], item: MapObject) -> list[Solid]:
    """The shapes of an object, on the map."""
    if item.gid:
        return tile_solids(tilemap, layer, item.gid, filled, item)
    scopes = [_Scope(item.class_name or item.name, item.properties), _layer_scope(layer)]
    is_on = _is_switched_on(scopes) or (item.shape != "text" and not filled.isdisjoint({"", item.class_name}))
    surface = _surface(scopes) if is_on else None
    return list(_convex_solids(surface, item.shape, np.array(item.outline))) if surface else []


def sensor_names(tilemap: Tilemap, layer: TileLayer) -> set[str]:
    """The name of every sensor that a tile could be in a layer, whether or not one is there now."""
    names = set()
    for tileset in tilemap.tilesets:
        is_inherited = "sensor" in layer.properties or "sensor" in tileset.properties
        for tile in tileset.tiles.values():
            if (
                is_inherited
                or "sensor" in tile.properties
                or any("sensor" in s.properties for s in tile.shapes)
            ):
                names |= {surface.sensor for _, surface in _tile_surfaces(layer, tileset, tile, None)}
    return {name for name in names if name is not None}


def _tile_surfaces(
    layer: Layer, tileset: Tileset, tile: Tile, item: MapObject | None, is_filled: bool = False
) -> Iterator[tuple[MapObject | None, Surface]]:
    """Each shape of a tile that collides, where None stands for the whole of it."""
    own = item or tile
    outer = [_Scope(own.class_name, own.properties), _Scope(tileset.class_name, tileset.properties)]
    outer.append(_layer_scope(layer))
    for shape in tile.shapes:
        if surface := _surface([_Scope(shape.class_name, shape.properties), *outer]):
            yield shape, surface
    if not tile.shapes and (is_filled or _is_switched_on(outer)) and (surface := _surface(outer)):
        yield None, surface


def _kinds(tile: Tile) -> set[str]:
    tags = tile.properties.get("tags")
    return {"", tile.class_name, *(map(str, tags) if isinstance(tags, tuple) else ())}


def _layer_scope(layer: Layer) -> _Scope:
    return _Scope(layer.class_name or layer.name, layer.properties)


def _box(width: float, height: float) -> Floats:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float64)


def _convex_solids(surface: Surface, shape: ObjectShape, outline: Floats) -> Iterator[Solid]:
    points = [(x, y) for x, y in outline.round(DECIMALS).tolist()]
    for ring in starmap(_thickened, pairwise(points)) if shape == "polyline" else [points]:
        for part in convex_parts(ring):
            yield Solid(surface, np.array(part))


def _thickened(start: Point, end: Point) -> list[Point]:
    """A line as a sliver under it, so that whatever stands on it is exactly on the line."""
    is_steep = abs(end[1] - start[1]) > 2 * abs(end[0] - start[0])
    right, down = (LINE_THICKNESS, 0) if is_steep else (0, LINE_THICKNESS)
    return [start, end, (end[0] + right, end[1] - down), (start[0] + right, start[1] - down)]


def _is_switched_on(scopes: list[_Scope]) -> bool:
    return any(next(_values(scopes, name), False) for name in SWITCHES)


def _surface(scopes: list[_Scope]) -> Surface | None:
    """How a shape collides, by each property's innermost value. None if `solid` is off in any scope."""
    if not all(_values(scopes, "solid")):
        return None
    one_way, sensor, ladder = (bool(next(_values(scopes, name), 0)) for name in SWITCHES[1:])
    from_sensor = dropwhile(lambda scope: "sensor" not in scope.properties, scopes)
    name = next((scope.class_name for scope in from_sensor if scope.class_name), "")
    return Surface(
        one_way=one_way,
        ladder=ladder,
        sensor=name if sensor else None,
        layer=next(_values(scopes, "collision_layer"), 1),
        mask=next(_values(scopes, "collision_mask"), ALL_LAYERS),
    )


def _values(scopes: Iterable[_Scope], name: str) -> Iterator[int]:
    for scope in scopes:
        if (value := setting(scope.properties, name)) is not None:
            yield value
