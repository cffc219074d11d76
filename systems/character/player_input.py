"""Lets players steer entities."""

import numpy as np

from ecs_engine.components.controller import Controller, Intent
from ecs_engine.components.placement import Gravity
from ecs_engine.components.player import PlayerInput
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.systems.character.aiming import aim
from ecs_engine.tables import Rows, require_components

FIELDS = ("x", "y", "jump", "crouch", "drop")


class PlayerInputSystem(System):
    """Reads `world.input` and PlayerInput, and writes Intent.

    In a side view, "down" crouches, and with "jump" it also drops through one-way platforms. In 3D, and for
    a Controller that no gravity pulls down, it only walks.
    """

    phase = Phase.INPUT

    def setup(self) -> None:
        self._table, self._intents = self.world.table(PlayerInput), self.world.table(Intent)
        self._controllers, self._gravities = self.world.table(Controller), self.world.table(Gravity)

    @idle_without(PlayerInput)
    def process(self, dt: float) -> None:
        world, table = self.world, self._table
        rows, count = world.select(PlayerInput, Intent).rows, world.input.players
        if len(rows) < len(table):
            require_components(world, PlayerInput, Intent)
        players = table["player"][rows]
        rule = f"players count from 1, and world.input.players is {count}"
        table.require("player", rows, (players >= 1) & (players <= count), rule)
        by_player = np.array([(0,) * len(FIELDS), *map(self._intent_of, range(1, count + 1))])
        intents = self._intents.write(rows)
        for field, values in zip(FIELDS, by_player[players * table["enabled"][rows]].T, strict=True):
            intents[field][rows] = values
        if np.count_nonzero(intents["crouch"][rows]):
            walkers = self._seen_from_above(rows)
            intents["crouch"][walkers] = intents["drop"][walkers] = False
        if np.count_nonzero(aims := table["aims"][rows]):
            aim(world, rows[aims])

    def _seen_from_above(self, rows: Rows) -> Rows:
        falls = self._gravities.has(rows)
        falls[falls] = self._gravities["y"][rows[falls]] != 0
        return rows[self._controllers.has(rows) & ~falls]

    def _intent_of(self, player: int) -> tuple[float, ...]:
        input = self.world.input
        x, y = input.axis("move_x", player=player), input.axis("move_y", player=player)
        jump = input.held("jump", player=player)
        # A stick that leans only a little down from sideways means "run".
        down = self.world.dimensions == 2 and input.held("down", player=player) and -y >= abs(x)
        return x, y, jump, down, down and jump
