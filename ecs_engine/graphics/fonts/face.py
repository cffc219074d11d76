"""What layout and drawing need to know of a font at one size."""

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


class Face(Protocol):
    """A cluster is what is drawn as one picture: a letter with its marks, or a word of a joined script."""

    line_height: int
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


def thickened(glyph: Glyph, radius: int) -> Glyph:
    """The glyph grown on all sides, to lie under it as an outline."""
    mask = np.pad(glyph.mask, radius)
    for axis in (0, 1):
        mask = np.max([np.roll(mask, shift, axis) for shift in range(-radius, radius + 1)], axis=0)
    return Glyph(mask, glyph.left - radius, glyph.top - radius)
