"""Turns a theme's pictures and words into marks: quads in a plain array, which are cheap to move and clip."""

from collections.abc import Sequence
from itertools import pairwise, product
from typing import Any

import numpy as np

from ecs_engine.components.color import pack_color
from ecs_engine.components.widgets import Words
from ecs_engine.core.world import World
from ecs_engine.graphics.batches import SOLID, Mode, Quads, Texture
from ecs_engine.graphics.fonts.atlas import PAGE_SIZE, Atlas
from ecs_engine.systems.render.glyph_runs import glyph_run, tints
from ecs_engine.tables import Array
from ecs_engine.ui.node import Area
from ecs_engine.ui.skin import Part, Skin
from ecs_engine.ui.text import typeset

EDGES, TEXELS, COLOR, TEXTURE, MODE, LENGTH = slice(0, 4), slice(4, 8), slice(8, 12), 12, 13, 14
"""A mark's columns. Edges and texels are left, top, right and bottom, with y down."""

SMALL = 8192
"""Pixels. A nine-slice up to this area is put together once, since one quad draws faster than nine."""

Slice = tuple[int, int, int, int]
"""Along one axis: where it begins and ends in pixels, and then in texels."""

NO_MARKS = np.zeros((0, LENGTH))
_WHITE = 255, 255, 255, 255


class Brush:
    def __init__(self, world: World, skin: Skin, density: int) -> None:
        self._world, self.skin, self.density = world, skin, density
        self.atlas = Atlas()
        self._textures: dict[Texture, int] = {}
        self._small: dict[tuple[Part, int, int], Part] = {}

    @property
    def weight(self) -> float:
        """What it holds on to, in pages of glyphs. It only grows."""
        return len(self.atlas.pages) + len(self._small) * SMALL / PAGE_SIZE**2

    def fill(self, area: Area, color: tuple[int, ...]) -> Array:
        edges = area.left, area.top, area.right, area.bottom
        return np.array(
            [(*edges, 0, 0, 1, 1, *pack_color(color).to_bytes(4, "little"), self._number(SOLID), 0)], float
        )

    def picture(self, part: Part, area: Area) -> Array:
        """Stretch a picture over an area, but for its borders."""
        if part.borders and 0 < area.width * area.height <= SMALL:
            part = self._stretched(part, area.width, area.height)
        across, down = self._slices(part, area)
        texture, alpha = self._number(part.texture), part.texture.pixels[..., 3]
        marks = [
            (x0, y0, x1, y1, u0, v0, u1, v1, *_WHITE, texture, 0)
            for (y0, y1, v0, v1), (x0, x1, u0, u1) in product(down, across)
            if part.borders is None or alpha[v0:v1, u0:u1].any()
        ]
        return np.array(marks, float).reshape(-1, LENGTH)

    def icon(self, part: Part, area: Area) -> Array:
        """A picture at its own size, in the middle of an area."""
        return self.picture(part, area.centered(part.width, part.height))

    def words(
        self,
        words: Words,
        area: Area,
        across: float = 0,
        color: tuple[int, ...] | None = None,
        **settings: Any,
    ) -> Array:
        """Words half-way down an area, and `across` its spare width."""
        theme = self.skin.theme
        text = self.skin.text(words, shadow=theme.shadow, **settings)
        face, block = typeset(self._world, text, across)
        pictures, inks = glyph_run(self._world, self.atlas, text, face, block, -1, self.density)
        left, top = area.left + int((area.width - block.width) * across), area.centered(0, block.height).top
        marks = np.empty((len(inks), LENGTH))
        marks[:, 0], marks[:, 2] = left + pictures["left"], left + pictures["right"]
        marks[:, 1], marks[:, 3] = top - pictures["top"], top - pictures["bottom"]
        marks[:, TEXELS] = pictures["source"].copy().view(np.uint16).reshape(-1, 4)
        marks[:, 6:8] += marks[:, 4:6]
        colors = tints(inks, pack_color(color or theme.color), 0, pack_color(theme.shadow or _WHITE))
        marks[:, COLOR] = colors.astype(np.uint32).view(np.uint8).reshape(-1, 4)
        marks[:, TEXTURE] = np.array([*map(self._number, self.atlas.pages)])[pictures["texture"]]
        marks[:, MODE] = Mode.SMOOTH if face.smooth else 0
        return marks

    def batch(self, marks: Array) -> Quads:
        """Marks as quads to draw, with y up from the same origin."""
        used, texture = np.unique(marks[:, TEXTURE].astype(int), return_inverse=True)
        textures, source = list(self._textures), marks[:, TEXELS].copy()
        source[:, 2:] -= source[:, :2]
        return Quads(
            [textures[number] for number in used],
            np.zeros((len(marks), 2)),
            source,
            rect=marks[:, [0, 3, 2, 1]] * (1, -1, 1, -1),
            texture=texture,
            tint=np.rint(marks[:, COLOR]).astype(np.uint8).view(np.uint32)[:, 0],
            mode=marks[:, MODE],
        )

    def _slices(self, part: Part, area: Area) -> tuple[list[Slice], list[Slice]]:
        height, width, _ = part.texture.pixels.shape
        left, top, right, bottom = part.borders or (0, 0, 0, 0)
        across = _slices(area.left, area.width, width, left, right, self.skin.scale)
        return across, _slices(area.top, area.height, height, top, bottom, self.skin.scale)

    def _stretched(self, part: Part, width: int, height: int) -> Part:
        if (part, width, height) not in self._small:
            columns, rows = (
                [
                    first + (2 * at + 1) * (last - first) // (2 * (high - low))
                    for low, high, first, last in slices
                    for at in range(high - low)
                ]
                for slices in self._slices(part, Area(0, 0, width, height))
            )
            texture = Texture(part.texture.pixels[np.ix_(rows, columns)])
            self._small[part, width, height] = Part(texture, width, height, None)
        return self._small[part, width, height]

    def _number(self, texture: Texture) -> int:
        return self._textures.setdefault(texture, len(self._textures))


def joined(marks: Sequence[Array]) -> Array:
    return np.concatenate([NO_MARKS, *marks])


def moved(marks: Array, x: float, y: float) -> Array:
    marks = marks.copy()
    marks[:, EDGES] += x, y, x, y
    return marks


def clipped(marks: Array, area: Area) -> Array:
    """What lies inside an area. A texel that is cut is kept whole."""
    edges = marks[:, EDGES].clip([area.left, area.top] * 2, [area.right, area.bottom] * 2)
    kept = (edges[:, :2] < edges[:, 2:]).all(axis=1)
    marks, edges = marks[kept], edges[kept]
    density = (marks[:, 6:8] - marks[:, 4:6]) / (marks[:, 2:4] - marks[:, 0:2])
    cut = np.floor(abs(edges - marks[:, EDGES]) * np.tile(density, 2) + 1e-6)
    marks[:, TEXELS] += cut * (1, 1, -1, -1)
    marks[:, EDGES] = edges
    return marks


def _slices(start: int, length: int, texels: int, before: int, after: int, scale: int) -> list[Slice]:
    """Cut a picture along one axis. Borders that do not fit are cut."""
    if (before + after) * scale > length:
        room = length // scale
        before, after = (kept := room * before // (before + after)), room - kept
    pixels = start, start + before * scale, start + length - after * scale, start + length
    cuts = pairwise((0, before, texels - after, texels))
    return [
        (low, high, min(first, last - 1) if last else 0, max(last, 1))
        for (low, high), (first, last) in zip(pairwise(pixels), cuts, strict=True)
        if low < high
    ]
