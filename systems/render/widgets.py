"""Draws widgets, once a world has any."""

from typing import TYPE_CHECKING

from ecs_engine.components.widgets import WIDGETS
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass

if TYPE_CHECKING:
    from ecs_engine.systems.render.widget_batches import WidgetBatches


class WidgetDrawer:
    """Reads widgets, the Theme and the Focus."""

    def __init__(self, world: World) -> None:
        self._world, self._arrivals = world, world.watch(presence=WIDGETS)
        self._batches: WidgetBatches | None = None

    def draw(self, canvas: Canvas) -> None:
        if self._batches is None:
            if not self._arrivals.poll().size:
                return
            self._arrivals.reset()  # In case a bad widget raises an error.
            from ecs_engine.systems.render.widget_batches import WidgetBatches

            self._batches = WidgetBatches(self._world)
        if canvas.is_screen and canvas.shows(DrawPass.HUD):
            self._batches.draw(canvas)
