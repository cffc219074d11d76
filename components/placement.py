"""Where an entity is and how it moves."""

from math import inf

from ecs_engine.core.component import component
from ecs_engine.core.fields import Owner


@component
class Transform:
    """A position in pixels, a counter-clockwise rotation in degrees, and a scale. Local under a `Parent`."""

    x: float = 0
    y: float = 0
    z: float = 0
    rotation: float = 0
    scale_x: float = 1
    scale_y: float = 1


@component
class Velocity:
    """Pixels a second. It moves any Transform."""

    x: float = 0
    y: float = 0
    z: float = 0


@component
class Gravity:
    """Pixels a second squared. `max_fall` caps the speed that it builds along its own direction."""

    x: float = 0
    y: float = -980
    z: float = 0
    max_fall: float = inf


@component
class Parent:
    """Makes the Transform local to another entity's, and ties this entity's life to that one's."""

    entity: Owner
