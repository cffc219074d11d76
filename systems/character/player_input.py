"""Lets players steer entities."""

import numpy as np

from ecs_engine.components.controller import Intent
from ecs_engine.components.player import PlayerInput
from ecs_engine.core.system import Phase, System
from ecs_engine.tables import require_components

FIELDS = ("x", "y", "jump", "crouch", "drop")


class PlayerInputSystem(System):
    """Reads `world.input` and PlayerInput, and writes Intent.

    In 2D, "down" crouches, and with "jump" it also drops through one-way platforms. In 3D it only walks.
    """

    phase = Phase.INPUT

    def setup(self) -> None:
        self._table, self._intents = self.world.table(PlayerInput), self.world.table(Intent)

    def process(self, dt: float) -> None:
        world, table = self.world, self._table
        if not len(table):
            return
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

    def _intent_of(self, player: int) -> tuple[float, ...]:
        input = self.world.input
        x, y = input.axis("move_x", player=player), input.axis("move_y", player=player)
        jump = input.held("jump", player=player)
        # A stick that leans only a little down from sideways means "run".
        down = self.world.dimensions == 2 and input.held("down", player=player) and -y >= abs(x)
        return x, y, jump, down, down and jump
