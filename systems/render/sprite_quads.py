"""The kernels that write a sprite's quad."""

import math
from typing import NamedTuple

from ecs_engine.components.sprite import PIVOT_FRACTION, PIVOT_OF_SHEET
from ecs_engine.core.kernels import Bools, Float32s, Floats, Int32s, Ints, UInt32s, inline, kernel
from ecs_engine.graphics.batches import Mode
from ecs_engine.graphics.order import BLANK, hide, show
from ecs_engine.graphics.pool import (
    Pool,
    Vector,
    resize_chain,
    scaled,
    set_axes,
    set_origin,
    set_picture,
    set_tint,
)
from ecs_engine.spatial.poses import Poses, pose_at
from ecs_engine.systems.render.frames import Cells, cell_of
from ecs_engine.systems.render.placement import PART_BITS, Layout, is_finite, layer_of, origin_of

FLIP_X, FLIP_Y, SMOOTH, FACE_CAMERA = 1, 2, 4, 8
"""The bits of a sprite's `Link.part`, which hold all of the Sprite that placing it needs."""

STEEPEST_STANDING = 0.5
"""The cosine of a pitch. Up to 60 degrees a sprite that faces the camera stands, stretched to look the same,
so that it does not lean into the wall behind it."""


class SpriteColumns(NamedTuple):
    sheet: Int32s
    frame: Int32s
    pivot: Float32s
    flip_x: Bools
    flip_y: Bools
    layer: Int32s
    tint: UInt32s
    alpha: Floats
    visible: Bools
    smooth: Bools
    face_camera: Bools


@kernel
def write_looks(
    pool: Pool,
    layout: Layout,
    cells: Cells,
    sprites: SpriteColumns,
    rows: Ints,
    animated: Bools,
    translucent: Bools,
    unplaced: Ints,
) -> tuple[int, int]:
    """Write all but the poses, and stop at a row that lacks a quad, a cell or a finite alpha.

    Returns how many rows were written, and how many it listed in `unplaced`. Sprites of a 3D world that are
    `translucent` are flagged there, by row, and left for the caller to put in the draw order.
    """
    listed = 0
    for index in range(len(rows)):
        row = rows[index]
        cell = cell_of(cells, sprites.sheet[row], sprites.frame[row], animated[index])
        new = pool.first[row] == BLANK
        if cell < 0 or not math.isfinite(sprites.alpha[row]) or (new and not resize_chain(pool, row, 1)):
            return index, listed
        quad = pool.first[row]
        _show_cell(pool, cells, sprites, row, cell)
        set_tint(pool, quad, sprites.tint[row], sprites.alpha[row])
        style = FLIP_X * int(sprites.flip_x[row]) + FLIP_Y * int(sprites.flip_y[row])
        style += SMOOTH * int(sprites.smooth[row]) + FACE_CAMERA * int(sprites.face_camera[row])
        if new or style != pool.links[quad].part:
            pool.links[quad].part, unplaced[listed] = style, row
            listed += 1
        standing = not layout.flat and layout.anchors[row] < 0
        translucent[row] = standing and sprites.visible[row] and pool.places[quad].tint >> 24 < 255
        if not sprites.visible[row]:
            hide(pool.order, quad)
        elif not translucent[row]:
            show(
                pool.order, quad, layer_of(layout, row, sprites.layer[row]), layout.entities[row] << PART_BITS
            )
    return len(rows), listed


@kernel
def write_frames(pool: Pool, cells: Cells, sprites: SpriteColumns, rows: Ints, shown: Ints) -> None:
    """Show other cells than the Sprites say."""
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
    set_picture(pool, pool.first[row], rect, picture.source, picture.texture, picture.flip)


@kernel
def write_poses(pool: Pool, layout: Layout, rows: Ints, poses: Poses, scale_y: Floats, level: bool) -> int:
    """Returns the index of the first pose that is not finite, or -1. A `level` camera has no rotation."""
    facing_up: Vector = layout.up
    if level and layout.up[2] >= STEEPEST_STANDING:
        facing_up = 0.0, 0.0, 1 / layout.up[2]
    for index in range(len(rows)):
        row, pose = rows[index], pose_at(poses, index)
        if not is_finite(pose):
            return index
        quad = pool.first[row]
        style = pool.links[quad].part
        set_origin(pool, quad, origin_of(layout, row, pose, False))
        right: Vector = pose.xx, pose.yx, 0.0
        up: Vector = pose.xy, pose.yy, 0.0
        mode = Mode.SMOOTH.value if style & SMOOTH else 0
        if not layout.flat and layout.anchors[row] < 0:
            height = math.copysign(math.hypot(pose.xy, pose.yy), scale_y[row])
            up, mode = (0.0, 0.0, height), mode | Mode.MASKED.value
            if style & FACE_CAMERA:
                side = (pose.xx * pose.yy - pose.xy * pose.yx) * height
                right = scaled(layout.right, math.copysign(math.hypot(pose.xx, pose.yx), side))
                up = scaled(facing_up, height)
        right, up = scaled(right, -1 if style & FLIP_X else 1), scaled(up, -1 if style & FLIP_Y else 1)
        set_axes(pool, quad, right, up, mode)
    return -1
