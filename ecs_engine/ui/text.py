"""Fonts by name, and where a Text lies: what drawing it and pointing at it have in common."""

from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

import numpy as np

from ecs_engine.components.sprite import Pivot
from ecs_engine.components.text import Text
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.fields import Array, Rows
from ecs_engine.core.storage import Storage
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import Block, lay_out
from ecs_engine.graphics.fonts.pixel_font import PixelFace, scale_for
from ecs_engine.graphics.view import View
from ecs_engine.spatial.anchors import anchor_points, screen_anchors
from ecs_engine.spatial.poses import Poses

if TYPE_CHECKING:
    from ecs_engine.graphics.fonts.outline_font import FontFile

MAX_SIZE = 512
"""Pixels to the em. Larger writing is a Text with a scaled Transform."""

_CENTER = list(Pivot).index(Pivot.CENTER)
_FRACTIONS = np.array([pivot.value for pivot in Pivot])


def measure_text(world: World, text: Text) -> tuple[int, int]:
    """The width and height that a Text covers, before its Transform's scale and without its outline."""
    _, block = typeset(world, text)
    return block.width, block.height


def typeset(world: World, text: Text, across: float = 0, entity: int = 0) -> tuple[Face, Block]:
    """Lay a Text out. `across` is its pivot's fraction of the width, which its lines follow by default."""
    owner = f"entity {entity} has " if entity else ""
    for field, valid, rule in (
        ("text", isinstance(text.text, str), "a string: convert it with str()"),
        ("size", 0 <= text.size <= MAX_SIZE, f"from 0 to {MAX_SIZE}: scale the Transform for more"),
        ("wrap", text.wrap >= 0, "zero or more"),
        ("line_spacing", 0 <= text.line_spacing < inf, "finite, and zero or more"),
    ):
        if not valid:
            raise EntityError(f"{owner}Text.{field} = {getattr(text, field)!r}, but it must be {rule}")
    try:
        face = face_of(world, text.font, text.size)
    except AssetError as error:
        raise AssetError(f"{owner}Text.font = {text.font!r}: {error}") from error
    align = across if text.align is None else text.align.value
    return face, lay_out(face, text.text, wrap=text.wrap, align=align, spacing=text.line_spacing)


def face_of(world: World, font: str | None, size: float) -> Face:
    if font is None:
        return _pixel_face(scale_for(size))
    # Imported here so that a headless game in the built-in font never loads pygame.
    from ecs_engine.graphics.fonts.outline_font import read_font

    return _outline_face(world.assets.load(font, read_font), max(round(size), 1))


_pixel_face = lru_cache(maxsize=None)(PixelFace)


@lru_cache(maxsize=32)
def _outline_face(file: "FontFile", size: int) -> Face:
    from ecs_engine.graphics.fonts.outline_font import OutlineFace

    return OutlineFace(file, size)


def pivot_fractions(world: World, table: Storage, rows: Rows) -> Array:
    """(n, 2), from the top left, for a table with an optional pivot: its own, its anchor's or the centre."""
    own, anchor = table["pivot"][rows] - 1, anchor_points(world, rows)
    fractions: Array = _FRACTIONS[np.where(own >= 0, own, np.where(anchor >= 0, anchor, _CENTER))]
    return fractions


def corner_offsets(sizes: Array, fractions: Array) -> Array:
    """From the pivot to the top left of each block, y up, in whole pixels so that pixel art stays sharp."""
    offsets: Array = np.floor(sizes * fractions) * (-1, 1)
    return offsets


def screen_frames(world: World, view: View, rows: Rows, poses: Poses) -> tuple[Array, Array]:
    """Whether each row is anchored, and its frame on the screen: (n, 3, 2) of origin, right and up.

    In a 3D world, writing faces the camera.
    """
    anchored, anchor_x, anchor_y = screen_anchors(world, rows)
    local = plane_frames(poses)
    frames = np.empty_like(local)
    frames[:, 0] = view.to_screen(np.column_stack([poses.x, poses.y, poses.z]))
    if world.dimensions == 2:
        frames[:, 1:] = local[:, 1:] @ view.matrix[:2, :2].T
    else:
        frames[:, 1:] = np.hypot(local[:, 1:, :1], local[:, 1:, 1:]) * np.eye(2) * view.zoom
    local[:, 0] += np.floor(np.column_stack([anchor_x, anchor_y]))
    frames[anchored] = local[anchored]
    return anchored, frames


def plane_frames(poses: Poses) -> Array:
    """(n, 3, 2): each pose's origin, right and up in the xy plane."""
    return np.column_stack([poses.x, poses.y, poses.xx, poses.yx, poses.xy, poses.yy]).reshape(-1, 3, 2)
