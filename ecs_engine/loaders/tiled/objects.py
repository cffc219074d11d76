"""Objects: merges templates and tiles into them, and turns them to +y up."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import asdict

from ecs_engine.core.errors import AssetError
from ecs_engine.geometry.angles import direction
from ecs_engine.loaders.map_source import read_color
from ecs_engine.loaders.tile_grid import Point, TileGrid
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.properties import class_defaults, read_properties
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tilemap import (
    WITHOUT_FLAGS,
    MapObject,
    MapText,
    ObjectShape,
    Properties,
    Tile,
    Tileset,
    box_outline,
    find_tileset,
    no_such_gid,
)

SHAPE_KEYS = ("ellipse", "capsule", "point", "polygon", "polyline", "text")


class _Template(NamedTuple):
    node: schema.Node
    properties: Properties


@dataclass(slots=True)
class ObjectReader:
    """Reads the objects of one file onto one grid."""

    source: Source
    grid: TileGrid
    tilesets: list[Tileset] = field(default_factory=list)
    include: Callable[[Source], Tileset] | None = None
    """Finds a template's tileset among `tilesets`, adding it if need be. A collision shape needs none."""
    _templates: dict[str, _Template] = field(default_factory=dict)

    def read(
        self, node: schema.Node, where: str, layer: str = "", offset: Point = (0, 0)
    ) -> tuple[MapObject, float]:
        """An object, and how far down the map Tiled takes it to be when it sorts for painting."""
        where = f"{where}: {schema.describe('object', node)}"
        raw, properties = self._with_template(node, where)
        class_name = raw.type or raw.class_name
        width, height = raw.width, raw.height
        anchor = self.grid.project(raw.x, raw.y)
        shape, points = _shape(raw), tuple[Point, ...]()

        if shape == "tile":
            tileset, tile = self._tile(raw.gid, where)
            class_name, inherited = class_name or tile.class_name, tile.properties
            if class_name != tile.class_name and (
                left := class_defaults("tile", tile.class_name, self.source)
            ):
                inherited = {k: value for k, value in inherited.items() if k not in left or value != left[k]}
            properties = {**inherited, **properties}
            width, height = width or tile.rect[2], height or tile.rect[3]
            across, down = self._alignment(tileset)
            middle = (0.5 - across) * width, (down - 0.5) * height
        elif shape in ("polygon", "polyline"):
            middle = 0, 0
            points = tuple(self._vector(vertex.x, vertex.y) for vertex in raw.polygon or raw.polyline or ())
        elif shape == "text":
            middle = width / 2, -height / 2
        else:
            middle = (0, 0) if shape == "point" else self._vector(width / 2, height / 2)
            if self.grid.orientation in ("isometric", "oblique") and shape != "point":
                points = tuple(self._vector(x, -y) for x, y in box_outline(shape, width, height))

        properties = {**class_defaults("object", class_name, self.source), **properties}
        self.source.load.parts.spend(len(points) + len(properties), where)
        rotation = math.fmod(-raw.rotation, 360) + 0.0
        cos, sin = direction(rotation)
        item = MapObject(
            id=raw.id,
            name=raw.name,
            class_name=class_name,
            shape=shape,
            x=anchor[0] + offset[0] + middle[0] * cos - middle[1] * sin,
            y=anchor[1] + offset[1] + middle[0] * sin + middle[1] * cos,
            width=abs(width),
            height=abs(height),
            rotation=rotation,
            points=points,
            visible=raw.visible,
            opacity=min(max(raw.opacity, 0), 1),
            properties=properties,
            layer=layer,
            gid=raw.gid if shape == "tile" else 0,
            text=_text(raw.text, where) if raw.text else None,
        )
        return item, -anchor[1]

    def _with_template(self, node: schema.Node, where: str) -> tuple[schema.Object, Properties]:
        raw = schema.parse(node, schema.Object, where)
        properties = read_properties(raw, self.source, where)
        if not raw.template:
            return raw, properties
        if raw.template not in self._templates:
            self._templates[raw.template] = self._read_template(self.source.follow(raw.template, where))
        template = self._templates[raw.template]
        has_own_shape = any(key in node for key in SHAPE_KEYS)
        merged = {
            key: value for key, value in template.node.items() if not (has_own_shape and key in SHAPE_KEYS)
        }
        merged |= {key: value for key, value in node.items() if value != ""}
        merged["type"] = raw.type or raw.class_name or template.node["type"]
        return schema.parse(merged, schema.Object, where), {**template.properties, **properties}

    def _read_template(self, source: Source) -> _Template:
        template = schema.parse(source.read("template"), schema.Template, source.label)
        where = f"{source.label}: object"
        raw = schema.parse(template.object, schema.Object, where)
        gid = 0
        if raw.gid and self.include:
            if template.tileset is None:
                raise AssetError(f"{where}: it has a gid, but the template names no tileset")
            tileset = self.include(source.follow(template.tileset.source, f"{source.label}: tileset"))
            number = (raw.gid & WITHOUT_FLAGS) - template.tileset.firstgid
            if number not in tileset.tiles:
                error = tileset.missing.get(number) or tileset.missing.get(None)
                raise AssetError(f"{where}: " + (error or f"tileset {tileset.name!r} has no tile {number}"))
            gid = raw.gid & ~WITHOUT_FLAGS | tileset.first_gid + number
        # Where an object is, and its id, are never inherited.
        own = {"id": 0, "x": 0, "y": 0, "gid": gid, "type": raw.type or raw.class_name, "properties": []}
        return _Template(template.object | own, read_properties(raw, source, where))

    def _tile(self, gid: int, where: str) -> tuple[Tileset, Tile]:
        tileset = find_tileset(self.tilesets, gid)
        if tileset is None:
            raise AssetError(f"{where}: {no_such_gid(self.tilesets, gid)}")
        return tileset, tileset.tiles[(gid & WITHOUT_FLAGS) - tileset.first_gid]

    def _alignment(self, tileset: Tileset) -> Point:
        """The point of a tile object that Tiled stores, as fractions of its size from the top left."""
        name = tileset.object_alignment
        if name == "unspecified":
            name = "bottom" if self.grid.orientation == "isometric" else "bottomleft"
        return (
            0 if "left" in name else 1 if "right" in name else 0.5,
            0 if "top" in name else 1 if "bottom" in name else 0.5,
        )

    def _vector(self, x: float, y: float) -> Point:
        if self.grid.orientation == "isometric":
            x, y = (x - y) * self.grid.tile_width / self.grid.tile_height / 2, (x + y) / 2
        elif self.grid.orientation == "oblique":
            x, y = self.grid.skewed(x, y)
        return x, 0.0 - y


def _shape(raw: schema.Object) -> ObjectShape:
    marks: dict[ObjectShape, object] = {
        "tile": raw.gid & WITHOUT_FLAGS,
        "text": raw.text,
        "polygon": raw.polygon,
        "polyline": raw.polyline,
        "point": raw.point,
        "ellipse": raw.ellipse,
        "capsule": raw.capsule,
    }
    return next((shape for shape, marked in marks.items() if marked), "rectangle")


def _text(raw: schema.Text, where: str) -> MapText:
    fields = asdict(raw)
    fields["color"] = read_color(raw.color, f"{where}: text colour") or (0, 0, 0, 255)
    return MapText(**fields)
