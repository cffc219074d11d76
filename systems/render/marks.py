"""Draws what a game gave to its `Drawing`."""

from collections import defaultdict
from itertools import groupby
from typing import Any

import numpy as np

from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Quads, Triangles
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.fills import arc_triangles, polygon_triangles
from ecs_engine.graphics.mark_log import MarkLog
from ecs_engine.graphics.marks import CIRCLE, FILLED_BOX, LINE, Arc, Fill, Mark, QuadSet, Stroke
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.strokes import circle_quads, line_quads
from ecs_engine.graphics.view import View
from ecs_engine.systems.render.quad_sets import QuadSetDrawer

_BATCH_OF = {Stroke: Quads, Arc: Triangles, Fill: Triangles, QuadSet: QuadSet}


class MarkDrawer:
    """Reads the MarkLog. Within a layer later marks cover earlier ones, and each run of a kind is a batch."""

    def __init__(self, world: World) -> None:
        self._log, self._quad_sets = world.resource(MarkLog), QuadSetDrawer(world)

    def draw(self, canvas: Canvas) -> None:
        if not self._log.of_step and not self._log.of_frame:
            return
        by_pass: defaultdict[DrawPass, list[Mark]] = defaultdict(list)
        for draw_pass, mark in self._log.of_step + self._log.of_frame:
            by_pass[draw_pass].append(mark)
        for draw_pass, marks in by_pass.items():
            if canvas.shows(draw_pass) and (canvas.is_screen or draw_pass is not DrawPass.HUD):
                for batch, run in groupby(marks, lambda mark: _BATCH_OF[type(mark)]):
                    self._draw_run(canvas, draw_pass, batch, list(run))

    def _draw_run(self, canvas: Canvas, draw_pass: DrawPass, batch: type, marks: list[Any]) -> None:
        view = canvas.view
        if draw_pass is DrawPass.HUD:
            view = View(view.width, view.height, (view.width / 2, view.height / 2, 0))
        if batch is QuadSet:
            for quads in marks:
                self._quad_sets.draw(canvas, quads, draw_pass)
        else:
            canvas.draw((_quads if batch is Quads else _triangles)(marks, view), draw_pass, screen=True)


def _triangles(marks: list[Arc | Fill], view: View) -> Triangles:
    parts = [arc_triangles(m, view) if isinstance(m, Arc) else polygon_triangles(m, view) for m in marks]
    corners, colors = map(np.concatenate, zip(*parts, strict=True))
    return Triangles(corners, colors, np.repeat([m.layer for m in marks], [len(part[0]) for part in parts]))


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
