"""Puts Shape records where their Transforms are, and moves their proxies to match."""

from typing import NamedTuple

from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.geometry.shape import Rectangle, Shape, bounds_of
from ecs_engine.geometry.spatial_hash import move_proxy, remove_proxy
from ecs_engine.geometry.tolerances import FAR, TOUCH
from ecs_engine.geometry.vectors import Vector, ends_of, part
from ecs_engine.physics.proxies import MOVERS, STATICS, RowSets
from ecs_engine.physics.records import ABSENT, DYNAMIC, MOVING, NO_ROW, STATIC, Colliders
from ecs_engine.physics.sweeps import Sweeps
from ecs_engine.spatial.poses import VectorColumns

AT_REST, BEFORE_SOLVING, AFTER_SOLVING = range(3)
"""When shapes are placed. AT_REST puts each where it is now, and the others where its sweep began."""


class Placement(NamedTuple):
    """What decides where shapes go."""

    positions: VectorColumns
    offsets: Floats
    kinematic: Bools
    sweeps: Sweeps
    flat: bool
    moment: int
    last_role: int
    """The proxies of later roles are left where they were."""


@kernel
def place_shapes(
    colliders: Colliders, sets: RowSets, changed: Ints, every_mover: bool, how: Placement
) -> int:
    """Place the shapes of the changed rows, and of every mover if asked. Followers' proxies are left.

    Returns the first row that is too far from the origin, or NO_ROW.
    """
    positions, offsets, sweeps = how.positions, how.offsets, how.sweeps
    for place in range(len(changed) + (sets.counts[MOVERS] if every_mover else 0)):
        if place < len(changed):
            row = changed[place]
            if row >= len(offsets):
                continue
            if not (sets.places[STATICS, row] or (not every_mover and sets.places[MOVERS, row])):
                continue
        else:
            row = sets.rows[MOVERS, place - len(changed)]
        shape = colliders.shapes[row]
        x, y, z = positions.x[row], positions.y[row], 0.0 if how.flat else positions.z[row]
        if not abs(x) + abs(y) + abs(z) < FAR:
            return int(row)
        from_x, from_y, from_z = x, y, z
        swept = how.moment != AT_REST and shape.role != STATIC
        if swept and sweeps.entity[row] == shape.entity:
            if x != sweeps.end[0, row] or y != sweeps.end[1, row] or z != sweeps.end[2, row]:
                _restart_sweep(sweeps, row, (x, y, z), how.moment == BEFORE_SOLVING)
            from_x, from_y, from_z = sweeps.start[0, row], sweeps.start[1, row], sweeps.start[2, row]
            if not abs(from_x) + abs(from_y) + abs(from_z) < FAR:
                return int(row)
        shape.x, shape.y = from_x + offsets[row, 0], from_y + offsets[row, 1]
        shape.z = from_z + offsets[row, 2]
        shape.move_x, shape.move_y, shape.move_z = x - from_x, y - from_y, z - from_z
        if shape.follows:
            continue
        if shape.has_body:
            role: int = MOVING if how.kinematic[row] or shape.sensor or shape.ladder else DYNAMIC
            if role != shape.role:
                remove_proxy(colliders.broadphase, row)
                shape.role = role
        if shape.role <= how.last_role:
            box = sweep_bounds(shape, row, sweeps) if swept else bounds_of(shape, TOUCH)
            move_proxy(colliders.broadphase, row, shape.role, box)
    return NO_ROW


@inline
def _restart_sweep(sweeps: Sweeps, row: int, place: Vector, keep_motion: bool) -> None:
    """The game wrote this Transform after it moved, and that jump must not be swept."""
    for axis in range(3):
        motion = sweeps.end[axis, row] - sweeps.start[axis, row] if keep_motion else 0.0
        sweeps.start[axis, row], sweeps.end[axis, row] = part(place, axis) - motion, part(place, axis)
    sweeps.point_count[row] = 0


@kernel
def update_proxies(colliders: Colliders, indices: Ints) -> None:
    """Make the proxies of some shapes agree with their records, as if each moved in a straight line."""
    for index in indices:
        shape = colliders.shapes[index]
        if shape.role == ABSENT:
            remove_proxy(colliders.broadphase, index)
        else:
            move_proxy(colliders.broadphase, index, shape.role, _around(shape, _line_bounds(shape)))


@inline
def sweep_bounds(shape: Shape, row: int, sweeps: Sweeps) -> Rectangle:
    """The bounds of all that an entity's shape touches on its way."""
    left, bottom, right, top = _line_bounds(shape)
    for point in range(sweeps.point_count[row] if shape.role == DYNAMIC else 0):
        x, y = sweeps.points[row, 3 * point], sweeps.points[row, 3 * point + 1]
        left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
    return _around(shape, (left, bottom, right, top))


@inline
def _line_bounds(shape: Shape) -> Rectangle:
    left, right = ends_of(shape.x, shape.move_x)
    bottom, top = ends_of(shape.y, shape.move_y)
    return left, bottom, right, top


@inline
def _around(shape: Shape, centers: Rectangle) -> Rectangle:
    reach_x, reach_y = shape.half_x + TOUCH, shape.half_y + TOUCH
    return centers[0] - reach_x, centers[1] - reach_y, centers[2] + reach_x, centers[3] + reach_y
