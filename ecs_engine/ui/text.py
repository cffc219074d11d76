"""Fonts by name, and the layout of a Text."""

from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

from ecs_engine.components.sprite import Pivot
from ecs_engine.components.text import Text
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.kernels import inline
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import TextBlock, lay_out
from ecs_engine.graphics.fonts.pixel_font import PixelFace, scale_for

if TYPE_CHECKING:
    from ecs_engine.graphics.fonts.outline_font import FontFile

MAX_SIZE = 512
"""Pixels to the em. Larger writing is a Text with a scaled Transform."""

_CENTER = list(Pivot).index(Pivot.CENTER)


def measure_text(world: World, text: Text) -> tuple[int, int]:
    """The width and height that a Text covers, before its Transform's scale and without its outline."""
    _, block = typeset(world, text)
    return block.width, block.height


def typeset(world: World, text: Text, across: float = 0, entity: int = 0) -> tuple[Face, TextBlock]:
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


@inline
def pivot_of(own: int, anchor: int) -> int:
    """The place in `Pivot` of a Text's or a Bar's pivot: its own, its anchor's or the centre.

    `own` is the code in its column, and `anchor` is from `anchor_points`.
    """
    return own - 1 if own > 0 else anchor if anchor >= 0 else _CENTER
