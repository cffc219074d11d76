"""Keeps the records of oriented shapes in step with their world transforms."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import SINES
from ecs_engine.geometry.shape import Corners, Shape, Shapes
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.geometry.turning import Matrix, corners_needed, turn_shape
from ecs_engine.physics.corners import CornerPool
from ecs_engine.physics.proxies import ORIENTED, Proxies, RowSets
from ecs_engine.physics.records import NO_ROW
from ecs_engine.spatial.hierarchy import SubtreeWatch
from ecs_engine.spatial.poses import WorldTransforms, poses_by_row, require_finite_poses
from ecs_engine.tables import Rows, grown


class _Kept(NamedTuple):
    """By row."""

    local: Shapes
    """The shape before it is turned, centred on its offset."""
    first_corner: Ints
    room: Ints
    """How many corners it may write from there. A row keeps them for the shapes that it holds later."""


class OrientedShapes:
    def __init__(self, world: World, proxies: Proxies, pool: CornerPool) -> None:
        self._world, self._proxies, self._pool = world, proxies, pool
        self._watch = SubtreeWatch(world, Transform)
        self._kept = _Kept(Shape.zeros(0), np.zeros(0, np.int64), np.zeros(0, np.int64))

    def update(self, shapes: Shapes, read: Rows) -> None:
        """Turn the shapes that `Proxies` has just read, and those whose world transforms changed."""
        sets, offsets = self._proxies.sets, self._proxies.offsets
        if len(self._kept.room) < len(offsets):
            self._kept = _Kept._make(grown(array, len(offsets)) for array in self._kept)
        if read.size:
            self._pool.extend_to(_keep(shapes, offsets, sets, read, self._kept, self._pool.end))
            self._turn(shapes, read)
        if (moved := self._watch.poll()).size:
            self._turn(shapes, moved)

    def _turn(self, shapes: Shapes, rows: Rows) -> None:
        world, proxies, corners = self._world, self._proxies, self._pool.corners
        row = _turn_shapes(
            shapes, proxies.offsets, corners, proxies.sets, rows, self._kept, poses_by_row(world), SINES
        )
        if row != NO_ROW:
            require_finite_poses(world, np.array([row]))
            raise EntityError(
                f"entity {world.row_entities[row]} has an oriented shape that reaches further than {FAR:g} "
                "pixels: check the scale of its Transform, and those of its parents"
            )


@kernel
def _keep(shapes: Shapes, offsets: Floats, sets: RowSets, rows: Ints, kept: _Kept, end: int) -> int:
    """Copy each oriented shape, and give it room from the `end` of the corners. Returns their new end."""
    for row in rows:
        if sets.places[ORIENTED, row]:
            local, shape = kept.local[row], shapes[row]
            local.x, local.y = offsets[row, 0], offsets[row, 1]
            local.half_x, local.half_y = shape.half_x, shape.half_y
            local.radius, local.ball = shape.radius, shape.ball
            local.first_corner, local.corner_count = shape.first_corner, shape.corner_count
            if kept.room[row] < corners_needed(local):
                kept.first_corner[row], kept.room[row] = end, max(corners_needed(local), 2 * kept.room[row])
                end += kept.room[row]
            shape.first_corner = kept.first_corner[row]
    return end


@kernel
def _turn_shapes(
    shapes: Shapes,
    offsets: Floats,
    corners: Corners,
    sets: RowSets,
    rows: Ints,
    kept: _Kept,
    poses: WorldTransforms,
    sines: Floats,
) -> int:
    """Returns the first row whose shape is too large or is not a number, or NO_ROW."""
    for row in rows:
        if row < len(offsets) and sets.places[ORIENTED, row]:
            shape, matrix = shapes[row], Matrix(poses.xx[row], poses.xy[row], poses.yx[row], poses.yy[row])
            x, y = turn_shape(kept.local[row], matrix, shape, corners, sines)
            offsets[row, 0], offsets[row, 1] = x, y
            size = abs(matrix.xx) + abs(matrix.xy) + abs(matrix.yx) + abs(matrix.yy)
            if not (size < FAR and abs(x) + abs(y) + shape.half_x + shape.half_y < FAR):
                return int(row)
    return NO_ROW
