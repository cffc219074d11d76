"""Draws Bars."""

import math
from typing import NamedTuple

import numpy as np

from ecs_engine.components.bar import Bar
from ecs_engine.core.kernels import Bools, Floats, Int8s, Int32s, Ints, UInt32s, helper, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import BLANK, hide, show
from ecs_engine.graphics.pool import (
    ONE_TEXEL,
    Pool,
    resize_chain,
    set_axes,
    set_origin,
    set_picture,
    set_tint,
)
from ecs_engine.spatial.history import Moment, drawn_pose
from ecs_engine.systems.render.placement import PART_BITS, Layout, is_finite, layer_of, origin_of
from ecs_engine.systems.render.pooled import PooledDrawer
from ecs_engine.tables import Rows
from ecs_engine.ui.text import pivot_of

FILL, REST, TOP, BOTTOM, LEFT, RIGHT = range(6)
"""The parts of a bar. None overlaps another, so that it fades evenly."""

PARTS = 6


class BarColumns(NamedTuple):
    width: Floats
    height: Floats
    value: Floats
    color: UInt32s
    background: UInt32s
    border: UInt32s
    alpha: Floats
    pivot: Int8s
    layer: Int32s
    visible: Bools


class BarDrawer(PooledDrawer):
    """Reads Bar."""

    def __init__(self, world: World) -> None:
        super().__init__(world, Bar)
        self.batch.quads.textures = [SOLID]

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        table = self.table
        bars, shown = table.read_as(BarColumns), rows[table["visible"][rows]]
        table.require_finite(shown, "width", "height")
        table.require("value", shown, ~np.isnan(bars.value[shown]), "it must be a number")
        table.require("offset", shown, np.isfinite(table["offset"][shown].sum(axis=1)), "it must be finite")
        while not _write_parts(self.batch.pool, layout, bars, rows):
            self.batch.grow(PARTS * int((self.batch.pool.first[shown] == BLANK).sum()))
        return shown

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        return _write_poses(self.batch.pool, layout, self.table["offset"], rows, moment)


@kernel
def _write_parts(pool: Pool, layout: Layout, bars: BarColumns, rows: Ints) -> bool:
    """Write each part's rectangle, tint and order. Returns False if the pool must grow first."""
    for row in rows:
        if not resize_chain(pool, row, PARTS if bars.visible[row] else 0):
            return False
        width, height = max(bars.width[row], 0.0), max(bars.height[row], 0.0)
        edge = min(1.0 if bars.border[row] else 0.0, min(width, height) / 2)
        split = edge + _filled(bars.value[row], width - 2 * edge)
        pivot = pivot_of(bars.pivot[row], layout.anchors[row])
        x = -math.floor(width * layout.fractions[pivot, 0])
        y = math.floor(height * layout.fractions[pivot, 1])
        quad, part = pool.first[row], 0
        while quad != BLANK:
            left, bottom, right, top = _part(part, width, height, edge, split)
            colors = bars.color if part == FILL else bars.background if part == REST else bars.border
            set_picture(pool, quad, (x + left, y + bottom, x + right, y + top), ONE_TEXEL, 0, 0)
            set_tint(pool, quad, colors[row], bars.alpha[row])
            if left < right and bottom < top and pool.places[quad].tint >> 24:
                rank = (layout.entities[row] << PART_BITS) + part
                show(pool.order, quad, layer_of(layout, row, bars.layer[row]), rank)
            else:
                hide(pool.order, quad)
            quad, part = pool.links[quad].following, part + 1
    return True


@helper
def _part(
    part: int, width: float, height: float, edge: float, split: float
) -> tuple[float, float, float, float]:
    """A part's left, bottom, right and top, from the bar's top left."""
    if part == FILL:
        return edge, edge - height, split, -edge
    if part == REST:
        return split, edge - height, width - edge, -edge
    if part == TOP:
        return 0.0, -edge, width, 0.0
    if part == BOTTOM:
        return 0.0, -height, width, edge - height
    if part == LEFT:
        return 0.0, edge - height, edge, -edge
    return width - edge, edge - height, width, -edge


@helper
def _filled(value: float, room: float) -> float:
    """The fill's width in whole pixels. Only 0 looks empty, and only 1 looks full."""
    if value <= 0 or value >= 1:
        return room if value > 0 else 0.0
    nearest = value * room - math.remainder(value * room, 1.0)
    return min(max(min(nearest, room - 1), 1.0), room)


@kernel
def _write_poses(pool: Pool, layout: Layout, offsets: Floats, rows: Ints, moment: Moment) -> int:
    for index in range(len(rows)):
        row, pose = rows[index], drawn_pose(moment, rows[index])
        if not is_finite(pose):
            return index
        x, y, z = origin_of(layout, row, pose, True)
        origin = x + offsets[row, 0], y + offsets[row, 1], z if layout.flat else z + offsets[row, 2]
        quad = pool.first[row]
        while quad != BLANK:
            set_origin(pool, quad, origin)
            if layout.anchors[row] < 0:
                set_axes(pool, quad, layout.right, layout.up, 0)
            else:
                set_axes(pool, quad, (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), 0)
            quad = pool.links[quad].following
    return -1
