"""Packs glyphs into textures as they are first needed."""

from typing import NamedTuple

import numpy as np

from ecs_engine.graphics.batches import Texture
from ecs_engine.graphics.fonts.face import Face, thickened

PAGE_SIZE = 256
"""Texels. A new glyph sends its whole page to the renderer again, so pages are small."""

MARGIN = 1
"""Clear texels around each glyph, into which a filtered edge can fade."""


class PackedGlyph(NamedTuple):
    """A glyph's box from the pen, with y down, and where that box lies in the atlas."""

    left: int
    top: int
    width: int
    height: int
    page: int
    source: int
    """As in `pool.Picture`."""


class Atlas(dict[tuple[Face, str, int | None], PackedGlyph]):
    """Index it by a face, a cluster and the pixels of outline to grow its silhouette by, or None for the
    glyph in its own colours. A space has no width.

    It only grows. Its owner replaces it when it has grown too much.
    """

    def __init__(self) -> None:
        self.pages: list[Texture] = []
        self._x = self._y = self._shelf_height = 0

    def __missing__(self, key: tuple[Face, str, int | None]) -> PackedGlyph:
        self[key] = self._add(*key)
        return self[key]

    def _add(self, face: Face, cluster: str, outline: int | None) -> PackedGlyph:
        glyph = face.glyph(cluster)
        if not glyph.mask.size:
            return PackedGlyph(0, 0, 0, 0, 0, 0)
        if outline is not None:
            glyph = thickened(glyph, outline)
        elif glyph.colors is None:
            return self[face, cluster, 0]
        mask = np.pad(glyph.mask, MARGIN)
        height, width = mask.shape
        x, y = self._claim(width, height)
        page = self.pages[-1]
        page.pixels[y : y + height, x : x + width, 3] = mask
        if glyph.colors is not None:
            page.pixels[y + MARGIN : y + height - MARGIN, x + MARGIN : x + width - MARGIN, :3] = glyph.colors
        page.update(page.pixels)
        source = x | y << 16 | width << 32 | height << 48
        return PackedGlyph(
            glyph.left - MARGIN, glyph.top - MARGIN, width, height, len(self.pages) - 1, source
        )

    def _claim(self, width: int, height: int) -> tuple[int, int]:
        page_height, page_width = self.pages[-1].pixels.shape[:2] if self.pages else (0, 0)
        if self._x + width > page_width:
            self._x, self._y, self._shelf_height = 0, self._y + self._shelf_height, 0
        if width > page_width or self._y + height > page_height:
            shape = max(PAGE_SIZE, height), max(PAGE_SIZE, width), 4
            self.pages.append(Texture(np.full(shape, (255, 255, 255, 0), np.uint8)))
            self._x = self._y = self._shelf_height = 0
        place = self._x, self._y
        self._x += width
        self._shelf_height = max(self._shelf_height, height)
        return place
