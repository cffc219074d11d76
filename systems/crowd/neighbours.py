"""Which entities are nearest to a point, or within a radius of it, by their world positions."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import SHAPES
from ecs_engine.core.world import World
from ecs_engine.geometry.kd_tree import Search, Tree, build_tree, find_nearest, find_within, new_found
from ecs_engine.geometry.tolerances import FAR
from ecs_engine.spatial.poses import poses_by_row, require_finite_poses
from ecs_engine.systems.crowd.groups import Group, rows_of_group
from ecs_engine.tables import Array, Rows, Selection


class Neighbours(NamedTuple):
    """Arrays with a row for each find: `entity` is at `point`, `distance` from the point numbered `query`."""

    query: NDArray[np.int64]
    entity: NDArray[np.int64]
    point: NDArray[np.float64]
    distance: NDArray[np.float64]


def nearest(
    world: World,
    point: ArrayLike,
    among: Group = Transform,
    *,
    mask: int | None = None,
    radius: float = math.inf,
) -> int | None:
    """The entity of a group that is nearest to a point, or to another entity. Ties go to the first spawned.

    The group is a component type, a selection or some entities. `mask` keeps those with a shape in it.
    """
    return nearest_many(world, _single(point), among, mask=mask, radius=radius).entity.item() or None


def within(
    world: World, point: ArrayLike, radius: float, among: Group = Transform, *, mask: int | None = None
) -> NDArray[np.int64]:
    """The entities no further than `radius` from a point or another entity, nearest first. See `nearest`."""
    return within_many(world, _single(point), radius, among, mask=mask).entity


def nearest_many(
    world: World,
    points: ArrayLike | type | Selection,
    among: Group = Transform,
    *,
    mask: int | None = None,
    radius: ArrayLike = math.inf,
) -> Neighbours:
    """`nearest` for an array of points, or for all in a selection or with a component, with a row for each.

    Where there is none, the entity is 0, the point is the one searched from, and the distance is infinite.
    """
    search = _search(world, points, radius)
    tree, found = _tree(world, among, mask, search), new_found(len(search.points))
    find_nearest(tree, search, found)
    entity, place, some = np.zeros_like(found.site), search.points, found.site >= 0
    entity[some], place[some] = tree.keys[found.site[some]], tree.sites[found.site[some]]
    distance = np.where(some, np.sqrt(found.squared), math.inf)
    return Neighbours(found.point, entity, place[:, : world.dimensions], distance)


def within_many(
    world: World,
    points: ArrayLike | type | Selection,
    radius: ArrayLike,
    among: Group = Transform,
    *,
    mask: int | None = None,
) -> Neighbours:
    """`within` for points as in `nearest_many`, with one radius or one each. Rows go point by point."""
    search = _search(world, points, radius)
    tree = _tree(world, among, mask, search)
    found = new_found(len(tree.keys) + 8 * len(search.points))
    if (count := find_within(tree, search, found)) > len(found.site):
        find_within(tree, search, found := new_found(count))
    index, site, squared = (column[:count] for column in found)
    order = np.lexsort((tree.keys[site], squared, index))
    site = site[order]
    return Neighbours(index, tree.keys[site], tree.sites[site, : world.dimensions], np.sqrt(squared[order]))


def _single(point: ArrayLike) -> ArrayLike:
    if np.ndim(point) > 1 or not np.size(point):
        raise ValueError(f"expected one point or entity, not {point!r}: the _many functions take several")
    return point


def _search(world: World, points: ArrayLike | type | Selection, radius: ArrayLike) -> Search:
    axes = world.dimensions
    if isinstance(points, type | Selection | int | np.integer):
        rows = rows_of_group(world, int(points) if isinstance(points, np.integer) else points, Transform)
        places, skipped = _places(world, rows), world.row_entities[rows]
    else:
        given = np.array(points, float, ndmin=2) if np.size(points) else np.zeros((0, axes))
        if given.ndim != 2 or given.shape[1] not in (axes, 3):
            raise ValueError(f"a point is {axes} numbers, but the shape of these is {np.shape(points)}")
        if not (valid := (abs(given) < FAR).all(axis=1)).all():
            raise ValueError(f"a point must be finite, not {given[valid.argmin()].tolist()}")
        places, skipped = np.zeros((len(given), 3)), np.zeros(len(given), np.int64)
        places[:, :axes] = given[:, :axes]
    radii = np.asarray(radius, float)
    if radii.shape not in ((), skipped.shape) or not (radii >= 0).all():
        raise ValueError(f"radius must be one number or {len(skipped)}, each zero or more, not {radius!r}")
    return Search(places, skipped, np.full(len(skipped), radii))


def _tree(world: World, among: Group, mask: int | None, search: Search) -> Tree:
    if isinstance(among, type):
        among = world.select(among, Transform)
    rows = rows_of_group(world, among, Transform)
    if mask is not None:
        on_a_layer = np.zeros(len(rows), bool)
        for kind in SHAPES:
            if len(table := world.table(kind)):
                on_a_layer |= table.has(rows) & (table["layer"].take(rows, mode="clip") & mask != 0)
        rows = rows[on_a_layer]
    return build_tree(_places(world, rows), world.row_entities[rows], len(search.points))


def _places(world: World, rows: Rows) -> Array:
    places, poses = np.zeros((len(rows), 3)), poses_by_row(world)
    for axis in range(world.dimensions):
        places[:, axis] = poses[axis][rows]
    if not np.isfinite(places).all():
        require_finite_poses(world, rows)
    return places
