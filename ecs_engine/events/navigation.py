"""What walkers and path followers report."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity


@dataclass(frozen=True)
class WalkFinished:
    """A `PathFollower` or a `WalkTo` came to its goal or, if `arrived` is False, gave up."""

    entity: Entity
    arrived: bool
