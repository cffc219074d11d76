"""What a world's camera sees. These are functions of the state and the `Screen`, and need no renderer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from ecs_engine.components.camera import Camera
from ecs_engine.core.world import World
from ecs_engine.graphics.drawing import in_space
from ecs_engine.graphics.view import STRAIGHT_DOWN, View, whole
from ecs_engine.spatial.cameras import aim, check_camera, confine, has_target, poses_of
from ecs_engine.spatial.history import history_of
from ecs_engine.spatial.scenery import ground_along
from ecs_engine.spatial.screen import Screen

SHAKE_RATES = (83.0, 131.0, 97.0, 149.0)
"""Radians a second, two for each axis. They share no factor, so the path never settles into a line."""

SAME_PACE = 0.05
"""A camera whose speed is within this fraction of its target's is keeping pace with it."""


_view = lru_cache(maxsize=8)(View)
"""A view that stays the same keeps the matrices that it has worked out."""


def view_of(world: World, *, shaken: bool = False) -> View:
    """With no camera a unit is a pixel from the lower left, and a 3D world is seen level along +y."""
    screen, flat = world.resource(Screen), world.dimensions == 2
    width, height = screen.width, screen.height
    active = [(entity, camera) for entity, (camera,) in world.query(Camera) if camera.active]
    if not active:
        x, y = width / 2, height / 2
        return _view(width, height, (x, y, 0)) if flat else _view(width, height, (x, 0, y), pitch=0)
    entity, camera = active[-1]
    check_camera(world, entity, camera)
    zoom, yaw, pitch = history_of(world).lens(entity, camera)
    following = (camera.pixel_snap or not camera._settled) and has_target(world, camera)
    (x, y, z, xx, xy, yx, yy), *targets = poses_of(world, [entity, camera.follow] if following else [entity])
    # Of a mirrored pose, the up axis is the one that still tells which way up it is.
    rotation = math.degrees(math.atan2(yx, xx) if xx * yy > xy * yx else math.atan2(-xy, yy))
    center = aim(camera, targets[0]) if following and not camera._settled else (x, y, z)
    center = confine(world, camera, center, zoom, rotation)
    snap = camera.pixel_snap and not rotation
    if snap:
        origin = _snap_origin(world, entity, camera.follow, targets[0]) if following else (0, 0, 0)
        x, y, z = [whole(start) + whole(along - start) for along, start in zip(center, origin, strict=True)]
        center = x, y, z
    if flat:
        yaw, pitch = 0, STRAIGHT_DOWN
    view = _view(width, height, center, zoom, rotation, yaw, pitch, snap, center[:2])
    return _shaken(view, camera.shake, world.time) if shaken and camera.shake else view


def screen_to_world(world: World, point: Sequence[float]) -> tuple[float, float]:
    """The point of a 2D world under a point of the screen, such as the mouse. A shake does not move it."""
    if world.dimensions == 3:
        raise ValueError("a point of the screen is a whole ray of a 3D world: use screen_to_floor")
    across, up, _ = view_of(world).to_world(_on_screen(point)).tolist()
    return across, up


def world_to_screen(world: World, point: Sequence[float]) -> tuple[float, float]:
    """Where a world point is on the screen, in pixels from the lower left."""
    across, up = view_of(world).to_screen(in_space(point)).tolist()
    return across, up


def screen_to_floor(world: World, point: Sequence[float]) -> tuple[float, float, float] | None:
    """The nearest point of a Floor or of a Block's top under a point of the screen, or None if there is none.

    A world with neither has its floor at z=0.
    """
    view = view_of(world)
    return ground_along(world, view.to_world(_on_screen(point)), view.axes[2])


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
