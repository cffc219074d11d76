"""World poses, computed from Transforms and Parents whenever they are asked for, so never stale."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.world import World, store_of
from ecs_engine.geometry.angles import cos_sin
from ecs_engine.spatial.tree import tree_of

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


_IDENTITY = 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0


def world_poses(world: World, rows: slice | Rows, read: ReadField | None = None) -> Poses:
    """The poses of rows that have a Transform. `read` stands in for its columns, to interpolate."""
    store = store_of(world)
    table = store.table(Transform)
    read = read or (lambda field, index: _gather(table[field], index))
    if not len(store.table(Parent)):
        return _local_poses(rows, read)
    tree = tree_of(world)
    above = _gather(tree.above, rows)
    if above.max(initial=-1) < 0:
        return _local_poses(rows, read)
    # The spare last element is what a row without a parent reads, at -1.
    block = np.empty((len(_IDENTITY), len(tree.branches) + 1))
    block[:, :-1], block[:, -1] = _local_poses(tree.branches, read), _IDENTITY
    frames = Poses(*block)
    for lower, upper in tree.jumps:
        for column, values in zip(frames, compose(frames.take(upper), frames.take(lower)), strict=True):
            column[lower] = values
    if not (frames.xy.any() or frames.yx.any()):
        return _under_upright(frames, above, rows, read)
    return _compose_into(Poses(*(column.take(above) for column in frames)), _local_poses(rows, read))


def _under_upright(frames: Poses, above: Rows, rows: slice | Rows, read: ReadField) -> Poses:
    """Where no parent is turned, half the sums fall away, and more if parents only face left or right."""
    inner, scale_x = _local_poses(rows, read), frames.xx.take(above)
    x, y = frames.x.take(above), frames.y.take(above)
    z = frames.z.take(above) + inner.z if frames.z.any() else inner.z
    x += scale_x * inner.x
    rise, yx, yy = inner.y, inner.yx, inner.yy
    if (frames.yy != 1).any():
        scale_y = frames.yy.take(above)
        rise, yx, yy = scale_y * rise, scale_y * yx, scale_y * yy
    y += rise
    xy = scale_x * inner.xy
    scale_x *= inner.xx
    return Poses(x, y, z, scale_x, xy, yx, yy)


def compose(outer: Poses, inner: Poses) -> Poses:
    return _compose_into(Poses(*map(np.array, outer)), inner)


def _compose_into(outer: Poses, inner: Poses) -> Poses:
    """Overwrites `outer`: fresh arrays of this size cost more in page faults than the sums do."""
    np.add(outer.z, inner.z, out=outer.z)
    for origin, from_x, from_y in ((outer.x, outer.xx, outer.xy), (outer.y, outer.yx, outer.yy)):
        origin += from_x * inner.x
        origin += from_y * inner.y
        sheared = from_x * inner.xy
        from_x *= inner.xx
        from_x += from_y * inner.yx
        from_y *= inner.yy
        from_y += sheared
    return outer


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


def _gather(column: Array, index: slice | Rows) -> Array:
    """`take` is twice as quick as indexing by an array."""
    return column[index] if isinstance(index, slice) else column.take(index)


def _local_poses(rows: slice | Rows, read: ReadField) -> Poses:
    x, y, z = read("x", rows), read("y", rows), read("z", rows)
    rotation, scale_x, scale_y = read("rotation", rows), read("scale_x", rows), read("scale_y", rows)
    turned = np.flatnonzero(rotation != 0)
    if not len(turned):
        zero = np.zeros(len(x))
        return Poses(x, y, z, scale_x, zero, zero, scale_y)
    if len(turned) == len(x):
        cos, sin = cos_sin(rotation / 360)
    else:
        cos, sin = np.ones(len(x)), np.zeros(len(x))
        cos[turned], sin[turned] = cos_sin(rotation.take(turned) / 360)
    xx, xy = cos * scale_x, sin * scale_y
    np.negative(xy, out=xy)
    return Poses(x, y, z, xx, xy, np.multiply(sin, scale_x, out=sin), np.multiply(cos, scale_y, out=cos))
