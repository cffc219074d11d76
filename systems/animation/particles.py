"""Gives off particles and ages them."""

from itertools import count

import numpy as np

from ecs_engine.animation.particles import AGE, LIFE, MAX_PARTICLES, Particles, launch
from ecs_engine.components.animation import Attached
from ecs_engine.components.particles import Emitter, ParticleEffect, as_numbers
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Sprite
from ecs_engine.core.clock import TIME_TOLERANCE
from ecs_engine.core.errors import EntityError
from ecs_engine.core.system import Phase, System
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import hierarchy_of
from ecs_engine.spatial.poses import WorldTransforms, world_poses
from ecs_engine.tables import NO_ROWS, Array, Rows, grown


class ParticleSystem(System):
    """Reads Emitter and Transform, and writes the Particles resource."""

    phase = Phase.LATE

    def setup(self) -> None:
        self.world.resource(Particles)
        self._emitters, self._effects = self.world.table(Emitter), _EffectGroups(self.world)

    def process(self, dt: float) -> None:
        particles = self.world.resource(Particles)
        particles.last_dt = dt
        for swarm in particles.swarms:
            swarm.columns[AGE] += dt
        if len(self._emitters):
            self._emit(dt)
        if particles.swarms:
            _retire(particles)
        for swarm in particles.swarms:
            if (hidden := swarm.hidden(self.world)) is not None:
                swarm.emitters = abs(swarm.emitters) * np.where(hidden, -1, 1)

    def _emit(self, dt: float) -> None:
        table, emitters = self._emitters, self.world.select(Emitter, Transform).rows
        groups = self._effects.current(emitters)
        rate, active = table["rate"], table["active"]
        valid = (rate[emitters] >= 0) & (rate[emitters] < np.inf)
        table.require("rate", emitters, valid, "it must be finite, and zero or more")
        for effect, members in groups.items():
            rows = members[active[members] & (rate[members] > 0)]
            owed = table.write(rows)["_owed"]
            owed[rows] += rate[rows] * dt
            due = np.floor(owed[rows] + rate[rows] * TIME_TOLERANCE)
            if due.any():
                owed[rows] -= due
                self._launch(effect, rows[due > 0], due[due > 0])
        self._effects.watch.poll()  # The writes above changed no effect.

    def _launch(self, effect: ParticleEffect, rows: Rows, due: Array) -> None:
        """Start each particle at the age that it would have had with tiny steps, so that none clump."""
        rate = self._emitters["rate"][rows]
        still_alive = np.ceil(rate * max(as_numbers(effect.life)))
        counts = np.minimum(np.minimum(due, still_alive), max(MAX_PARTICLES // len(rows), 1)).astype(np.intp)
        source = np.repeat(np.arange(len(rows)), counts)
        born_later = np.cumsum(counts)[source] - 1 - np.arange(len(source))
        ages = np.maximum(self._emitters["_owed"][rows][source] + born_later, 0) / rate[source]
        poses = world_poses(self.world, rows)
        flip_x, flip_y = _flips_of_riders(self.world, rows)
        headings = np.degrees(np.arctan2(poses.yx, poses.xx)) + 180 * flip_x
        handedness = np.where(_mirrored(poses) ^ flip_x ^ flip_y, -1, 1)
        origins, emitters = np.array([poses.x, poses.y, poses.z])[:, source], self.world.row_entities[rows]
        launch(self.world, effect, origins, headings[source], ages, handedness[source], emitters[source])


class _EffectGroups:
    """Sorts emitters by effect. An effect is a Python object, so it is read only when its row changes."""

    def __init__(self, world: World) -> None:
        self._world, self._table, self._transforms = world, world.table(Emitter), world.table(Transform)
        self.watch = world.watch(Emitter, presence=Transform)
        self._numbers: dict[ParticleEffect, int] = {}
        self._unused_numbers = count()
        self._number_in_row: Array = np.zeros(0, np.int64)
        self._grouped: Rows = NO_ROWS
        self._groups: dict[ParticleEffect, Rows] = {}

    def current(self, emitters: Rows) -> dict[ParticleEffect, Rows]:
        """The rows among `emitters` that have each effect. Both effects and rows are in spawn order."""
        changed = self.watch.poll()
        changed = changed[self._table.has(changed) & self._transforms.has(changed)]
        if changed.size or emitters is not self._grouped:
            self._read_effects(changed)
            numbers = self._number_in_row[emitters]
            firsts = np.sort(np.unique(numbers, return_index=True)[1])
            self._groups = {self._effect(emitters[at]): emitters[numbers == numbers[at]] for at in firsts}
            self._numbers = {effect: self._numbers[effect] for effect in self._groups}
            self._grouped = emitters
        return self._groups

    def _read_effects(self, rows: Rows) -> None:
        if len(self._number_in_row) < len(self._table["rate"]):
            self._number_in_row = grown(self._number_in_row, len(self._table["rate"]))
        effects = [self._effect(row) for row in rows.tolist()]
        # Hashing an effect is slow, and many emitters share one object.
        distinct = dict(zip(map(id, effects), effects, strict=True))
        numbers = {
            key: self._numbers.setdefault(e, next(self._unused_numbers)) for key, e in distinct.items()
        }
        self._number_in_row[rows] = [numbers[id(effect)] for effect in effects]

    def _effect(self, row: int) -> ParticleEffect:
        effect = self._table.component(row).effect
        if not isinstance(effect, ParticleEffect):
            self.watch.reset()
            raise EntityError(
                f"entity {self._world.row_entities[row]} has Emitter.effect = {effect!r}, "
                "but it must be a ParticleEffect"
            )
        return effect


def _mirrored(poses: WorldTransforms) -> Array:
    return poses.xx * poses.yy < poses.xy * poses.yx


def _flips_of_riders(world: World, rows: Rows) -> Array:
    """What is Attached takes its holder's mirroring as flips, which its Transform does not hold."""
    flips, attached, sprites = np.zeros((2, rows.size), bool), world.table(Attached), world.table(Sprite)
    if attached and (riders := attached.has(rows).nonzero()[0]).size:
        holders = world.table(Transform).find(attached["entity"][rows[riders]])
        turning = attached["turn"][rows[riders]] & (holders >= 0)
        riders, holders = riders[turning], holders[turning]
        drawn, parents = sprites.has(holders), hierarchy_of(world).links.parent[rows[riders]]
        flips[:, riders[drawn]] = [sprites[flip][holders[drawn]] for flip in ("flip_x", "flip_y")]
        flips[0, riders] ^= _mirrored(world_poses(world, holders))
        flips[0, riders] ^= _mirrored(world_poses(world, parents)) & (parents >= 0)
    return flips


def _retire(particles: Particles) -> None:
    for swarm in particles.swarms:
        alive = swarm.columns[AGE] < swarm.columns[LIFE] - TIME_TOLERANCE
        if not alive.all():
            swarm.keep(alive)
    particles.swarms = [swarm for swarm in particles.swarms if swarm.columns.size]
