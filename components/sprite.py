"""What an entity looks like."""

from dataclasses import KW_ONLY
from enum import Enum
from typing import Annotated

import numpy as np

from ecs_engine.components.color import WHITE, Color
from ecs_engine.core.component import component
from ecs_engine.core.fields import Array, Entity, Int32, Name, Stored
from ecs_engine.graphics.batches import Blend


class Pivot(Enum):
    """The point of a frame that sits on the Transform. Values are fractions of it, from the top left."""

    TOP_LEFT = (0.0, 0.0)
    TOP_MIDDLE = (0.5, 0.0)
    TOP_RIGHT = (1.0, 0.0)
    MIDDLE_LEFT = (0.0, 0.5)
    CENTER = (0.5, 0.5)
    MIDDLE_RIGHT = (1.0, 0.5)
    BOTTOM_LEFT = (0.0, 1.0)
    BOTTOM_MIDDLE = (0.5, 1.0)
    BOTTOM_RIGHT = (1.0, 1.0)


PivotChoice = Pivot | tuple[float, float] | None

PIVOT_OF_SHEET, PIVOT_FRACTION, PIVOT_PIXELS = 0, 1, 2
"""The first of the three numbers that a pivot's column holds; the other two are x and y."""


def _pack_pivot(pivot: PivotChoice) -> tuple[float, float, float]:
    if pivot is None:
        return PIVOT_OF_SHEET, 0, 0
    if isinstance(pivot, Pivot):
        return PIVOT_FRACTION, *pivot.value
    if isinstance(pivot, str) or len(pivot) != 2 or not np.isfinite(pivot).all():
        raise ValueError("a pivot is a Pivot, an (x, y) in frame pixels from the top left, or None")
    return PIVOT_PIXELS, *pivot


def _unpack_pivot(packed: Array) -> PivotChoice:
    if packed[0] == PIVOT_OF_SHEET:
        return None
    # Through text, so that a float32 reads back as the decimal that was written.
    point = float(str(packed[1])), float(str(packed[2]))
    return Pivot(point) if packed[0] == PIVOT_FRACTION else point


@component
class Sprite:
    """One frame of a sheet. Higher layers cover lower ones, and within a layer later spawns cover earlier.

    `pivot` is a `Pivot`, a point in frame pixels from the top left, or None for the sheet's own. Flips,
    scale and rotation all happen about it. `smooth` filters linearly, where pixel art wants nearest.
    In 3D a sprite stands upright, unless `face_camera` tilts it to the view. `flash` turns it white,
    wholly at 1.
    """

    sheet: Name
    frame: Int32 = 0
    pivot: Annotated[PivotChoice, Stored(np.dtype((np.float32, 3)), _pack_pivot, _unpack_pivot)] = None
    flip_x: bool = False
    flip_y: bool = False
    layer: Int32 = 0
    _: KW_ONLY
    tint: Color = WHITE
    alpha: float = 1
    visible: bool = True
    smooth: bool = False
    face_camera: bool = False
    blend: Annotated[Blend, Stored(np.int8, Blend, Blend)] = Blend.NORMAL
    flash: float = 0


@component
class SpriteSize:
    """Draws the entity's sprite at this size, in pixels. The frame's borders keep theirs: it is a nine-slice.

    What lies between the borders stretches, or repeats from its top left. `border` takes the place of the
    sheet's borders, on all four sides. `scroll_x` and `scroll_y` move what repeats right and up.
    """

    width: float
    height: float
    _: KW_ONLY
    border: Int32 = 0
    repeat: bool = False
    scroll_x: float = 0
    scroll_y: float = 0


@component
class Hidden:
    """Hides an entity and all below it. They go on moving, colliding and playing."""


@component
class YSort:
    """Draws the lower sprite in front, within a layer. Sprites below this entity sort with it, as one.

    `offset` is added to the y that it is sorted by, for a sprite whose pivot is not at its feet.
    """

    offset: float = 0


@component
class Parallax:
    """Makes a sprite scroll at a fraction of the world's rate: 0 stays with the camera, 1 with the world.

    The sprite is at its Transform while the camera looks at the origin, as Tiled's layers are.
    """

    x: float = 1
    y: float = 1


@component
class Backdrop:
    """Repeats the entity's sprite along its own axes until it fills the view."""

    repeat_x: bool = True
    repeat_y: bool = False


_POINTS = tuple(Pivot)


def _pack_point(point: Pivot) -> int:
    if not isinstance(point, Pivot):
        raise ValueError("it must be a Pivot, such as Pivot.TOP_LEFT")
    return _POINTS.index(point)


@component
class ScreenAnchor:
    """Puts an entity and its children on the HUD. Its Transform is then in pixels from `point`, with y up.

    With a `camera`, it is laid out and shown in that camera's view, and not on the whole screen.
    """

    point: Annotated[Pivot, Stored(np.int8, _pack_point, _POINTS.__getitem__)] = Pivot.TOP_LEFT
    _: KW_ONLY
    camera: Entity = 0
