"""Where a camera wants to be, and where it may be."""

import math

from ecs_engine.components.camera import Camera
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.world import World, store_of
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.screen import Screen

Point = tuple[float, float, float]

_NUMBERS = ("zoom", "smoothing", "shake", "shake_time", "yaw", "pitch")


def check_camera(world: World, entity: int, camera: Camera) -> None:
    def require(field: str, valid: bool, rule: str) -> None:
        if not valid:
            raise EntityError(f"entity {entity} has Camera.{field} = {getattr(camera, field)}, but {rule}")

    if world.try_get(entity, Transform) is None:
        raise EntityError(f"entity {entity} has a Camera but no Transform: spawn it with Transform() too")
    for field in _NUMBERS:
        require(field, math.isfinite(getattr(camera, field)), "it must be a finite number")
    require("offset", math.isfinite(sum(camera.offset)), "its numbers must be finite")
    require("zoom", camera.zoom > 0, "it must be above zero")
    zone, bounds = camera.dead_zone, camera.bounds
    valid = hasattr(zone, "__len__") and len(zone) == 2 and zone[0] >= 0 and zone[1] >= 0
    require("dead_zone", valid, "it must be (width, height), neither of them negative")
    if bounds is not None:
        valid = (
            hasattr(bounds, "__len__")
            and len(bounds) == 4
            and bounds[0] <= bounds[2]
            and bounds[1] <= bounds[3]
        )
        require("bounds", valid, "it must be (left, bottom, right, top), or None")
    if camera.follow:
        require("follow", camera.follow != entity, "it cannot follow itself: leave `follow` out")
        require(
            "follow", world.try_get(entity, Parent) is None, "its Parent moves it too: use one or the other"
        )


def place_and_turn(world: World, entity: int, alpha: float | None = None) -> tuple[Point, float]:
    """An entity's world position and rotation: in a frame, as they are drawn."""
    row = store_of(world).row_of[entity]
    x, y, z, xx, xy, yx, yy = (
        float(column[0]) for column in drawn_poses(world, slice(row, row + 1), alpha=alpha)
    )
    if not math.isfinite(x + y + z + xx + yy):
        raise EntityError(
            f"entity {entity} is at ({x}, {y}, {z}), but a camera needs a finite position and rotation"
        )
    # Of a mirrored pose, the up axis is the one that still tells which way up it is.
    turn = math.atan2(yx, xx) if xx * yy > xy * yx else math.atan2(-xy, yy)
    return (x, y, z), math.degrees(turn)


def aim_of(world: World, camera: Camera) -> Point | None:
    """The point to keep in the middle, or None if there is nothing to follow."""
    if not camera.follow or world.try_get(camera.follow, Transform) is None:
        return None
    (x, y, z), _ = place_and_turn(world, camera.follow)
    across, along, up = (*camera.offset, 0)[:3]
    return x + across, y + along, z + up


def confine(world: World, camera: Camera, center: Point, zoom: float, rotation: float) -> Point:
    """The nearest centre whose view is in bounds. In 3D, where walls rise, they hold just the centre."""
    if camera.bounds is None:
        return center
    left, bottom, right, top = camera.bounds
    screen, radians = world.resource(Screen), math.radians(rotation)
    cos, sin, half = (
        abs(math.cos(radians)),
        abs(math.sin(radians)),
        0.5 / zoom if world.dimensions == 2 else 0,
    )
    across, up = (
        (screen.width * cos + screen.height * sin) * half,
        (screen.width * sin + screen.height * cos) * half,
    )
    return (
        _between(center[0], left + across, right - across),
        _between(center[1], bottom + up, top - up),
        center[2],
    )


def _between(value: float, low: float, high: float) -> float:
    return min(max(value, low), high) if low <= high else (low + high) / 2
