"""A world's Floors and Blocks in place, and what lies along a line through them."""

from collections.abc import Callable

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.scenery import Block, Floor
from ecs_engine.core.checks import require_finite
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.store import Store
from ecs_engine.core.world import World, store_of
from ecs_engine.spatial.faces import Faces, block_faces, floor_faces, joined
from ecs_engine.spatial.poses import Poses, world_poses

ON_EDGE = 1e-9
"""Of a triangle's height. A line this near an edge meets both neighbours, never neither."""

MOST_PAIRS = 1 << 20
"""Of points and triangles, compared at once. It bounds the memory."""

_MAKERS = {Floor: floor_faces, Block: block_faces}


class Scenery:
    """A cache. Whatever has ever changed is `moving`, so that `still` is seldom made again."""

    def __init__(self) -> None:
        self.still: Faces | None = None
        self.moving: Faces | None = None
        self._made_for: tuple[object, ...] = ()
        self._numbers: dict[type, Array] = {}
        self._restless: Array = np.zeros(0, np.int64)

    def refresh(self, store: Store, poses_of: Callable[[Rows], Poses]) -> None:
        rows = {kind: store.select(kind, Transform).rows for kind in _MAKERS}
        entities = {kind: store.entities[own] for kind, own in rows.items()}
        numbers = {kind: _numbers(store, kind, own, poses_of(own)) for kind, own in rows.items()}
        tables = store.table(Floor), store.table(Block)
        made_for = tables[0].edits, *(table.version for table in tables), *map(len, rows.values())
        remake = made_for != self._made_for
        if not remake:
            changed = np.concatenate(
                [entities[k][(numbers[k] != self._numbers[k]).any(axis=0)] for k in rows]
            )
            if not len(changed):
                return
            remake = not np.isin(changed, self._restless).all()
            self._restless = np.intersect1d(
                np.append(self._restless, changed), np.concatenate([*entities.values()])
            )
        restless = {kind: np.isin(entities[kind], self._restless) for kind in rows}
        self._made_for = ()
        if remake:
            self.still = _faces(store, {kind: rows[kind][~restless[kind]] for kind in rows}, poses_of)
        self.moving = _faces(store, {kind: rows[kind][restless[kind]] for kind in rows}, poses_of)
        self._made_for, self._numbers = made_for, numbers

    def ground(self) -> Array:
        """The corners of all that can be stood on."""
        parts = [faces.corners[faces.ground] for faces in (self.still, self.moving) if faces]
        return np.concatenate(parts) if parts else np.zeros((0, 3, 3))


def _numbers(store: Store, kind: type, rows: Rows, poses: Poses) -> Array:
    return np.vstack([*poses, *(column[rows].T for column in store.table(kind).columns.values())])


def _faces(store: Store, rows: dict[type, Rows], poses_of: Callable[[Rows], Poses]) -> Faces | None:
    parts = [_MAKERS[kind](store, own) for kind, own in rows.items() if len(own)]
    if not parts:
        return None
    faces, table = joined(*parts), store.table(Transform)
    require_finite(table, faces.rows, *table.columns)
    return faces.placed(poses_of(faces.rows))


def nearest_crossings(triangles: Array, points: Array) -> tuple[Array, Array]:
    """For each (x, y, w), the triangle across (x, y) whose third coordinate there is the least above w.

    Returns that coordinate, or inf where there is none, and its (n, 2) slope along x and y.
    """
    least, slopes = np.full(len(points), np.inf), np.zeros((len(points), 2))
    (left, bottom), (right, top) = triangles[..., :2].min(axis=1).T, triangles[..., :2].max(axis=1).T
    stride = max(MOST_PAIRS // max(len(triangles), 1), 1)
    for start in range(0, len(points), stride):
        x, y = points[start : start + stride, :2].T[..., None]
        point, triangle = np.nonzero((left <= x) & (x <= right) & (bottom <= y) & (y <= top))
        point += start
        first, second, third = triangles[triangle].transpose(1, 2, 0)
        a, b, p = second - first, third - first, points[point].T - first
        area = a[0] * b[1] - a[1] * b[0]
        area[area == 0] = np.nan
        u, v = (p[0] * b[1] - p[1] * b[0]) / area, (a[0] * p[1] - a[1] * p[0]) / area
        there = first[2] + u * a[2] + v * b[2]
        met = np.flatnonzero(
            (np.minimum(np.minimum(u, v), 1 - u - v) >= -ON_EDGE) & (there >= points[point, 2])
        )
        np.minimum.at(least, point[met], there[met])
        best = met[there[met] == least[point[met]]]
        slopes[point[best]] = (np.array([a[2] * b[1] - b[2] * a[1], b[2] * a[0] - a[2] * b[0]]) / area).T[
            best
        ]
    return least, slopes


def ground_along(world: World, origin: Array, direction: Array) -> tuple[float, float, float] | None:
    """The first ground that a whole line meets, going along the unit vector `direction`."""
    scenery = world.resource(Scenery)
    scenery.refresh(store_of(world), lambda rows: world_poses(world, rows))
    if len(ground := scenery.ground()):
        across = np.cross(direction, np.eye(3)[np.argmin(abs(direction))])
        frame = np.array([across, np.cross(direction, across), direction])
        (distance,), _ = nearest_crossings((ground - origin) @ frame.T, np.array([[0, 0, -np.inf]]))
    else:
        distance = -origin[2] / direction[2] if direction[2] else np.inf
    if distance == np.inf:
        return None
    x, y, z = (origin + distance * direction).tolist()
    return x, y, z
