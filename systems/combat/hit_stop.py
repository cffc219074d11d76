"""The moment for which both fighters stand still when a blow lands."""

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.body import Body
from ecs_engine.components.combat import HitStop
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.fields import Rows
from ecs_engine.core.system import Phase, System
from ecs_engine.core.table import Table
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit
from ecs_engine.systems.combat.countdown import count_down, restart
from ecs_engine.systems.shared.shape_sizes import vectors


class HitStopMotionSystem(System):
    """Reads HitStop. Sets aside Velocity and Gravity just before motion, until HitStopSystem returns them."""

    phase = Phase.MOTION

    def setup(self) -> None:
        store = store_of(self.world)
        self._stops, self._bodies = store.table(HitStop), store.table(Body)
        self._velocities, self._gravities = store.table(Velocity), store.table(Gravity)

    def process(self, dt: float) -> None:
        stops = self._stops
        if not stops.count:
            return
        rows = stops.rows[stops["remaining"][stops.rows] > 0]
        if not len(rows):
            return
        rows = rows[~stops["_holding"][rows]]
        stops["_holding"][rows] = True
        self._set_aside(self._velocities, "_velocity", rows)
        # Gravity is what keeps a body on the ground grounded, and cannot move it.
        in_air = ~self._bodies.has(rows) | ~self._bodies["grounded"].take(rows, mode="clip")
        self._set_aside(self._gravities, "_gravity", rows[in_air])

    def _set_aside(self, table: Table, field: str, rows: Rows) -> None:
        if len(rows) and len(rows := rows[table.has(rows)]):
            self._stops[field][rows] = vectors(table, rows)
            table["x"][rows] = table["y"][rows] = table["z"][rows] = 0


class HitStopSystem(System):
    """Reads Hit. Writes HitStop and Animator.paused, and returns what HitStopMotionSystem set aside."""

    phase = Phase.LATE

    def setup(self) -> None:
        store = store_of(self.world)
        self._stops, self._animators = store.table(HitStop), store.table(Animator)
        self._velocities, self._gravities = store.table(Velocity), store.table(Gravity)
        self.world.on_remove(HitStop, self._release)

    def process(self, dt: float) -> None:
        stops = self._stops
        if not stops.count:
            return
        rows = stops.rows
        if len(held := rows[stops["_holding"][rows]]):
            self._give_back(self._velocities, "_velocity", held)
            self._give_back(self._gravities, "_gravity", held)
            stops["_holding"][held] = False
        count_down(stops, dt)
        if hits := log_of(self.world).read_columns(Hit):
            restart(stops, np.concatenate([hits["attacker"], hits["target"]]))
        if len(changed := rows[(stops["remaining"][rows] > 0) != stops["_stopped"][rows]]):
            stops["_stopped"][changed] ^= True
            self._switch_animators(changed[self._animators.has(changed)])

    def _give_back(self, table: Table, field: str, rows: Rows) -> None:
        """What a handler has written meanwhile, such as a launch on a second hit, is newer and stays."""
        kept = rows[table.has(rows)]
        now = vectors(table, kept)
        table["x"][kept], table["y"][kept], table["z"][kept] = np.where(now, now, self._stops[field][kept]).T
        self._stops[field][rows] = 0

    def _switch_animators(self, rows: Rows) -> None:
        """An Animator that the game had paused itself is left paused."""
        stopped, paused = self._stops["_stopped"][rows], self._animators["paused"][rows]
        self._animators["paused"][rows] = stopped | (paused & ~self._stops["_paused_animator"][rows])
        self._stops["_paused_animator"][rows] = stopped & ~paused

    def _release(self, entity: int, stop: HitStop) -> None:
        if stop._paused_animator and (animator := self.world.try_get(entity, Animator)):
            animator.paused = False
        for held, vector in (
            (stop._velocity, self.world.try_get(entity, Velocity)),
            (stop._gravity, self.world.try_get(entity, Gravity)),
        ):
            if vector and any(held):
                vector.x, vector.y, vector.z = held
