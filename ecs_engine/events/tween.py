"""What tweens announce."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity, Name


@dataclass(frozen=True, slots=True)
class TweenFinished:
    """`entity`'s `field` has its last value. `tween` held the Tween, and is gone if it held nothing else."""

    entity: Entity
    field: Name
    tween: int
