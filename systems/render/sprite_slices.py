"""Sprites that have a SpriteSize. The first quad is kept as any sprite's is, and the others copy it."""

from typing import NamedTuple

import numpy as np

from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET, Backdrop, Sprite, SpriteSize
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Bools, Floats, Int32s, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import style_bits
from ecs_engine.graphics.order import BLANK, hide, show
from ecs_engine.graphics.pool import Pool, QuadPool, resize_chain, set_axes, set_origin, set_tint
from ecs_engine.systems.render.frames import Cells, cell_of
from ecs_engine.systems.render.slices import Fit, slice_count, write_slice
from ecs_engine.tables import Array, Rows

MOST_SLICES = 1 << 18
"""Of one sprite. A Backdrop repeats a picture without end."""


class SizeColumns(NamedTuple):
    width: Floats
    height: Floats
    border: Int32s
    repeat: Bools
    scroll_x: Floats
    scroll_y: Floats


def cut_sprites(world: World, batch: QuadPool, cells: Cells, rows: Rows, frames: Array) -> None:
    """Give each row a quad for each slice of its frame, or just one if it has no SpriteSize."""
    table, sprites = world.table(SpriteSize), world.table(Sprite).read_as(SpriteColumns)
    sized = table.has(rows) & ~world.table(Backdrop).has(rows)
    table.require_finite(rows[sized], "width", "height", "scroll_x", "scroll_y")
    sizes, frames, at = table.read_as(SizeColumns), frames.astype(np.int32), 0
    while True:
        at, count = _cut(batch.pool, cells, sprites, sizes, rows, frames, sized, at)
        if at == rows.size:
            return
        if count > MOST_SLICES:
            raise EntityError(
                f"entity {world.row_entities[rows[at]]} has a SpriteSize that repeats its picture more than "
                f"{MOST_SLICES:,} times: use a larger picture, or a Backdrop"
            )
        batch.grow(count)


@kernel
def _cut(
    pool: Pool,
    cells: Cells,
    sprites: SpriteColumns,
    sizes: SizeColumns,
    rows: Ints,
    frames: Int32s,
    sized: Bools,
    start: int,
) -> tuple[int, int]:
    """Returns the index at which it ran out of quads, or the length, and how many that row needs."""
    for index in range(start, len(rows)):
        row = rows[index]
        if not sized[index]:
            resize_chain(pool, row, 1)
            continue
        cell, fit = cell_of(cells, sprites.sheet[row], frames[index], True), _fit(sizes, row)
        count = max(slice_count(cells, cell, fit), 1)
        if count > MOST_SLICES or not resize_chain(pool, row, count):
            return index, count
        left, top = -_pivot(cells, cell, sprites, row, 0) * fit.width, _pivot(cells, cell, sprites, row, 1)
        style, quad = style_bits(int(sprites.blend[row]), sprites.flash[row]), pool.first[row]
        for number in range(count):
            write_slice(pool, quad, cells, cell, fit, number, left, top * fit.height)
            pool.pictures[quad].flip |= style
            quad = pool.links[quad].following
    return len(rows), 0


@inline
def _fit(sizes: SizeColumns, row: int) -> Fit:
    width, height = max(sizes.width[row], 0.0), max(sizes.height[row], 0.0)
    return Fit(width, height, sizes.border[row], sizes.repeat[row], sizes.scroll_x[row], sizes.scroll_y[row])


@inline
def _pivot(cells: Cells, cell: int, sprites: SpriteColumns, row: int, axis: int) -> float:
    """The pivot as a fraction of the frame, which it stays at any size."""
    kind, own = sprites.pivot[row, 0], float(sprites.pivot[row, axis + 1])
    if kind == PIVOT_FRACTION:
        return own
    return float((cells.pivots[cell, axis] if kind == PIVOT_OF_SHEET else own) / cells.sizes[cell, axis])


@kernel
def follow_first_quads(pool: Pool, rows: Ints) -> None:
    """Give the other quads of each row the place, tint and order of its first."""
    for row in rows:
        first = pool.first[row]
        if first == BLANK:
            continue
        place = pool.places[first]
        axes = pool.axes[first]
        key = pool.order.keys[first]
        quad, rank = pool.links[first].following, key.rank + 1
        while quad != BLANK:
            set_origin(pool, quad, (place.x, place.y, place.z))
            set_tint(pool, quad, place.tint, 1.0)
            right = float(axes.right_x), float(axes.right_y), float(axes.right_z)
            set_axes(pool, quad, right, (axes.up_x, axes.up_y, axes.up_z), axes.mode)
            if key.shown:
                show(pool.order, quad, key.layer, rank)
            else:
                hide(pool.order, quad)
            quad, rank = pool.links[quad].following, rank + 1
