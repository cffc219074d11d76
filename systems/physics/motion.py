"""Velocity and gravity."""

import math
import sys
from typing import NamedTuple

from ecs_engine.components.controller import Controller
from ecs_engine.components.crowd import Separation
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.physics.displacement import DEFLECTORS
from ecs_engine.physics.sweeps import Sweeps, sweeps_of
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.systems.physics.separation import Separator
from ecs_engine.tables import Rows

_TINY = sys.float_info.min


class Pulls(NamedTuple):
    x: Floats
    y: Floats
    z: Floats
    max_fall: Floats


class MotionSystem(System):
    """Moves every Transform by its Velocity, and speeds that up by its Gravity, exactly for any step.

    Reads Gravity, Separation, and whether a Controller is holding on to a ladder or wall. Writes Transform
    and Velocity, and records where each shape came from, so that collision and sensors can sweep it.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        world = self.world
        self._transforms, self._velocities = world.table(Transform), world.table(Velocity)
        self._gravities, self._controllers = world.table(Gravity), world.table(Controller)
        self._deflectors = [world.table(kind) for kind in DEFLECTORS]
        self._separations, self._separator = world.table(Separation), Separator(world)

    @idle_without(Velocity)
    def process(self, dt: float) -> None:
        world = self.world
        moving = world.select(Velocity, Transform)
        rows, positions = moving.rows, self._transforms.write_as(VectorColumns, moving.unordered)
        # An entity without a shape is recorded too, since a child of it may have one.
        sweeps = sweeps_of(world, rows) if any(map(len, self._deflectors)) else None
        velocities, flat = self._velocities.read_as(VectorColumns), world.dimensions == 2
        if sweeps:
            _record_starts(sweeps, rows, world.row_entities, positions, flat)
        try:
            if len(self._separations) and dt > 0:
                self._separator.shift(positions, dt)
            if _move(rows, positions, velocities, dt):
                self._velocities.require_finite(rows, "x", "y", "z")
                self._transforms.require_finite(rows, "x", "y", "z")
            if len(self._gravities):
                self._fall(positions, dt)
        finally:
            if sweeps:
                _record(sweeps.end, rows, positions, flat)

    def _fall(self, positions: VectorColumns, dt: float) -> None:
        gravities, controllers = self._gravities, self._controllers
        rows = self.world.select(Gravity, Velocity, Transform).rows
        if len(controllers):
            rows = _without_weightless(rows, controllers.has(rows), controllers["_weightless"])
        pulls = gravities.read_as(Pulls)
        valid, axes = _survey(rows, pulls)
        if not valid:
            gravities.require_finite(rows, "x", "y", "z")
            rule = "it is a speed, so it must be zero or more"
            gravities.require("max_fall", rows, pulls.max_fall[rows] >= 0, rule)
        _fall(rows, positions, self._velocities.write_as(VectorColumns, rows), pulls, axes, dt)


def _without_weightless(rows: Rows, steered: Bools, weightless: Bools) -> Rows:
    return rows[~(steered & weightless.take(rows, mode="clip"))]


@kernel
def _record_starts(sweeps: Sweeps, rows: Ints, entities: Ints, positions: VectorColumns, flat: bool) -> None:
    for row in rows:
        sweeps.entity[row] = entities[row]
    _record(sweeps.start, rows, positions, flat)


@kernel
def _record(points: Floats, rows: Ints, positions: VectorColumns, flat: bool) -> None:
    for row in rows:
        points[0, row], points[1, row] = positions.x[row], positions.y[row]
        if not flat:
            points[2, row] = positions.z[row]


@kernel
def _move(rows: Ints, positions: VectorColumns, velocities: VectorColumns, dt: float) -> bool:
    """Move each row by its velocity. Returns whether any was left alone, for having no finite place to go."""
    stopped = False
    for row in rows:
        x, y = velocities.x[row] * dt + positions.x[row], velocities.y[row] * dt + positions.y[row]
        z = velocities.z[row] * dt + positions.z[row] if velocities.z[row] != 0 else 0.0
        if not abs(x) + abs(y) + abs(z) < math.inf:
            stopped = True
            continue
        positions.x[row], positions.y[row] = x, y
        if velocities.z[row] != 0:
            positions.z[row] = z
    return stopped


@kernel
def _survey(rows: Ints, pulls: Pulls) -> tuple[bool, tuple[bool, bool, bool]]:
    """Whether every Gravity is valid, and along which axes any of them pulls."""
    valid, along_x, along_y, along_z = True, False, False, False
    for row in rows:
        x, y, z = pulls.x[row], pulls.y[row], pulls.z[row]
        valid = valid and abs(x) + abs(y) + abs(z) < math.inf and pulls.max_fall[row] >= 0
        along_x, along_y, along_z = along_x or x != 0, along_y or y != 0, along_z or z != 0
    return valid, (along_x, along_y, along_z)


@kernel
def _fall(
    rows: Ints,
    positions: VectorColumns,
    velocities: VectorColumns,
    pulls: Pulls,
    axes: tuple[bool, bool, bool],
    dt: float,
) -> None:
    """Add what gravity does over `dt` to entities that were moved at their old velocity."""
    for row in rows:
        pulled = dt if pulls.max_fall[row] == math.inf else _time_to_top_speed(row, velocities, pulls, dt)
        lag = pulled * (dt - pulled / 2)
        if axes[0]:
            positions.x[row] += pulls.x[row] * lag
            velocities.x[row] += pulls.x[row] * pulled
        if axes[1]:
            positions.y[row] += pulls.y[row] * lag
            velocities.y[row] += pulls.y[row] * pulled
        if axes[2]:
            positions.z[row] += pulls.z[row] * lag
            velocities.z[row] += pulls.z[row] * pulled


@inline
def _time_to_top_speed(row: int, velocities: VectorColumns, pulls: Pulls, dt: float) -> float:
    """How much of the step gravity acts for. It never slows what was thrown down faster than the limit."""
    x, y, z = pulls.x[row], pulls.y[row], pulls.z[row]
    squared = max(x * x + y * y + z * z, _TINY)
    falling = x * velocities.x[row] + y * velocities.y[row] + z * velocities.z[row]
    return float(min(max((pulls.max_fall[row] * math.sqrt(squared) - falling) / squared, 0.0), dt))
