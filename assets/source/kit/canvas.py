"""A grid of palette indices. Shapes are boolean masks, combined with `&`, `|` and `~` and then painted."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ecs_engine.assets.source.kit.noise import Field, Point
from ecs_engine.assets.source.kit.palette import BY_LETTER, Ink

Mask = NDArray[np.bool_]

SCREEN = 480, 270
_RGBA = np.array([[*ink.rgb.to_bytes(3), 255 if ink else 0] for ink in Ink], dtype=np.uint8)
_SHADES = np.array([ink.shade for ink in Ink], dtype=np.uint8)
_BAYER = (np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]]) + 0.5) / 16


def shifted(mask: Mask, right: int, down: int) -> Mask:
    margin = max(abs(right), abs(down))
    top, left = margin - down, margin - right
    return np.pad(mask, margin)[top : top + mask.shape[0], left : left + mask.shape[1]]


def grown(mask: Mask) -> Mask:
    return mask | shifted(mask, 1, 0) | shifted(mask, -1, 0) | shifted(mask, 0, 1) | shifted(mask, 0, -1)


class Canvas:
    """Pixels from the top left; `x` and `y` hold each pixel's centre, `column` and `row` its index."""

    def __init__(self, width: int, height: int, ink: Ink = Ink.CLEAR) -> None:
        self.width, self.height = width, height
        self.pixels = np.full((height, width), ink, dtype=np.uint8)
        self.row, self.column = np.indices((height, width))
        self.x: Field = np.add(self.column, 0.5, dtype=np.float64)
        self.y: Field = np.add(self.row, 0.5, dtype=np.float64)

    @staticmethod
    def of(pixels: NDArray[np.uint8]) -> Canvas:
        canvas = Canvas(pixels.shape[1], pixels.shape[0])
        canvas.pixels[:] = pixels
        return canvas

    @staticmethod
    def parse(drawing: str) -> Canvas:
        """A picture typed as rows of the palette's letters, parted by white space."""
        return Canvas.of(
            np.array([[BY_LETTER[letter] for letter in row] for row in drawing.split()], np.uint8)
        )

    @property
    def painted(self) -> Mask:
        return self.pixels > 0

    def where(self, ink: Ink) -> Mask:
        return np.equal(self.pixels, ink.value)

    def rect(self, left: float, top: float, width: float, height: float) -> Mask:
        return (self.x >= left) & (self.x < left + width) & (self.y >= top) & (self.y < top + height)

    def oval(self, x: float, y: float, across: float, down: float | None = None) -> Mask:
        return ((self.x - x) / across) ** 2 + ((self.y - y) / (down or across)) ** 2 <= 1

    def stroke(self, radius: float, *points: Point) -> Mask:
        """A line with round ends through the points."""
        mask = np.zeros_like(self.painted)
        for (ax, ay), (bx, by) in pairwise(points):
            dx, dy, x, y = bx - ax, by - ay, self.x - ax, self.y - ay
            along = np.clip((x * dx + y * dy) / (dx * dx + dy * dy or 1), 0, 1)
            mask |= (x - along * dx) ** 2 + (y - along * dy) ** 2 <= radius * radius
        return mask

    def polygon(self, *points: Point) -> Mask:
        mask = np.zeros_like(self.painted)
        for (ax, ay), (bx, by) in pairwise([*points, points[0]]):
            if ay != by:
                mask ^= ((ay > self.y) != (by > self.y)) & (
                    self.x < ax + (self.y - ay) * (bx - ax) / (by - ay)
                )
        return mask

    def fill(self, mask: Mask, ink: Ink) -> None:
        self.pixels[mask] = ink

    def box(self, left: float, top: float, width: float, height: float, ink: Ink) -> None:
        self.fill(self.rect(left, top, width, height), ink)

    def darken(self, mask: Mask) -> None:
        self.pixels[mask] = _SHADES[self.pixels[mask]]

    def solid(
        self, mask: Mask, ink: Ink, depth: int = 1, *, shiny: bool = True, edge: Ink | None = None
    ) -> None:
        """Paint a form lit from the upper left; `edge` parts it from what is already painted behind it."""
        if edge is not None:
            self.fill(grown(mask) & self.painted, edge)
        self.fill(mask, ink)
        if shiny:
            self.fill(mask & ~shifted(mask, 0, 1), ink.light)
        self.fill(mask & ~shifted(mask, -depth, -depth), ink.shade)

    def ball(
        self, x: float, y: float, across: float, down: float, ink: Ink, within: Mask | None = None
    ) -> None:
        """Paint a rounded form with a crescent of shadow and a patch of light."""
        mask = self.oval(x, y, across, down) & (True if within is None else within)
        self.fill(mask, ink.shade)
        self.fill(mask & self.oval(x - across * 0.15, y - down * 0.25, across, down), ink)
        self.fill(mask & self.oval(x - across * 0.3, y - down * 0.5, across * 0.42, down * 0.3), ink.light)

    def gradient(
        self, level: Field, inks: Sequence[Ink], blend: float = 1, within: Mask | None = None
    ) -> None:
        """Run through the inks as `level` goes from 0 to 1, dithering the share `blend` of each band."""
        position = level * (len(inks) - 1) + 0.5 + blend * (_BAYER[self.row % 4, self.column % 4] - 0.5)
        bands = np.array(inks, np.uint8)[np.clip(position, 0, len(inks) - 1).astype(int)]
        np.copyto(self.pixels, bands, where=True if within is None else within)

    def stamp(self, picture: Canvas | str, left: float, top: float, *, wrap: bool = False) -> None:
        """Lay a picture on top. What overhangs is cut off, or with `wrap` comes in at the far side."""
        source = Canvas.parse(picture) if isinstance(picture, str) else picture
        rows, columns = np.nonzero(source.pixels)
        inks = source.pixels[rows, columns]
        rows, columns = rows + int(np.floor(top + 0.5)), columns + int(np.floor(left + 0.5))
        if wrap:
            rows, columns = rows % self.height, columns % self.width
        inside = (rows >= 0) & (rows < self.height) & (columns >= 0) & (columns < self.width)
        self.pixels[rows[inside], columns[inside]] = inks[inside]

    def stamp_around(self, picture: Canvas, left: float, top: float) -> None:
        """Stamp on a strip that repeats sideways only."""
        for lap in (-self.width, 0, self.width):
            self.stamp(picture, left + lap, top)

    def outlined(self, ink: Ink = Ink.BLACK) -> Canvas:
        result = Canvas.of(self.pixels)
        result.fill(grown(self.painted) & ~self.painted, ink)
        return result

    def mirrored(self) -> Canvas:
        return Canvas.of(self.pixels[:, ::-1])

    def turned(self, quarters: int) -> Canvas:
        """Turned counter-clockwise."""
        return Canvas.of(np.rot90(self.pixels, quarters))

    def rgba(self) -> NDArray[np.uint8]:
        return _RGBA[self.pixels]


def sprite(drawing: str, outline: Ink = Ink.BLACK) -> Canvas:
    """A typed picture with an outline added around it."""
    return Canvas.of(np.pad(Canvas.parse(drawing).pixels, 1)).outlined(outline)


def contact_sheet(cells: Sequence[Canvas], columns: int) -> Canvas:
    width, height = cells[0].width, cells[0].height
    columns = min(columns, len(cells))
    page = Canvas(columns * width, -(-len(cells) // columns) * height)
    for index, cell in enumerate(cells):
        page.stamp(cell, index % columns * width, index // columns * height)
    return page
