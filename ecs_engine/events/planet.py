"""What happens to walkers on planets."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity


@dataclass(frozen=True)
class Interacted:
    """A walker came within reach of the `Interactable` that it was sent to."""

    entity: Entity
    target: Entity
