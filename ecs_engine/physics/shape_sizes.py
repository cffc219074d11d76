"""Every kind of shape as a box with rounded edges, and how far entities went in this step."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.components.shapes import AABB, SHAPES, Capsule, Polygon
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.kernels import Floats, Ints, kernel
from ecs_engine.core.storage import Storage
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of
from ecs_engine.physics.sweeps import sweeps_of
from ecs_engine.spatial.poses import world_poses


class ShapeSizes(NamedTuple):
    """A shape is the points within `radii` of a box. A Polygon's box is its bounds. Zeros for no shape."""

    offsets: Array
    halves: Array
    radii: Array


def shapes_version(store: Store) -> int:
    """Rises when any shape comes, goes or is changed."""
    return sum([table.version + table.edits for table in map(store.table, SHAPES)])


def shape_sizes(world: World, rows: Rows) -> ShapeSizes:
    store, count = store_of(world), len(rows)
    sizes = ShapeSizes(np.zeros((count, 3)), np.zeros((count, 3)), np.zeros(count))
    for kind in SHAPES:
        table = store.table(kind)
        if not table.count:
            continue
        at = np.flatnonzero(table.has(rows))
        own = rows[at]
        sizes.offsets[at] = table["offset"][own]
        if kind is AABB:
            sizes.halves[at] = vectors(table, own, ("width", "height", "depth")) / 2
        elif kind is Polygon:
            for index, row in zip(at.tolist(), own.tolist(), strict=True):
                points = np.array(table.objects["points"][row], float)
                sizes.offsets[index, :2] += (points.max(axis=0) + points.min(axis=0)) / 2
                sizes.halves[index, :2] = np.ptp(points, axis=0) / 2
        else:
            sizes.radii[at] = table["radius"][own]
        if kind is Capsule:
            sizes.halves[at, world.dimensions - 1] = table["length"][own] / 2
    return sizes


def vectors(table: Storage, rows: Rows, fields: tuple[str, str, str] = ("x", "y", "z")) -> Array:
    """Three columns as a new (n, 3) array."""
    packed = np.empty((len(rows), 3))
    for axis, field in enumerate(fields):
        packed[:, axis] = table[field][rows]
    return packed


class WorldPoints:
    """Where some rows are once their parents are applied. It remembers whether they have any."""

    def __init__(self, world: World, rows: Rows) -> None:
        self._world, self._rows = world, rows
        self._transforms, self._parents = map(store_of(world).table, (Transform, Parent))
        self._version, self._are_nested = -1, False

    def now(self) -> Array:
        """A new (n, 3) array."""
        if self._version != self._parents.version:
            self._version, self._are_nested = self._parents.version, bool(self._parents.has(self._rows).any())
        if self._are_nested:
            return np.column_stack(world_poses(self._world, self._rows)[:3])
        return vectors(self._transforms, self._rows)


def step_moves(world: World, rows: Rows) -> Array:
    """How far motion and collision have taken each Transform, in a world that has any shape."""
    sweeps, moves = sweeps_of(world), np.zeros((len(rows), 3))
    _write_moves(
        rows, store_of(world).entities, sweeps.entity, sweeps.start, sweeps.end, moves, world.dimensions
    )
    return moves


@kernel
def _write_moves(
    rows: Ints, entities: Ints, travellers: Ints, starts: Floats, ends: Floats, moves: Floats, dimensions: int
) -> None:
    for i in range(len(rows)):
        if travellers[rows[i]] == entities[rows[i]]:
            for axis in range(dimensions):
                moves[i, axis] = ends[axis, rows[i]] - starts[axis, rows[i]]
