"""Sensors."""

from dataclasses import dataclass, field

import numpy as np

from ecs_engine.core.fields import Array
from ecs_engine.core.kernels import Ints, helper, inline, kernel
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.collision import SensorEntered, SensorExited
from ecs_engine.geometry.shape import Corners, Shape, center_of, layers_meet, move_of
from ecs_engine.geometry.sweep import MISS, sweep
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, Vector, add, along, sub
from ecs_engine.physics.collision_world import Tier, collision_world_of
from ecs_engine.physics.finding import find_shapes
from ecs_engine.physics.placing import AFTER_SOLVING, is_carried_by, trip_bounds
from ecs_engine.physics.records import DYNAMIC, STATIC, Colliders
from ecs_engine.physics.travel import Trips

APART, PASSED, INSIDE = range(3)

ENTITY_BITS = 32
"""A visit is one number: the sensor's id above these bits, and the visitor's in them."""


@dataclass
class Visits:
    """What was inside which sensor at the end of the last step, sorted."""

    inside: Array = field(default_factory=lambda: np.zeros(0, np.int64))


class SensorSystem(System):
    """Reports what enters and leaves each sensor, even if it does both within one step.

    A sensor notices solid shapes and bodies, unless both are static or one carries the other. Reads shapes
    and world poses, so it runs after all that moves them. Emits SensorEntered, then SensorExited.
    """

    phase = Phase.LATE

    def setup(self) -> None:
        self._space = collision_world_of(self.world)
        self._found = np.zeros((64, 2), np.int64)

    def process(self, dt: float) -> None:
        memory = self.world.resource(Visits)
        sensing = self._space.has_sensors() and self._space.update() and len(self._space.proxies.movers)
        count = self._look() if sensing else 0
        if not count and not len(memory.inside):
            return
        visits, outcomes = self._found[:count].T
        if np.array_equal(np.sort(visits), memory.inside) and (outcomes == INSIDE).all():
            return
        touched, inside = np.unique(visits), np.unique(visits[outcomes == INSIDE])
        entered = np.setdiff1d(touched, memory.inside, assume_unique=True)
        exited = np.setdiff1d(np.concatenate([memory.inside, entered]), inside, assume_unique=True)
        memory.inside = inside
        self._emit(SensorEntered, entered)
        self._emit(SensorExited, self._of_the_living(np.sort(exited)))

    def _look(self) -> int:
        space = self._space
        space.place_movers(AFTER_SOLVING)
        rows, static_levels = space.proxies.movers, space.levels[Tier.MOVING]
        if space.colliders.shapes["sensor"][rows].any():
            space.insert_movers()
            all_levels = space.levels[-1]
        else:
            all_levels = static_levels
        while True:
            count = _find_visits(space.colliders, static_levels, all_levels, rows, space.trips, self._found)
            if count <= len(self._found):
                return count
            self._found = np.zeros((2 * count, 2), np.int64)

    def _of_the_living(self, visits: Array) -> Array:
        entities = store_of(self.world).entities
        return visits[np.isin(_split(visits), entities).all(axis=0)] if len(visits) else visits

    def _emit(self, kind: type, visits: Array) -> None:
        sensors, visitors = _split(visits)
        log_of(self.world).emit_many(kind, {"sensor": sensors, "entity": visitors})


def _split(visits: Array) -> tuple[Array, Array]:
    return visits >> ENTITY_BITS, visits & ((1 << ENTITY_BITS) - 1)


@kernel
def _find_visits(
    colliders: Colliders, static_levels: int, all_levels: int, movers: Ints, trips: Trips, visits: Ints
) -> int:
    """Fill `visits` with rows of (visit, outcome). Returns how many, whether or not they fit."""
    shapes, count = colliders.shapes, 0
    for row in movers:
        mover = shapes[row]
        levels = all_levels if mover.sensor else static_levels
        for place in range(find_shapes(colliders, levels, trip_bounds(mover, row, trips))):
            index = colliders.found[place]
            other = shapes[index]
            senses = mover.sensor and _is_visitor(other)
            sensed = other.sensor and other.role == STATIC and _is_visitor(mover)
            if not (senses or sensed) or index == row or not layers_meet(mover, other):
                continue
            if is_carried_by(shapes, row, index) or is_carried_by(shapes, index, row):
                continue
            walker = row if mover.role == DYNAMIC else index
            outcome = _visit(
                shapes[walker], other if walker == row else mover, walker, trips, colliders.corners
            )
            if outcome != APART and count < len(visits):
                sensor, visitor = (mover.entity, other.entity) if senses else (other.entity, mover.entity)
                visits[count, 0], visits[count, 1] = sensor << ENTITY_BITS | visitor, outcome
            count += int(outcome != APART)
    return count


@inline
def _is_visitor(shape: Shape) -> bool:
    return bool(shape.has_body or not (shape.sensor or shape.ladder))


@helper
def _visit(walker: Shape, other: Shape, index: int, trips: Trips, corners: Corners) -> int:
    """Follow one shape round each bend of its way, while the other goes straight."""
    bends = trips.bend_count[index] if walker.role == DYNAMIC else 0
    end: Vector = sub(add(center_of(walker), move_of(walker)), add(center_of(other), move_of(other)))
    if sweep(walker, other, end, ZERO, corners, SLOP).time < MISS:
        return INSIDE
    offset = sub(center_of(walker), center_of(other))
    for leg in range(bends + 1):
        target = end
        if leg < bends:
            bend = (
                trips.bends[index, 3 * leg],
                trips.bends[index, 3 * leg + 1],
                trips.bends[index, 3 * leg + 2],
            )
            target = sub(bend, along(center_of(other), move_of(other), (leg + 1) / (bends + 1)))
        if sweep(walker, other, offset, sub(target, offset), corners, SLOP).time < MISS:
            return PASSED
        offset = target
    return APART
