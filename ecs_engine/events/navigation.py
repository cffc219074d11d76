"""What path followers report."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity


@dataclass(frozen=True, slots=True)
class Arrived:
    """A `PathFollower` comes within its `stop_distance` of its goal in this step."""

    entity: Entity


@dataclass(frozen=True, slots=True)
class NoWay:
    """A `PathFollower`'s goal is cut off, beyond a gap too narrow for it, off the mesh, or despawned."""

    entity: Entity
