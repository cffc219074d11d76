"""Faces made from others: bold, italic and icons."""

import numpy as np

from ecs_engine.graphics.fonts.face import Face, Glyph, glyph_of
from ecs_engine.loaders.sheet import Pixels
from ecs_engine.tables import Array

SLANT = 0.25
"""Pixels across for each pixel up, which is 14 degrees."""


class EmphasizedFace:
    """Any face, thickened or slanted."""

    def __init__(self, face: Face, bold: bool, italic: bool) -> None:
        self._face, self._italic = face, italic
        self.line_height, self.baseline, self.stroke = face.line_height, face.baseline, face.stroke
        self.scale, self.smooth = face.scale, face.smooth
        self._weight = bold * (max(face.stroke * 2 // 3, 1) if face.smooth else face.scale)

    def glyph(self, cluster: str) -> Glyph:
        glyph = self._face.glyph(cluster)
        if not glyph.mask.size:
            return glyph
        alpha = glyph.mask[..., None] / 255
        colors = np.full(3, 255) if glyph.colors is None else glyph.colors
        picture = np.pad(np.dstack([colors * alpha, glyph.mask]), ((0, 0), (0, 2 * self._weight), (0, 0)))
        picture = self._thickened(picture)
        picture, shift = self._slanted(picture, glyph.top) if self._italic else (picture, 0)
        picture[..., :3] *= 255 / np.maximum(picture[..., 3:], 1e-9)
        return glyph_of(picture.round().astype(np.uint8), glyph.left + shift, glyph.top)

    def step(self, cluster: str, following: str) -> int:
        return self._face.step(cluster, following) + self._weight

    def width(self, cluster: str) -> int:
        return self._face.width(cluster) + self._weight

    def _thickened(self, picture: Array) -> Array:
        """Smear a premultiplied picture to the right. Pixel art keeps its narrowest gaps, or w would be u."""
        smeared: Array = np.max([np.roll(picture, shift, 1) for shift in range(self._weight + 1)], axis=0)
        if self.smooth:
            return smeared
        return np.where(np.roll(picture[..., 3:], -self._weight, 1) > 0, picture, smeared)

    def _slanted(self, picture: Array, top: int) -> tuple[Array, int]:
        """Lean a premultiplied picture about the middle of a small letter. Pixel art moves by its pixels."""
        height, width, _ = picture.shape
        above = (self.baseline - 1 - top - np.arange(height)) // self.scale
        shifts = (above - self.baseline // self.scale // 3) * SLANT
        shifts = (shifts if self.smooth else np.floor(shifts)) * self.scale
        whole = np.floor(shifts).astype(int)
        rest, least = (shifts - whole)[:, None, None], int(whole.min())
        slanted = np.zeros((height, width + whole.max() - least + 1, 4))
        rows, columns = np.arange(height)[:, None], (whole - least)[:, None] + np.arange(width)
        slanted[rows, columns] = picture * (1 - rest)
        slanted[rows, columns + 1] += picture * rest
        return slanted, least


class IconFace:
    """One picture for any cluster, enlarged `scale` times and centred on the capitals of `face`."""

    def __init__(self, face: Face, pixels: Pixels, scale: int) -> None:
        self.line_height, self.baseline, self.stroke = face.line_height, face.baseline, face.stroke
        self.scale, self.smooth = scale, face.smooth
        self._pixels = pixels
        self.height, self._width = len(pixels) * scale, int(pixels.shape[1]) * scale
        self.top = (face.baseline * 2 // 3 // scale - pixels.shape[0] // 2) * scale

    def glyph(self, cluster: str) -> Glyph:
        return glyph_of(self._pixels.repeat(self.scale, 0).repeat(self.scale, 1), 0, self.top)

    def step(self, cluster: str, following: str) -> int:
        return self._width + self.scale

    def width(self, cluster: str) -> int:
        return self._width
