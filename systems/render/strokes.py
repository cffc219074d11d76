"""Draws what a game gave to its `Drawing`."""

from collections import defaultdict

import numpy as np

from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.drawing import CIRCLE, FILLED_BOX, LINE, Stroke
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.strokes import circle_quads, line_quads
from ecs_engine.graphics.view import View


class StrokeDrawer:
    """Draws a step's strokes until the next step, so that they neither flicker nor pile up."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._step = -1, -1
        """The world's count of steps and of restores, as the last step began."""
        self._of_step: list[tuple[DrawPass, Stroke]] = []
        self._of_frame: list[tuple[DrawPass, Stroke]] = []

    def receive(self, draw_pass: DrawPass, stroke: Stroke) -> None:
        in_step = self._step == (self._world.steps, self._world.restores)
        (self._of_step if in_step else self._of_frame).append((draw_pass, stroke))

    def begin_step(self) -> None:
        self._of_step, self._step = [], (self._world.steps, self._world.restores)

    def draw(self, canvas: Canvas) -> None:
        if not self._of_step and not self._of_frame:
            return
        by_pass: defaultdict[DrawPass, list[Stroke]] = defaultdict(list)
        for draw_pass, stroke in self._of_step + self._of_frame:
            by_pass[draw_pass].append(stroke)
        self._of_frame.clear()
        for draw_pass, strokes in by_pass.items():
            if canvas.shows(draw_pass):
                view = canvas.view
                if draw_pass is DrawPass.HUD:
                    view = View(view.width, view.height, (view.width / 2, view.height / 2, 0))
                canvas.draw(_quads(strokes, view), draw_pass, screen=True)


def _quads(strokes: list[Stroke], view: View) -> Quads:
    kinds, layers, colors, widths, numbers = map(np.array, zip(*strokes, strict=True))
    points, rest = view.to_screen(numbers[:, :3]), numbers[:, 3:]
    quads = Quads([SOLID], points, layers=layers)
    for kind in set(kinds.tolist()):
        at = kinds == kind
        if kind == LINE:
            ends = view.to_screen(rest[at])
            part = line_quads(points[at], ends, colors[at], widths[at], (view.width, view.height))
        elif kind == CIRCLE:
            part = circle_quads(points[at], rest[at, 0] * view.zoom, colors[at], widths[at])
        else:
            assert kind == FILLED_BOX
            (right, up), rect = view.matrix[:2, :2].T, np.hstack([-rest[at, :2], rest[at, :2]])
            part = Quads([SOLID], points[at], rect=rect, right=right, up=up, tint=colors[at])
        for section, records in zip(quads.sections[: Quads.ORDER], part.sections, strict=False):
            section[at] = records
    return quads
