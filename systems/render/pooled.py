"""What drawing sprites, text, bars and shadows have in common: following the record of changes."""

from typing import Any

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.kernels import Bools, Int8s, Int32s, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import DEPTH_BITS, FRONT
from ecs_engine.graphics.canvas import Canvas
from ecs_engine.graphics.order import BLANK, first_place
from ecs_engine.graphics.passes import DrawPass
from ecs_engine.graphics.pool import Pool, QuadPool, resize_chain
from ecs_engine.spatial.history import Moment, history_of
from ecs_engine.spatial.poses import require_finite_poses
from ecs_engine.systems.render.placement import HUD_LAYER, Layout, Placement
from ecs_engine.tables import NO_ROWS, Rows, Table

_PASSES = DrawPass.ENTITIES | DrawPass.HUD
_HUD_BEGINS, _HUD_ENDS = HUD_LAYER // 2 << DEPTH_BITS, 3 * HUD_LAYER // 2 << DEPTH_BITS


class PooledDrawer:
    """Draws a component from a pool of quads, and rewrites only those of entities that changed or moved.

    A subclass writes what a component looks like in `edit`, and where it is in `place`. Neither is given a
    hidden row, which has no quads.
    """

    depth = FRONT
    """Where it is within a layer. See DEPTH_BITS."""
    depth_tested = False
    """Whether solid things hide it, in a 3D world."""
    faces_camera = True
    """Whether its quads must be placed again when the camera turns."""

    def __init__(self, world: World, kind: type, *others: type) -> None:
        self.world, self.batch = world, QuadPool()
        self.table: Table[Any] = world.table(kind)
        self.transforms, self._placement = world.table(Transform), world.resource(Placement)
        self._edits = world.watch(kind, *others, presence=(Transform,))
        self.history, self._frame = history_of(world), 0
        self._setting: tuple[object, ...] = ()

    def outdated(self, canvas: Canvas) -> bool:
        """Whether every component must be edited again, as after a reload."""
        return False

    def edit(self, rows: Rows, layout: Layout) -> Rows:
        """Give quads to rows whose component changed. Returns those that must be placed anew."""
        raise NotImplementedError

    def place(self, rows: Rows, moment: Moment, layout: Layout, canvas: Canvas) -> int:
        """Move the quads of rows to their poses. Returns the index of a pose that is not finite, or -1."""
        raise NotImplementedError

    def move_simply(self, rows: Rows, canvas: Canvas, layout: Layout) -> Rows:
        """Move those of the frame's moving rows that have a shorter way than `place`. Returns the others."""
        return rows

    def finish(self, canvas: Canvas, layout: Layout) -> None:
        """Update what depends on the camera, and so may change in any frame."""

    def submit(self, canvas: Canvas, draw_pass: DrawPass, part: tuple[int, int], layout: Layout) -> None:
        quads, on_hud = self.batch.quads, draw_pass is DrawPass.HUD
        layer, offset = (-HUD_LAYER, (0.0, 0.0)) if on_hud else (0, layout.base)
        canvas.draw(
            quads,
            draw_pass,
            layer=layer,
            depth=self.depth,
            offset=offset,
            depth_tested=self.depth_tested,
            part=part,
        )

    def draw(self, canvas: Canvas) -> None:
        if not self.table:
            # Nothing moves meanwhile, so this does not count as a missed frame.
            self._frame, self._setting = self._frame + 1, ()
            return
        if not canvas.shows(_PASSES):
            return
        layout = self._placement.layout
        self._update(canvas, layout)
        self.finish(canvas, layout)
        self.batch.finish()
        self._frame = self._placement.frame
        order = self.batch.pool.order
        hud, end = first_place(order, _HUD_BEGINS, 0), first_place(order, _HUD_ENDS, 0)
        if hud:
            self.submit(canvas, DrawPass.ENTITIES, (0, hud), layout)
        if hud < end:
            self.submit(canvas, DrawPass.HUD, (hud, end), layout)

    def _update(self, canvas: Canvas, layout: Layout) -> None:
        placement, view = self._placement, canvas.view
        if self.batch.pool.first.size < layout.entities.size:
            self.batch.cover(layout.entities.size)
        setting = layout.base, layout.screen, view.snap, self.faces_camera and (layout.right, layout.up)
        afresh = self.outdated(canvas) or self._frame != placement.frame - 1
        if afresh:
            self._edits.reset()
        edited, unplaced = self._edits.poll(), NO_ROWS
        if placement.reanchored.size and not afresh:
            edited = np.union1d(edited, placement.reanchored[self.table.has(placement.reanchored)])
        if edited.size:
            own, has_both = (
                np.empty(edited.size, np.intp),
                self.table.has(edited) & self.transforms.has(edited),
            )
            count = _keep_owners(self.batch.pool, edited, has_both, placement.hidden, own)
            unplaced = self.edit(own[:count], layout) if count else NO_ROWS
        if afresh or setting != self._setting:
            self.move(self.table.rows, canvas, layout)
            self._setting = setting
        elif unplaced.size or placement.moved.size:
            self.move(self.move_simply(placement.moved, canvas, layout), canvas, layout, unplaced)

    def move(self, rows: Rows, canvas: Canvas, layout: Layout, more_rows: Rows = NO_ROWS) -> None:
        """Place those of these rows that have quads. The camera's snapping does not reach the HUD."""
        found = np.empty(rows.size + more_rows.size, np.intp)
        in_world, on_hud = _split(self.batch.pool.first, layout.anchors, rows, more_rows, found)
        for part, snap in ((found[:in_world], canvas.view.snap), (found[found.size - on_hud :], False)):
            if not part.size:
                continue
            if (faulty := self.place(part, self.history.moment(part, snap), layout, canvas)) >= 0:
                require_finite_poses(self.world, part[faulty:])


@kernel
def _keep_owners(pool: Pool, rows: Ints, has_both: Bools, hidden: Bools, kept: Ints) -> int:
    """List and count the shown rows that have the component and a Transform. The rest lose their quads."""
    count = 0
    for index in range(len(rows)):
        if has_both[index] and not hidden[rows[index]]:
            kept[count] = rows[index]
            count += 1
        elif rows[index] < len(pool.first):
            resize_chain(pool, rows[index], 0)
    return count


@kernel
def _split(first: Int32s, anchors: Int8s, rows: Ints, more_rows: Ints, found: Ints) -> tuple[int, int]:
    """List the rows that have quads: the world's from the start of `found`, and the HUD's from its end."""
    in_world, on_hud = 0, 0
    for index in range(len(found)):
        row = rows[index] if index < len(rows) else more_rows[index - len(rows)]
        if row < len(first) and first[row] != BLANK:
            if anchors[row] < 0:
                found[in_world] = row
                in_world += 1
            else:
                on_hud += 1
                found[len(found) - on_hud] = row
    return in_world, on_hud
