"""The kernels that write a sprite's quad."""

import math

from ecs_engine.animation.columns import SpriteColumns
from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.geometry.vectors import Vector, scale
from ecs_engine.graphics.batches import FRONT, Mode, style_bits
from ecs_engine.graphics.order import BLANK, hide, show
from ecs_engine.graphics.pool import (
    Pool,
    prefetch_quad,
    resize_chain,
    set_axes,
    set_origin,
    set_picture,
    set_point,
    set_tint,
)
from ecs_engine.spatial.history import Moment, drawn_point, drawn_pose, is_unturned_root
from ecs_engine.systems.render.frames import Cells, cell_of
from ecs_engine.systems.render.placement import PART_BITS, Layout, is_finite, layer_of, origin_of

FLIP_X, FLIP_Y, SMOOTH, FACE_CAMERA, TRANSLUCENT = 1, 2, 4, 8, 16
"""The bits of a sprite's `Link.part`, which hold all of the Sprite that placing it needs."""

UNTURNED = 32
"""One more bit: the quad has the axes of a pose with no rotation or scale."""

FETCH_AHEAD = 16
"""Rows. The sprites that change in a frame are scattered, so their quads would each be a wait for memory."""

STEEPEST_STANDING = 0.5
"""The cosine of a pitch. Up to 60 degrees a sprite that faces the camera stands, stretched to look the same,
so that it does not lean into the wall behind it."""


@kernel
def write_looks(
    pool: Pool,
    layout: Layout,
    cells: Cells,
    sprites: SpriteColumns,
    rows: Ints,
    animated: Bools,
    unplaced: Ints,
) -> tuple[int, int]:
    """Write each quad's picture, tint and order. Stop at a row that lacks a quad, a cell or a finite alpha.

    Returns how many rows were written, and how many it listed in `unplaced`. Translucent sprites of a 3D
    world are always listed, since their order follows from their places.
    """
    listed = 0
    for index in range(len(rows)):
        if index + FETCH_AHEAD < len(rows):
            prefetch_quad(pool, pool.first[rows[index + FETCH_AHEAD]])
        row = rows[index]
        cell = cell_of(cells, sprites.sheet[row], sprites.frame[row], animated[index])
        if cell < 0 or not math.isfinite(sprites.alpha[row]):
            return index, listed
        if pool.first[row] == BLANK:
            if not resize_chain(pool, row, 1):
                return index, listed
            pool.links[pool.first[row]].part = -1
        quad = pool.first[row]
        _show_cell(pool, cells, sprites, row, cell)
        set_tint(pool, quad, sprites.tint[row], sprites.alpha[row])
        style = _style(pool, layout, sprites, row)
        if style != pool.links[quad].part & ~UNTURNED or style & TRANSLUCENT:
            pool.links[quad].part, unplaced[listed] = style, row
            listed += 1
        if not sprites.visible[row]:
            hide(pool.order, quad)
        elif not style & TRANSLUCENT:
            layer = layer_of(layout, row, sprites.layer[row])
            if row < len(layout.sorters) and layout.sorters[row] >= 0:
                layer += pool.order.keys[quad].layer & FRONT
            show(pool.order, quad, layer, layout.entities[row] << PART_BITS)
    return len(rows), listed


@inline
def _style(pool: Pool, layout: Layout, sprites: SpriteColumns, row: int) -> int:
    """The bits for a sprite's `Link.part`, once its quad has its tint."""
    style = FLIP_X * int(sprites.flip_x[row]) + FLIP_Y * int(sprites.flip_y[row])
    style += SMOOTH * int(sprites.smooth[row]) + FACE_CAMERA * int(sprites.face_camera[row])
    standing = not layout.flat and layout.anchors[row] < 0 and sprites.visible[row]
    if standing and (pool.places[pool.first[row]].tint >> 24 < 255 or sprites.blend[row]):
        style += TRANSLUCENT
    return style


@kernel
def write_frames(pool: Pool, cells: Cells, sprites: SpriteColumns, rows: Ints, shown: Ints) -> None:
    """Show the cells in `shown`, whatever frames the Sprites hold."""
    for index in range(len(rows)):
        _show_cell(pool, cells, sprites, rows[index], shown[index])


