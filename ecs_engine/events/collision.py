"""What physics reports."""

from dataclasses import dataclass, field
from enum import IntEnum

from ecs_engine.core.fields import Entity


class Side(IntEnum):
    """A face of a shape. In 2D, RIGHT faces +x and TOP +y. In 3D, FRONT faces +x, LEFT +y and TOP +z."""

    TOP = 0
    BOTTOM = 1
    LEFT = 2
    RIGHT = 3
    FRONT = 4
    BACK = 5


@dataclass(frozen=True, slots=True)
class Collision:
    """A body pressed on the `side` of another shape in this step. Two bodies get one event each.

    `normal` is the unit vector out of `other`, and `speed` how fast the two were closing along it.
    """

    entity: Entity
    other: Entity
    side: Side
    normal: tuple[float, ...]
    speed: float = field(default=0, compare=False)


@dataclass(frozen=True, slots=True)
class Crushed:
    """A body was squeezed by `other` with no way out. It is reported once, until the body is free again."""

    entity: Entity
    other: Entity


@dataclass(frozen=True, slots=True)
class SensorEntered:
    """An entity came into a sensor, or passed right through it, in this step."""

    sensor: Entity
    entity: Entity


@dataclass(frozen=True, slots=True)
class SensorExited:
    """An entity left a sensor. It is not sent if either was despawned."""

    sensor: Entity
    entity: Entity
