"""What walks and gestures report."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity, Name


@dataclass(frozen=True)
class Footstep:
    """A foot of a walking rig came down."""

    entity: Entity


@dataclass(frozen=True)
class GestureCue:
    """A gesture reached one of its named moments."""

    entity: Entity
    gesture: Name
    name: Name


@dataclass(frozen=True)
class GestureFinished:
    """A gesture played to its end. One that is replaced or removed never finishes."""

    entity: Entity
    gesture: Name
