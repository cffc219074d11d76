"""For components that set a Transform, such as `Polar`: placing newcomers, and mirroring."""

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.world import World
from ecs_engine.spatial.teleports import announce_teleport
from ecs_engine.tables import Array, Rows

STILL = 1e-6
"""Pixels. Less than this in a step is rounding, not walking."""


def place_newcomer(world: World, entity: int, x: float, y: float, rotation: float) -> None:
    """Set or add the Transform at once, so that nothing draws or finds the entity anywhere else."""
    transform = world.try_get(entity, Transform)
    if transform is None:
        world.add(entity, Transform(x, y, rotation=rotation))
    else:
        transform.x, transform.y, transform.rotation = x, y, rotation
        announce_teleport(world, entity)


def face(world: World, rows: Rows, rightward: Array) -> None:
    """Mirror the Transforms whose `rightward` is negative, and unmirror those where it is positive."""
    scale = world.table(Transform)["scale_x"]
    now = scale[rows]
    turning = np.where(np.signbit(now), rightward, -rightward) > STILL
    if turning.any():
        turned = rows[turning]
        world.table(Transform).write(turned)["scale_x"][turned] *= -1


def shorter_way(gap: Array, around: Array | float = 360.0) -> Array:
    """A gap on a loop of length `around`, from minus half of that up to half."""
    shortest: Array = (gap + around / 2) % around - around / 2
    return shortest


def wrapped(values: Array, around: Array | float) -> Array:
    """From 0 up to `around`. `%` is many times slower, and gives `around` for a tiny negative value."""
    rest = values - np.floor(values / around) * around
    return np.where((rest >= 0) & (rest < around), rest, 0.0)
