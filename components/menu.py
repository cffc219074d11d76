"""A list to choose from."""

from dataclasses import KW_ONLY

from ecs_engine.components.color import Color
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32


@component
class Menu:
    """Makes the lines of the entity's Text a menu, worked by "up", "down", "confirm" and the mouse.

    `selected` counts lines from 0, and that line is drawn in `color`. Empty lines are passed over.
    """

    selected: Int32 = 0
    _: KW_ONLY
    color: Color = (255, 210, 77)
    active: bool = True
    player: Int32 = 1
    _held_for: float = 0
