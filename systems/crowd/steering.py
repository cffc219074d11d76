"""Seek, flee and arrive: each sets the x and y of many Velocities in one call."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.placement import Transform, Velocity
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.tolerances import FAR, SLOP
from ecs_engine.spatial.coordinates import world_position
from ecs_engine.spatial.poses import VectorColumns, WorldTransforms, poses_by_row
from ecs_engine.systems.crowd.groups import Group, rows_of_group


class _Rule(NamedTuple):
    max_change: float
    away: bool
    radius: float
    slow_distance: float
    stop_distance: float


def seek(
    world: World, group: Group, target: ArrayLike, speed: ArrayLike, *, max_change: float = math.inf
) -> None:
    """Head a group straight for a target: an entity, a point, or an array with a point for each.

    The group is a component type, a selection or some entities. `speed` is one number, or one for each. No
    Velocity changes by more than `max_change`: pass an acceleration times `dt` for wide turns.
    """
    _steer(world, group, target, speed, _Rule(max_change, False, math.inf, 0.0, 0.0))


def flee(
    world: World,
    group: Group,
    target: ArrayLike,
    speed: ArrayLike,
    *,
    radius: float = math.inf,
    max_change: float = math.inf,
) -> None:
    """As `seek`, but straight away from the target. Those further off than `radius` are left as they are."""
    _steer(world, group, target, speed, _Rule(max_change, True, radius, 0.0, 0.0))


def arrive(
    world: World,
    group: Group,
    target: ArrayLike,
    speed: ArrayLike,
    *,
    slow_distance: float = 32,
    stop_distance: float = 0,
    max_change: float = math.inf,
) -> None:
    """As `seek`, but slowing over the last `slow_distance`, to stop `stop_distance` short of the target."""
    _steer(world, group, target, speed, _Rule(max_change, False, math.inf, slow_distance, stop_distance))


def _steer(world: World, group: Group, target: ArrayLike, speed: ArrayLike, rule: _Rule) -> None:
    for name, value in zip(rule._fields, rule, strict=True):
        if not value >= 0:
            raise ValueError(f"{name} must be zero or more, not {value!r}")
    rows = rows_of_group(world, group, Transform, Velocity)
    if isinstance(target, int | np.integer):
        target = world_position(world, int(target))
    targets, speeds = np.array(target, float, ndmin=2, order="C"), np.array(speed, float, ndmin=1)
    if not len(rows):
        return
    if targets.shape not in [(count, axes) for count in (1, len(rows)) for axes in (2, 3)]:
        raise ValueError(
            f"target must be an entity, a point or {len(rows)} points, but its shape is {np.shape(target)}"
        )
    if speeds.shape not in ((1,), (len(rows),)):
        raise ValueError(f"speed must be one number or {len(rows)}, but its shape is {speeds.shape}")
    if not abs(targets).max() < FAR:
        raise ValueError(f"target must be finite, but it holds {abs(targets).max()}")
    if not (valid := (speeds >= 0) & (speeds < FAR)).all():
        raise ValueError(f"speed must be a finite number, zero or more, not {speeds[valid.argmin()]}")
    velocities = world.table(Velocity).write_as(VectorColumns, rows)
    _set_velocities(rows, poses_by_row(world), velocities, targets, speeds, rule)


@kernel
def _set_velocities(
    rows: Ints,
    poses: WorldTransforms,
    velocities: VectorColumns,
    targets: Floats,
    speeds: Floats,
    rule: _Rule,
) -> None:
    for index in range(len(rows)):
        own: int = min(index, len(targets) - 1)
        row, speed = rows[index], speeds[min(index, len(speeds) - 1)]
        x: float = targets[own, 0] - poses.x[row]
        y: float = targets[own, 1] - poses.y[row]
        distance: float = math.sqrt(x * x + y * y)
        if not distance <= rule.radius:
            continue
        if rule.away and distance > SLOP:
            x, y = -x, -y
        elif rule.away:
            x, y, distance = 1.0, 0.0, 1.0  # From the very spot, any way is away.
        left, scale = distance - rule.stop_distance, 0.0
        if left > SLOP:
            scale = speed / distance * (left / rule.slow_distance if left < rule.slow_distance else 1.0)
        x, y = x * scale + 0.0, y * scale + 0.0
        change_x, change_y = x - velocities.x[row], y - velocities.y[row]
        squared = change_x * change_x + change_y * change_y
        if squared > rule.max_change * rule.max_change:
            share = rule.max_change / math.sqrt(squared)
            x, y = velocities.x[row] + change_x * share, velocities.y[row] + change_y * share
        velocities.x[row], velocities.y[row] = x, y
