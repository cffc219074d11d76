"""Floors to test on, and slow, plain ways to check answers about them."""

from itertools import pairwise

import numpy as np

from ecs_engine.geometry.navmesh.mesh import NavMesh


def rectangle(left, bottom, right, top, z=None):
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return corners if z is None else [(x, y, z) for x, y in corners]


def square():
    return NavMesh.from_polygons(rectangle(0, 0, 100, 100))


def ring():
    return square().without(rectangle(40, 40, 60, 60))


def drawn(*rows, size=10):
    return NavMesh.from_grid([[mark == "." for mark in row] for row in rows], size)


def bridge():
    """A floor 0..100, a ramp up along its east side, and a deck at 30 that comes back over y 60..80."""
    return NavMesh.from_polygons(
        rectangle(0, 0, 100, 100, 0),
        rectangle(100, 0, 120, 20, 0),
        [(100, 20, 0), (120, 20, 0), (120, 60, 30), (100, 60, 30)],
        rectangle(10, 60, 120, 80, 30),
    )


def random_triangles(seed, side=7, size=20):
    """A bent grid of triangles with some missing, wound both ways, and sharing no vertex index."""
    rng = np.random.default_rng(seed)
    xs, ys = np.meshgrid(*[np.arange(side + 1.0) * size] * 2)
    points = np.dstack([xs, ys, np.zeros_like(xs)])
    if seed % 3:
        points[..., :2] += rng.uniform(-0.24, 0.24, (side + 1, side + 1, 2)) * size
    if seed % 2:
        points[..., 2] = rng.choice([0, 0, 0, 4], xs.shape)
    triangles = []
    for row, column in np.ndindex(side, side):
        quad = np.roll(
            points[[row, row, row + 1, row + 1], [column, column + 1, column + 1, column]], rng.integers(2), 0
        )
        triangles += [
            quad[three][:: rng.choice([1, -1])] for three in ([0, 1, 2], [0, 2, 3]) if rng.random() > 0.17
        ]
    return np.array(triangles)


class Plan:
    """One level of triangles that meet corner to corner, judged by brute force."""

    def __init__(self, triangles):
        self.triangles = triangles
        self.mesh = NavMesh.from_polygons(*triangles)
        self.corners = triangles[..., 0] + 1j * triangles[..., 1]
        sides = [frozenset(side) for a, b, c in self.corners.tolist() for side in ((a, b), (b, c), (c, a))]
        self.walls = np.array([list(side) for side in sides if sides.count(side) == 1])

    def heights(self, points):
        """NaN off the floor."""
        to = self.corners[None] - (points[:, 0] + 1j * points[:, 1])[:, None, None]
        weights = (np.roll(to, -1, 2).conj() * np.roll(to, -2, 2)).imag
        weights /= weights.sum(2, keepdims=True)
        inside = (weights >= -1e-6).all(2)
        heights = (weights * self.triangles[..., 2]).sum(2)[np.arange(len(points)), inside.argmax(1)]
        return np.where(inside.any(1), heights, np.nan)

    def clearance(self, points):
        """-1 off the floor."""
        to = (points[:, 0] + 1j * points[:, 1])[:, None] - self.walls[:, 0]
        span = self.walls[:, 1] - self.walls[:, 0]
        distances = np.abs(to - np.clip((to / span).real, 0, 1) * span).min(1)
        return np.where(np.isnan(self.heights(points)), -1, distances)

    def places(self, rng, count, radius):
        points = rng.uniform(0, self.triangles.max(), (count * 12, 2))
        return points[self.clearance(points) >= radius][:count]


def samples(path, spacing=0.5):
    path = np.array(path)
    legs = [np.linspace(a, b, int(np.linalg.norm(b - a) / spacing) + 2) for a, b in pairwise(path)]
    return np.concatenate([path, *legs])


def length(path):
    return np.linalg.norm(np.diff(np.array(path)[:, :2], axis=0), axis=1).sum()
