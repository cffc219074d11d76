"""Entities that go by themselves."""

from ecs_engine.core.component import component


@component
class Lifetime:
    """Counts `seconds` down, and despawns the entity at zero."""

    seconds: float
