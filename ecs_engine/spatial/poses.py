"""World transforms, or poses. They are cached by row, and a change costs that entity's subtree.

    world_poses(world, rows)         # seven arrays, with an element for each of `rows`
    poses = poses_by_row(world)      # the whole cache: index it by row, or pass it to a kernel...
    pose_at(poses, row)              # ...which reads one `Affine` from it
    SubtreeWatch(world, Transform)   # from hierarchy.py: tells a cache which rows' poses changed

The arrays hold until a Transform or a Parent next changes. Rows without a Transform hold stale values.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Floats, Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.geometry.angles import SINES, cos_sin_of
from ecs_engine.spatial.hierarchy import Links, hierarchy_of
from ecs_engine.tables import Array, Rows, Selection


class WorldTransforms(NamedTuple):
    """World transforms as arrays. A local (u, v, w) lies at (x + xx*u + xy*v, y + yx*u + yy*v, z + w)."""

    x: Floats
    y: Floats
    z: Floats
    xx: Floats
    xy: Floats
    yx: Floats
    yy: Floats


class Affine(NamedTuple):
    """One element of `WorldTransforms`."""

    x: float
    y: float
    z: float
    xx: float
    xy: float
    yx: float
    yy: float


class TransformColumns(NamedTuple):
    x: Floats
    y: Floats
    z: Floats
    rotation: Floats
    scale_x: Floats
    scale_y: Floats


class VectorColumns(NamedTuple):
    """The columns of Velocity or Gravity, or the position in Transform's."""

    x: Floats
    y: Floats
    z: Floats


class PoseCache:
    """A world resource: the pose of every row that has a Transform."""

    def __init__(self, world: World) -> None:
        self._world, self._watch = world, world.watch(Transform, Parent)
        self._transforms = world.table(Transform)
        self._set_block(np.zeros((7, 0)))

    def update(self) -> None:
        hierarchy = hierarchy_of(self._world)
        hierarchy.check()
        if (more := hierarchy.links.parent.size - self.block.shape[1]) > 0:
            self._set_block(np.pad(self.block, ((0, 0), (0, more))))
        if (rows := self._watch.poll()).size:
            columns = self._transforms.read_as(TransformColumns)
            _propagate(hierarchy.links, columns, SINES, hierarchy.subtrees(rows), self._writable)

    def _set_block(self, block: Array) -> None:
        self._writable, self.block = WorldTransforms(*block), block.view()
        self.block.flags.writeable = False
        self.poses = WorldTransforms(*self.block)


def _cache_of(world: World) -> PoseCache:
    cache = world.try_resource(PoseCache) or world.add_resource(PoseCache(world))
    cache.update()
    return cache


def poses_by_row(world: World) -> WorldTransforms:
    """Every pose, in read-only arrays as long as `World.row_entities`."""
    return _cache_of(world).poses


def world_poses(world: World, rows: Rows) -> WorldTransforms:
    """The poses of rows that have a Transform, as new arrays."""
    return WorldTransforms(*_cache_of(world).block.take(rows, axis=1))


def world_transforms(world: World, entities: ArrayLike | Selection) -> WorldTransforms:
    """Where many entities are once all their parents are applied, as new arrays in the order given."""
    rows = entities.rows if isinstance(entities, Selection) else world.rows_of(entities).ravel()
    if not (placed := world.table(Transform).has(rows)).all():
        listed = world.row_entities[rows] if isinstance(entities, Selection) else np.ravel(entities)
        world.get(int(listed[placed.argmin()]), Transform)  # It raises, and says what the entity lacks.
    return world_poses(world, rows)


def require_finite_poses(world: World, rows: Rows) -> WorldTransforms:
    """`world_poses`, or an EntityError that names the field at fault, which may be an ancestor's."""
    block = _cache_of(world).block.take(rows, axis=1)
    if not (finite := np.isfinite(block)).all():
        faulty = rows[~finite.all(axis=0)][:1]
        lineage = np.append(hierarchy_of(world).ancestors(faulty), faulty)
        world.table(Transform).require_finite(lineage, *TransformColumns._fields)
        entity = world.row_entities[faulty[0]]
        raise EntityError(f"entity {entity} has parents whose Transforms multiply to more than a float holds")
    return WorldTransforms(*block)


def sprite_points(world: World, rows: Rows, right: Array, up: Array) -> Array:
    """Place a point of each row's sprite, given in pixels from its pivot, in the world: an (n, 3) array.

    In 3D a sprite stands in the vertical plane through its local x axis.
    """
    pose = world_poses(world, rows)
    if world.dimensions == 2:
        return np.column_stack(
            [pose.x + pose.xx * right + pose.xy * up, pose.y + pose.yx * right + pose.yy * up, pose.z]
        )
    height = np.copysign(np.hypot(pose.xy, pose.yy), world.table(Transform)["scale_y"][rows])
    return np.column_stack([pose.x + pose.xx * right, pose.y + pose.yx * right, pose.z + height * up])


@kernel
def _propagate(
    links: Links, local: TransformColumns, sines: Floats, rows: Ints, poses: WorldTransforms
) -> None:
    """Work out the poses of `rows`, in which parents come before their children."""
    for row in rows:
        if row < len(links.parent) and links.has_transform[row]:
            x, y, z = local.x[row], local.y[row], local.z[row]
            pose = local_pose(sines, x, y, z, local.rotation[row], local.scale_x[row], local.scale_y[row])
            if links.parent[row] >= 0:
                pose = compose(pose_at(poses, links.parent[row]), pose)
            set_pose(poses, row, pose)


@inline
def local_pose(
    sines: Floats, x: float, y: float, z: float, rotation: float, scale_x: float, scale_y: float
) -> Affine:
    if rotation == 0:
        return Affine(x, y, z, scale_x, 0.0, 0.0, scale_y)
    cos, sin = cos_sin_of(sines, rotation / 360)
    return Affine(x, y, z, cos * scale_x, -sin * scale_y, sin * scale_x, cos * scale_y)


@inline
def compose(outer: Affine, inner: Affine) -> Affine:
    """The pose of `inner`, which is local to `outer`."""
    return Affine(
        outer.x + outer.xx * inner.x + outer.xy * inner.y,
        outer.y + outer.yx * inner.x + outer.yy * inner.y,
        outer.z + inner.z,
        outer.xx * inner.xx + outer.xy * inner.yx,
        outer.xx * inner.xy + outer.xy * inner.yy,
        outer.yx * inner.xx + outer.yy * inner.yx,
        outer.yx * inner.xy + outer.yy * inner.yy,
    )


@inline
def pose_at(poses: WorldTransforms, row: int) -> Affine:
    return Affine(
        poses.x[row], poses.y[row], poses.z[row], poses.xx[row], poses.xy[row], poses.yx[row], poses.yy[row]
    )


@inline
def set_pose(poses: WorldTransforms, row: int, pose: Affine) -> None:
    poses.x[row], poses.y[row], poses.z[row] = pose.x, pose.y, pose.z
    poses.xx[row], poses.xy[row], poses.yx[row], poses.yy[row] = pose.xx, pose.xy, pose.yx, pose.yy
