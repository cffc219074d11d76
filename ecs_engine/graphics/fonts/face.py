"""What layout and drawing need to know of a font at one size."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.uint8]
"""Coverage from 0 to 255, top row first."""


class Glyph(NamedTuple):
    """A picture, and its place from the pen, which stands at the top of the line. y is down."""

    mask: Mask
    left: int
    top: int
    colors: NDArray[np.uint8] | None = None
    """RGB for each pixel of the mask, unless all are white."""


class Face(Hashable, Protocol):
    """A cluster is what is drawn as one picture: a letter with its marks, or a word of a joined script."""

    line_height: int
    baseline: int
    """Pixels from the top of a line."""
    scale: int
    """How many times its pixels are enlarged."""
    smooth: bool
    """Whether it is drawn filtered, as pixel art is not."""
    stroke: int
    """Pixels: how thick an outline is, and how far a shadow falls."""

    def glyph(self, cluster: str) -> Glyph: ...

    def step(self, cluster: str, following: str) -> int:
        """How far the pen moves between two clusters, kerning included."""

    def width(self, cluster: str) -> int:
        """How far a cluster reaches when it ends a line."""


def trimmed(mask: Mask, left: int, top: int) -> Glyph:
    """A glyph without the empty rows and columns around its picture."""
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    if not len(rows):
        return Glyph(mask[:0, :0], 0, 0)
    picture = mask[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy()
    return Glyph(picture, left + int(columns[0]), top + int(rows[0]))


def glyph_of(pixels: NDArray[np.uint8], left: int, top: int) -> Glyph:
    """A trimmed glyph from an RGBA picture."""
    glyph = trimmed(pixels[..., 3], 0, 0)
    height, width = glyph.mask.shape
    colors = pixels[glyph.top : glyph.top + height, glyph.left : glyph.left + width, :3]
    is_white = (colors[glyph.mask > 0] == 255).all()
    return Glyph(glyph.mask, left + glyph.left, top + glyph.top, None if is_white else colors)


def hollow_box(size: int, stroke: int, baseline: int) -> Glyph:
    """What stands for a character that a font lacks."""
    hole: Mask = np.zeros((max(size * 3 // 5, 1), max(size * 2 // 5, 1)), np.uint8)
    box = np.pad(hole, stroke, constant_values=255)
    return Glyph(box, stroke, baseline - len(box))


def thickened(glyph: Glyph, radius: int) -> Glyph:
    """The glyph in white, grown on all sides, to lie under it as an outline."""
    mask = np.pad(glyph.mask, radius)
    for axis in (0, 1):
        mask = np.max([np.roll(mask, shift, axis) for shift in range(-radius, radius + 1)], axis=0)
    return Glyph(mask, glyph.left - radius, glyph.top - radius)
