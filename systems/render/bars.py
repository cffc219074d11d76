"""Draws Bars."""

import numpy as np

from ecs_engine.components.bar import Bar
from ecs_engine.components.placement import Transform
from ecs_engine.core.checks import require, require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.batches import SOLID, Quads
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.systems.render.tints import faded
from ecs_engine.ui.text import corner_offsets, pivot_fractions, screen_frames

_PART_COLORS = ("color", "background", "border", "border", "border", "border")


class BarDrawer:
    """Reads Bar, ScreenAnchor and Transform."""

    def __init__(self, world: World) -> None:
        self._world = world

    def draw(self, canvas: Canvas) -> None:
        world, view, store = self._world, canvas.view, store_of(self._world)
        table = store.table(Bar)
        if not len(table):
            return
        rows = store.select(Bar, Transform).rows
        rows = rows[table["visible"][rows]]
        require_finite(table, rows, "width", "height")
        require(table, "value", rows, ~np.isnan(table["value"][rows]), "it must be a number")
        offsets, poses = table["offset"][rows], drawn_poses(world, rows, snap=view.snap)
        require(table, "offset", rows, np.isfinite(offsets.sum(axis=1)), "it must be finite")
        x, y, z = np.array(poses[:3]) + offsets.T
        anchored, frames = screen_frames(world, view, rows, poses._replace(x=x, y=y, z=z))
        zoom = np.where(anchored, 1, view.zoom)[:, None]
        sizes = np.column_stack([table["width"][rows], table["height"][rows]]).clip(0)
        corners = frames[:, 0] + corner_offsets(sizes, pivot_fractions(world, table, rows)) * zoom
        rects = _parts(table, rows, sizes) * zoom[:, :, None]
        tints = faded(
            np.column_stack([table[field][rows] for field in _PART_COLORS]), table["alpha"][rows, None]
        )
        shown = (tints >> 24 > 0) & (rects[..., 2] > rects[..., 0]) & (rects[..., 3] > rects[..., 1])
        for draw_pass, chosen in ((DrawPass.ENTITIES, ~anchored), (DrawPass.HUD, anchored)):
            bars, parts = np.nonzero(shown & chosen[:, None])
            if len(bars):
                layers = table["layer"][rows[bars]]
                quads = Quads(
                    [SOLID], corners[bars], rect=rects[bars, parts], tint=tints[bars, parts], layers=layers
                )
                canvas.draw(quads, draw_pass, screen=True)


def _parts(table: Storage, rows: Rows, sizes: Array) -> Array:
    """(n, 6, 4): rectangles from each bar's top left. None overlaps another, so that a bar fades evenly."""
    width, height = sizes.T
    zero, edge = np.zeros(len(rows)), np.minimum(table["border"][rows] != 0, sizes.min(axis=1) / 2)
    split = edge + _filled(table["value"][rows], width - 2 * edge)
    bottom, top = edge - height, -edge
    parts = [
        (edge, bottom, split, top),
        (split, bottom, width - edge, top),
        (zero, top, width, zero),
        (zero, -height, width, bottom),
        (zero, bottom, edge, top),
        (width - edge, bottom, width, top),
    ]
    return np.array(parts).transpose(2, 0, 1)


def _filled(value: Array, room: Array) -> Array:
    """Whole pixels. Only 0 looks empty and only 1 looks full, so that the last point of health shows."""
    partial = np.minimum(np.maximum(np.minimum(np.rint(value.clip(0, 1) * room), room - 1), 1), room)
    return np.select([value <= 0, value >= 1], [0, room], partial)
