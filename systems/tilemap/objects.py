"""Turning a map's objects into entities."""

import zlib
from collections.abc import Callable
from dataclasses import replace

from ecs_engine.components.tilemap import FromMap, TileMap
from ecs_engine.core.world import World, store_of
from ecs_engine.loaders.tile_grid import Point
from ecs_engine.loaders.tilemap import MapObject, Tilemap
from ecs_engine.systems.shared.maps import ObjectSpawners


def register_object(world: World, class_name: str, spawn: Callable[[World, MapObject], object]) -> None:
    """Have `spawn(world, item)` called once for each object of a class, in every map of the world.

    `item` is in world coordinates. The map no longer draws such an object, or collides with it. The class
    "" is that of objects without one.
    """
    if not isinstance(class_name, str) or not callable(spawn):
        raise TypeError("register_object takes a world, the name of a Tiled class, and a function")
    spawners = world.resource(ObjectSpawners)
    spawners.by_class = spawners.by_class | {class_name: spawn}


def checksums(tilemap: Tilemap) -> dict[str, int]:
    """What tells each object, by id, from another version of itself."""
    return {str(item.id): zlib.crc32(ascii(item).encode()) for item in tilemap.objects}


def match_objects(
    world: World, entity: int, tilemap: Tilemap, current: dict[str, int], origin: Point
) -> None:
    """Despawn what came from objects that have changed or gone, and spawn those that have not been yet."""
    component = world.get(entity, TileMap)
    spawned = {key: value for key, value in component._spawned.items() if current.get(key) == value}
    if len(spawned) < len(component._spawned):
        for made, (source,) in world.query(FromMap):
            if source.map == entity and str(source.id) not in spawned:
                world.despawn(made)
    component._spawned = spawned
    spawners = world.resource(ObjectSpawners)
    for item in tilemap.objects:
        if str(item.id) not in spawned and item.class_name in spawners.by_class:
            spawned[str(item.id)] = current[str(item.id)]
            placed = replace(item, x=item.x + origin[0], y=item.y + origin[1])
            _spawn(world, entity, tilemap, placed, spawners.by_class[item.class_name])
            if world.try_get(entity, TileMap) is not component:
                return


def _spawn(
    world: World, entity: int, tilemap: Tilemap, item: MapObject, spawn: Callable[[World, MapObject], object]
) -> None:
    ids = store_of(world).context.ids
    first = ids.next
    try:
        spawn(world, item)
    except Exception as error:
        error.add_note(f"while spawning object {item.id} of class {item.class_name!r} in {tilemap.name}")
        raise
    finally:
        for made in range(first, ids.next):
            if world.alive(made):
                world.add(made, FromMap(entity, item.id))
