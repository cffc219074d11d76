"""Turns each Heading toward what its Intent asks."""

import math
from typing import NamedTuple

from ecs_engine.components.controller import Heading, Intent
from ecs_engine.components.placement import Transform
from ecs_engine.core.kernels import Floats, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.systems.character.steering import Intents
from ecs_engine.tables import require_components


class _Headings(NamedTuple):
    angle: Floats
    turn_speed: Floats


def turn_headings(world: World, dt: float) -> None:
    headings, intents, transforms = world.table(Heading), world.table(Intent), world.table(Transform)
    rows = world.select(Heading, Intent, Transform).rows
    if len(rows) < len(headings):
        require_components(world, Heading, Intent, Transform)
    if not _turn(rows, headings.write_as(_Headings, rows), intents.read_as(Intents), float(dt)):
        intents.require_finite(rows, "x", "y", "aim_x", "aim_y")
        headings.require_finite(rows, "angle")
        headings.require("turn_speed", rows, headings["turn_speed"][rows] >= 0, "it must be zero or more")
    rows = rows[headings["rotates"][rows] & (transforms["rotation"][rows] != headings["angle"][rows])]
    transforms.write(rows)["rotation"][rows] = headings["angle"][rows]


@kernel
def _turn(rows: Ints, headings: _Headings, intents: Intents, dt: float) -> bool:
    """Turn each the short way round. Returns False at a value that cannot work."""
    for row in rows:
        x, y, angle, speed = (
            intents.aim_x[row],
            intents.aim_y[row],
            headings.angle[row],
            headings.turn_speed[row],
        )
        if x == 0 and y == 0:
            x, y = intents.x[row], intents.y[row]
        if not (speed >= 0 and abs(x) + abs(y) + abs(angle) < math.inf):
            return False
        if x != 0 or y != 0:
            goal = math.atan2(y, x) * (180 / math.pi)
            lack = _wrapped(goal - angle)
            if speed < math.inf and abs(lack) > speed * dt:
                goal = _wrapped(angle + math.copysign(speed * dt, lack))
            headings.angle[row] = goal
    return True


@inline
def _wrapped(degrees: float) -> float:
    return degrees - 360.0 * math.floor(degrees / 360 + 0.5)
