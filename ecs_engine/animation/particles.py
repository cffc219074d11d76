"""The particles in flight. Each keeps only its start and its age, so its path is the same at any step."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.particles import ParticleEffect, Range, as_numbers
from ecs_engine.components.sprite import Hidden
from ecs_engine.core.world import World
from ecs_engine.spatial.visibility import are_hidden
from ecs_engine.tables import Array, grown

MAX_PARTICLES = 1_000_000
"""Of one effect, about 100 MB. Beyond it new ones are left out, so that a wild rate cannot use up memory."""

MIN_DRAG = 1e-4
"""Per second. Less changes no path visibly, and dividing by it would lose precision."""

ORIGIN, VELOCITY = slice(0, 3), slice(3, 6)
AGE, LIFE, SIZE, ROTATION, SPIN, FRAME = range(6, 12)
COLUMN_COUNT = 12


@dataclass
class Swarm:
    """The particles of one effect, oldest first. `columns[AGE]` holds every age, and so on."""

    effect: ParticleEffect
    columns: Array
    emitters: Array = field(default_factory=lambda: np.zeros(0, np.int64), metadata={"after_hash_1": True})
    """The entity that gave off each, or 0, or empty if none did. It is negated while that entity is hidden,
    so that its particles stay hidden once it is gone."""

    def keep(self, which: Array) -> None:
        self.columns = self.columns.compress(which, axis=1)
        self.emitters = self.emitters[which] if self.emitters.size else self.emitters

    def hidden(self, world: World) -> Array | None:
        """Whether each comes from a hidden emitter, or None if none can."""
        if not self.emitters.size or (not world.table(Hidden) and self.emitters.min() >= 0):
            return None
        rows = world.rows_of(abs(self.emitters))
        return np.where(rows >= 0, are_hidden(world, rows), self.emitters < 0)

    def positions(self, age: Array) -> Array:
        """Where each is at an age: a (3, n) array."""
        drag = self.effect.drag
        if drag < MIN_DRAG:
            coasted, fallen = age, age * age / 2
        else:
            coasted = -np.expm1(-drag * age) / drag
            fallen = (age - coasted) / drag
        gravity = _vector(self.effect.gravity)
        positions: Array = self.columns[ORIGIN] + self.columns[VELOCITY] * coasted + gravity * fallen
        return positions


@dataclass
class Particles:
    """The resource that holds every particle. `len` counts them."""

    swarms: list[Swarm] = field(default_factory=list)
    launches: int = 0
    """Seeds the next launch. Leaving `world.random` alone means that a new effect never changes a game."""
    last_dt: float = 0

    def __len__(self) -> int:
        return sum(swarm.columns.shape[1] for swarm in self.swarms)


def burst(
    world: World,
    effect: ParticleEffect,
    count: int,
    position: ArrayLike,
    *,
    rotation: float = 0,
    flip_x: bool = False,
) -> None:
    """Give off `count` particles at once, at an (x, y) or (x, y, z), or at each row of an array of them.

    `flip_x` mirrors the effect, as a `scale_x` of -1 does for an Emitter.
    """
    if not isinstance(effect, ParticleEffect):
        raise TypeError(f"burst needs a ParticleEffect, not {effect!r}")
    points = np.array(position, float, ndmin=2)
    if points.shape[1:] not in ((2,), (3,)) or not (np.isfinite(points).all() and np.isfinite(rotation)):
        raise ValueError(
            f"burst needs a finite (x, y) or (x, y, z) and a finite rotation, not "
            f"{position!r} and {rotation!r}"
        )
    if count < 0:
        raise ValueError(f"cannot burst {count} particles")
    count = min(count, MAX_PARTICLES)
    if total := min(count * len(points), MAX_PARTICLES):
        origins = np.zeros((3, total))
        origins[: points.shape[1]] = points[np.arange(total) // count].T
        headings = np.full(total, rotation + 180 if flip_x else rotation)
        launch(world, effect, origins, headings, np.zeros(total), -1 if flip_x else 1)


def launch(
    world: World,
    effect: ParticleEffect,
    origins: Array,
    headings: Array,
    ages: Array,
    handedness: Array | int = 1,
    emitters: Array | None = None,
) -> None:
    """Add a particle for each of `ages`. Where `handedness` is -1 it is mirrored, so angles run clockwise."""
    particles, count = world.resource(Particles), len(ages)
    particles.launches += 1
    random = np.random.default_rng(particles.launches)

    def drawn(values: Range) -> Array:
        ends = as_numbers(values)
        return np.full(count, ends[0]) if len(ends) == 1 else random.uniform(min(ends), max(ends), count)

    angle, pitch = np.radians(headings + handedness * drawn(effect.angle)), np.radians(drawn(effect.pitch))
    direction = np.array([np.cos(angle) * np.cos(pitch), np.sin(angle) * np.cos(pitch), np.sin(pitch)])
    new = np.empty((COLUMN_COUNT, count))
    new[ORIGIN] = origins + _turned(_vector(effect.area) * random.uniform(-0.5, 0.5, (3, count)), headings)
    new[VELOCITY] = direction * drawn(effect.speed)
    new[AGE], new[LIFE], new[SIZE] = ages, drawn(effect.life), drawn(effect.size)
    new[ROTATION], new[SPIN] = handedness * drawn(effect.rotation), handedness * drawn(effect.spin)
    new[FRAME] = np.take(effect.frames, random.integers(len(effect.frames), size=count))

    swarm = next((swarm for swarm in particles.swarms if swarm.effect == effect), None)
    if swarm is None:
        particles.swarms.append(swarm := Swarm(effect, new[:, :0]))
    old = swarm.columns.shape[1]
    swarm.columns = np.hstack([swarm.columns, new[:, : MAX_PARTICLES - old]])
    if emitters is not None or swarm.emitters.size:
        swarm.emitters = grown(swarm.emitters, swarm.columns.shape[1])
        swarm.emitters[old:] = 0 if emitters is None else emitters[: MAX_PARTICLES - old]


def _vector(values: Sequence[float]) -> Array:
    return np.array([*values, 0.0][:3]).reshape(3, 1)


def _turned(points: Array, degrees: Array) -> Array:
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([points[0] * cos - points[1] * sin, points[0] * sin + points[1] * cos, points[2]])
