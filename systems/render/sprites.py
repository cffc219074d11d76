"""Draws Sprites, in the world and on the HUD."""

import numpy as np

from ecs_engine.animation.clips import opening_frames
from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.components.animation import Animator
from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Backdrop, Parallax, Sprite, SpriteSize, YSort
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import DEPTH_BITS, FRONT
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import BLANK
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.spatial.history import Moment
from ecs_engine.systems.render.backdrops import repeated
from ecs_engine.systems.render.frames import Frames, cell_of
from ecs_engine.systems.render.placement import HUD_LAYER, Layout
from ecs_engine.systems.render.pooled import PooledDrawer
from ecs_engine.systems.render.shaders import MaterialBinder
from ecs_engine.systems.render.sprite_order import TranslucentOrder, sort_by_y
from ecs_engine.systems.render.sprite_quads import slide, write_frames, write_looks, write_poses
from ecs_engine.systems.render.sprite_slices import cut_sprites, follow_first_quads
from ecs_engine.tables import NO_ROWS, Array, Rows

MANY = 256
"""For fewer moving sprites than this, the short path saves less than its call costs."""

_NO_SHIFTS = np.zeros((0, 2))


class SpriteDrawer(PooledDrawer):
    """Reads Sprite, SpriteSize, YSort, Parallax and Backdrop, and the Animators that have yet to play."""

    depth, depth_tested = 0, True

    def __init__(self, world: World) -> None:
        super().__init__(world, Sprite, SpriteSize, Backdrop)
        self.faces_camera = world.dimensions == 3
        self._parallaxes, self._backdrops = world.table(Parallax), world.table(Backdrop)
        self._animators, self._frames = world.table(Animator), Frames(world)
        self._materials = MaterialBinder(world)
        self._newcomers = world.watch(presence=(Animator, Sprite, Transform))
        self._unplayed, self._restores = NO_ROWS, world.restores
        self._y_sorts, self._translucent = world.table(YSort), TranslucentOrder(world)
        self._sizes, self._has_cut = world.table(SpriteSize), False
        self._changed: list[Rows] = []
        """The rows with a SpriteSize whose first quad this frame has written to."""

    def outdated(self, canvas: Canvas) -> bool:
        return self._frames.refresh()

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        unplaced = self._write_looks(rows, layout)
        if not layout.flat:
            self._translucent.note_edits(rows)
        if self._sizes or self._has_cut:
            self._cut(rows, self.table["frame"][rows])
        return unplaced

    def _cut(self, rows: Rows, frames: Array) -> None:
        self._has_cut = True
        self._note_changed(rows)
        cut_sprites(self.world, self.batch, self._frames.cells, rows, frames)

    def _note_changed(self, rows: Rows) -> None:
        if self._sizes:
            self._changed.append(rows[self._sizes.has(rows)])

    def _write_looks(self, rows: Rows, layout: Layout) -> Rows:
        sprites, frames = self.table.read_as(SpriteColumns), self._frames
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
        listed, moment = np.empty_like(rows), self.history.moment(NO_ROWS, canvas.view.snap)
        others = slide(self.batch.pool, layout, rows, moment, listed)
        if self._y_sorts:
            sort_by_y(self.world, self.batch.pool, layout, listed[others:], moment)
        return listed[:others]

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        view, table, shifts = canvas.view, self._parallaxes, _NO_SHIFTS
        if table and layout.anchors[rows[0]] < 0 and (scrolls := table.has(rows)).any():
            table.require_finite(own := rows[scrolls], "x", "y")
            shifts = np.zeros((rows.size, 2))
            shifts[scrolls] = (1 - np.column_stack([table["x"][own], table["y"][own]])) * view.parallax_center
            shifts = np.floor(shifts + 0.5) if view.snap else shifts
        faulty = write_poses(self.batch.pool, layout, rows, moment, shifts, not view.rotation)
        if faulty < 0:
            self._note_changed(rows)
            if self._y_sorts:
                sort_by_y(self.world, self.batch.pool, layout, rows, moment)
            if not layout.flat:
                self._translucent.sort(self.batch.pool, layout, rows, view)
        return faulty

    def finish(self, canvas: Canvas, layout: Layout) -> None:
        self._show_opening_frames(layout)
        if self._parallaxes:
            self.move(self._parallaxes.rows, canvas, layout)
        if not layout.flat and self._translucent.follow_top_layer(self.batch.pool, layout):
            self._translucent.sort(self.batch.pool, layout, self.table.rows, canvas.view)
            self._note_changed(self.table.rows)
        while self._changed:
            follow_first_quads(self.batch.pool, self._changed.pop())
        self.batch.quads.textures = self._frames.textures
        self._materials.bind(self.batch)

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
        self, canvas: Canvas, draw_pass: DrawPass, row: int, key: int, layout: Layout
    ) -> None:
        view, cells, backdrop = canvas.view, self._frames.cells, self._backdrops.component(row)
        cell = cell_of(cells, self.table["sheet"][row], self.table["frame"][row], True)
        period = cells.sizes[cell] * (backdrop.repeat_x, backdrop.repeat_y)
        matrix, offset, layer = view.matrix.copy(), layout.base, key >> DEPTH_BITS
        if draw_pass is DrawPass.HUD:
            matrix, offset, layer = np.eye(3, 4), (0, 0), layer - HUD_LAYER
        matrix[:, 3] += matrix[:, :2] @ offset
        copies = repeated(self.batch.quads, self.batch.pool.first[row], period, matrix, layout.screen)
        canvas.draw(copies, draw_pass, layer=layer, depth=key & FRONT, offset=offset)

    def _show_opening_frames(self, layout: Layout) -> None:
        """What was spawned since the last step is drawn on its clip's first frame, and left unchanged."""
        if self._restores != self.world.restores:
            self._restores = self.world.restores
            self._newcomers.reset()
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
        if self._sizes:
            self._cut(self._unplayed, frames)
