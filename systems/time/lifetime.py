"""Despawns entities whose time is up."""

import numpy as np

from ecs_engine.components.lifetime import Lifetime
from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of


class LifetimeSystem(System):
    """Reads and writes Lifetime, and despawns in spawn order."""

    phase = Phase.LATE

    def process(self, dt: float) -> None:
        store = store_of(self.world)
        table = store.table(Lifetime)
        if not len(table):
            return
        living = store.select(Lifetime)
        seconds = table["seconds"][living.index] - dt
        require(table, "seconds", living.index, ~np.isnan(seconds), "it must be a number")
        table["seconds"][living.index] = seconds
        for entity in store.entities[living.rows[seconds <= TIME_TOLERANCE]].tolist():
            self.world.despawn(entity)
