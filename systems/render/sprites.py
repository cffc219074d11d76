"""Draws Sprites, in the world and on the HUD."""

import numpy as np

from ecs_engine.animation.clips import opening_frames
from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Backdrop, Parallax, Sprite
from ecs_engine.core.world import World
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import BLANK
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.history import Moment
from ecs_engine.systems.render.backdrops import repeated
from ecs_engine.systems.render.frames import Frames, cell_of
from ecs_engine.systems.render.placement import HUD_LAYER, Layout
from ecs_engine.systems.render.pooled import PooledDrawer
from ecs_engine.systems.render.sprite_quads import (
    slide,
    sort_translucent,
    write_frames,
    write_looks,
    write_poses,
)
from ecs_engine.tables import NO_ROWS, Rows

MANY = 256
"""For fewer moving sprites than this, the short path saves less than its call costs."""

_NO_SHIFTS = np.zeros((0, 2))


class SpriteDrawer(PooledDrawer):
    """Reads Sprite, Parallax and Backdrop, and the Animators that have yet to play."""

    depth_tested = True

    def __init__(self, world: World) -> None:
        super().__init__(world, Sprite)
        self.faces_camera = world.dimensions == 3
        self._parallaxes, self._backdrops = world.table(Parallax), world.table(Backdrop)
        self._animators, self._frames = world.table(Animator), Frames(world)
        self._newcomers = world.watch(presence=(Animator, Sprite, Transform))
        self._unplayed, self._restores = NO_ROWS, world.restores
        self._edited, self._top_row, self._top_layer = NO_ROWS, NO_ROWS, 0

    def outdated(self, canvas: Canvas) -> bool:
        return self._frames.refresh()

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        sprites, frames = self.table.read_as(SpriteColumns), self._frames
        if not layout.flat:
            self._edited = np.append(self._edited, rows)
        animated, unplaced, listed = self._animators.has(rows), np.empty(rows.size, np.intp), 0
        while True:
            done, more = write_looks(
                self.batch.pool, layout, frames.cells, sprites, rows, animated, unplaced[listed:]
            )
            rows, animated, listed = rows[done:], animated[done:], listed + more
            if not rows.size:
                return unplaced[:listed]
            sheet, frame = int(sprites.sheet[rows[0]]), int(sprites.frame[rows[0]])
            self.table.require_finite(rows[:1], "alpha")
            if cell_of(frames.cells, sheet, frame, animated[0]) < 0:
                frames.load(sheet, frame, int(layout.entities[rows[0]]))
            else:
                self.batch.grow(int((self.batch.pool.first[rows] == BLANK).sum()))

    def move_simply(self, rows: Rows, canvas: Canvas, layout: Layout) -> Rows:
        if not layout.flat or rows.size < MANY:
            return rows
        others, moment = np.empty_like(rows), self.history.moment(NO_ROWS, canvas.view.snap)
        return others[: slide(self.batch.pool, layout, rows, moment, others)]

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        view, table, shifts = canvas.view, self._parallaxes, _NO_SHIFTS
        if table and layout.anchors[rows[0]] < 0 and (scrolls := table.has(rows)).any():
            table.require_finite(own := rows[scrolls], "x", "y")
            shifts = np.zeros((rows.size, 2))
            shifts[scrolls] = (1 - np.column_stack([table["x"][own], table["y"][own]])) * view.parallax_center
            shifts = np.floor(shifts + 0.5) if view.snap else shifts
        faulty = write_poses(self.batch.pool, layout, rows, moment, shifts, not view.rotation)
        if faulty < 0 and not layout.flat:
            self._sort_translucent(rows, canvas, layout)
        return faulty

    def finish(self, canvas: Canvas, layout: Layout) -> None:
        self._show_opening_frames(layout)
        if self._parallaxes:
            self.move(self._parallaxes.rows, canvas, layout)
        if not layout.flat:
            self._follow_top_layer(canvas, layout)
        self.batch.quads.textures = self._frames.textures

    def submit(self, canvas: Canvas, draw_pass: DrawPass, part: tuple[int, int], layout: Layout) -> None:
        """Submit a part of the batch, with each backdrop's copies in the place of its one quad."""
        start, stop = part
        if self._backdrops:
            rows, pool = self._backdrops.rows, self.batch.pool
            keys = pool.order.keys[pool.first[rows]]
            for place, row in sorted(
                zip(keys["place"][keys["shown"]].tolist(), rows[keys["shown"]], strict=True)
            ):
                if start <= place < stop:
                    super().submit(canvas, draw_pass, (start, place), layout)
                    self._submit_backdrop(canvas, draw_pass, row, int(pool.order.layers[place]), layout)
                    start = place + 1
        super().submit(canvas, draw_pass, (start, stop), layout)

    def _submit_backdrop(
        self, canvas: Canvas, draw_pass: DrawPass, row: int, layer: int, layout: Layout
    ) -> None:
        view, cells, backdrop = canvas.view, self._frames.cells, self._backdrops.component(row)
        cell = cell_of(cells, self.table["sheet"][row], self.table["frame"][row], True)
        period = cells.sizes[cell] * (backdrop.repeat_x, backdrop.repeat_y)
        matrix, offset = view.matrix.copy(), layout.base
        if draw_pass is DrawPass.HUD:
            matrix, offset, layer = np.eye(3, 4), (0, 0), layer - HUD_LAYER
        matrix[:, 3] += matrix[:, :2] @ offset
        copies = repeated(self.batch.quads, self.batch.pool.first[row], period, matrix, layout.screen)
        canvas.draw(copies, draw_pass, layer=layer, offset=offset)

    def _show_opening_frames(self, layout: Layout) -> None:
        """What was spawned since the last step is drawn on its clip's first frame, and left unchanged."""
        if self._restores != self.world.restores:
            self._restores = self.world.restores
            self._newcomers.rewind()
        rows, first = self._newcomers.poll(), self.batch.pool.first
        rows = rows[self._animators.has(rows)]
        if not rows.size and not self._unplayed.size:
            return
        rows = self._unplayed = np.union1d(rows, self._unplayed)
        rows = rows[first[rows] != BLANK]
        self.edit(rows, layout)
        self._unplayed, frames = opening_frames(self.world, rows)
        sprites = self.table.read_as(SpriteColumns)
        shown = self._frames.find(sprites.sheet[self._unplayed], frames, layout.entities[self._unplayed])
        write_frames(self.batch.pool, self._frames.cells, sprites, self._unplayed, shown)

    def _follow_top_layer(self, canvas: Canvas, layout: Layout) -> None:
        """Keep the translucent sprites in the highest layer that any sprite of the world is shown in."""
        layers, rows = self.table["layer"], self._shown(np.append(self._top_row, self._edited), layout)
        if not (rows.size and layers[rows].max() >= self._top_layer):
            rows = self._shown(self.table.rows, layout)
        self._edited = NO_ROWS
        self._top_row = rows[[layers[rows].argmax()]] if rows.size else NO_ROWS
        if rows.size and (top := int(layers[self._top_row[0]])) != self._top_layer:
            self._top_layer = top
            self._sort_translucent(self.table.rows, canvas, layout)

    def _shown(self, rows: Rows, layout: Layout) -> Rows:
        rows = rows[self.batch.pool.first[rows] != BLANK]
        return rows[self.table["visible"][rows] & (layout.anchors[rows] < 0)]

    def _sort_translucent(self, rows: Rows, canvas: Canvas, layout: Layout) -> None:
        sort_translucent(self.batch.pool, layout, rows, (*canvas.view.axes[2].tolist(),), self._top_layer)
