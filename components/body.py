"""What makes a shape move and collide."""

from dataclasses import KW_ONLY, field
from enum import IntEnum

from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity


class Response(IntEnum):
    """What a contact does to a body's velocity."""

    SLIDE = 0
    """Removes the part that points into the other shape."""
    BOUNCE = 1
    """Reflects that part, scaled by the body's restitution."""
    REVERSE = 2
    """Negates the velocity. Under Gravity only walls do, and only its sideways part: a patrol."""


@component
class Body:
    """Makes its entity's shape collide as it moves by its Velocity. A shape without one is never pushed.

    A `kinematic` body goes wherever its Velocity takes it, carrying and pushing the others. `mass` shares
    out a push between two bodies. Ground is any surface up to `max_slope` degrees steep. `grounded` is true
    while the body is supported, and `ground` is then the entity under it, otherwise 0.
    """

    response: Response = Response.SLIDE
    restitution: float = 1
    kinematic: bool = False
    _: KW_ONLY
    mass: float = 1
    max_slope: float = 50
    grounded: bool = field(default=False, init=False)
    ground: Entity = field(default=0, init=False)
    _crushed: bool = False
