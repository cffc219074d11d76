"""Puts SHAPE records where their Transforms are, and files them in the grid."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.animation import Attached
from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.kernels import Bools, Floats, Ints, inline, kernel
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.grid import Grid, Items, Rectangle, add_levels
from ecs_engine.geometry.shape import Shape, Shapes
from ecs_engine.geometry.tolerances import FAR, TOUCH
from ecs_engine.geometry.vectors import part
from ecs_engine.physics.records import ABSENT, DYNAMIC, MOVING, NO_ROW
from ecs_engine.physics.travel import Trips
from ecs_engine.spatial.poses import world_poses

AT_REST, BEFORE_SOLVING, AFTER_SOLVING = range(3)
"""When shapes are placed. AT_REST puts each where it is now, and the others where its trip began."""

MAX_CARRIERS = 16
"""How far up a chain of attachments a shape is known to belong to another. Such a chain may be a loop."""


class Places(NamedTuple):
    """The Transform columns, and each shape's offset from them."""

    x: Floats
    y: Floats
    z: Floats
    offsets: Floats
    flat: bool


@kernel
def any_moved(places: Places, seen: Floats, is_static: Bools, start: int, stop: int) -> bool:
    """Whether a static is not where it was seen. It reads every row, which the processor does in bulk."""
    moved = 0
    for row in range(start, stop):
        moved |= int(((places.x[row] != seen[0, row]) | (places.y[row] != seen[1, row])) & is_static[row])
    if not places.flat:
        for row in range(start, stop):
            moved |= int((places.z[row] != seen[2, row]) & is_static[row])
    return moved != 0


@kernel
def place_shapes(
    shapes: Shapes, rows: Ints, places: Places, kinematic: Bools, trips: Trips, moment: int
) -> int:
    """Returns how many are dynamic, or if a position is not finite, the complement of its row."""
    start, end, offsets = trips.start, trips.end, places.offsets
    dynamic = 0
    for row in rows:
        shape = shapes[row]
        x, y, z = places.x[row], places.y[row], 0.0 if places.flat else places.z[row]
        if not abs(x) + abs(y) + abs(z) < FAR:
            return int(~row)
        from_x, from_y, from_z = x, y, z
        if moment != AT_REST and trips.entity[row] == shape.entity:
            if x != end[0, row] or y != end[1, row] or z != end[2, row]:
                _restart_trip(trips, row, (x, y, z), moment == BEFORE_SOLVING)
            from_x, from_y, from_z = start[0, row], start[1, row], start[2, row]
            if not abs(from_x) + abs(from_y) + abs(from_z) < FAR:
                return int(~row)
        shape.x, shape.y, shape.z = (
            from_x + offsets[row, 0],
            from_y + offsets[row, 1],
            from_z + offsets[row, 2],
        )
        shape.move_x, shape.move_y, shape.move_z = x - from_x, y - from_y, z - from_z
        if shape.has_body:
            shape.role = MOVING if kinematic[row] or shape.sensor or shape.ladder else DYNAMIC
            dynamic += int(shape.role == DYNAMIC)
    return dynamic


@inline
def _restart_trip(trips: Trips, row: int, place: tuple[float, float, float], keep_motion: bool) -> None:
    """The game wrote this Transform after it moved, and that jump must not be swept."""
    for axis in range(3):
        motion = trips.end[axis, row] - trips.start[axis, row] if keep_motion else 0.0
        trips.start[axis, row], trips.end[axis, row] = part(place, axis) - motion, part(place, axis)
    trips.bend_count[row] = 0


def place_children(
    world: World, shapes: Array, rows: Rows, offsets: Array, trips: Trips, moment: int
) -> None:
    """Place shapes whose Transform is local. They travel as far as their ancestors' trips take them."""
    store, axes = store_of(world), "xyz"[: world.dimensions]
    transforms = store.table(Transform)

    def read_start(field: str, index: slice | Rows) -> Array:
        if field not in axes:
            return transforms[field][index]
        travelled = trips.entity[index] == store.entities[index]
        for axis, name in enumerate(axes):
            travelled &= trips.end[axis][index] == transforms[name][index]
        return np.where(travelled, trips.start[axes.index(field)][index], transforms[field][index])

    now = world_poses(world, rows)
    before = now if moment == AT_REST else world_poses(world, rows, read_start)
    for axis, name in enumerate(axes):
        for row in rows[~(abs(now[axis]) + abs(before[axis]) < FAR)][:1]:
            raise EntityError(
                f"entity {store.entities[row]} has a shape, but the Transforms of its parents give it a "
                f"world {name} that is not a finite number"
            )
        shapes[name][rows] = before[axis] + offsets[rows, axis]
        shapes[f"move_{name}"][rows] = now[axis] - before[axis]


def find_carriers(store: Store, shapes: Array, row_count: int, rows: Rows) -> None:
    """Link each follower to the nearest entity above it that has a shape. Followers are never pushed."""
    shapes["role"][rows], shapes["carrier"][rows] = MOVING, NO_ROW
    above = rows
    for _ in range(MAX_CARRIERS):
        leaders = np.zeros(len(above), np.int64)
        for table in map(store.table, (Attached, Parent)):
            if len(table):
                follows = table.has(above)
                leaders[follows] = table["entity"][above[follows]]
        above = store.table(Transform).find(leaders)
        rows, above = rows[above >= 0], above[above >= 0]
        shaped = (above < row_count) & (shapes["role"].take(above, mode="clip") != ABSENT)
        shapes["carrier"][rows[shaped]] = above[shaped]
        rows, above = rows[~shaped], above[~shaped]
        if not len(rows):
            return


@inline
def is_carried_by(shapes: Shapes, index: int, carrier: int) -> bool:
    above = shapes[index].carrier
    for _ in range(MAX_CARRIERS):
        if above == NO_ROW:
            return False
        if above == carrier:
            return True
        above = shapes[above].carrier
    return False


@inline
def trip_bounds(shape: Shape, index: int, trips: Trips) -> Rectangle:
    """All that a shape touches on its way."""
    left, right = shape.x + min(shape.move_x, 0.0), shape.x + max(shape.move_x, 0.0)
    bottom, top = shape.y + min(shape.move_y, 0.0), shape.y + max(shape.move_y, 0.0)
    for bend in range(trips.bend_count[index] if shape.role == DYNAMIC else 0):
        x, y = trips.bends[index, 3 * bend], trips.bends[index, 3 * bend + 1]
        left, bottom, right, top = min(left, x), min(bottom, y), max(right, x), max(top, y)
    reach_x, reach_y = shape.half_x + TOUCH, shape.half_y + TOUCH
    return left - reach_x, bottom - reach_y, right + reach_x, top + reach_y


@kernel
def insert_shapes(
    grid: Grid,
    first: int,
    items: Items,
    shapes: Shapes,
    indices: Ints,
    role: int,
    trips: Trips,
    cell_size: float,
) -> int:
    """Add those with one role to the grid, from level `first` on. Returns the next free level."""
    count = 0
    for index in indices:
        shape = shapes[index]
        if shape.role == role:
            item = items[count]
            item.left, item.bottom, item.right, item.top = trip_bounds(shape, index, trips)
            item.index = index
            count += 1
    return add_levels(grid, first, items, count, cell_size)
