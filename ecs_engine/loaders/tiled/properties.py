"""Custom properties, as Python values."""

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_DEPTH
from ecs_engine.loaders.map_source import read_color
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.source import Source
from ecs_engine.loaders.tilemap import Property


def read_properties(element: schema.Element, source: Source, where: str) -> dict[str, Property]:
    """An element's own properties by name."""
    return _members(element.properties, element.propertytypes, source, where, 0)


def _members(
    nodes: object, types: dict[str, str], source: Source, where: str, depth: int
) -> dict[str, Property]:
    if isinstance(nodes, dict):
        members = [schema.Property(name, types.get(name, ""), value) for name, value in nodes.items()]
    else:
        members = schema.parse(nodes or [], list[schema.Property], f"{where}: properties")
    return {m.name: _value(m, source, f"{where}: property {m.name!r:.60}", depth + 1) for m in members}


def _value(member: schema.Property, source: Source, where: str, depth: int) -> Property:
    kind, value = member.type, member.value
    if depth > MAX_DEPTH:
        raise AssetError(f"{where:.200}: it is nested more than {MAX_DEPTH} deep")
    if kind == "class" or isinstance(value, dict):
        return _members(value, {}, source, where, depth)
    if kind == "list" or isinstance(value, list):
        items = schema.parse(value or [], list[object], where)
        return tuple(_value(_item(item, where), source, where, depth + 1) for item in items)
    if kind == "bool":
        return schema.parse(value or False, bool, where)
    if kind in ("int", "object"):
        return schema.parse(value or 0, int, where)
    if kind == "float":
        return schema.parse(value or 0, float, where)
    if kind == "color":
        return read_color(schema.parse(value or "", str, where), where)
    if kind == "file":
        return source.asset_name(schema.parse(value or "", str, where))
    # JSON gives the members of a class no type, so they stay what they look like.
    return value if isinstance(value, str | int | float) else ""


def _item(node: object, where: str) -> schema.Property:
    is_typed = isinstance(node, dict) and "value" in node
    return schema.parse(node, schema.Property, where) if is_typed else schema.Property("", "", node)
