"""Sets the text objects of a map in the built-in font, because Tiled's fonts are not the player's."""

import numpy as np

from ecs_engine.geometry.angles import direction
from ecs_engine.graphics.batches import Texture
from ecs_engine.graphics.fonts.layout import lay_out
from ecs_engine.graphics.fonts.pixel_font import PixelFace, scale_for
from ecs_engine.loaders.tilemap import MapObject, MapText
from ecs_engine.systems.render.tile_quads import QUAD, Look, quad_of

LARGEST_PICTURE = 2048
"""Texels along a side, which is 170 lines of 380 letters. Text beyond that is cut off."""

_SHARE_BEFORE = {"center": 0.5, "right": 1.0, "bottom": 1.0}
"""How much of the spare room each alignment leaves to the left, or above."""


def text_look(item: MapObject, text: MapText) -> Look:
    """The picture of a text object, with its origin at the object's middle."""
    face, scale = PixelFace(1), scale_for(text.size)
    across, down = _SHARE_BEFORE.get(text.align_x, 0), _SHARE_BEFORE.get(text.align_y, 0)
    block = lay_out(face, text.text, wrap=item.width / scale if text.wrap else 0, align=across)
    # Accents reach outside their line.
    margin = face.line_height
    width, height = (min(side + 2 * margin, LARGEST_PICTURE) for side in (block.width, block.height))
    pixels = np.zeros((height, width, 4), np.uint8)
    for line in block.lines:
        for cluster, pen in zip(line.clusters, line.pens, strict=True):
            glyph = face.glyph(cluster)
            rows, columns = np.nonzero(glyph.mask)
            rows += margin + line.top + glyph.top
            columns += margin + line.left + pen + glyph.left
            inside = (rows < height) & (columns < width)
            pixels[rows[inside], columns[inside]] = text.color
    left = (item.width - block.width * scale) * across - item.width / 2 - margin * scale
    top = item.height / 2 - (item.height - block.height * scale) * down + margin * scale
    cos, sin = direction(item.rotation)
    matrix = np.array([[cos, -sin], [sin, cos]]) @ np.array(
        [[scale, 0, left], [0, scale, top - height * scale]]
    )
    return Look(np.array([quad_of(matrix, (0, 0, width, height))], QUAD), (Texture(pixels),))
