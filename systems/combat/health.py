"""Taking damage, and being spared it for a while."""

import numpy as np

from ecs_engine.components.combat import Health, Invulnerability
from ecs_engine.core.checks import require
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import log_of, store_of
from ecs_engine.events.combat import Died, Hit
from ecs_engine.systems.combat.countdown import count_down, restart


class HealthSystem(System):
    """Reads Hit. Writes Health. Emits Died once, however the health ran out."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._health = store_of(self.world).table(Health)

    def process(self, dt: float) -> None:
        health = self._health
        if not health.count:
            return
        rows = health.rows
        hits = log_of(self.world).read_columns(Hit)
        if hits:
            self._take(hits)
        current = health["current"][rows]
        is_alive = current > 0
        if (changed := is_alive == health["_dead"][rows]).any():
            require(health, "current", rows, ~np.isnan(current), "it must be a number")
            health["_dead"][rows] = ~is_alive
            dead = store_of(self.world).entities[rows[changed & ~is_alive]]
            log_of(self.world).emit_many(Died, {"entity": dead, "attacker": _last_attackers(dead, hits)})

    def _take(self, hits: dict[str, Array]) -> None:
        if np.isnan(hits["damage"]).any():
            target = hits["target"][np.isnan(hits["damage"])][0]
            raise EntityError(f"entity {target} took a Hit whose damage is nan, but it must be a number")
        current, rows = self._health["current"], self._health.find(hits["target"])
        rows, damage = rows[rows >= 0], hits["damage"][rows >= 0]
        ceiling = np.maximum(current[rows], self._health["maximum"][rows])
        np.subtract.at(current, rows, damage)
        current[rows] = np.minimum(np.maximum(current[rows], 0), ceiling)


def _last_attackers(dead: Array, hits: dict[str, Array] | None) -> Array:
    """`dead` is in spawn order, and so sorted."""
    attackers = np.zeros(len(dead), np.int64)
    if hits and len(dead):
        places = np.minimum(dead.searchsorted(hits["target"]), len(dead) - 1)
        fatal = np.flatnonzero((dead[places] == hits["target"]) & (hits["damage"] > 0))
        last = np.full(len(dead), -1)
        np.maximum.at(last, places[fatal], fatal)
        attackers[last >= 0] = hits["attacker"][last[last >= 0]]
    return attackers


class InvulnerabilitySystem(System):
    """Reads Hit. Writes Invulnerability."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._shields = store_of(self.world).table(Invulnerability)

    def process(self, dt: float) -> None:
        if self._shields.count:
            count_down(self._shields, dt)
            if hits := log_of(self.world).read_columns(Hit):
                restart(self._shields, hits["target"][hits["damage"] >= 0])
