"""Sensors."""

from dataclasses import dataclass, field

import numpy as np

from ecs_engine.core.kernels import Ints, helper, inline, kernel
from ecs_engine.core.system import Phase, System
from ecs_engine.events.collision import SensorEntered, SensorExited
from ecs_engine.geometry.shape import Corners, Shape, center_of, layers_meet, move_of
from ecs_engine.geometry.sweep import MISS, sweep
from ecs_engine.geometry.tolerances import SLOP
from ecs_engine.geometry.vectors import ZERO, Vector, add, along, sub
from ecs_engine.physics.collision_world import collision_world_of
from ecs_engine.physics.finding import EVERY_SHAPE, find_shapes, is_carried_by
from ecs_engine.physics.placing import sweep_bounds
from ecs_engine.physics.proxies import MOVERS, MOVING_SENSORS, STATIC_SENSORS
from ecs_engine.physics.records import DYNAMIC, STATIC, Colliders
from ecs_engine.physics.sweeps import Sweeps
from ecs_engine.tables import Array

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
        memory, count = self.world.resource(Visits), self._find_visits()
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
        self._emit(SensorExited, np.sort(exited))

    def _find_visits(self) -> int:
        space = self._space
        space.describe()
        counts = space.proxies.sets.counts
        still = counts[STATIC_SENSORS] or space.pieces.sensing
        if not (counts[MOVING_SENSORS] or (still and counts[MOVERS])):
            return 0
        colliders = space.after_motion(EVERY_SHAPE if counts[MOVING_SENSORS] else STATIC)
        rows = space.proxies.members(MOVERS if still else MOVING_SENSORS)
        while (count := _find_visits(colliders, rows, space.sweeps, self._found)) > len(self._found):
            self._found = np.zeros((2 * count, 2), np.int64)
        return count

    def _emit(self, kind: type, visits: Array) -> None:
        """Emit an event for each visit of which both entities are alive."""
        if len(visits):
            pairs = np.array([visits >> ENTITY_BITS, visits & ((1 << ENTITY_BITS) - 1)])
            sensors, visitors = pairs[:, (self.world.rows_of(pairs) >= 0).all(axis=0)]
            self.world.emit_many(kind, sensor=sensors, entity=visitors)


@kernel
def _find_visits(colliders: Colliders, movers: Ints, sweeps: Sweeps, visits: Ints) -> int:
    """Fill `visits` with rows of (visit, outcome). Returns how many, whether or not they fit."""
    shapes, count = colliders.shapes, 0
    for row in movers:
        mover = shapes[row]
        last_role = EVERY_SHAPE if mover.sensor else STATIC
        for place in range(find_shapes(colliders, last_role, sweep_bounds(mover, row, sweeps))):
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
                shapes[walker], other if walker == row else mover, walker, sweeps, colliders.corners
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
def _visit(walker: Shape, other: Shape, index: int, sweeps: Sweeps, corners: Corners) -> int:
    """Follow one shape through each of its contact points, while the other goes straight."""
    points, count = sweeps.points, sweeps.point_count[index] if walker.role == DYNAMIC else 0
    end: Vector = sub(add(center_of(walker), move_of(walker)), add(center_of(other), move_of(other)))
    if sweep(walker, other, end, ZERO, corners, SLOP).time < MISS:
        return INSIDE
    offset = sub(center_of(walker), center_of(other))
    for leg in range(count + 1):
        target = end
        if leg < count:
            point = points[index, 3 * leg], points[index, 3 * leg + 1], points[index, 3 * leg + 2]
            target = sub(point, along(center_of(other), move_of(other), (leg + 1) / (count + 1)))
        if sweep(walker, other, offset, sub(target, offset), corners, SLOP).time < MISS:
            return PASSED
        offset = target
    return APART
