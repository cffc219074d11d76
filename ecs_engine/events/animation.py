"""What timers and clips report."""

from dataclasses import dataclass

from ecs_engine.core.fields import Entity, Name, OptionalName


@dataclass(frozen=True, slots=True)
class TimerFired:
    """One for each firing, so a long step may hold several for one entity."""

    entity: Entity


@dataclass(frozen=True, slots=True)
class AnimationFinished:
    """A clip that does not loop has shown its last frame for that frame's whole duration."""

    entity: Entity
    clip: Name


@dataclass(frozen=True, slots=True)
class MarkerTriggered:
    """The playhead entered a frame that has a trigger. `frame` is its index in the clip.

    `position` is that frame's `marker` in the world, or the entity's own position if there is no marker.
    """

    entity: Entity
    name: Name
    marker: OptionalName
    frame: int
    position: tuple[float, ...]
