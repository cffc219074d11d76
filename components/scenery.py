"""The ground, walls and shadows of a 3D world. They are only drawn: give them shapes to make them solid."""

from collections.abc import Sequence
from dataclasses import KW_ONLY

import numpy as np

from ecs_engine.components.color import WHITE, Color
from ecs_engine.components.shapes import Offset
from ecs_engine.core.component import component
from ecs_engine.core.fields import Int32, Name, OptionalName


@component
class Floor:
    """Triangles of three (x, y, z) corners from the Transform, over which a frame of a sheet repeats.

    The picture lies as seen from above, a texel to a unit, with a corner at the Transform.
    """

    sheet: Name
    triangles: Sequence[Sequence[Sequence[float]]]
    _: KW_ONLY
    frame: Int32 = 0
    tint: Color = WHITE

    def __post_init__(self) -> None:
        try:
            corners = np.array(self.triangles, np.float64)
        except (TypeError, ValueError):
            return  # Whoever reads it reports this, and can name the entity.
        if corners.ndim == 3:
            self.triangles = tuple(tuple(map(tuple, triangle)) for triangle in corners.tolist())


@component
class Block:
    """A box with an AABB's extents, along x, y and z, centred on the Transform plus the offset.

    A frame of `sheet` repeats over each side from its lower left corner, and one of `top` over the top.
    """

    sheet: Name
    width: float
    height: float
    depth: float
    _: KW_ONLY
    top: OptionalName = None
    offset: Offset = (0, 0)
    frame: Int32 = 0
    tint: Color = WHITE


@component
class Shadow:
    """A dark disc on the highest Floor or Block below the entity, or at z=0 in a world with neither."""

    radius: float
    alpha: float = 0.35
