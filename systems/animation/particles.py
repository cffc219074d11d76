"""Gives off particles and ages them."""

import numpy as np

from ecs_engine.animation.particles import AGE, LIFE, MAX_PARTICLES, Particles, launch
from ecs_engine.components.particles import Emitter, ParticleEffect, as_numbers
from ecs_engine.components.placement import Transform
from ecs_engine.core.checks import require
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.selection import Selection
from ecs_engine.core.storage import Storage
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import store_of
from ecs_engine.spatial.poses import world_poses


class ParticleSystem(System):
    """Reads Emitter and Transform, and writes the Particles resource."""

    phase = Phase.LATE

    def __init__(self) -> None:
        self._groups: dict[ParticleEffect, Rows] = {}
        self._grouped: tuple[Selection, int] | None = None

    def setup(self) -> None:
        self.world.resource(Particles)

    def process(self, dt: float) -> None:
        particles = self.world.resource(Particles)
        particles.last_dt = dt
        for swarm in particles.swarms:
            swarm.columns[AGE] += dt
        if len(store_of(self.world).table(Emitter)):
            self._emit(dt)
        if particles.swarms:
            _retire(particles)

    def _emit(self, dt: float) -> None:
        store = store_of(self.world)
        table, emitters = store.table(Emitter), store.select(Emitter, Transform)
        if self._grouped != (emitters, table.edits):
            self._groups = _by_effect(table, emitters.rows)
            self._grouped = emitters, table.edits
        rate = table["rate"][emitters.index]
        require(
            table,
            "rate",
            emitters.index,
            (rate >= 0) & (rate < np.inf),
            "it must be finite, and zero or more",
        )
        table["_owed"][emitters.index] += rate * table["active"][emitters.index] * dt
        for effect, rows in self._groups.items():
            rows = rows[table["active"][rows] & (table["rate"][rows] > 0)]
            due = np.floor(table["_owed"][rows] + table["rate"][rows] * TIME_TOLERANCE)
            if due.any():
                table["_owed"][rows] -= due
                self._launch(table, effect, rows[due > 0], due[due > 0])

    def _launch(self, table: Storage, effect: ParticleEffect, rows: Rows, due: Array) -> None:
        """Each starts at the age that it would have had with tiny steps, so a stream does not clump."""
        rate = table["rate"][rows]
        still_alive = np.ceil(rate * max(as_numbers(effect.life)))
        counts = np.minimum(np.minimum(due, still_alive), max(MAX_PARTICLES // len(rows), 1)).astype(np.intp)
        source = np.repeat(np.arange(len(rows)), counts)
        born_later = np.cumsum(counts)[source] - 1 - np.arange(len(source))
        ages = np.maximum(table["_owed"][rows][source] + born_later, 0) / rate[source]
        poses = world_poses(self.world, rows)
        headings = np.degrees(np.arctan2(poses.yx, poses.xx))
        launch(self.world, effect, np.array([poses.x, poses.y, poses.z])[:, source], headings[source], ages)


def _by_effect(table: Storage, rows: Rows) -> dict[ParticleEffect, Rows]:
    groups: dict[ParticleEffect, list[int]] = {}
    by_identity: dict[int, list[int]] = {}
    for row in rows.tolist():
        effect = table.objects["effect"][row]
        if id(effect) not in by_identity:
            if not isinstance(effect, ParticleEffect):
                raise EntityError(
                    f"entity {table.entity_at(row)} has Emitter.effect = {effect!r}, "
                    "but it must be a ParticleEffect"
                )
            by_identity[id(effect)] = groups.setdefault(effect, [])
        by_identity[id(effect)].append(row)
    return {effect: np.array(members, np.intp) for effect, members in groups.items()}


def _retire(particles: Particles) -> None:
    for swarm in particles.swarms:
        alive = swarm.columns[AGE] < swarm.columns[LIFE] - TIME_TOLERANCE
        if not alive.all():
            swarm.columns = swarm.columns.compress(alive, axis=1)
    particles.swarms = [swarm for swarm in particles.swarms if swarm.columns.size]
