"""Lines and circles as quads, in screen pixels. Core OpenGL has no wide lines."""

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.graphics.batches import SOLID, Mode, Quads
from ecs_engine.tables import Array


def line_quads(starts: Array, ends: Array, color: ArrayLike, width: ArrayLike, screen: ArrayLike) -> Quads:
    """Lines with square caps, cut down to the screen so that a far end costs no precision."""
    half = np.broadcast_to(np.divide(width, 2), len(starts))
    span = ends - starts
    length = np.hypot(span[:, 0], span[:, 1])
    along = np.where(length[:, None] > 0, span / np.where(length > 0, length, 1)[:, None], (1, 0))
    middle = np.divide(screen, 2)
    nearest, reach = ((middle - starts) * along).sum(axis=1), np.hypot(*middle) + half
    first, last = np.clip(nearest - reach, 0, length), np.clip(nearest + reach, 0, length)
    return Quads(
        [SOLID],
        starts + along * first[:, None],
        rect=np.column_stack([-half, -half, last - first + half, half]),
        right=along,
        up=along[:, ::-1] * (-1, 1),
        tint=color,
    )


def circle_quads(centers: Array, radii: ArrayLike, color: ArrayLike, width: ArrayLike) -> Quads:
    """Rings that reach out to `radii`. A width of zero fills."""
    radius = np.broadcast_to(np.abs(radii), len(centers))
    quads = Quads([SOLID], centers, rect=radius[:, None] * (-1, -1, 1, 1), tint=color, mode=Mode.DISC)
    quads.hole[:] = np.where(
        np.greater(width, 0), 1 - np.divide(width, np.maximum(radius, width) + (radius == 0)), 0
    )
    return quads
