"""Hits, blocked shots and deaths."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np

from ecs_engine.core.fields import Entity, Source, Stored

Vector = Annotated[tuple[float, ...], Stored(np.float64, lambda vector: (*vector, 0.0)[:3])]


@dataclass(frozen=True, slots=True)
class Hit:
    """A `HitSphere` struck `target`. Emit one yourself to deal damage any other way.

    `position` is where they touched and `push` the velocity for a `Knockback`, both as (x, y, z). `sphere`
    is the entity with the HitSphere, or 0. If a handler despawns that, its later hits never happen.
    """

    attacker: Entity
    target: Entity
    damage: float
    position: Vector = field(default=(0.0, 0.0, 0.0), compare=False)
    push: Vector = field(default=(0.0, 0.0, 0.0), compare=False)
    sphere: Source = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Blocked:
    """A `HitSphere` ran into `wall`, a shape or a map that it is `blocked_by`. `normal` points out of it."""

    sphere: Source
    wall: int
    position: Vector = field(default=(0.0, 0.0, 0.0), compare=False)
    normal: Vector = field(default=(0.0, 0.0, 0.0), compare=False)


@dataclass(frozen=True, slots=True)
class Died:
    """An entity's `Health` ran out. `attacker` dealt the last hit; it may be gone, or 0 for no one."""

    entity: Entity
    attacker: int
