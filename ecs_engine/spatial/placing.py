"""For components that set a Transform, such as `Polar`: placing newcomers, and mirroring."""

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.spatial.poses import TransformColumns
from ecs_engine.spatial.teleports import announce_teleport
from ecs_engine.tables import NO_ROWS, Array, Rows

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


def write_placements(world: World, rows: Rows, x: Array, y: Array, rotation: Array) -> None:
    """Set the x, y and rotation of Transforms. One that has them already does not count as changed."""
    table, moved = world.table(Transform), np.empty(rows.size, np.intp)
    # Which rows change is known only once they are written, so they are declared afterwards.
    count = _write_and_list(table.write_as(TransformColumns, NO_ROWS), rows, x, y, rotation, moved)
    table.write(moved[:count])


@kernel
def _write_and_list(
    columns: TransformColumns, rows: Ints, x: Floats, y: Floats, rotation: Floats, moved: Ints
) -> int:
    """Write the values, and list the rows in which they differ from the old ones. Returns how many."""
    count = 0
    for index in range(len(rows)):
        row = rows[index]
        moved[count] = row
        same = columns.x[row] == x[index] and columns.y[row] == y[index]
        count += int(not (same and columns.rotation[row] == rotation[index]))
        columns.x[row], columns.y[row], columns.rotation[row] = x[index], y[index], rotation[index]
    return count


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
