"""A world's Floors and Blocks in place, and what lies along a line through them."""

from functools import cached_property

import numpy as np

from ecs_engine.components.placement import Transform
from ecs_engine.components.scenery import Block, Floor
from ecs_engine.core.world import World
from ecs_engine.spatial.faces import Faces, block_faces, floor_faces, joined
from ecs_engine.spatial.history import DrawnWatch, drawn_poses
from ecs_engine.spatial.poses import require_finite_poses
from ecs_engine.spatial.visibility import are_hidden, watch_hiding
from ecs_engine.tables import NO_ROWS, Array, Rows, grown

ON_EDGE = 1e-9
"""Of a triangle's height. A line this near an edge meets both neighbours, never neither."""

MOST_PAIRS = 1 << 20
"""Of points and triangles, compared at once. It bounds the memory."""

CHUNK = 256
"""The most entities whose faces are made, and drawn, together. A change to one costs its chunk."""


class Chunk:
    """Entities whose faces are made together. Those that have `moved` get chunks apart from still ones."""

    def __init__(self, moved: bool) -> None:
        self.moved, self.rows = moved, NO_ROWS
        self.faces: Faces | None = None


class Scenery:
    """A cache of the faces of Floors and Blocks: in a frame, as they are drawn."""

    def __init__(self, world: World, *, skips_hidden: bool = False) -> None:
        self._hiding = watch_hiding(world) if skips_hidden else None
        self._world, self._moves, self._edits = world, DrawnWatch(world), world.watch(Floor, Block)
        self._chunks: list[Chunk] = []
        self._chunk_of: Array = np.zeros(0, np.intp)
        """By row: one more than the index of its chunk, or 0."""
        self._poses: Array = np.zeros((0, 7))
        self._stale: set[int] = set()

    @property
    def faces(self) -> list[Faces]:
        """The faces of each chunk. One that has not changed gives the same object."""
        return [chunk.faces for chunk in self._chunks if chunk.faces]

    @cached_property
    def ground(self) -> Array:
        """The corners of all that can be stood on."""
        return np.concatenate([np.zeros((0, 3, 3)), *(faces.corners[faces.ground] for faces in self.faces)])

    def refresh(self) -> None:
        try:
            edited = self._edits.poll()
            if self._hiding and (rows := self._hiding.poll()).size:
                edited = np.union1d(edited, rows[self._has_faces(rows)])
            self._take_changes(self._moves.poll(), edited)
        except BaseException:
            self._edits.reset()
            raise
        for index in sorted(self._stale):
            vars(self).pop("ground", None)
            self._make_faces(self._chunks[index], index + 1)
            self._stale.remove(index)

    def _take_changes(self, moved: Rows, edited: Rows) -> None:
        world, size = self._world, self._world.row_entities.size
        if not moved.size + edited.size:
            return
        if self._chunk_of.size < size:
            self._chunk_of, self._poses = grown(self._chunk_of, size), grown(self._poses, size)
        chunk_of, rows = self._chunk_of, np.union1d(moved[self._has_faces(moved)], edited[edited < size])
        if not rows.size:
            return
        present = self._has_faces(rows) & world.table(Transform).has(rows)
        if self._hiding:
            present &= ~are_hidden(world, rows)
        gone, rows = rows[~present], rows[present]
        poses = np.transpose(drawn_poses(world, rows))
        movers = rows[(poses != self._poses[rows]).any(axis=1) & (chunk_of[rows] > 0)]
        self._poses[rows] = poses
        changed = np.concatenate([gone, movers, np.intersect1d(rows, edited)])
        self._stale |= set((chunk_of[changed] - 1).tolist()) - {-1}
        chunk_of[gone] = 0
        self._insert(rows[chunk_of[rows] == 0], moved=False)
        was_still = np.array([False, *(not chunk.moved for chunk in self._chunks)])
        self._insert(movers[was_still[chunk_of[movers]]], moved=True)

    def _has_faces(self, rows: Rows) -> Array:
        found: Array = self._world.table(Floor).has(rows) | self._world.table(Block).has(rows)
        return found

    def _insert(self, rows: Rows, *, moved: bool) -> None:
        rows, index = rows[self._world.row_entities[rows].argsort()], 0
        while rows.size:
            if index == len(self._chunks):
                self._chunks.append(Chunk(moved))
            chunk = self._chunks[index]
            if chunk.moved == moved and (room := CHUNK - chunk.rows.size):
                chunk.rows = np.union1d(chunk.rows, rows[:room])
                self._chunk_of[rows[:room]], rows = index + 1, rows[room:]
                self._stale.add(index)
            index += 1

    def _make_faces(self, chunk: Chunk, number: int) -> None:
        world, rows = self._world, chunk.rows[self._chunk_of[chunk.rows] == number]
        chunk.rows = rows = rows[world.row_entities[rows].argsort()]
        if not np.isfinite(self._poses[rows]).all():
            require_finite_poses(world, rows)
        floors, blocks = (rows[world.table(kind).has(rows)] for kind in (Floor, Block))
        faces = joined(floor_faces(world, floors), block_faces(world, blocks))
        chunk.faces = faces.placed(self._poses[faces.rows]) if faces.rows.size else None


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
        gradients = np.array([a[2] * b[1] - b[2] * a[1], b[2] * a[0] - a[2] * b[0]]) / area
        slopes[point[best]] = gradients.T[best]
    return least, slopes


def ground_along(world: World, origin: Array, direction: Array) -> tuple[float, float, float] | None:
    """The first ground that a whole line meets, going along the unit vector `direction`."""
    scenery = world.try_resource(Scenery) or world.add_resource(Scenery(world))
    scenery.refresh()
    if len(ground := scenery.ground):
        across = np.cross(direction, np.eye(3)[np.argmin(abs(direction))])
        frame = np.array([across, np.cross(direction, across), direction])
        (distance,), _ = nearest_crossings((ground - origin) @ frame.T, np.array([[0, 0, -np.inf]]))
    else:
        distance = -origin[2] / direction[2] if direction[2] else np.inf
    if distance == np.inf:
        return None
    x, y, z = (origin + distance * direction).tolist()
    return x, y, z
