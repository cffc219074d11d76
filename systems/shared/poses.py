"""World poses, computed from Transforms and Parents whenever they are asked for, so never stale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.systems.shared.tree import tree_of

ReadField = Callable[[str, slice | Rows], Array]
"""Gives a Transform field for some rows."""


class Poses(NamedTuple):
    """A local (u, v, w) lies at (x + xx*u + xy*v, y + yx*u + yy*v, z + w). Never write to these arrays."""

    x: Array
    y: Array
    z: Array
    xx: Array
    xy: Array
    yx: Array
    yy: Array

    def take(self, index: slice | Array) -> "Poses":
        return Poses(*(column[index] for column in self))


def world_poses(world: World, rows: slice | Rows, read: ReadField | None = None) -> Poses:
    """The poses of rows that have a Transform. `read` stands in for its columns, to interpolate."""
    store = store_of(world)
    table = store.table(Transform)
    read = read or (lambda field, index: table[field][index])
    if not len(store.table(Parent)):
        return _local_poses(rows, read)
    tree = tree_of(world)
    nodes = tree.nodes(rows)
    in_tree = nodes >= 0
    if not in_tree.any():
        return _local_poses(rows, read)
    composed = Poses(*map(np.array, _local_poses(tree.rows, read)))
    for below, above in tree.jumps:
        for column, values in zip(composed, compose(composed.take(above), composed.take(below)), strict=True):
            column[below] = values
    if in_tree.all():
        return composed.take(nodes)
    return Poses(
        *(np.where(in_tree, a[nodes], b) for a, b in zip(composed, _local_poses(rows, read), strict=True))
    )


def compose(outer: Poses, inner: Poses) -> Poses:
    return Poses(
        outer.x + outer.xx * inner.x + outer.xy * inner.y,
        outer.y + outer.yx * inner.x + outer.yy * inner.y,
        outer.z + inner.z,
        outer.xx * inner.xx + outer.xy * inner.yx,
        outer.xx * inner.xy + outer.xy * inner.yy,
        outer.yx * inner.xx + outer.yy * inner.yx,
        outer.yx * inner.xy + outer.yy * inner.yy,
    )


def sprite_points(world: World, rows: Rows, right: Array, up: Array) -> Array:
    """Place a point of each row's sprite, given in pixels from its pivot, in the world: an (n, 3) array.

    In 3D a sprite stands in the vertical plane through its local x axis.
    """
    pose = world_poses(world, rows)
    if world.dimensions == 2:
        return np.column_stack(
            [pose.x + pose.xx * right + pose.xy * up, pose.y + pose.yx * right + pose.yy * up, pose.z]
        )
    height = np.copysign(np.hypot(pose.xy, pose.yy), store_of(world).table(Transform)["scale_y"][rows])
    return np.column_stack([pose.x + pose.xx * right, pose.y + pose.yx * right, pose.z + height * up])


def _local_poses(rows: slice | Rows, read: ReadField) -> Poses:
    x, y, z = read("x", rows), read("y", rows), read("z", rows)
    rotation, scale_x, scale_y = read("rotation", rows), read("scale_x", rows), read("scale_y", rows)
    if not rotation.any():
        zero = np.zeros(len(x))
        return Poses(x, y, z, scale_x, zero, zero, scale_y)
    radians = np.radians(rotation)
    cos, sin = np.cos(radians), np.sin(radians)
    return Poses(x, y, z, cos * scale_x, -sin * scale_y, sin * scale_x, cos * scale_y)
