"""What a world's camera sees. These are functions of the state and the `Screen`, and need no renderer."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ecs_engine.components.camera import Camera
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.drawing import in_space
from ecs_engine.graphics.view import STRAIGHT_DOWN, View, whole
from ecs_engine.spatial.cameras import Point, aim_of, check_camera, confine, place_and_turn
from ecs_engine.spatial.history import History
from ecs_engine.spatial.scenery import ground_along
from ecs_engine.spatial.screen import Screen

SHAKE_RATES = (83.0, 131.0, 97.0, 149.0)
"""Radians a second, two for each axis. They share no factor, so the path never settles into a line."""

SAME_PACE = 0.05
"""A camera whose speed is within this fraction of its target's is keeping pace with it."""


def view_of(world: World, *, shaken: bool = False) -> View:
    """With no camera a unit is a pixel from the lower left, and a 3D world is seen level along +y."""
    screen, table, flat = world.resource(Screen), store_of(world).table(Camera), world.dimensions == 2
    row = next((row for row in table.rows.tolist()[::-1] if table.instances[row].active), None)
    if row is None:
        return _plain_view(screen.width, screen.height, flat)
    entity, camera, history = table.entity_at(row), table.instances[row], world.resource(History)
    check_camera(world, entity, camera)
    zoom, yaw, pitch = (
        float(history.read(table, field, slice(row, row + 1))[0]) for field in ("zoom", "yaw", "pitch")
    )
    center, rotation = place_and_turn(world, entity)
    if not camera._settled:
        center = aim_of(world, camera) or center
    center = confine(world, camera, center, zoom, rotation)
    snap = camera.pixel_snap and not rotation
    if snap:
        center = _snapped(world, entity, camera, center)
    if flat:
        yaw, pitch = 0, STRAIGHT_DOWN
    view = View(screen.width, screen.height, center, zoom, rotation, yaw, pitch, snap, center[:2])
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


@lru_cache(maxsize=8)
def _plain_view(width: int, height: int, flat: bool) -> View:
    x, y = width / 2, height / 2
    return View(width, height, (x, y, 0)) if flat else View(width, height, (x, 0, y), pitch=0)


def _snapped(world: World, entity: int, camera: Camera, center: Point) -> Point:
    """While it keeps pace with a target it rounds as the target does, or the target would tremble."""
    base = np.zeros(3)
    if camera.follow and aim_of(world, camera):
        own, target = (
            np.subtract(place_and_turn(world, one, 1)[0], place_and_turn(world, one, 0)[0])
            for one in (entity, camera.follow)
        )
        base = np.where(abs(own - target) < SAME_PACE * abs(own), place_and_turn(world, camera.follow)[0], 0)
    x, y, z = (
        whole(start) + whole(along - start) for along, start in zip(center, base.tolist(), strict=True)
    )
    return x, y, z


def _shaken(view: View, pixels: float, time: float) -> View:
    a, b, c, d = (math.sin(rate * time + rate) for rate in SHAKE_RATES)
    shift = (view.right * (a + b) + view.up * (c + d)) * (pixels / 2 / view.zoom)
    x, y, z = (view.center + shift).tolist()
    return replace(view, center=(x, y, z))
