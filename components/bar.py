"""A gauge, for health and the like."""

from dataclasses import KW_ONLY

from ecs_engine.components.color import Color
from ecs_engine.components.shapes import Offset
from ecs_engine.components.text import OptionalColor, OptionalPivot
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32


@component
class Bar:
    """A box at a Transform, filled from the left by `value`, from 0 to 1.

    It ignores rotation and scale, so it can sit on the entity that it describes, at an `offset` along the
    world's axes. Its `border` is one pixel wide and lies inside its size. `pivot` is as in `Text`.
    """

    width: float
    height: float
    value: float = 1
    _: KW_ONLY
    color: Color = (85, 200, 80)
    background: OptionalColor = (74, 72, 120)
    border: OptionalColor = (33, 26, 51)
    alpha: float = 1
    offset: Offset = (0, 0)
    pivot: OptionalPivot = None
    layer: Int32 = 0
    visible: bool = True
