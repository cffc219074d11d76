"""Despawns entities whose time is up."""

import numpy as np

from ecs_engine.components.lifetime import Lifetime
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System, idle_without


class LifetimeSystem(System):
    """Reads and writes Lifetime. Those that run out in one step are despawned together, in spawn order."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._lifetimes = self.world.table(Lifetime)

    @idle_without(Lifetime)
    def process(self, dt: float) -> None:
        table, world = self._lifetimes, self.world
        living = world.select(Lifetime)
        seconds = table["seconds"][living.index] - dt
        table.require("seconds", living.index, ~np.isnan(seconds), "it must be a number")
        table.write(living.index)["seconds"][living.index] = seconds
        if (expired := living.rows[seconds <= TIME_TOLERANCE]).size:
            world.despawn_many(world.row_entities[expired])
