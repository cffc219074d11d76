"""What happens to walkers on planets."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity


@dataclass(frozen=True)
class WalkFinished:
    """A `WalkTo` ended. `arrived` is False if the walker was steered away, or its target left the planet."""

    entity: Entity
    arrived: bool


@dataclass(frozen=True)
class Interacted:
    """A walker came within reach of the `Interactable` that it was sent to."""

    entity: Entity
    target: Entity
