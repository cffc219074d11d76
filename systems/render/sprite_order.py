"""The sprites whose order follows from their places: those under a YSort, and translucent ones in 3D."""

import numpy as np

from ecs_engine.components.sprite import Sprite, YSort
from ecs_engine.core.kernels import F32, Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.vectors import Vector
from ecs_engine.graphics.batches import DEPTH_BITS, FRONT, depth_at
from ecs_engine.graphics.order import BLANK, expect_edits, show
from ecs_engine.graphics.pool import Pool
from ecs_engine.graphics.view import View
from ecs_engine.spatial.history import Moment, drawn_pose
from ecs_engine.systems.render.placement import PART_BITS, Layout, origin_of
from ecs_engine.systems.render.sprite_quads import TRANSLUCENT
from ecs_engine.tables import NO_ROWS, Rows


def sort_by_y(world: World, pool: Pool, layout: Layout, rows: Rows, moment: Moment) -> None:
    """Give rows that were just placed the depth of their YSort."""
    table = world.table(YSort)
    if (faulty := _sort_by_y(pool, layout, table["offset"], rows, moment)) >= 0:
        table.require_finite(np.array([faulty]), "offset")


@kernel
def _sort_by_y(pool: Pool, layout: Layout, offsets: Floats, rows: Ints, moment: Moment) -> int:
    """Returns a row whose offset is not a number, or -1."""
    changes, sorters = 0, layout.sorters
    for index in range(len(rows)):
        row = rows[index]
        if row >= len(sorters) or sorters[row] < 0 or pool.first[row] == BLANK:
            continue
        quad, sorter = pool.first[row], int(sorters[row])
        y: F32 = pool.places[quad].y
        if sorter != row:
            y = origin_of(layout, row, drawn_pose(moment, sorter), False)[1]
        if not abs(offsets[sorter]) < 1e300:
            return sorter
        key = pool.order.keys[quad]
        layer = key.layer & ~FRONT | depth_at(y + offsets[sorter])
        if key.shown and layer != key.layer:
            changes += 1
            if changes == 32:
                expect_edits(pool.order, 32 * len(rows) // (index + 1))
            show(pool.order, quad, layer, key.rank)
        key.layer = layer
    return -1


class TranslucentOrder:
    """What is translucent writes no depth, so it is drawn after every other sprite, from far to near."""

    def __init__(self, world: World) -> None:
        self._table, self._top_layer = world.table(Sprite), 0
        self._candidates = NO_ROWS
        """A row that was in the top layer, and those that have been edited since."""

    def note_edits(self, rows: Rows) -> None:
        self._candidates = np.append(self._candidates, rows)

    def sort(self, pool: Pool, layout: Layout, rows: Rows, view: View) -> None:
        _sort_translucent(pool, layout, rows, (*view.axes[2].tolist(),), self._top_layer)

    def follow_top_layer(self, pool: Pool, layout: Layout) -> bool:
        """Find the highest layer that a sprite of the world is shown in. Returns whether it changed."""
        layers, rows = self._table["layer"], self._shown(pool, layout, self._candidates)
        if not (rows.size and layers[rows].max() >= self._top_layer):
            rows = self._shown(pool, layout, self._table.rows)
        self._candidates, before = rows[[layers[rows].argmax()]] if rows.size else NO_ROWS, self._top_layer
        if rows.size:
            self._top_layer = int(layers[self._candidates[0]])
        return self._top_layer != before

    def _shown(self, pool: Pool, layout: Layout, rows: Rows) -> Rows:
        rows = rows[pool.first[rows] != BLANK]
        shown: Rows = rows[self._table["visible"][rows] & (layout.anchors[rows] < 0)]
        return shown


@kernel
def _sort_translucent(pool: Pool, layout: Layout, rows: Ints, forward: Vector, layer: int) -> None:
    for row in rows:
        quad = pool.first[row]
        if quad != BLANK and pool.links[quad].part & TRANSLUCENT:
            place = pool.places[quad]
            depth = depth_at(place.x * forward[0] + place.y * forward[1] + place.z * forward[2])
            show(pool.order, quad, (layer << DEPTH_BITS) + depth, layout.entities[row] << PART_BITS)
