"""2D Shape records, and a slow measure of the gap between two."""

import numpy as np

from ecs_engine.geometry.outlines import outline_of
from ecs_engine.geometry.shape import Corner, Shape
from ecs_engine.geometry.tolerances import FLAT

_TURNS = np.linspace(0, 2 * np.pi, 7200, endpoint=False)
DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


class Maker:
    """Makes records whose polygons share `corners`."""

    def __init__(self):
        self.corners, self._used = Corner.zeros(64), 0

    def box(self, half_x, half_y, radius=0):
        shape = Shape.zeros(1)[0]
        shape.half_x, shape.half_y, shape.half_z, shape.radius = half_x, half_y, FLAT, radius
        return shape

    def disc(self, radius):
        return self.box(radius, radius, radius)

    def polygon(self, *points):
        outline = outline_of(points)
        shape = self.box(*outline.halves)
        shape.first_corner, shape.corner_count = self._used, len(points)
        self.corners[self._used : self._used + len(points)] = list(outline.corners)
        self._used += len(points)
        return shape

    def random(self, kind, random):
        """A box, disc, capsule or polygon, for kinds 0 to 3."""
        a, b = random.uniform(1, 5, 2)
        if kind < 3:
            return [self.box(a, b), self.disc(a), self.box(a, a + b, a)][kind]
        turns = np.sort(random.uniform(0, 2 * np.pi, 5))
        return self.polygon(*zip(a * np.cos(turns), b * np.sin(turns), strict=True))

    def slow_gaps(self, a, b, offsets):
        """The signed distance at each offset: the widest gap along any direction."""
        reach = self._reach(a, -DIRECTIONS) + self._reach(b, DIRECTIONS)
        return (np.atleast_2d(offsets)[:, :2] @ DIRECTIONS.T - reach).max(axis=1)

    def _reach(self, shape, directions):
        if shape.corner_count:
            own = self.corners[shape.first_corner :][: shape.corner_count]
            return (directions @ np.array([own["x"], own["y"]])).max(axis=1)
        return abs(directions) @ (shape.half_x - shape.radius, shape.half_y - shape.radius) + shape.radius
