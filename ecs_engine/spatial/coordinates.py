"""Converting between the world's coordinates and one entity's."""

import math
from collections.abc import Sequence

from ecs_engine.components.placement import Parent, Transform
from ecs_engine.core.errors import EntityError
from ecs_engine.core.kernels import Ints, inline, kernel
from ecs_engine.core.world import World
from ecs_engine.spatial.hierarchy import cycle_of_parents, hierarchy_of
from ecs_engine.spatial.poses import Affine, TransformColumns, compose
from ecs_engine.spatial.teleports import announce_teleport


def world_position(world: World, entity: int) -> tuple[float, ...]:
    """Where an entity is once all its parents are applied: (x, y), or (x, y, z) in a 3D world."""
    return to_world(world, entity, (0, 0))


def to_world(world: World, entity: int, point: Sequence[float]) -> tuple[float, ...]:
    """Convert a point from an entity's own frame, the one that its children are placed in, to the world's."""
    return _apply(_pose_of(world, entity), *point)[: world.dimensions]


def to_local(world: World, entity: int, point: Sequence[float]) -> tuple[float, ...]:
    """Convert a point from the world's frame to an entity's own."""
    return _apply(_inverse_of(world, entity), *point)[: world.dimensions]


def reparent(world: World, entity: int, parent: int | None, *, keep_world_pose: bool = True) -> None:
    """Give an entity another parent, or none. It keeps its place in the world, or else its Transform.

    A Transform cannot shear, so under a parent that is both stretched and turned only the position, the
    local x axis and the area are kept.
    """
    transform = world.get(entity, Transform)
    if parent is not None:
        world.get(parent, Transform)
        hierarchy, rows = hierarchy_of(world), world.rows_of([parent])
        hierarchy.check(rows)
        lineage = [parent, *world.row_entities[hierarchy.ancestors(rows)[::-1]].tolist()]
        if entity in lineage:
            raise cycle_of_parents([entity, *lineage[: lineage.index(entity)]])
    if keep_world_pose:
        pose = _pose_of(world, entity)
        _write(pose if parent is None else compose(_inverse_of(world, parent), pose), transform)
    if parent is not None:
        world.add(entity, Parent(parent))
    elif world.try_get(entity, Parent):
        world.remove(entity, Parent)
    announce_teleport(world, entity)


def _pose_of(world: World, entity: int) -> Affine:
    world.get(entity, Transform)
    hierarchy, rows = hierarchy_of(world), world.rows_of([entity])
    hierarchy.check(rows)
    return _compose_upwards(hierarchy.links.parent, world.table(Transform).read_as(TransformColumns), rows[0])


@kernel
def _compose_upwards(parent: Ints, local: TransformColumns, row: int) -> Affine:
    """One pose, which may differ from the cached one in the last bits.

    Games put these results in their state, so stored replays depend on this order and on `math.cos`.
    """
    pose = _local_pose(local, row)
    while parent[row] >= 0:
        row = parent[row]
        pose = compose(_local_pose(local, row), pose)
    return pose


@inline
def _local_pose(local: TransformColumns, row: int) -> Affine:
    radians = local.rotation[row] * (math.pi / 180) if math.isfinite(local.rotation[row]) else math.nan
    cos, sin, across, up = math.cos(radians), math.sin(radians), local.scale_x[row], local.scale_y[row]
    return Affine(local.x[row], local.y[row], local.z[row], cos * across, -sin * up, sin * across, cos * up)


def _apply(pose: Affine, x: float, y: float, z: float = 0) -> tuple[float, float, float]:
    return pose.x + pose.xx * x + pose.xy * y, pose.y + pose.yx * x + pose.yy * y, pose.z + z


def _inverse_of(world: World, entity: int) -> Affine:
    x, y, z, xx, xy, yx, yy = _pose_of(world, entity)
    area = xx * yy - xy * yx
    if not area:
        raise EntityError(f"entity {entity} is scaled to zero, so nothing can be placed relative to it")
    axes = Affine(0, 0, 0, yy / area, -xy / area, -yx / area, xx / area)
    return compose(axes, Affine(-x, -y, -z, 1, 0, 0, 1))


def _write(pose: Affine, transform: Transform) -> None:
    """Set a Transform to a pose. A mirror goes on the x axis, unless y has it already."""
    transform.x, transform.y, transform.z, xx, xy, yx, yy = pose
    area = xx * yy - xy * yx
    side = -1 if (area < 0) != (transform.scale_y < 0) else 1
    scale_x = side * math.hypot(xx, yx)
    transform.rotation = math.degrees(math.atan2(side * yx, side * xx))
    transform.scale_x = scale_x
    transform.scale_y = area / scale_x if scale_x else math.hypot(xy, yy)
