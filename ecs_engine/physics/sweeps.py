"""The way that each moving entity took in this step. It is forgotten with the step, so it is not state."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.kernels import Bytes, Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.tables import Rows, grown

MAX_CONTACT_POINTS = 6
"""How many surfaces a body can glance off in one step. Any motion left after that is dropped."""


class Sweeps(NamedTuple):
    """Indexed by row. A Transform that is no longer at the end of its sweep has been written since."""

    entity: Ints
    """Whose sweep it is, or 0."""
    start: Floats
    """(3, rows), as a Transform."""
    end: Floats
    point_count: Bytes
    points: Floats
    """(rows, 3 * MAX_CONTACT_POINTS): where the centre of its shape was at each contact."""


def no_sweeps(rows: int) -> Sweeps:
    start, end, points = np.zeros((3, rows)), np.zeros((3, rows)), np.zeros((rows, 3 * MAX_CONTACT_POINTS))
    return Sweeps(np.zeros(rows, np.int64), start, end, np.zeros(rows, np.uint8), points)


class _Record:
    """The world resource behind `sweeps_of`."""

    def __init__(self) -> None:
        self.sweeps = no_sweeps(0)
        self.step: tuple[int, int] | None = None
        self.used: list[Rows] = []
        """The rows that may have a sweep in that step."""


def sweeps_of(world: World, writing: Rows | None = None) -> Sweeps:
    """This step's sweeps, with room for every row. Name the rows that will be given one."""
    record, rows, step = world.resource(_Record), len(world.row_entities), (world.steps, world.restores)
    old = record.sweeps
    if record.step != step:
        record.step = step
        while record.used:
            _forget(record.used.pop(), old.entity, old.point_count)
    if writing is not None:
        record.used.append(writing)
    if len(old.entity) < rows:
        start, end = (
            np.pad(points, ((0, 0), (0, rows - len(old.entity)))) for points in (old.start, old.end)
        )
        new = Sweeps(
            grown(old.entity, rows), start, end, grown(old.point_count, rows), no_sweeps(rows).points
        )
        touched = np.flatnonzero(old.point_count)
        new.points[touched], record.sweeps = old.points[touched], new
    return record.sweeps


@kernel
def _forget(rows: Ints, entities: Ints, point_counts: Bytes) -> None:
    if 4 * len(rows) > len(entities):  # Then it is quicker to clear every row.
        for row in range(len(entities)):
            entities[row] = point_counts[row] = 0
    else:
        for row in rows:
            entities[row] = point_counts[row] = 0


def record_arrival(world: World, rows: Rows) -> None:
    """Say that these Transforms were corrected as part of their motion, and not written by the game."""
    sweeps, transforms = sweeps_of(world), world.table(Transform)
    for axis, name in enumerate("xyz"[: world.dimensions]):
        sweeps.end[axis, rows] = transforms[name][rows]


def undo_motion(world: World, step: int) -> None:
    """Put back all that moved in a step whose motion was never checked for collisions.

    A Transform that the game has written since is left alone.
    """
    record, transforms, axes = world.resource(_Record), world.table(Transform), "xyz"[: world.dimensions]
    if record.step != (step, world.restores):
        return
    sweeps = record.sweeps
    rows = transforms.find(sweeps.entity[sweeps.entity != 0])
    rows = rows[rows >= 0]
    for axis, name in enumerate(axes):
        rows = rows[transforms[name][rows] == sweeps.end[axis, rows]]
    for axis, name in enumerate(axes):
        transforms.write(rows)[name][rows] = sweeps.start[axis, rows]
