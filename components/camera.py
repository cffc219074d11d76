"""Where a world is seen from."""

from dataclasses import KW_ONLY

from ecs_engine.components.shapes import Offset
from ecs_engine.core.component import component
from ecs_engine.core.fields import Entity


@component
class Camera:
    """Its Transform is the middle of the screen, and turns the view. The last active one spawned is used.

    It keeps the entity `follow`, plus the offset, inside a `dead_zone` of (width, height). `smoothing` is
    the seconds that it takes to close about two thirds of the gap. The view stays inside `bounds`, which is
    (left, bottom, right, top). Set `shake` to a number of screen pixels, and it dies away at a rate that
    `shake_time` gives as `smoothing` does. `pixel_snap` draws the camera and sprites at whole units.

    In 3D, a `yaw` of 0 looks along +y with +x to the right, and `pitch` is degrees below level.
    """

    zoom: float = 1
    _: KW_ONLY
    follow: Entity = 0
    offset: Offset = (0, 0)
    dead_zone: tuple[float, float] = (0, 0)
    smoothing: float = 0
    bounds: tuple[float, float, float, float] | None = None
    shake: float = 0
    shake_time: float = 0.12
    pixel_snap: bool = False
    yaw: float = 0
    pitch: float = 30
    active: bool = True
    _settled: bool = False
    """False until it has jumped to its target: at the start, and after the target teleports."""
