"""What a world's camera sees. These are functions of the state and the `Screen`, and need no renderer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ecs_engine.components.camera import Camera
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import in_space
from ecs_engine.graphics.view import STRAIGHT_DOWN, View, whole
from ecs_engine.spatial.cameras import aim, area_of, cameras_of, check_camera, confine, has_target, poses_of
from ecs_engine.spatial.history import history_of
from ecs_engine.spatial.scenery import ground_along
from ecs_engine.spatial.screen import Screen
from ecs_engine.tables import Array

SHAKE_RATES = (83.0, 131.0, 97.0, 149.0)
"""Radians a second, two for each axis. They share no factor, so the path never settles into a line."""

SAME_PACE = 0.05
"""A camera whose speed is within this fraction of its target's is keeping pace with it."""


_view = lru_cache(maxsize=8)(View)
"""A view that stays the same keeps the matrices that it has worked out."""


def view_of(world: World, entity: int | None = None, *, shaken: bool = False) -> View:
    """What the main camera sees, or another, in pixels from the lower left of its own area.

    With no camera, or entity 0, a unit is a pixel from the lower left, and a 3D world is seen level along +y.
    """
    entity, flat = cameras_of(world)[0] if entity is None else entity, world.dimensions == 2
    if not entity:
        screen = world.resource(Screen)
        width, height, x, y = screen.width, screen.height, screen.width / 2, screen.height / 2
        return _view(width, height, (x, y, 0)) if flat else _view(width, height, (x, 0, y), pitch=0)
    camera = world.get(entity, Camera)
    _, _, width, height = area_of(world, entity, camera)
    check_camera(world, entity, camera)
    zoom, yaw, pitch = history_of(world).lens(entity, camera)
    following = (camera.pixel_snap or not camera._settled) and has_target(world, camera)
    (x, y, z, xx, xy, yx, yy), *targets = poses_of(world, [entity, camera.follow] if following else [entity])
    # Of a mirrored pose, the up axis is the one that still tells which way up it is.
    rotation = math.degrees(math.atan2(yx, xx) if xx * yy > xy * yx else math.atan2(-xy, yy))
    center = aim(camera, targets[0]) if following and not camera._settled else (x, y, z)
    center = confine(world, camera, (width, height), center, zoom, rotation)
    snap = camera.pixel_snap and not rotation
    if snap:
        origin = _snap_origin(world, entity, camera.follow, targets[0]) if following else (0, 0, 0)
        x, y, z = [whole(start) + whole(along - start) for along, start in zip(center, origin, strict=True)]
        center = x, y, z
    if flat:
        yaw, pitch = 0, STRAIGHT_DOWN
    view = _view(width, height, center, zoom, rotation, yaw, pitch, snap, center[:2])
    return _shaken(view, camera.shake, world.time) if shaken and camera.shake else view


def camera_at(world: World, point: Sequence[float]) -> int | None:
    """The camera whose view is on top at a point of the screen, or None if no camera draws there."""
    (x, y), (main, others) = _on_screen(point), cameras_of(world)
    for entity in reversed(others):
        if (camera := world.get(entity, Camera)).picture is None:
            left, bottom, width, height = area_of(world, entity, camera)
            if left <= x < left + width and bottom <= y < bottom + height:
                return entity
    return main or None


def screen_to_world(
    world: World, point: Sequence[float], *, camera: int | None = None
) -> tuple[float, float]:
    """The point of a 2D world under a point of the screen, such as the mouse. A shake does not move it.

    It is seen through `camera`, or else through the view that is on top at that point.
    """
    if world.dimensions == 3:
        raise ValueError("a point of the screen is a whole ray of a 3D world: use screen_to_floor")
    across, up, _ = _ray(world, point, camera)[0].tolist()
    return across, up


def world_to_screen(
    world: World, point: Sequence[float], *, camera: int | None = None
) -> tuple[float, float]:
    """Where the main view, or that of `camera`, shows a world point: in screen pixels from the lower left."""
    across, up = (view_of(world, camera).to_screen(in_space(point)) + corner_of(world, camera)).tolist()
    return across, up


def screen_to_floor(
    world: World, point: Sequence[float], *, camera: int | None = None
) -> tuple[float, float, float] | None:
    """The nearest point of a Floor or of a Block's top under a point of the screen, or None if there is none.

    A world with neither has its floor at z=0. The view is chosen as by `screen_to_world`.
    """
    return ground_along(world, *_ray(world, point, camera))


def _ray(world: World, point: Sequence[float], camera: int | None) -> tuple[Array, Array]:
    """A world point under a point of the screen, and the direction into the screen."""
    x, y = _on_screen(point)
    camera = camera_at(world, point) if camera is None else camera
    view, (left, bottom) = view_of(world, camera), corner_of(world, camera)
    return view.to_world((x - left, y - bottom)), view.axes[2]


def corner_of(world: World, camera: int | None) -> tuple[int, int]:
    """Where a camera's view has its lower left corner on the screen."""
    return area_of(world, camera, world.get(camera, Camera))[:2] if camera else (0, 0)


def _on_screen(point: Sequence[float]) -> Sequence[float]:
    if len(point) != 2:
        raise ValueError(f"a point of the screen is (x, y), not {point!r}")
    return point


def _snap_origin(world: World, camera: int, target: int, position: list[float]) -> list[float]:
    """What a camera rounds from: its target, on the axes where it keeps pace, or the target would tremble."""
    history, rows = history_of(world), world.rows_of([camera, target])
    moves = (history.poses(rows, alpha=1)[:3] - history.poses(rows, alpha=0)[:3]).tolist()
    return [
        along if abs(own - other) < SAME_PACE * abs(own) else 0
        for (own, other), along in zip(moves, position, strict=False)
    ]


def _shaken(view: View, pixels: float, time: float) -> View:
    a, b, c, d = (math.sin(rate * time + rate) for rate in SHAKE_RATES)
    shift = (view.right * (a + b) + view.up * (c + d)) * (pixels / 2 / view.zoom)
    x, y, z = (view.center + shift).tolist()
    return replace(view, center=(x, y, z))
