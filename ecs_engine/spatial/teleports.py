"""Moving an entity without anything seeing it travel."""

from collections.abc import Callable, Sequence

from ecs_engine.components.placement import Transform
from ecs_engine.core.world import World


class Teleports:
    """Who wants to know of a teleport: whatever remembers where an entity was a step ago."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[int], None]] = []


def teleport(world: World, entity: int, position: Sequence[float]) -> None:
    """Write an entity's Transform, and draw it there at once, without interpolating from where it was."""
    transform = world.get(entity, Transform)
    if len(position) not in (2, 3):
        raise ValueError(f"a position is (x, y) or (x, y, z), not {position!r}")
    transform.x, transform.y, transform.z = (*position, transform.z)[:3]
    announce_teleport(world, entity)


def announce_teleport(world: World, entity: int) -> None:
    for listener in world.resource(Teleports).listeners:
        listener(entity)
