"""Loads and drops the levels of each TileWorld around the cameras."""

from collections.abc import Sequence
from dataclasses import fields
from itertools import chain

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.tilemap import FromMap, TileMap, TileWorld
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import direction
from ecs_engine.geometry.shape import Rectangle
from ecs_engine.loaders.map_layout import MapLayout, PlacedMap
from ecs_engine.spatial.cameras import aim, area_of, cameras_of, check_camera, confine, has_target
from ecs_engine.spatial.coordinates import world_position
from ecs_engine.spatial.poses import world_poses
from ecs_engine.spatial.screen import Screen
from ecs_engine.systems.tilemap.members import Members
from ecs_engine.systems.tilemap.solids import filled_layers

Memory = tuple[dict[str, bytes], dict[str, int]]
"""What is kept of a level that is dropped."""

_PASSED_ON = [f.name for f in fields(TileMap) if f.name in TileWorld.__annotations__ and f.name != "name"]
"""The settings that a world gives each of its levels."""


def stream_levels(world: World, objects: Members) -> None:
    """Spawn the levels that have come within a margin of a view, and drop those beyond twice that."""
    views = _views(world)
    for entity, (component,) in world.query(TileWorld):
        if not component.margin >= 0:
            raise EntityError(
                f"entity {entity} has TileWorld.margin = {component.margin}, but it must be 0 or more"
            )
        try:
            _stream(world, entity, component, views, objects)
        except AssetError as error:
            raise AssetError(f"entity {entity}'s TileWorld: {error}") from None


def _stream(world: World, entity: int, owner: TileWorld, views: list[Rectangle], objects: Members) -> None:
    layout = world.assets.tileworld(owner.name)
    if owner._levels_of != owner.name:
        world.despawn_many(list(owner._levels.values()))
        owner._levels, owner._dropped, owner._levels_of = {}, {}, owner.name
    x, y = world_position(world, entity)[:2] if world.try_get(entity, Transform) else (0, 0)
    near, far = ([_grown(view, n * owner.margin, x, y) for view in views] for n in (1, 2))
    kept = _levels_in(layout, far, owner.depth)
    for key, level in list(owner._levels.items()):
        component = world.try_get(level, TileMap)
        if component and key not in kept:
            if _is_current(layout, key, owner.depth) and _any_in(world, objects.of(level), far, x, y):
                continue
            owner._dropped[key] = _remembered(world, component, objects.of(level))
            world.despawn(level)
        if not component or key not in kept:
            del owner._levels[key]
    if kept.keys() - owner._levels.keys():
        for key, placed in _levels_in(layout, near, owner.depth).items():
            if key not in owner._levels:
                _check_layers(world, layout, placed, [*owner.solid, *owner.y_sort])
                owner._levels[key] = _spawn(world, entity, placed, owner._dropped.get(key))
                owner._dropped.pop(key, None)
    settings = [(name, getattr(owner, name)) for name in _PASSED_ON]
    for level in owner._levels.values():
        component = world.get(level, TileMap)
        for name, value in settings:
            if name == "y_sort" and value:
                value = tuple(filter(world.assets.tilemap(component.name).layers_named, value))
            if getattr(component, name) != value:
                setattr(component, name, value)


def _spawn(world: World, owner: int, placed: PlacedMap, earlier: Memory | None) -> int:
    """The editors place a map by its top left corner, whatever size the world gives it."""
    (left, _, _, top), (_, height) = placed.bounds, world.assets.tilemap(placed.name).grid.size
    parent = [Parent(owner)] if world.try_get(owner, Transform) else []
    level = world.spawn(TileMap(placed.name), Transform(left, top - height), *parent)
    component = world.get(level, TileMap)
    component._in_world = True
    if earlier:
        component._edits, component._spawned = earlier
        component._edits_of = component._spawned_of = placed.name
    return level


def _check_layers(world: World, layout: MapLayout, placed: PlacedMap, names: Sequence[str]) -> None:
    """Refuse a name that no level has. Other levels are read only if this one lacks it."""
    for name in names:
        errors = []
        for level in chain([placed], layout.levels):
            tilemap = world.assets.tilemap(level.name)
            try:
                filled_layers(tilemap, [name], strict=True)
                break
            except AssetError as error:
                errors.append(error)
        else:
            raise errors[0]


def _levels_in(layout: MapLayout, areas: list[Rectangle], depth: int) -> dict[str, PlacedMap]:
    return {_key(level): level for area in areas for level in layout.levels_in(area, depth)}


def _key(level: PlacedMap) -> str:
    """One map may be in a world twice, and a level that the editor has moved must be placed again."""
    return f"{level.bounds[0]:.0f} {level.bounds[3]:.0f} {level.bounds[1]:.0f} {level.name}"


def _is_current(layout: MapLayout, key: str, depth: int) -> bool:
    """Whether the file still has this level, at this depth."""
    left, top = map(float, key.split()[:2])
    return key in _levels_in(layout, [(left, top - 1, left + 1, top)], depth)


def _any_in(world: World, entities: list[int], areas: list[Rectangle], x: float, y: float) -> bool:
    """Whether one of a level's entities has wandered into view, as a hero does, and so must not go."""
    rows = world.table(Transform).find(np.array(entities, np.int64))
    poses = world_poses(world, rows[rows >= 0])
    across, up = poses.x - x, poses.y - y
    return any(((a <= across) & (across <= c) & (b <= up) & (up <= d)).any() for a, b, c, d in areas)


def _remembered(world: World, level: TileMap, entities: list[int]) -> Memory:
    """A level's edited tiles, and the objects that are not to spawn again since their entities are gone."""
    living = {str(world.get(entity, FromMap).id) for entity in entities}
    edits = level._edits if level._edits_of == level.name else {}
    return edits, {key: checksum for key, checksum in level._spawned.items() if key not in living}


def _views(world: World) -> list[Rectangle]:
    """What each camera in use shows, and would show on its target, from the state and not from a frame."""
    (main, others), screen = cameras_of(world), world.resource(Screen)
    views: list[Rectangle] = [] if main or others else [(0, 0, screen.width, screen.height)]
    for entity in filter(None, (main, *others)):
        camera, centers = world.get(entity, Camera), []
        turn = check_camera(world, entity, camera).rotation
        if has_target(world, camera):
            centers.append(aim(camera, (*world_position(world, camera.follow), 0)))
        if not centers or camera._settled:
            x, y = world_position(world, entity)[:2]
            centers.append((x, y, 0))
        width, height = size = area_of(world, entity, camera)[2:]
        cos, sin = (abs(part) / 2 / camera.zoom for part in direction(turn))
        across, up = width * cos + height * sin, width * sin + height * cos
        for center in centers:
            x, y, _ = confine(world, camera, size, center, camera.zoom, turn)
            views.append((x - across, y - up, x + across, y + up))
    return views


def _grown(view: Rectangle, margin: float, x: float, y: float) -> Rectangle:
    """A view with a margin, from the origin `x, y`."""
    return view[0] - margin - x, view[1] - margin - y, view[2] + margin - x, view[3] + margin - y
