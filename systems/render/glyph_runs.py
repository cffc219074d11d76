"""Turns a laid-out Text into the pictures of its quads."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.text import Text
from ecs_engine.core.kernels import Int32s
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.atlas import Atlas
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import TextBlock
from ecs_engine.graphics.pool import Picture, Pictures
from ecs_engine.ui.text import MAX_SIZE, face_of

FILL, SELECTED, OUTLINE, SHADOW = range(4)
"""Inks: which of its entity's colours a quad takes."""

POINTER = "\N{BLACK RIGHT-POINTING TRIANGLE}"
POINTER_REACH = 9
"""Pixels of the built-in font from a menu's pointer to its item."""


class GlyphRun(NamedTuple):
    """A picture and an ink for each quad. Rects are from the block's top left, with y up."""

    pictures: Pictures
    inks: Int32s


def glyph_run(
    world: World, atlas: Atlas, text: Text, face: Face, block: TextBlock, selected: int, density: int
) -> GlyphRun:
    """List a text's quads: shadows, then outlines, then letters, so that nothing covers a letter.

    `selected` is the line that a menu points at, and `density` the target's pixels to a screen pixel.
    """
    font = text.font
    density = 1 if font is None else min(density, MAX_SIZE // max(round(text.size), 1))
    fine = face_of(world, font, round(text.size) * density) if density > 1 else face
    marks = [
        (fine, cluster, line.left + pen, line.top, SELECTED if line.paragraph == selected else FILL)
        for line in block.lines
        for cluster, pen in zip(line.clusters, line.pens, strict=True)
    ]
    for chosen in [line for line in block.lines if line.paragraph == selected and line.clusters][:1]:
        small, pointer = (face_of(world, None, text.size * factor) for factor in (1, density))
        top = chosen.top + (face.line_height - small.line_height) // 2
        marks.append((pointer, POINTER, chosen.left - POINTER_REACH * small.stroke, top, SELECTED))

    outline = face.stroke * density if text.outline else 0
    layers = [(SHADOW, outline, face.stroke)] * bool(text.shadow) + [(OUTLINE, outline, 0)] * bool(outline)
    pictures, inks = [], []
    for ink, thickness, shift in [*layers, (FILL, 0, 0)]:
        for own_face, cluster, x, y, own_ink in marks:
            left, top, width, height, page, source = atlas[own_face, cluster, thickness]
            if width:
                u, v = x + shift + left / density, -y - shift - top / density
                pictures += [(u, v - height / density, u + width / density, v, source, page, 0)]
                inks += [own_ink if ink == FILL else ink]
    return GlyphRun(np.array(pictures, Picture.dtype), np.array(inks, np.int32))
