"""Where a camera wants to be, and where it may be."""

import math
from collections.abc import Sequence
from typing import Any

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.world import World
from ecs_engine.geometry.vectors import Vector
from ecs_engine.spatial.history import history_of
from ecs_engine.spatial.poses import require_finite_poses
from ecs_engine.spatial.screen import Screen

_NUMBERS = ("zoom", "smoothing", "shake", "shake_time", "yaw", "pitch")


def check_camera(world: World, entity: int, camera: Camera) -> Transform:
    """Raise an EntityError unless a camera is usable. Returns its Transform."""
    transform = world.try_get(entity, Transform)
    if transform is None:
        raise EntityError(f"entity {entity} has a Camera but no Transform: spawn it with Transform() too")
    total = camera.zoom + camera.smoothing + camera.shake + camera.shake_time + camera.yaw + camera.pitch
    if not math.isfinite(total + transform.rotation):
        world.table(Camera).require_finite(rows := world.rows_of([entity]), *_NUMBERS)
        require_finite_poses(world, rows)
    zone, bounds = camera.dead_zone, camera.bounds
    if not math.isfinite(sum(camera.offset)):
        field, rule = "offset", "its numbers must be finite"
    elif camera.zoom <= 0:
        field, rule = "zoom", "it must be above zero"
    elif not (_has_length(zone, 2) and zone[0] >= 0 and zone[1] >= 0):
        field, rule = "dead_zone", "it must be (width, height), neither of them negative"
    elif not (
        bounds is None or (_has_length(bounds, 4) and bounds[0] <= bounds[2] and bounds[1] <= bounds[3])
    ):
        field, rule = "bounds", "it must be (left, bottom, right, top), or None"
    elif camera.follow == entity:
        field, rule = "follow", "it cannot follow itself: leave `follow` out"
    elif camera.follow and world.try_get(entity, Parent) is not None:
        field, rule = "follow", "its Parent moves it too: use one or the other"
    else:
        return transform
    raise EntityError(f"entity {entity} has Camera.{field} = {getattr(camera, field)}, but {rule}")


def cameras_of(world: World) -> tuple[int, list[int]]:
    """The main camera, or 0, and the active ones that have a viewport or a picture, in spawn order."""
    main, others = 0, []
    for entity, (camera,) in world.query(Camera):
        if not camera.active:
            continue
        if camera.viewport is None and camera.picture is None:
            main = entity
        else:
            others.append(entity)
    return main, others


def area_of(world: World, entity: int, camera: Camera) -> tuple[int, int, int, int]:
    """The left, bottom, width and height of what a camera draws on, in whole pixels."""
    viewport, picture = camera.viewport, camera.picture
    if picture is not None:
        if viewport is not None:
            raise EntityError(
                f"entity {entity} has a Camera with a viewport and a picture: use one or the other"
            )
        try:
            return 0, 0, *world.assets.picture(picture).size
        except AssetError as error:
            raise AssetError(f"the Camera of entity {entity} draws into {picture!r}: {error}") from error
    if viewport is None:
        screen = world.resource(Screen)
        return 0, 0, screen.width, screen.height
    # Edges are rounded, and not sizes, so that viewports that meet leave no gap.
    x, y, width, height = viewport
    left, bottom, right, top = (math.floor(edge + 0.5) for edge in (x, y, x + width, y + height))
    return left, bottom, right - left, top - bottom


def _has_length(value: Any, length: int) -> bool:
    return hasattr(value, "__len__") and len(value) == length


def poses_of(world: World, entities: list[int]) -> list[list[float]]:
    """The fields of each entity's `Affine`: in a frame, as it is drawn. They are all finite."""
    rows = world.rows_of(entities)
    poses: list[list[float]] = history_of(world).poses(rows).T.tolist()
    if not math.isfinite(sum(map(sum, poses))):
        require_finite_poses(world, rows)
    return poses


def has_target(world: World, camera: Camera) -> bool:
    return camera.follow != 0 and world.try_get(camera.follow, Transform) is not None


def aim(camera: Camera, target: Sequence[float]) -> Vector:
    """The point to keep in the middle, given the pose of what the camera follows."""
    across, along, up = (*camera.offset, 0)[:3]
    return target[0] + across, target[1] + along, target[2] + up


def confine(
    world: World, camera: Camera, size: Sequence[int], center: Vector, zoom: float, rotation: float
) -> Vector:
    """The nearest centre whose view is in bounds. In 3D, where walls rise, they hold just the centre."""
    if camera.bounds is None:
        return center
    left, bottom, right, top = camera.bounds
    across = up = 0.0
    if world.dimensions == 2:
        (width, height), half = size, 0.5 / zoom
        radians = math.radians(rotation)
        cos, sin = (abs(math.cos(radians)), abs(math.sin(radians))) if rotation else (1.0, 0.0)
        across = (width * cos + height * sin) * half
        up = (width * sin + height * cos) * half
    x, y, z = center
    return _between(x, left + across, right - across), _between(y, bottom + up, top - up), z


def _between(value: float, low: float, high: float) -> float:
    if low > high:
        return (low + high) / 2
    return low if value < low else high if value > high else value
