"""Draws a BMFont, enlarged only by whole multiples."""

import numpy as np

from ecs_engine.graphics.fonts.clusters import is_right_to_left
from ecs_engine.graphics.fonts.face import Glyph, glyph_of, hollow_box
from ecs_engine.graphics.fonts.pixel_font import EM
from ecs_engine.loaders.bmfont.font import FALLBACK, MAX_GLYPH_SIDE, BitmapChar, BitmapFont


def scale_of(font: BitmapFont, size: float) -> int:
    """How many times its own size fits into `size`. At a Text's default size, any font is as it was made."""
    return 1 if size <= EM else max(min(int(size // font.size), MAX_GLYPH_SIDE // font.reach), 1)


class BitmapFace:
    def __init__(self, font: BitmapFont, scale: int) -> None:
        self._font, self.scale, self.smooth = font, scale, font.smooth
        self.line_height, self.baseline = font.line_height * scale, font.base * scale
        self.stroke = scale * (max(round(font.size / 16), 1) if font.smooth else 1)
        box = hollow_box(font.size, 1, font.base)
        pixels = np.dstack([np.full((*box.mask.shape, 3), 255, np.uint8), box.mask])
        self._missing = font.chars.get(FALLBACK) or BitmapChar(pixels, 1, box.top, pixels.shape[1] + 2)
        self._space = font.chars.get(ord(" ")) or BitmapChar(pixels[:0], 0, 0, max(font.size // 3, 1))

    def glyph(self, cluster: str) -> Glyph:
        pen, parts = 0, []
        for char in self._chars(cluster):
            parts += [(pen + char.left, char.top, char.pixels)] * bool(char.pixels.size)
            pen += char.advance
        left, top = min((x for x, _, _ in parts), default=0), min((y for _, y, _ in parts), default=0)
        width = max((x - left + pixels.shape[1] for x, _, pixels in parts), default=0)
        height = max((y - top + pixels.shape[0] for _, y, pixels in parts), default=0)
        whole = np.zeros((height, width, 4), np.uint8)
        for x, y, pixels in parts:
            under = whole[y - top :, x - left :][: pixels.shape[0], : pixels.shape[1]]
            np.copyto(under, pixels, where=pixels[..., 3:] > under[..., 3:])
        return glyph_of(
            whole.repeat(self.scale, 0).repeat(self.scale, 1), left * self.scale, top * self.scale
        )

    def step(self, cluster: str, following: str) -> int:
        kerning = self._font.kernings.get((ord(cluster[-1]), ord(following[0])), 0)
        return self.width(cluster) + kerning * self.scale

    def width(self, cluster: str) -> int:
        return sum(char.advance for char in self._chars(cluster)) * self.scale

    def _chars(self, cluster: str) -> list[BitmapChar]:
        """From left to right. Nothing joins them: the format has no shaping."""
        return [
            self._font.chars.get(ord(part)) or (self._space if part.isspace() else self._missing)
            for part in (cluster[::-1] if is_right_to_left(cluster) else cluster)
        ]
