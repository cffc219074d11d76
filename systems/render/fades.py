"""Draws Fades."""

import numpy as np

from ecs_engine.components.fade import Fade
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.visibility import are_hidden


class FadeDrawer:
    """Reads Fade."""

    def __init__(self, world: World) -> None:
        self._world, self._fades = world, world.table(Fade)

    def draw(self, canvas: Canvas) -> None:
        fades = self._fades
        if not fades or not canvas.is_screen or not canvas.shows(DrawPass.HUD):
            return
        fades.require_finite(fades.rows, "alpha")
        rows = fades.rows[(fades["alpha"][fades.rows] > 0) & ~are_hidden(self._world, fades.rows)]
        if rows.size:
            colors = fades["color"][rows].view(np.uint8).reshape(-1, 4)
            colors[:, 3] = np.rint(colors[:, 3] * fades["alpha"][rows].clip(0, 1))
            rect, tint = (0, 0, canvas.view.width, canvas.view.height), colors.view(np.uint32)[:, 0]
            quads = Quads(
                [SOLID], np.zeros((rows.size, 2)), rect=rect, tint=tint, layers=fades["layer"][rows]
            )
            canvas.draw(quads, DrawPass.HUD)
