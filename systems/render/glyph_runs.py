"""Turns a laid-out Text into the pictures of its quads."""

from typing import NamedTuple

import numpy as np

from ecs_engine.components.color import WHITE, pack_color
from ecs_engine.components.markup import TextSpan
from ecs_engine.components.text import Text
from ecs_engine.core.kernels import Int32s, inline
from ecs_engine.core.world import World
from ecs_engine.graphics.fonts.atlas import Atlas
from ecs_engine.graphics.fonts.face import Face
from ecs_engine.graphics.fonts.layout import TextBlock
from ecs_engine.graphics.pool import Picture, Pictures
from ecs_engine.tables import Array
from ecs_engine.ui.text import MAX_SIZE, face_of, is_scalable, runs_of

FILL, SELECTED, OUTLINE, SHADOW = range(4)
"""Inks: which of its entity's colours a quad takes."""

OWN_COLOR = 1 << 24
"""An ink with this bit has a colour of its own in the bits below, as a span or an icon does."""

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
    density = min(density, MAX_SIZE // max(round(text.size), 1)) if is_scalable(font) else 1
    fine = face_of(world, font, round(text.size) * density) if density > 1 else face
    looks = [(fine, FILL)]
    if not isinstance(text.text, str):
        runs = runs_of(world, text.text, fine, density)
        looks = [(run.face, _ink_of(span)) for run, span in zip(runs, text.text.spans, strict=True)]
    shown, marks = text.shown if text.shown >= 0 else len(block.clusters), []
    for line in block.lines:
        usual = SELECTED if line.paragraph == selected else FILL
        for cluster, pen, place in zip(line.clusters, line.pens, line.places, strict=True):
            if place < shown:
                own_face, own_ink = looks[block.runs[place]]
                marks.append((own_face, cluster, line.left + pen, line.top, own_ink or usual))
    for chosen in [line for line in block.lines if line.paragraph == selected and line.clusters][:1]:
        small, pointer = (face_of(world, None, text.size * factor) for factor in (1, density))
        top = chosen.top + (face.line_height - small.line_height) // 2
        marks.append((pointer, POINTER, chosen.left - POINTER_REACH * small.stroke, top, SELECTED))

    outline = face.stroke * density if text.outline else 0
    layers = [(SHADOW, outline, face.stroke)] * bool(text.shadow) + [(OUTLINE, outline, 0)] * bool(outline)
    pictures, inks = [], []
    for ink, thickness, shift in [*layers, (FILL, None, 0)]:
        for own_face, cluster, x, y, own_ink in marks:
            left, top, width, height, page, source = atlas[own_face, cluster, thickness]
            if width:
                u, v = x + shift + left / density, -y - shift - top / density
                pictures += [(u, v - height / density, u + width / density, v, source, page, 0)]
                inks += [own_ink if ink == FILL else ink]
    return GlyphRun(np.array(pictures, Picture.dtype), np.array(inks, np.int32))


def tints(inks: Array, fill: int, outline: int, shadow: int) -> Array:
    """The packed colour of each quad, from those of its text."""
    own = inks.astype(np.uint32) % OWN_COLOR | np.uint32(fill >> 24 << 24)
    return np.where(inks < OWN_COLOR, np.array([fill, fill, outline, shadow], np.uint32)[inks % 4], own)


@inline
def own_color(ink: int, fill: int) -> int:
    """The packed colour of an ink that has its own. It is as opaque as the text's."""
    return ink - OWN_COLOR + (fill >> 24 << 24)


def _ink_of(span: TextSpan) -> int:
    color = span.color or (WHITE if span.icon else None)
    return OWN_COLOR + pack_color(color) % OWN_COLOR if color else FILL
