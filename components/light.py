"""Darkness, and what shines in it."""

from dataclasses import KW_ONLY, dataclass

from ecs_engine.components.color import WHITE, Color
from ecs_engine.components.shapes import ALL_LAYERS
from ecs_engine.core.component import component


@component
class Light:
    """Brightens the world within `radius` of its Transform. It shows only where `Ambient` is dark.

    A `spread` below 360 degrees makes a cone, which points `angle` degrees from the entity's own x axis.
    In 2D, solids whose layer shares a bit with `blocked_by` cast shadows. Light reaches `penetration` pixels
    into them, so that their faces are lit.
    """

    radius: float
    color: Color = WHITE
    _: KW_ONLY
    intensity: float = 1
    spread: float = 360
    angle: float = 0
    blocked_by: int = ALL_LAYERS
    penetration: float = 12


@dataclass
class Ambient:
    """A world resource: the light that is everywhere. It multiplies the world, and not the HUD."""

    color: tuple[int, ...] = WHITE
    _: KW_ONLY
    top_layer: int | None = None
    """The highest layer that is darkened. Whatever is above it keeps its own colours."""