@inline
def _show_cell(pool: Pool, cells: Cells, sprites: SpriteColumns, row: int, cell: int) -> None:
    picture, right, up = cells.pictures[cell], 0.0, 0.0
    if sprites.pivot[row, 0] != PIVOT_OF_SHEET:
        fraction = sprites.pivot[row, 0] == PIVOT_FRACTION
        right = cells.pivots[cell, 0] - sprites.pivot[row, 1] * (cells.sizes[cell, 0] if fraction else 1.0)
        up = sprites.pivot[row, 2] * (cells.sizes[cell, 1] if fraction else 1.0) - cells.pivots[cell, 1]
    rect = picture.left + right, picture.bottom + up, picture.right + right, picture.top + up
    flip = picture.flip | style_bits(int(sprites.blend[row]), sprites.flash[row])
    set_picture(pool, pool.first[row], rect, picture.source, picture.texture, flip)


@kernel
def slide(pool: Pool, layout: Layout, rows: Ints, moment: Moment, listed: Ints) -> int:
    """Move the quads that keep their axes, as most do. Returns how many rows that leaves.

    It lists those from the start of `listed`, and the moved ones from its end.
    """
    step, count, moved = moment.step, 0, len(listed)
    for row in rows:
        quad: int = pool.first[row] if row < len(layout.entities) else BLANK
        alone = pool.links[quad].following == BLANK
        if (
            pool.links[quad].part & UNTURNED
            and alone
            and layout.anchors[row] < 0
            and is_unturned_root(step, row)
        ):
            x, y = drawn_point(step, row, moment.lag)
            if abs(x) + abs(y) + abs(step.now.z[row]) < 1e15:
                if moment.snap:
                    x, y = math.floor(x + 0.5), math.floor(y + 0.5)
                set_point(pool, quad, x - layout.base[0], y - layout.base[1])
                moved -= 1
                listed[moved] = row
                continue
        listed[count] = row
        count += 1
    return count


@kernel
def write_poses(pool: Pool, layout: Layout, rows: Ints, moment: Moment, shifts: Floats, level: bool) -> int:
    """Write each quad's origin and axes. Returns the index of the first pose that is not finite, or -1.

    `shifts` has each row's parallax, or is empty. A `level` camera has no rotation.
    """
    facing_up: Vector = layout.up
    if level and layout.up[2] >= STEEPEST_STANDING:
        facing_up = 0.0, 0.0, 1 / layout.up[2]
    for index in range(len(rows)):
        row, pose = rows[index], drawn_pose(moment, rows[index])
        if not is_finite(pose):
            return index
        quad = pool.first[row]
        style = pool.links[quad].part
        x, y, z = origin_of(layout, row, pose, False)
        if len(shifts):
            x, y = x + shifts[index, 0], y + shifts[index, 1]
        set_origin(pool, quad, (x, y, z))
        unturned = pose.xx == 1 and pose.yy == 1 and pose.xy == 0 and pose.yx == 0
        pool.links[quad].part = style | UNTURNED if unturned else style & ~UNTURNED
        right: Vector = pose.xx, pose.yx, 0.0
        up: Vector = pose.xy, pose.yy, 0.0
        mode = Mode.SMOOTH.value if style & SMOOTH else 0
        if not layout.flat and layout.anchors[row] < 0:
            height = math.copysign(math.hypot(pose.xy, pose.yy), moment.step.now.scale_y[row])
            up, mode = (0.0, 0.0, height), mode | Mode.MASKED.value
            if style & FACE_CAMERA:
                side = (pose.xx * pose.yy - pose.xy * pose.yx) * height
                right = scale(layout.right, math.copysign(math.hypot(pose.xx, pose.yx), side))
                up = scale(facing_up, height)
        right, up = scale(right, -1 if style & FLIP_X else 1), scale(up, -1 if style & FLIP_Y else 1)
        set_axes(pool, quad, right, up, mode)
    return -1
