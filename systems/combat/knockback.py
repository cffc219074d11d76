"""Being sent flying."""

import math

import numpy as np

from ecs_engine.components.combat import HitStop, Knockback
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.kernels import Bools, Floats, Ints, kernel
from ecs_engine.core.members import Axes, MemberList, Members, index_of
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit

_VELOCITY, _GRAVITY, _HIT_STOP = range(3)


class KnockbackSystem(System):
    """Reads Hit and HitStop. Writes Knockback and, over whatever steered it, Velocity."""

    phase = Phase.MOTION

    def setup(self) -> None:
        store = store_of(self.world)
        self._knocks, self._stops, self._velocities = map(store.table, (Knockback, HitStop, Velocity))
        self._members = MemberList(store, Knockback, Velocity, Gravity, HitStop)

    def before_step(self) -> None:
        """Pushes start here, so that a game's own systems see `active` in the step after the hit."""
        knocks = self._knocks
        if knocks.count and (hits := log_of(self.world).read_columns(Hit)):
            settings = knocks["scale"], knocks["deceleration"], knocks["_push"], knocks["active"]
            targets, pushes = np.ascontiguousarray(hits["target"]), np.ascontiguousarray(hits["push"])
            if not _start(self._members.current(), targets, pushes, *settings):
                rows = knocks.rows
                require_finite(knocks, rows, "scale")
                require(knocks, "deceleration", rows, knocks["deceleration"][rows] > 0, "it must be above 0")

    def process(self, dt: float) -> None:
        knocks, velocities = self._knocks, self._velocities
        if knocks.count:
            members, has_height = self._members.current(), self.world.dimensions == 3
            settings = knocks["deceleration"], knocks["_push"], knocks["active"], self._stops["remaining"]
            _drive(
                members,
                *settings,
                Axes(velocities["x"], velocities["y"], velocities["z"]),
                has_height,
                float(dt),
            )


@kernel
def _start(
    members: Members,
    targets: Ints,
    given: Floats,
    scale: Floats,
    deceleration: Floats,
    push: Floats,
    active: Bools,
) -> bool:
    """False if one that was hit has a setting that cannot work."""
    for hit in range(len(targets)):
        i = index_of(members.entities, targets[hit])
        if i >= 0 and (given[hit, 0] or given[hit, 1] or given[hit, 2]):
            row = members.rows[i]
            if not (deceleration[row] > 0 and abs(scale[row]) < math.inf):
                return False
            for axis in range(3):
                push[row, axis] = given[hit, axis] * scale[row]
            active[row] = scale[row] != 0
    return True


@kernel
def _drive(
    members: Members,
    deceleration: Floats,
    push: Floats,
    active: Bools,
    stopped_for: Floats,
    velocity: Axes,
    has_height: bool,
    dt: float,
) -> None:
    for i in range(len(members.rows)):
        row = members.rows[i]
        if not active[row] or (members.has[_HIT_STOP, i] and stopped_for[row] > 0):
            continue
        x, y, z = push[row, 0], push[row, 1], push[row, 2]
        # In a side view y is up, and so lifts once as z does in 3D.
        slides_in_y = has_height or not members.has[_GRAVITY, i]
        if members.has[_VELOCITY, i]:
            velocity.x[row] = x
            if slides_in_y or y:
                velocity.y[row] = y
            if z:
                velocity.z[row] = z
        y = y if slides_in_y else 0.0
        speed, lost = math.hypot(x, y), deceleration[row] * dt
        kept = 1 - lost / speed if speed > lost else 0.0
        push[row, 0], push[row, 1], push[row, 2], active[row] = x * kept + 0.0, y * kept + 0.0, 0.0, speed > 0
