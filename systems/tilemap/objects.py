"""Turning a map's objects into entities."""

import math
import zlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.components.tilemap import FromMap, TileMap
from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.loaders.tile_grid import Point
from ecs_engine.loaders.tilemap import FLIP_X, FLIP_Y, WITHOUT_FLAGS, MapObject, MapPoint, Property, Tilemap
from ecs_engine.systems.tilemap.members import Members
from ecs_engine.tilemap.maps import ObjectSpawners, map_origin


def register_object(world: World, class_name: str, spawn: Callable[[World, MapObject], object]) -> None:
    """Have `spawn(world, item)` called once for each object of a class, in every map of the world.

    `item` is in world coordinates. The map no longer draws such an object, or collides with it. The class
    "" is that of objects without one.
    """
    if not isinstance(class_name, str) or not callable(spawn):
        raise TypeError("register_object takes a world, the name of a class, and a function")
    spawners = world.resource(ObjectSpawners)
    spawners.by_class = spawners.by_class | {class_name: spawn}


def object_sprite(tilemap: Tilemap, item: MapObject) -> tuple[Transform, Sprite]:
    """Components that show a tile object as Tiled does. The sheet is the map, and the frame a gid."""
    if not item.gid:
        raise AssetError(f"{tilemap.name}: object {item.id} is a {item.shape}, so it has no tile to show")
    matrix = tilemap.placement(item.gid, item)
    x, y = (matrix @ (*np.divide(tilemap.tile(item.gid).rect[2:], 2), 1)).tolist()
    (xx, xy), (yx, yy) = matrix[:, :2].tolist()
    flip_x, flip_y = bool(item.gid & FLIP_X), bool(item.gid & FLIP_Y)
    if (xx * yy < xy * yx) != (flip_x != flip_y):
        flip_x = not flip_x
    sign = -1 if flip_x else 1
    rotation = round(math.degrees(math.atan2(sign * yx, sign * xx)), 9) + 0.0
    frame = item.gid & WITHOUT_FLAGS
    return (
        Transform(x, y, rotation=rotation, scale_x=math.hypot(xx, yx), scale_y=math.hypot(xy, yy)),
        Sprite(tilemap.name, frame, flip_x=flip_x, flip_y=flip_y, alpha=item.opacity, visible=item.visible),
    )


def checksums(tilemap: Tilemap) -> dict[str, int]:
    """A checksum of each object, by id, which changes when the object is edited."""
    return {
        str(item.id): zlib.crc32(ascii(item).encode()) for item in tilemap.written_objects or tilemap.objects
    }


def match_objects(
    world: World, entity: int, tilemap: Tilemap, current: dict[str, int], members: Members
) -> None:
    """Despawn what came from objects that have changed or gone, and spawn those that have not been yet."""
    component, origin = world.get(entity, TileMap), map_origin(world, entity)
    spawned = {key: value for key, value in component._spawned.items() if current.get(key) == value}
    if len(spawned) < len(component._spawned):
        made = members.of(entity)
        world.despawn_many([each for each in made if str(world.get(each, FromMap).id) not in spawned])
    component._spawned = spawned
    spawners = world.resource(ObjectSpawners)
    for item in tilemap.objects:
        if str(item.id) not in spawned and item.class_name in spawners.by_class:
            spawned[str(item.id)] = current[str(item.id)]
            properties = {name: _in_world(value, origin) for name, value in item.properties.items()}
            placed = replace(item, x=item.x + origin[0], y=item.y + origin[1], properties=properties)
            _spawn(world, entity, tilemap, placed, spawners.by_class[item.class_name])
            if world.try_get(entity, TileMap) is not component:
                return


def _in_world(value: Property, origin: Point) -> Property:
    if isinstance(value, MapPoint):
        return value.x + origin[0], value.y + origin[1]
    return tuple(_in_world(item, origin) for item in value) if isinstance(value, tuple) else value


def _spawn(
    world: World, entity: int, tilemap: Tilemap, item: MapObject, spawn: Callable[[World, MapObject], object]
) -> None:
    """Call the game's function, and mark all that it spawns with FromMap."""
    first = world.next_entity
    try:
        spawn(world, item)
    except Exception as error:
        error.add_note(f"while spawning object {item.id} of class {item.class_name!r} in {tilemap.name}")
        raise
    finally:
        for made in range(first, world.next_entity):
            if world.alive(made):
                world.add(made, FromMap(entity, item.id))
