"""Draws Shadows, as discs on the ground below their entities."""

import math

import numpy as np

from ecs_engine.components.scenery import Shadow
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Mode
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import hide, show
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.pool import (
    ONE_TEXEL,
    Pool,
    resize_chain,
    set_axes,
    set_origin,
    set_picture,
    set_tint,
)
from ecs_engine.spatial.history import Moment, drawn_poses
from ecs_engine.spatial.scenery import Scenery, nearest_crossings
from ecs_engine.systems.render.placement import Layout
from ecs_engine.systems.render.pooled import PooledDrawer
from ecs_engine.tables import Rows

UNDERNEATH = -(1 << 31)
"""The lowest layer, so that whatever lies flat on scenery is drawn over it."""

SUNK = 2.0
"""World units that feet may be under the ground, as between two steps over a ridge, and still shade it."""

BLACK = 255 << 24


class ShadowDrawer(PooledDrawer):
    faces_camera = False

    def __init__(self, world: World, scenery: Scenery) -> None:
        super().__init__(world, Shadow)
        self.batch.quads.textures = [SOLID]
        self._scenery, self._ground = scenery, scenery.ground

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        self.table.require_finite(rows, "radius", "alpha")
        while not _write_discs(self.batch.pool, self.table["radius"], self.table["alpha"], rows):
            self.batch.grow(rows.size)
        return rows

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        poses = drawn_poses(self.world, rows, snap=moment.snap)
        points, slopes, ground = np.column_stack(poses[:3]), np.zeros((rows.size, 2)), self._scenery.ground
        if ground.size:
            depths, slopes = nearest_crossings(ground * (1, 1, -1), points * (1, 1, -1) - (0, 0, SUNK))
            points[:, 2], slopes = -depths, -slopes
        else:
            points[:, 2] = np.where(points[:, 2] >= -SUNK, 0, np.inf)
        _write_poses(self.batch.pool, layout, rows, points, slopes)
        return -1

    def finish(self, canvas: Canvas, layout: Layout) -> None:
        if self._ground is not self._scenery.ground:
            self._ground = self._scenery.ground
            self.move(self.table.rows, canvas, layout)

    def submit(self, canvas: Canvas, draw_pass: DrawPass, part: tuple[int, int], layout: Layout) -> None:
        on_scenery = bool(self._scenery.faces) and canvas.shows(DrawPass.TILES)
        canvas.draw(
            self.batch.quads, draw_pass, layer=UNDERNEATH, offset=layout.base, decal=on_scenery, part=part
        )


@kernel
def _write_discs(pool: Pool, radii: Floats, alphas: Floats, rows: Ints) -> bool:
    """Write each disc's size and tint. Returns False if the pool must grow first."""
    for row in rows:
        if not resize_chain(pool, row, 1):
            return False
        set_picture(
            pool, pool.first[row], (-radii[row], -radii[row], radii[row], radii[row]), ONE_TEXEL, 0, 0
        )
        set_tint(pool, pool.first[row], BLACK, alphas[row])
    return True


@kernel
def _write_poses(pool: Pool, layout: Layout, rows: Ints, points: Floats, slopes: Floats) -> None:
    """Lay each disc on its point of the ground, and hide those that have none."""
    for index in range(len(rows)):
        quad, x, y, z = pool.first[rows[index]], points[index, 0], points[index, 1], points[index, 2]
        if math.isfinite(x + y + z):
            set_origin(pool, quad, (x - layout.base[0], y - layout.base[1], z))
            set_axes(pool, quad, (1.0, 0.0, slopes[index, 0]), (0.0, 1.0, slopes[index, 1]), Mode.DISC.value)
            show(pool.order, quad, 0, layout.entities[rows[index]])
        else:
            hide(pool.order, quad)
