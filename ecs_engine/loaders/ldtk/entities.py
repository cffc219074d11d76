"""Entities and their fields, as objects and their properties."""

import hashlib
from collections.abc import Mapping

from msgspec import Raw

from ecs_engine.loaders.ldtk import schema
from ecs_engine.loaders.ldtk.pictures import Pictures
from ecs_engine.loaders.ldtk.project import Project
from ecs_engine.loaders.map_source import read_color
from ecs_engine.loaders.tile_grid import Point, TileGrid
from ecs_engine.loaders.tilemap import Layer, MapObject, MapPoint, ObjectLayer, Property, shared_settings

_PLAIN: Mapping[str, type[bool | int | float]] = {"Int": int, "Float": float, "Bool": bool}


def object_id(iid: str) -> int:
    """An entity's id, which is the same in every save of the project, and unique among all its levels."""
    return int.from_bytes(hashlib.sha256(iid.encode()).digest()[:6]) + 1


class EntityReader:
    """Reads the entities and fields of one level."""

    def __init__(self, project: Project, pictures: Pictures) -> None:
        self._project, self._pictures = project, pictures
        self._definitions = {each.uid: each for each in project.raw.defs.entities}
        self._ids: set[int] = set()
        self.references: dict[int, str] = {}
        """The level of each entity that a field has referred to."""

    def layer(self, raw: schema.Layer, settings: Layer, grid: TileGrid, where: str) -> ObjectLayer:
        objects = tuple(self._entity(entity, settings, grid, where) for entity in raw.entity_instances)
        return ObjectLayer(
            **shared_settings(settings), objects=objects, draw_order=tuple(range(len(objects)))
        )

    def fields(
        self, raw: list[schema.Field], grid: TileGrid, offset: Point, where: str
    ) -> dict[str, Property]:
        """Fields by name. Points are cells of `grid`."""
        properties: dict[str, Property] = {}
        for field in raw:
            place, kind = f"{where}: field {field.name!r:.60}", field.type.removeprefix("Array<")
            items = [field.value]
            if kind != field.type:
                items = schema.parse(field.value, list[Raw], place) if bytes(field.value) != b"null" else []
            self._project.source.load.parts.spend(1 + len(items), place)
            values = tuple(self._value(kind.removesuffix(">"), item, grid, offset, place) for item in items)
            properties[field.name] = values[0] if kind == field.type else values
        return properties

    def _entity(self, raw: schema.Entity, layer: Layer, grid: TileGrid, where: str) -> MapObject:
        where = f"{where}: entity {raw.name!r:.60} at {raw.px[0]:g}, {raw.px[1]:g}"
        self._project.source.load.parts.spend(1, where)
        definition = self._definitions.get(raw.def_uid) or schema.EntityDefinition()
        gid = self._pictures.of_entity(raw, definition, where)
        x, y = grid.project(
            raw.px[0] + (0.5 - raw.pivot[0]) * raw.width, raw.px[1] + (0.5 - raw.pivot[1]) * raw.height
        )
        # Old files have no iids, and files merged by hand repeat them.
        number = object_id(raw.iid)
        if not raw.iid or number in self._ids:
            number = -1 - len(self._ids)
        self._ids.add(number)
        return MapObject(
            id=number,
            name=raw.name,
            class_name=raw.name,
            shape="tile" if gid else "ellipse" if definition.render_mode == "Ellipse" else "rectangle",
            x=x + layer.offset[0],
            y=y + layer.offset[1],
            width=float(raw.width),
            height=float(raw.height),
            opacity=definition.tile_opacity if gid else 1.0,
            properties=self.fields(raw.field_instances, grid, layer.offset, where),
            layer=layer.name,
            gid=gid,
            iid=raw.iid,
            tags=raw.tags,
        )

    def _value(self, kind: str, text: Raw, grid: TileGrid, offset: Point, where: str) -> Property:
        if bytes(text) == b"null":
            return None
        if kind in _PLAIN:
            return schema.parse(text, _PLAIN[kind], where)
        if kind == "Point":
            cell = schema.parse(text, schema.GridPoint, where)
            x, y = grid.center((cell.cx, cell.cy))
            return MapPoint(x + offset[0], y + offset[1])
        if kind == "Tile":
            return self._pictures.of_field(schema.parse(text, schema.Rectangle, where), where) or None
        if kind == "EntityRef":
            reference = schema.parse(text, schema.Reference, where)
            number = object_id(reference.entity_iid)
            if level := self._project.names.get(reference.level_iid):
                self.references[number] = level
            return number
        value = schema.parse(text, str, where)
        if kind == "Color":
            return read_color(value, where)
        return self._project.source.asset_name(value) if kind == "FilePath" else value
