"""The way that each moving shape took in this step. It is forgotten with the step, so it is not state."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.fields import Rows
from ecs_engine.core.kernels import Bytes, Floats, Ints
from ecs_engine.core.world import World, store_of

MAX_BENDS = 6
"""How many surfaces a body can glance off in one step. Any motion left after that is dropped."""


class Trips(NamedTuple):
    """Indexed by row. A Transform that is no longer at its trip's end has been written since."""

    entity: Ints
    """Whose trip it is, or 0."""
    start: Floats
    """(3, rows), as a Transform."""
    end: Floats
    bend_count: Bytes
    bends: Floats
    """(rows, 3 * MAX_BENDS): where the centre of its shape changed direction."""


def _no_trips(rows: int) -> Trips:
    return Trips(
        np.zeros(rows, np.int64),
        np.zeros((3, rows)),
        np.zeros((3, rows)),
        np.zeros(rows, np.uint8),
        np.zeros((rows, 3 * MAX_BENDS)),
    )


class Travel:
    """A world resource."""

    def __init__(self) -> None:
        self._trips = _no_trips(0)
        self._step: tuple[int, int] | None = None

    def trips(self, world: World) -> Trips:
        """This step's, with room for every row."""
        store, trips = store_of(world), self._trips
        rows = len(trips.entity)
        if rows < len(store.entities):
            old, trips = trips, _no_trips(len(store.entities))
            trips.entity[:rows], trips.start[:, :rows], trips.end[:, :rows] = old[:3]
            bent = np.flatnonzero(old.bend_count)
            trips.bend_count[bent], trips.bends[bent] = old.bend_count[bent], old.bends[bent]
            self._trips = trips
        if self._step != (world.steps, store.restores):
            self._step = world.steps, store.restores
            trips.entity.fill(0)
            trips.bend_count.fill(0)
        return trips


def record_arrival(world: World, rows: Rows) -> None:
    """Say that these Transforms were corrected as part of their motion, and not written by the game."""
    trips, transforms = world.resource(Travel).trips(world), store_of(world).table(Transform)
    for axis, name in enumerate("xyz"):
        trips.end[axis, rows] = transforms[name][rows]
