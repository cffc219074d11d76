"""Damage, death and invulnerability."""

import math

import numpy as np

from ecs_engine.components.combat import Health, Invulnerability
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.system import Phase, System, idle_without
from ecs_engine.events.combat import Died, Hit
from ecs_engine.systems.combat.countdown import count_down, restart
from ecs_engine.tables import Array, EventColumns


class HealthSystem(System):
    """Reads Hit. Writes Health. Emits Died once, however the health ran out."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._health = self.world.table(Health)

    @idle_without(Health)
    def process(self, dt: float) -> None:
        health = self._health
        if hits := self.world.event_columns(Hit):
            self._take_damage(hits.target, hits.damage)
        rows = health.rows
        rows = rows[(health["current"][rows] > 0) == health["_dead"][rows]]
        if len(rows):
            current = health["current"][rows]
            health.require("current", rows, ~np.isnan(current), "it must be a number")
            health.write(rows)["_dead"][rows] = current <= 0
            dead = self.world.row_entities[rows[current <= 0]]
            self.world.emit_many(Died, entity=dead, attacker=_last_attackers(dead, hits))

    def _take_damage(self, targets: Array, damage: Array) -> None:
        rows = self._health.find(targets)
        health = self._health.write(rows[rows >= 0])
        if (bad := _subtract(rows, damage, health["current"], health["maximum"], np.empty(len(rows)))) >= 0:
            raise EntityError(
                f"entity {targets[bad]} took a Hit whose damage is nan, but it must be a number"
            )


@kernel
def _subtract(rows: Ints, damage: Floats, current: Floats, maximum: Floats, ceilings: Floats) -> int:
    """Apply all the hits, and only then the limits. Returns the first whose damage is NaN, or else -1."""
    for i in range(len(rows)):
        if math.isnan(damage[i]):
            return i
        ceilings[i] = max(maximum[rows[i]], current[rows[i]]) if rows[i] >= 0 else 0.0
    for i in range(len(rows)):
        if rows[i] >= 0:
            current[rows[i]] -= damage[i]
    for i in range(len(rows)):
        if rows[i] >= 0:
            current[rows[i]] = min(max(current[rows[i]], 0.0), ceilings[i])
    return -1


def _last_attackers(dead: Array, hits: EventColumns) -> Array:
    """Who last damaged each of `dead`, or 0. `dead` is in spawn order, and so sorted."""
    attackers = np.zeros(len(dead), np.int64)
    if hits and len(dead):
        places = np.minimum(dead.searchsorted(hits.target), len(dead) - 1)
        fatal = np.flatnonzero((dead[places] == hits.target) & (hits.damage > 0))
        last = np.full(len(dead), -1)
        np.maximum.at(last, places[fatal], fatal)
        attackers[last >= 0] = hits.attacker[last[last >= 0]]
    return attackers


class InvulnerabilitySystem(System):
    """Reads Hit. Writes Invulnerability."""

    phase = Phase.LATE

    def setup(self) -> None:
        self._table = self.world.table(Invulnerability)

    @idle_without(Invulnerability)
    def process(self, dt: float) -> None:
        count_down(self._table, dt)
        if hits := self.world.event_columns(Hit):
            restart(self._table, hits.target[hits.damage >= 0])
