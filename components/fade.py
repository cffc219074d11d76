"""Covering the screen with a colour."""

from dataclasses import KW_ONLY

from ecs_engine.components.color import Color
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32


@component
class Fade:
    """Covers the whole screen, and the HUD up to `layer`, with a colour. Tween "Fade.alpha" to fade."""

    alpha: float = 1
    color: Color = (0, 0, 0)
    _: KW_ONLY
    layer: Int32 = 1_000_000
