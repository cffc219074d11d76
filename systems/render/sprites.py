"""Draws Sprites, in the world and on the HUD."""

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.sprite import Backdrop, Parallax, ScreenAnchor, Sprite
from ecs_engine.core.checks import require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.view import View
from ecs_engine.spatial.anchors import anchor_points, screen_anchors
from ecs_engine.spatial.history import drawn_poses
from ecs_engine.spatial.poses import Poses
from ecs_engine.systems.render.backdrops import repeated
from ecs_engine.systems.render.frames import Frames
from ecs_engine.systems.render.sprite_batch import SpriteBatch

REGION = 16384
"""World units. Places are sent from the nearest multiple of this to the camera, since 32-bit floats that
are much larger lose parts of a pixel."""

_NONE: Array = np.zeros(0, np.bool_)


class SpriteDrawer:
    def __init__(self, world: World) -> None:
        self._world, self._store = world, store_of(world)
        self._frames = Frames(world)
        self._in_world = SpriteBatch(world, self._frames, standing=world.dimensions == 3)
        self._on_hud = SpriteBatch(world, self._frames, standing=False)
        self._rows: Rows = np.zeros(0, np.intp)
        self._anchored = _NONE

    def draw(self, canvas: Canvas) -> None:
        rows = self._store.select(Sprite, Transform).rows
        if not len(rows):
            return
        self._share_out(rows)
        if self._frames.refresh():
            self._in_world.forget()
            self._on_hud.forget()
        # Rows between sprites may hold anything. The batch reports what is wrong with its own.
        with np.errstate(invalid="ignore", over="ignore"):
            if len(self._in_world.rows) and canvas.shows(DrawPass.ENTITIES):
                self._draw_world(canvas)
            if len(self._on_hud.rows) and canvas.shows(DrawPass.HUD):
                self._draw_hud(canvas)

    def _share_out(self, rows: Rows) -> None:
        anchored = anchor_points(self._world, rows) >= 0 if len(self._store.table(ScreenAnchor)) else _NONE
        same = np.array_equal(anchored, self._anchored)
        if rows is not self._rows or not same:
            self._rows, self._anchored = rows, anchored
            self._in_world.hold(rows if anchored is _NONE else rows[~anchored])
            self._on_hud.hold(rows[:0] if anchored is _NONE else rows[anchored])

    def _draw_world(self, canvas: Canvas) -> None:
        batch, view = self._in_world, canvas.view
        poses = self._with_parallax(drawn_poses(self._world, batch.index, snap=view.snap), view)
        x, y = (round(along / REGION) * REGION for along in view.center[:2])
        batch.update(poses._replace(x=poses.x - x, y=poses.y - y) if x or y else poses, view)
        self._submit(canvas, batch, DrawPass.ENTITIES, (x, y))

    def _draw_hud(self, canvas: Canvas) -> None:
        batch = self._on_hud
        poses = drawn_poses(self._world, batch.index)
        _, x, y = screen_anchors(self._world, _listed(batch.index))
        batch.update(poses._replace(x=poses.x + x, y=poses.y + y), canvas.view)
        self._submit(canvas, batch, DrawPass.HUD, (0, 0))

    def _with_parallax(self, poses: Poses, view: View) -> Poses:
        table = self._store.table(Parallax)
        if not len(table):
            return poses
        require_finite(table, table.rows, "x", "y")
        rows = _listed(self._in_world.index)
        among, moved = np.flatnonzero(table.has(rows)), {}
        for axis, center in zip("xy", view.parallax_center, strict=True):
            shift = center * (1 - table[axis][rows[among]])
            moved[axis] = getattr(poses, axis).copy()
            moved[axis][among] += np.floor(shift + 0.5) if view.snap else shift
        return poses._replace(**moved)

    def _submit(
        self, canvas: Canvas, batch: SpriteBatch, draw_pass: DrawPass, offset: tuple[int, int]
    ) -> None:
        """The batch, with each backdrop's copies in the place of its one quad."""
        quads, sprites, backdrops = batch.quads, self._store.table(Sprite), self._store.table(Backdrop)
        assert quads.order is not None
        start = 0
        for place in (
            np.flatnonzero(backdrops.has(quads.order.astype(np.intp))).tolist() if len(backdrops) else ()
        ):
            row = int(quads.order[place])
            canvas.draw(quads, draw_pass, offset=offset, part=(start, place))
            one, view = slice(row, row + 1), canvas.view
            (cell,) = self._frames.cells(
                sprites["sheet"][one], sprites["frame"][one], self._store.entities[one]
            )
            period = self._frames.sizes[:, cell] * (backdrops["repeat_x"][row], backdrops["repeat_y"][row])
            matrix = np.eye(3, 4) if draw_pass is DrawPass.HUD else view.matrix.copy()
            matrix[:, 3] += matrix[:, :2] @ offset
            copies = repeated(quads, row, period, matrix, (view.width, view.height))
            canvas.draw(copies, draw_pass, layer=sprites["layer"][row], offset=offset)
            start = place + 1
        canvas.draw(quads, draw_pass, offset=offset, part=(start, len(quads.order)))


def _listed(index: slice | Rows) -> Rows:
    return np.arange(index.start, index.stop) if isinstance(index, slice) else index
