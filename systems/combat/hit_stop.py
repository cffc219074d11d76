"""Hit stop: the moment for which both fighters stand still when a hit lands."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.body import Body
from ecs_engine.components.combat import HitStop
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.kernels import Bools, Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.combat import Hit
from ecs_engine.spatial.poses import VectorColumns
from ecs_engine.systems.combat.countdown import count_down, restart


class _Stops(NamedTuple):
    remaining: Floats
    paused_animator: Bools
    velocity: Floats
    gravity: Floats


class HitStopMotionSystem(System):
    """Reads HitStop. Sets aside Velocity and Gravity just before motion, until HitStopSystem returns them."""

    phase = Phase.MOTION

    def setup(self) -> None:
        self._stops, self._bodies = self.world.table(HitStop), self.world.table(Body)
        self._velocities, self._gravities = self.world.table(Velocity), self.world.table(Gravity)

    @idle_without(HitStop)
    def process(self, dt: float) -> None:
        table, bodies = self._stops, self._bodies
        if not len(rows := table.rows[table["remaining"][table.rows] > 0]):
            return
        stops = table.write_as(_Stops, rows)
        # Gravity is what keeps a body on the ground grounded, and cannot move it.
        is_grounded = bodies.has(rows) & bodies["grounded"].take(rows, mode="clip")
        moving, falling = rows[self._velocities.has(rows)], rows[self._gravities.has(rows) & ~is_grounded]
        _set_aside(moving, self._velocities.write_as(VectorColumns, moving), stops.velocity)
        _set_aside(falling, self._gravities.write_as(VectorColumns, falling), stops.gravity)


class HitStopSystem(System):
    """Reads Hit. Writes HitStop and Animator.paused, and returns what HitStopMotionSystem set aside."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._stops, self._animators = self.world.table(HitStop), self.world.table(Animator)
        self._velocities, self._gravities = self.world.table(Velocity), self.world.table(Gravity)
        self._stop_listening = self.world.on_remove(HitStop, self._release)

    def close(self) -> None:
        self._stop_listening()

    @idle_without(HitStop)
    def process(self, dt: float) -> None:
        table = self._stops
        count_down(table, dt)
        if hits := self.world.event_columns(Hit):
            restart(table, np.concatenate([hits.attacker, hits.target]))
        rows = np.empty_like(table.rows)
        if not len(rows := rows[: _list_stopped(table.rows, table.read_as(_Stops), rows)]):
            return
        stops = table.write_as(_Stops, rows)
        for vectors, aside in (self._velocities, stops.velocity), (self._gravities, stops.gravity):
            present = rows[vectors.has(rows)]
            _give_back(present, vectors.write_as(VectorColumns, present), aside, rows)
        animated = rows[self._animators.has(rows)]
        _pause(animated, stops, self._animators.write(animated)["paused"])

    def _release(self, entity: int, stop: HitStop) -> None:
        if stop._paused_animator and (animator := self.world.try_get(entity, Animator)):
            animator.paused = False
        for held, vector in (
            (stop._velocity, self.world.try_get(entity, Velocity)),
            (stop._gravity, self.world.try_get(entity, Gravity)),
        ):
            if vector and any(held):
                vector.x, vector.y, vector.z = held


@kernel
def _set_aside(rows: Ints, vectors: VectorColumns, aside: Floats) -> None:
    for row in rows:
        for axis in range(3):
            column = vectors.x if axis == 0 else vectors.y if axis == 1 else vectors.z
            if column[row]:
                aside[row, axis], column[row] = column[row], 0.0


@kernel
def _give_back(present: Ints, vectors: VectorColumns, aside: Floats, rows: Ints) -> None:
    """Undo `_set_aside` for those of `rows` whose component is still `present`.

    What a handler has written meanwhile, such as a launch on a second hit, is newer and stays.
    """
    for row in present:
        for axis in range(3):
            column = vectors.x if axis == 0 else vectors.y if axis == 1 else vectors.z
            if aside[row, axis] and not column[row]:
                column[row] = aside[row, axis]
    for row in rows:
        aside[row, 0], aside[row, 1], aside[row, 2] = 0.0, 0.0, 0.0


@kernel
def _list_stopped(rows: Ints, stops: _Stops, found: Ints) -> int:
    """List the rows that are stopped or have something to undo, and return how many."""
    count = 0
    for row in rows:
        is_stopped = stops.remaining[row] > 0 or stops.paused_animator[row]
        for axis in range(3):
            is_stopped |= stops.velocity[row, axis] != 0 or stops.gravity[row, axis] != 0
        found[count] = row
        count += int(is_stopped)
    return count


@kernel
def _pause(rows: Ints, stops: _Stops, paused: Bools) -> None:
    """Pause each Animator while its stop lasts. One that the game had paused itself is left paused."""
    for row in rows:
        if stops.remaining[row] > 0 and not paused[row]:
            paused[row] = stops.paused_animator[row] = True
        elif not stops.remaining[row] > 0 and stops.paused_animator[row]:
            paused[row] = stops.paused_animator[row] = False
