"""Being sent flying."""

import numpy as np

from ecs_engine.components.combat import HitStop, Knockback
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit


class KnockbackSystem(System):
    """Reads Hit and HitStop. Writes Knockback and, over whatever steered it, Velocity."""

    phase = Phase.MOTION

    def setup(self) -> None:
        store = store_of(self.world)
        self._knocks, self._stops = store.table(Knockback), store.table(HitStop)
        self._velocities, self._gravities = store.table(Velocity), store.table(Gravity)

    def before_step(self) -> None:
        """Pushes start here, so that a game's own systems see `active` in the step after the hit."""
        knocks = self._knocks
        if not knocks.count or not (hits := log_of(self.world).read_columns(Hit)):
            return
        rows = knocks.find(hits["target"])
        pushed = np.flatnonzero((rows >= 0) & hits["push"].any(axis=1))
        rows, latest = np.unique(rows[pushed[::-1]], return_index=True)
        require_finite(knocks, rows, "scale")
        require(knocks, "deceleration", rows, knocks["deceleration"][rows] > 0, "it must be above 0")
        pushes = hits["push"][pushed[::-1][latest]] * knocks["scale"][rows, None]
        knocks["_push"][rows], knocks["active"][rows] = pushes, pushes.any(axis=1)

    def process(self, dt: float) -> None:
        knocks = self._knocks
        if not knocks.count or not len(rows := knocks.rows[knocks["active"][knocks.rows]]):
            return
        if self._stops.count:
            rows = rows[~(self._stops.has(rows) & (self._stops["remaining"].take(rows, mode="clip") > 0))]
        pushes = knocks["_push"].take(rows, 0)
        # In a side view y is up, and so lifts once as z does in 3D.
        slides_in_y = self.world.dimensions == 3 or ~self._gravities.has(rows)
        self._drive(rows, pushes, slides_in_y)
        pushes[:, 1] *= slides_in_y
        pushes[:, 2] = 0
        speeds = np.hypot(pushes[:, 0], pushes[:, 1])
        knocks["active"][rows] = is_moving = speeds > 0
        kept = np.maximum(speeds - knocks["deceleration"][rows] * dt, 0) / np.where(is_moving, speeds, 1)
        knocks["_push"][rows] = pushes * kept[:, None]

    def _drive(self, rows: Rows, pushes: Array, slides_in_y: Array | bool) -> None:
        velocities = self._velocities
        can_move = velocities.has(rows)
        x, y, z = pushes.T
        along_y, along_z = can_move & (slides_in_y | (y != 0)), can_move & (z != 0)
        for axis, values, wanted in (("x", x, can_move), ("y", y, along_y), ("z", z, along_z)):
            velocities[axis][rows[wanted]] = values[wanted]
