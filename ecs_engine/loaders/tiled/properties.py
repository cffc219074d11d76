"""Custom properties as Python values, with the defaults that a project's classes give them."""

from collections.abc import Mapping

from msgspec.structs import replace

from ecs_engine.core.errors import AssetError
from ecs_engine.loaders.limits import MAX_DEPTH
from ecs_engine.loaders.map_source import Load, read_color
from ecs_engine.loaders.tiled import schema
from ecs_engine.loaders.tiled.source import CustomClass, Source
from ecs_engine.loaders.tilemap import Properties, Property


def project_classes(source: Source) -> dict[tuple[str, str], CustomClass]:
    """The classes of the nearest project, in a map's folder or above it within the assets."""
    files = source.load.files
    for folder in source.path.parents[: 1 + source.label.count("/")]:
        if names := files.names_in(folder, _is_project):
            project = Source(folder / names[0], Load(files))
            raw = schema.parse(files.read_json(project.path), schema.Project, project.label)
            for kind in raw.property_types:
                found = CustomClass(project, {member.name: member for member in kind.members})
                for usage in kind.use_as if kind.type == "class" else ():
                    project.classes.setdefault((usage, kind.name), found)
            return project.classes
    return {}


def _is_project(name: str) -> bool:
    """macOS leaves a "._" file beside each one that it copies to another kind of disk."""
    return name.lower().endswith(".tiled-project") and not name.startswith("._")


def read_properties(element: schema.Element, source: Source, where: str) -> dict[str, Property]:
    """An element's own properties by name."""
    members = _members(element.properties, element.propertytypes, where)
    return {m.name: _value(m, source, f"{where}: property {m.name!r:.60}", 1) for m in members}


def class_defaults(usage: str, class_name: str, source: Source, depth: int = 0) -> Properties:
    """The members of a class, if the project lets it be used for this kind of element."""
    found = source.classes.get((usage, class_name))
    if found is None:
        return {}
    where = f"{found.project.label}: class {class_name!r:.60}"
    if found.defaults is None:
        found.defaults = {
            name: _value(member, found.project, f"{where}: member {name!r:.60}", depth + 1)
            for name, member in found.members.items()
        }
    source.load.parts.spend(len(found.defaults), where)
    return found.defaults


def _members(nodes: object, types: dict[str, str], where: str) -> list[schema.Property]:
    if isinstance(nodes, dict):
        return [schema.Property(name, types.get(name, ""), value) for name, value in nodes.items()]
    return schema.parse(nodes or [], list[schema.Property], f"{where}: properties")


def _instance(member: schema.Property, source: Source, where: str, depth: int, base: Property) -> Properties:
    """A value of a class, over `base` or else its class's defaults."""
    class_name = member.propertytype or member.property_type
    found = source.classes.get(("property", class_name))
    values = dict(
        base if isinstance(base, Mapping) else class_defaults("property", class_name, source, depth)
    )
    for own in _members(member.value, {}, where):
        # JSON gives the members no types, but the project does.
        if found and not own.type and own.name in found.members:
            own = replace(found.members[own.name], value=own.value)
        place = f"{where}: property {own.name!r:.60}"
        values[own.name] = _value(own, source, place, depth + 1, values.get(own.name))
    return values


def _value(
    member: schema.Property, source: Source, where: str, depth: int, base: Property = None
) -> Property:
    kind, value = member.type, member.value
    if depth > MAX_DEPTH:
        raise AssetError(f"{where:.200}: it is nested more than {MAX_DEPTH} deep")
    if kind == "class" or isinstance(value, dict):
        return _instance(member, source, where, depth, base)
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
    # Without a type, a value stays what it looks like.
    return value if isinstance(value, str | int | float) else ""


def _item(node: object, where: str) -> schema.Property:
    is_typed = isinstance(node, dict) and "value" in node
    return schema.parse(node, schema.Property, where) if is_typed else schema.Property("", "", node)
