"""Velocity and gravity."""

import math

import numpy as np

from ecs_engine.components.controller import Controller
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.selection import Selection
from ecs_engine.core.store import Store
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.physics.travel import Travel

Index = slice | Rows


class MotionSystem(System):
    """Moves every Transform by its Velocity, and speeds that up by its Gravity, exactly for any step.

    Reads Gravity, and whether a Controller is holding on to a ladder or wall. Writes Transform and
    Velocity, and notes where each shape came from, so that collision and sensors can sweep it.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        self._axes = "xyz"[: self.world.dimensions]
        self._travel = self.world.resource(Travel)
        self._built_for = -1
        self._shaped: Index | None = None
        self._falling: Index | None = None
        self._moving: Index | None = None

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        if self._built_for != store.version + store.restores:
            self._select(store)
        if self._moving is None:
            return
        transforms, velocities, shaped = store.table(Transform), store.table(Velocity), self._shaped
        if shaped is not None:
            trips = self._travel.trips(self.world)
            trips.entity[shaped] = store.entities[shaped]
            self._note(store, trips.start, shaped)
        moving = self._moving
        for axis in "xyz":
            speed = velocities[axis][moving]
            if axis == "z" and not _any(speed):
                continue
            moved = speed * dt
            moved += transforms[axis][moving]
            if not math.isfinite(np.add.reduce(moved)):
                require_finite(velocities, moving, axis)
                require_finite(transforms, moving, axis)
            transforms[axis][moving] = moved
        if self._falling is not None:
            _fall(store, _weighed_down(store, self._falling), dt)
        if shaped is not None:
            self._note(store, trips.end, shaped)

    def _note(self, store: Store, points: Array, index: Index) -> None:
        transforms = store.table(Transform)
        for axis, name in enumerate(self._axes):
            points[axis][index] = transforms[name][index]

    def _select(self, store: Store) -> None:
        self._built_for = store.version + store.restores
        moving = store.select(Velocity, Transform)
        self._moving = _index(moving)
        self._falling = _index(store.select(Gravity, Velocity, Transform))
        self._shaped = None
        if self._moving is not None and any(len(store.table(kind)) for kind in SHAPES):
            # Shapes on children move with their ancestors, which may have none. A slice is cheap to copy.
            self._shaped = self._moving


def _any(values: Array) -> bool:
    """Several times quicker than `values.any()`, since numpy counts whole numbers in bulk."""
    return bool(np.count_nonzero(values.view(np.int64)))


def _index(selection: Selection) -> Index | None:
    return selection.unordered if len(selection) else None


def _weighed_down(store: Store, falling: Index) -> Index:
    controllers = store.table(Controller)
    if not len(controllers):
        return falling
    rows = controllers.rows
    held = rows[controllers["_weightless"][rows]]
    return (
        np.setdiff1d(np.arange(len(store.entities))[falling], held, assume_unique=True)
        if len(held)
        else falling
    )


def _fall(store: Store, index: Index, dt: float) -> None:
    """Add what gravity does over `dt` to entities that were moved at their old velocity."""
    gravities, transforms, velocities = store.table(Gravity), store.table(Transform), store.table(Velocity)
    pulls = {}
    for axis in "xyz":
        pull = gravities[axis][index]
        if _any(pull):
            if not math.isfinite(np.add.reduce(pull)):
                require_finite(gravities, index, axis)
            pulls[axis] = pull
    if not pulls:
        return
    limit = gravities["max_fall"][index]
    lowest = np.minimum.reduce(limit)
    if not lowest >= 0:
        require(gravities, "max_fall", index, limit >= 0, "it is a speed, so it must be zero or more")
    pulled: Array | float = dt
    if lowest < math.inf:
        pulled = _time_to_top_speed(pulls, {axis: velocities[axis][index] for axis in pulls}, limit, dt)
    lag = pulled * (dt - pulled / 2)
    for axis, pull in pulls.items():
        transforms[axis][index] += pull * lag
        velocities[axis][index] += pull * pulled


def _time_to_top_speed(pulls: dict[str, Array], speeds: dict[str, Array], limit: Array, dt: float) -> Array:
    """How much of the step gravity acts for. It never slows what was thrown down faster than the limit."""
    squared = np.maximum(sum(pull * pull for pull in pulls.values()), np.finfo(float).tiny)
    falling = sum(pull * speeds[axis] for axis, pull in pulls.items())
    seconds: Array = (limit * np.sqrt(squared) - falling) / squared
    return np.minimum(np.maximum(seconds, 0), dt)
