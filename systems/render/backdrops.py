"""Copies of one quad, side by side across the screen."""

import numpy as np

from ecs_engine.graphics.batches import Quads
from ecs_engine.tables import Array

MOST_COPIES = 1 << 18
"""A view that would need more shows each of them a pixel or two wide."""


def repeated(quads: Quads, index: int, period: Array, matrix: Array, screen: tuple[float, float]) -> Quads:
    """Copy a quad every `period` along its axes (0 for never) until, under `matrix`, it fills the screen."""
    axes = matrix[:2, :3] @ np.column_stack([quads.right[index], quads.up[index]])
    (a, b), (c, d) = axes.tolist()
    if a * d == b * c:
        return Quads.blank([], 0)
    corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * screen
    local = (corners - matrix[:2, :3] @ quads.origin[index] - matrix[:2, 3]) @ np.array([[d, -c], [-b, a]])
    local /= a * d - b * c
    rect, most = quads.rect[index], MOST_COPIES ** (0.5 if period.all() else 1)
    low, high = local.min(axis=0) - rect[2:], local.max(axis=0) - rect[:2]
    across, up = (_shifts(low[axis], high[axis], float(period[axis]), most) for axis in range(2))
    copies = Quads.blank(quads.textures, len(across) * len(up))
    for section, original in zip(copies.sections[: Quads.ORDER], quads.sections, strict=False):
        section[:] = original[index]
    # Moving the rect and not the origin gives neighbours the very same edge, so no crack can open.
    copies.rect[:, 0::2] += np.tile(across, len(up))[:, None]
    copies.rect[:, 1::2] += np.repeat(up, len(across))[:, None]
    if quads.materials is not None:
        copies.materials = quads.materials.of_copies(index, len(copies))
    return copies


def _shifts(low: float, high: float, period: float, most: float) -> Array:
    if not period or not np.isfinite(high - low):
        return np.zeros(1)
    first, last = np.floor(low / period), np.ceil(high / period)
    spare = max(last - first - most, 0) // 2
    shifts: Array = np.arange(first + spare, last - spare + 1) * period
    return shifts
