"""Fonts by name, and the layout of a Text."""

from functools import lru_cache
from math import inf
from typing import TYPE_CHECKING

from ecs_engine.components.markup import Markup, TextSpan
from ecs_engine.components.sprite import Pivot
from ecs_engine.components.text import Text
from ecs_engine.core.errors import AssetError, EntityError
from ecs_engine.core.kernels import inline
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import Run, TextBlock, lay_out
from ecs_engine.graphics.fonts.pixel_font import PixelFace, scale_for
from ecs_engine.graphics.fonts.styles import EmphasizedFace, IconFace
from ecs_engine.loaders.sheet import Sheet

if TYPE_CHECKING:
    from ecs_engine.graphics.fonts.outline_font import FontFile
    from ecs_engine.loaders.bmfont.font import BitmapFont

MAX_SIZE = 512
"""Pixels to the em. Larger writing is a Text with a scaled Transform."""

BITMAP_SUFFIXES = ".fnt", ".xml"

_CENTER = list(Pivot).index(Pivot.CENTER)


def measure_text(world: World, text: Text) -> tuple[int, int]:
    """The width and height that a Text covers, before its Transform's scale and without its outline."""
    _, block = typeset(world, text)
    return block.width, block.height


def typeset(world: World, text: Text, across: float = 0, entity: int = 0) -> tuple[Face, TextBlock]:
    """Lay a Text out. `across` is its pivot's fraction of the width, which its lines follow by default."""
    owner = f"entity {entity} has " if entity else ""
    for field, valid, rule in (
        ("text", isinstance(text.text, str | Markup), "a string: convert it with str()"),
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
    try:
        runs = text.text if isinstance(text.text, str) else runs_of(world, text.text, face)
    except AssetError as error:
        raise AssetError(f"{owner}an icon in {str(text.text)!r}: {error}") from error
    return face, lay_out(face, runs, wrap=text.wrap, align=align, spacing=text.line_spacing)


def face_of(world: World, font: str | None, size: float) -> Face:
    if font is None:
        return _pixel_face(scale_for(size))
    if not is_scalable(font):
        from ecs_engine.graphics.fonts.bitmap_font import scale_of
        from ecs_engine.loaders.bmfont.font import read_bitmap_font

        bitmaps = world.assets.load(font, read_bitmap_font)
        return _bitmap_face(bitmaps, scale_of(bitmaps, size))
    # Imported here so that a headless game in the built-in font never loads pygame.
    from ecs_engine.graphics.fonts.outline_font import read_font

    return _outline_face(world.assets.load(font, read_font), max(round(size), 1))


def is_scalable(font: str | None) -> bool:
    """Whether a font has outlines, which can be drawn finer for a dense window."""
    return font is not None and not font.lower().endswith(BITMAP_SUFFIXES)


def runs_of(world: World, markup: Markup, face: Face, density: int = 1) -> list[Run]:
    """A run for each span. `face` is plain, and `density` times the size that icons are measured against."""
    return [_run_of(world, span, face, density) for span in markup.spans]


def frame_named(world: World, picture: str) -> tuple[Sheet, int]:
    """The frame that "sheet" or "sheet#frame" means. That is an index, a frame's name or a clip's."""
    name, _, frame = picture.partition("#")
    sheet = world.assets.sheet(name)
    if frame in sheet.clips:
        return sheet, sheet.clips[frame].frames[0]
    return sheet, int(frame or 0) if not frame or frame.isdecimal() else sheet.frame_index(frame)


def _run_of(world: World, span: TextSpan, face: Face, density: int) -> Run:
    if not span.icon:
        return Run(span.text, _emphasized(face, span.bold, span.italic) if span.bold or span.italic else face)
    icon = _icon_face(face, *frame_named(world, span.icon), face.scale * density)
    return Run(span.text, icon, max(-icon.top, 0), max(icon.top + icon.height - face.line_height, 0))


_pixel_face = lru_cache(maxsize=None)(PixelFace)
_emphasized = lru_cache(maxsize=128)(EmphasizedFace)


@lru_cache(maxsize=256)
def _icon_face(face: Face, sheet: Sheet, frame: int, scale: int) -> IconFace:
    pixels = sheet.image(frame)
    if max(pixels.shape[:2]) * face.scale > MAX_SIZE:
        raise AssetError(f"{sheet.name} would be over {MAX_SIZE} pixels a side. Name one frame of a sheet.")
    return IconFace(face, pixels, scale)


@lru_cache(maxsize=32)
def _bitmap_face(font: "BitmapFont", scale: int) -> Face:
    from ecs_engine.graphics.fonts.bitmap_font import BitmapFace

    return BitmapFace(font, scale)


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
