"""The controller system."""

import math

from ecs_engine.components.body import Body
from ecs_engine.components.controller import Controller, Heading, Intent
from ecs_engine.components.placement import Gravity, Transform, Velocity
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.systems.character.crouching import crouch
from ecs_engine.systems.character.heading import turn_headings
from ecs_engine.systems.character.steering import Bodies, Intents, Settings, State, are_valid, steer
from ecs_engine.tables import Rows, require_components

_NEEDED = Intent, Body, Velocity, Transform

_UNLIMITED = ("acceleration", "deceleration")
"""The settings for which infinity means at once."""


class ControllerSystem(System):
    """Turns each Intent into the Velocity that its Controller allows.

    Reads Intent, Gravity, Body.grounded and what the CollisionSystem found it touching. Writes Velocity, the
    Controller's state, the height of a crouching shape, and Heading with the rotation that follows it. The
    CollisionSystem does stairs and corners.
    """

    phase = Phase.MOTION

    def setup(self) -> None:
        table = self.world.table
        self._controllers, self._intents, self._bodies = table(Controller), table(Intent), table(Body)
        self._transforms, self._velocities = table(Transform), table(Velocity)
        self._gravities, self._headings = table(Gravity), table(Heading)

    @idle_without(Controller, Heading)
    def process(self, dt: float) -> None:
        world, controllers = self.world, self._controllers
        if len(self._headings):
            turn_headings(world, dt)
        if not (count := len(controllers)):
            return
        rows = world.select(Controller, *_NEEDED).rows
        if len(rows) < count:
            require_components(world, Controller, *_NEEDED)
        settings, intents = controllers.read_as(Settings), self._intents.read_as(Intents)
        if not are_valid(rows, settings, intents):
            self._require_settings(rows)
        state = controllers.write_as(State, rows)
        wanted = self._intents["crouch"][rows] & ~state.climbing[rows]
        if (changing := rows[wanted != state.crouching[rows]]).size:
            crouch(world, changing)
        flat = world.dimensions == 2
        velocity, up = self._velocities.write(rows), "y" if flat else "z"
        bodies = Bodies(
            self._transforms["x"],
            self._bodies["grounded"],
            velocity["x"],
            velocity["y"],
            velocity[up],
            self._gravities[up],
        )
        steer(rows, self._gravities.has(rows), settings, state, intents, bodies, flat, dt)

    def _require_settings(self, rows: Rows) -> None:
        table = self._controllers
        self._intents.require_finite(rows, "x", "y", "aim_x", "aim_y")
        for name in Settings._fields:
            values = table[name][rows]
            table.require(name, rows, values >= 0, "it must be zero or more")
            if name not in _UNLIMITED:
                table.require(name, rows, values < math.inf, "it must be a finite number")
        table.require("jump_cut", rows, table["jump_cut"][rows] <= 1, "it is a share, from 0 to 1")
