"""Knockback: a hit's push takes over the target's Velocity for a while."""

import math
from typing import NamedTuple

from ecs_engine.components.combat import HitStop, Knockback
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.kernels import Bools, Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.combat import Hit
from ecs_engine.spatial.poses import VectorColumns


class _Knockbacks(NamedTuple):
    scale: Floats
    deceleration: Floats
    push: Floats
    active: Bools


class KnockbackSystem(System):
    """Reads Hit and HitStop. Writes Knockback and, over whatever steered it, Velocity."""

    phase = Phase.MOTION

    def setup(self) -> None:
        self._knockbacks, self._stops = self.world.table(Knockback), self.world.table(HitStop)
        self._velocities, self._gravities = self.world.table(Velocity), self.world.table(Gravity)

    @idle_without(Knockback)
    def before_step(self) -> None:
        """Pushes start here, so that a game's own systems see `active` in the step after the hit."""
        table = self._knockbacks
        if hits := self.world.event_columns(Hit):
            rows = table.find(hits.target)
            if not _start(rows, hits.push, table.write_as(_Knockbacks, rows[rows >= 0])):
                rows = table.rows
                table.require_finite(rows, "scale")
                table.require("deceleration", rows, table["deceleration"][rows] > 0, "it must be above 0")

    @idle_without(Knockback)
    def process(self, dt: float) -> None:
        table, stops = self._knockbacks, self._stops
        if not len(rows := table.rows[table["active"][table.rows]]):
            return
        rows = rows[~(stops.has(rows) & (stops["remaining"].take(rows, mode="clip") > 0))]
        moves, falls = self._velocities.has(rows), self._gravities.has(rows)
        velocities = self._velocities.write_as(VectorColumns, rows[moves])
        has_height = self.world.dimensions == 3
        _drive(rows, moves, falls, table.write_as(_Knockbacks, rows), velocities, has_height, float(dt))


@kernel
def _start(rows: Ints, pushes: Floats, state: _Knockbacks) -> bool:
    """Give each hit's push to the row that it struck. Returns False at a setting that cannot work."""
    for hit in range(len(rows)):
        row = rows[hit]
        if row >= 0 and (pushes[hit, 0] or pushes[hit, 1] or pushes[hit, 2]):
            if not (state.deceleration[row] > 0 and abs(state.scale[row]) < math.inf):
                return False
            for axis in range(3):
                state.push[row, axis] = pushes[hit, axis] * state.scale[row]
            state.active[row] = state.scale[row] != 0
    return True


@kernel
def _drive(
    rows: Ints,
    moves: Bools,
    falls: Bools,
    state: _Knockbacks,
    velocity: VectorColumns,
    has_height: bool,
    dt: float,
) -> None:
    """Write each push to the Velocity, and slow it down. Its upward part is applied only once."""
    for i in range(len(rows)):
        row = rows[i]
        x, y, z = state.push[row, 0], state.push[row, 1], state.push[row, 2]
        # In a side view, y is up.
        slides_in_y = has_height or not falls[i]
        if moves[i]:
            velocity.x[row] = x
            if slides_in_y or y:
                velocity.y[row] = y
            if z:
                velocity.z[row] = z
        y = y if slides_in_y else 0.0
        speed, lost = math.hypot(x, y), state.deceleration[row] * dt
        kept = 1 - lost / speed if speed > lost else 0.0
        state.push[row, 0], state.push[row, 1], state.push[row, 2] = x * kept + 0.0, y * kept + 0.0, 0.0
        state.active[row] = speed > 0
