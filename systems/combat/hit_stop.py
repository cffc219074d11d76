"""The moment for which both fighters stand still when a blow lands."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Animator
from ecs_engine.components.body import Body
from ecs_engine.components.combat import HitStop
from ecs_engine.components.placement import Gravity, Velocity
from ecs_engine.core.kernels import Bools, Floats, helper, inline, kernel
from ecs_engine.core.members import Axes, MemberList, Members
from ecs_engine.core.storage import Storage
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Hit
from ecs_engine.systems.combat.countdown import count_down, restart


class Held(NamedTuple):
    """A component's x, y and z columns, and the HitStop column in which they are set aside."""

    axes: Axes
    aside: Floats


_VELOCITY, _GRAVITY, _BODY, _ANIMATOR = range(4)


class _HitStopPart(System):
    def setup(self) -> None:
        store = store_of(self.world)
        self._stops, self._velocities, self._gravities, self._bodies, self._animators = map(
            store.table, (HitStop, Velocity, Gravity, Body, Animator)
        )
        self._members = MemberList(store, HitStop, Velocity, Gravity, Body, Animator)

    def _held(self) -> tuple[Held, Held]:
        def held(table: Storage, field: str) -> Held:
            return Held(Axes(table["x"], table["y"], table["z"]), self._stops[field])

        return held(self._velocities, "_velocity"), held(self._gravities, "_gravity")


class HitStopMotionSystem(_HitStopPart):
    """Reads HitStop. Sets aside Velocity and Gravity just before motion, until HitStopSystem returns them."""

    phase = Phase.MOTION

    def process(self, dt: float) -> None:
        if self._stops.count:
            _hold(self._members.current(), self._stops["remaining"], self._bodies["grounded"], *self._held())


class HitStopSystem(_HitStopPart):
    """Reads Hit. Writes HitStop and Animator.paused, and returns what HitStopMotionSystem set aside."""

    phase = Phase.LATE

    def setup(self) -> None:
        super().setup()
        self._stop_listening = self.world.on_remove(HitStop, self._release)

    def close(self) -> None:
        self._stop_listening()

    def process(self, dt: float) -> None:
        stops = self._stops
        if not stops.count:
            return
        members = self._members.current()
        count_down(stops, dt)
        if hits := log_of(self.world).read_columns(Hit):
            restart(stops, np.concatenate([hits["attacker"], hits["target"]]))
        _resume(
            members, stops["remaining"], stops["_paused_animator"], self._animators["paused"], *self._held()
        )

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
def _hold(members: Members, remaining: Floats, grounded: Bools, velocity: Held, gravity: Held) -> None:
    for i in range(len(members.rows)):
        row = members.rows[i]
        if remaining[row] > 0 and members.has[_VELOCITY, i]:
            _set_aside(velocity, row)
        # Gravity is what keeps a body on the ground grounded, and cannot move it.
        if remaining[row] > 0 and members.has[_GRAVITY, i] and not (members.has[_BODY, i] and grounded[row]):
            _set_aside(gravity, row)


@inline
def _column(axes: Axes, axis: int) -> Floats:
    return axes.x if axis == 0 else axes.y if axis == 1 else axes.z


@helper
def _set_aside(held: Held, row: int) -> None:
    for axis in range(3):
        column = _column(held.axes, axis)
        if column[row]:
            held.aside[row, axis], column[row] = column[row], 0.0


@helper
def _give_back(held: Held, row: int, is_there: bool) -> None:
    """What a handler has written meanwhile, such as a launch on a second hit, is newer and stays."""
    for axis in range(3):
        if is_there and held.aside[row, axis] and not _column(held.axes, axis)[row]:
            _column(held.axes, axis)[row] = held.aside[row, axis]
        held.aside[row, axis] = 0.0


@kernel
def _resume(
    members: Members, remaining: Floats, paused_by_us: Bools, paused: Bools, velocity: Held, gravity: Held
) -> None:
    for i in range(len(members.rows)):
        row = members.rows[i]
        _give_back(velocity, row, members.has[_VELOCITY, i])
        _give_back(gravity, row, members.has[_GRAVITY, i])
        if not members.has[_ANIMATOR, i]:
            continue
        # An Animator that the game had paused itself is left paused.
        if remaining[row] > 0 and not paused[row]:
            paused[row] = paused_by_us[row] = True
        elif not remaining[row] > 0 and paused_by_us[row]:
            paused[row] = paused_by_us[row] = False
