"""The built-in font: capitals 7 pixels tall on lines of 12, enlarged only by whole multiples."""

import unicodedata
from functools import cache, lru_cache

import numpy as np

from ecs_engine.graphics.fonts.drawings import GLYPHS, MARKS_ABOVE, MARKS_BELOW
from ecs_engine.graphics.fonts.face import Glyph, Mask, trimmed

EM = 10
"""The size at which a pixel of the drawings is a pixel of the game."""

LINE_HEIGHT, CAPITAL_TOP, BASELINE = 12, 3, 10
"""Rows from the top of a line. The three above a capital are for its accent."""

SPACE_WIDTH, LETTER_GAP = 2, 1
MISSING = "\N{REPLACEMENT CHARACTER}"
_SAME_SHAPE = str.maketrans({"i": "\N{LATIN SMALL LETTER DOTLESS I}", "Đ": "Ð"})


def scale_for(size: float) -> int:
    return max(int(size / EM + 0.5), 1)


class PixelFace:
    smooth = False

    def __init__(self, scale: int) -> None:
        self.scale = self.stroke = scale
        self.line_height, self.baseline = LINE_HEIGHT * scale, BASELINE * scale

    def glyph(self, cluster: str) -> Glyph:
        return trimmed(_picture(cluster).repeat(self.stroke, 0).repeat(self.stroke, 1), 0, 0)

    def step(self, cluster: str, following: str) -> int:
        return (_width(cluster) + LETTER_GAP) * self.stroke

    def width(self, cluster: str) -> int:
        return _width(cluster) * self.stroke


@lru_cache(maxsize=1024)
def _width(cluster: str) -> int:
    return int(_picture(cluster).shape[1])


@lru_cache(maxsize=1024)
def _picture(cluster: str) -> Mask:
    """A whole line's height of one cluster. Accented letters are put together from their parts."""
    drawn = _drawings()
    if cluster in drawn:
        return drawn[cluster]
    if cluster.isspace():
        return np.zeros((LINE_HEIGHT, SPACE_WIDTH), np.uint8)
    letter, *marks = list(unicodedata.normalize("NFD", cluster))
    if letter != "i" or any(mark in MARKS_ABOVE for mark in marks):
        letter = letter.translate(_SAME_SHAPE)
    if letter not in drawn or not all(mark in MARKS_ABOVE or mark in MARKS_BELOW for mark in marks):
        return np.hstack([np.pad(drawn[MISSING], ((0, 0), (0, LETTER_GAP)))] * _letters(cluster))[
            :, :-LETTER_GAP
        ]
    picture = drawn[letter]
    for mark in marks:
        picture = _marked(picture, mark)
    return picture


def _letters(cluster: str) -> int:
    return max(sum(not unicodedata.category(character).startswith("M") for character in cluster), 1)


def _marked(letter: Mask, mark: str) -> Mask:
    shape = _mask((MARKS_ABOVE.get(mark) or MARKS_BELOW[mark]).split())
    height, width = shape.shape
    picture = np.pad(letter, ((0, 0), (0, max(width - letter.shape[1], 0))))
    top = max(int(np.argmax(letter.any(axis=1))) - 1 - height, 0) if mark in MARKS_ABOVE else BASELINE
    left = (picture.shape[1] - width + 1) // 2
    picture[top : top + height, left : left + width] |= shape
    return picture


@cache
def _drawings() -> dict[str, Mask]:
    pictures = {}
    for block in GLYPHS.strip().split("\n\n"):
        for character, *rows in zip(*(line.split() for line in block.splitlines()), strict=True):
            pictures[character] = np.pad(
                _mask(rows), ((CAPITAL_TOP, LINE_HEIGHT - CAPITAL_TOP - len(rows)), (0, 0))
            )
    return pictures


def _mask(rows: list[str]) -> Mask:
    return np.array([[255 * (cell == "#") for cell in row] for row in rows], np.uint8)
