"""Fills triangles that have a colour at each corner, by OpenGL's rules."""

import math

import numpy as np

from ecs_engine.core.kernels import Bytes, Floats, helper, inline, kernel
from ecs_engine.graphics.batches import TIE_BREAK
from ecs_engine.tables import Array

SUBPIXELS = 256
"""Corners are rounded to this many parts of a pixel, as graphics cards round them."""


def fill_triangles(target: Array, vertices: Array, matrix: Array, tint: int) -> None:
    """Blend (n, 3) `VERTEX` records over a target's colours."""
    with np.errstate(invalid="ignore", over="ignore"):
        points = vertices["point"].reshape(-1, 3) @ matrix[:2, :3].T + matrix[:2, 3] + TIE_BREAK
        points = np.rint(points * SUBPIXELS) / SUBPIXELS * (1, -1) + (0, len(target))
    colors = vertices["tint"].reshape(-1, 1).copy().view(np.uint8) / 255 * [*tint.to_bytes(4, "little")]
    colors[:, :3] *= colors[:, 3:] / 255
    _fill(target.view(np.uint8), points, colors.take([2, 1, 0, 3], axis=1), target.shape[1])


@kernel
def _fill(target: Bytes, points: Floats, colors: Floats, width: int) -> None:
    for first in range(0, len(points), 3):
        area = _side(points, first, first + 1, points[first + 2, 0], points[first + 2, 1])
        if math.isfinite(area) and area != 0:
            second, third = (first + 1, first + 2) if area > 0 else (first + 2, first + 1)
            _fill_one(target, points, colors, width, first, second, third)


@helper
def _fill_one(target: Bytes, points: Floats, colors: Floats, width: int, a: int, b: int, c: int) -> None:
    """The corners a, b and c run clockwise on the screen."""
    area = _side(points, a, b, points[c, 0], points[c, 1])
    top, bottom = _reach(points, 1, a, b, c, len(target))
    left, right = _reach(points, 0, a, b, c, width)
    for y in range(top, bottom):
        for x in range(left, right):
            of_a, of_b = _side(points, b, c, x + 0.5, y + 0.5), _side(points, c, a, x + 0.5, y + 0.5)
            of_c = _side(points, a, b, x + 0.5, y + 0.5)
            if _inside(points, b, c, of_a) and _inside(points, c, a, of_b) and _inside(points, a, b, of_c):
                of_a, of_b, of_c = of_a / area, of_b / area, of_c / area
                kept = 1 - (colors[a, 3] * of_a + colors[b, 3] * of_b + colors[c, 3] * of_c) / 255
                for part in range(4):
                    own = colors[a, part] * of_a + colors[b, part] * of_b + colors[c, part] * of_c
                    target[y, 4 * x + part] = int(min(own + target[y, 4 * x + part] * kept + 0.5, 255.0))


@inline
def _reach(points: Floats, axis: int, a: int, b: int, c: int, length: int) -> tuple[int, int]:
    low: float = min(points[a, axis], points[b, axis], points[c, axis], float(length))
    high: float = max(points[a, axis], points[b, axis], points[c, axis], 0.0)
    return int(max(low, 0.0)), int(min(high + 1, float(length)))


@inline
def _side(points: Floats, start: int, end: int, x: float, y: float) -> float:
    """Twice the area between an edge and a point. The reversed edge gives exactly the opposite."""
    one, other = (points[start, 0] - x) * (points[end, 1] - y), (points[end, 0] - x) * (points[start, 1] - y)
    return float(one - other)


@inline
def _inside(points: Floats, start: int, end: int, side: float) -> bool:
    """A pixel's centre on an edge belongs to the triangle whose left or bottom edge that is."""
    rise, run = points[start, 1] - points[end, 1], points[start, 0] - points[end, 0]
    return bool(side > 0 or (side == 0 and (rise > 0 or (rise == 0 and run > 0))))
