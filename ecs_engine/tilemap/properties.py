"""The custom properties of a map that mean something to the engine."""

import logging
import re
from collections.abc import Iterator

from ecs_engine.loaders.tilemap import ObjectLayer, Properties, Tilemap

SWITCHES = ("solid", "one_way", "sensor", "ladder")
"""The bool properties. Any of them makes a tile without shapes, or an object, collide."""

NUMBERS = ("collision_layer", "collision_mask", "sprite_layer", "y_sort_offset")

_BOOLS = (*SWITCHES, "y_sort")

_log = logging.getLogger("ecs_engine.assets")


def setting(properties: Properties, name: str) -> int | None:
    """One of our properties, or None if it is unset or unreadable. Old files have them all as text."""
    if name not in properties:
        return None
    text = str(properties[name]).strip().lower().removesuffix(".0")
    if name in _BOOLS:
        return {"true": True, "1": True, "false": False, "0": False}.get(text)
    return int(text) if re.fullmatch(r"-?[0-9]{1,10}", text) else None


def warn_of_unreadable_settings(tilemap: Tilemap) -> None:
    """Log each setting of the wrong type. It is no error, as another game may use these names otherwise."""
    faults: dict[tuple[str, str], str] = {}
    for where, properties in _all_properties(tilemap):
        for name in _BOOLS + NUMBERS:
            if name in properties and setting(properties, name) is None:
                faults.setdefault((name, f"{properties[name]!r:.40}"), where)
    for (name, value), where in faults.items():
        kind = "bool" if name in _BOOLS else "int"
        _log.warning(
            "%s: %s: ignoring property %r, which is %s. Give it the type %s.",
            tilemap.name,
            where,
            name,
            value,
            kind,
        )


def _all_properties(tilemap: Tilemap) -> Iterator[tuple[str, Properties]]:
    for tileset in tilemap.tilesets:
        yield f"tileset {tileset.name!r}", tileset.properties
        for tile in tileset.tiles.values():
            for properties in filter(None, (tile.properties, *(shape.properties for shape in tile.shapes))):
                yield f"tileset {tileset.name!r}: tile {tile.id}", properties
    for layer in tilemap.layers:
        yield f"layer {layer.path!r}", layer.properties
        for item in layer.objects if isinstance(layer, ObjectLayer) else ():
            yield f"layer {layer.path!r}: object {item.id}", item.properties
