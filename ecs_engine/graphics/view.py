"""The mapping between a world and the screen, whose origin is its lower left corner."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.geometry.angles import direction
from ecs_engine.tables import Array

STRAIGHT_DOWN = 90.0
"""The pitch at which x runs right and y up the screen, as in a 2D world."""


def whole(value: float) -> float:
    """Round halves up. Rounding them to even would let the gap between two things vary."""
    return float(math.floor(value + 0.5))


@lru_cache(maxsize=16)
def _axes(yaw: float, pitch: float, rotation: float) -> Array:
    (cy, sy), (cp, sp), (cr, sr) = direction(yaw), direction(pitch), direction(rotation)
    level = np.array([[cy, sy, 0], [-sy * sp, cy * sp, cp], [-sy * cp, cy * cp, -sp]], np.float64)
    axes: Array = np.array([[cr, sr, 0], [-sr, cr, 0], [0, 0, 1]]) @ level if sr or cr != 1 else level
    axes.flags.writeable = False
    return axes


@dataclass(frozen=True)
class View:
    """An orthographic view with `center` in the middle of the screen."""

    width: float
    height: float
    center: tuple[float, float, float]
    zoom: float = 1
    rotation: float = 0
    yaw: float = 0
    pitch: float = STRAIGHT_DOWN
    snap: bool = False
    parallax_center: tuple[float, float] = (0, 0)

    @property
    def axes(self) -> Array:
        """Rows: the unit world vectors that point right on the screen, up, and into it."""
        return _axes(self.yaw, self.pitch, self.rotation)

    @property
    def right(self) -> Array:
        return np.asarray(self.axes[0])

    @property
    def up(self) -> Array:
        return np.asarray(self.axes[1])

    @cached_property
    def matrix(self) -> Array:
        """(3, 4): from a world point to screen x, screen y, and its depth behind the centre."""
        matrix = np.empty((3, 4))
        matrix[:, :3] = self.axes
        matrix[:2, :3] *= self.zoom
        matrix[:, 3] = (self.width / 2, self.height / 2, 0) - matrix[:, :3] @ self.center
        if self.snap:
            matrix[:2, 3] = np.floor(matrix[:2, 3] + 0.5)
        return matrix

    def to_screen(self, points: ArrayLike) -> Array:
        """Project points of two or three numbers."""
        points = np.asarray(points, np.float64)
        projected: Array = points @ self.matrix[:2, : points.shape[-1]].T + self.matrix[:2, 3]
        return projected

    def to_world(self, points: ArrayLike) -> Array:
        """The world points, as deep as the centre, under screen points. Their rays run along `axes[2]`."""
        flat = (np.asarray(points, np.float64) - self.matrix[:2, 3]) / self.zoom
        found: Array = flat @ self.axes[:2] - self.matrix[2, 3] * self.axes[2]
        return found

    def parallax_shift(self, x: float, y: float) -> tuple[float, float]:
        """How far to move something so that it scrolls at these fractions of the world's rate."""
        shift_x, shift_y = self.parallax_center[0] * (1 - x), self.parallax_center[1] * (1 - y)
        return (whole(shift_x), whole(shift_y)) if self.snap else (shift_x, shift_y)

    @cached_property
    def corners(self) -> Array:
        """The screen's four corners as world points."""
        return self.to_world([(0, 0), (self.width, 0), (self.width, self.height), (0, self.height)])
