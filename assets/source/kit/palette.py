"""The 32 colours. Shadows lean to violet and highlights to yellow, so any two ramps sit well together."""

from __future__ import annotations

from enum import IntEnum


class Ink(IntEnum):
    """A palette index, with its letter in text drawings, its RGB value and its neighbours in light."""

    letter: str
    rgb: int
    _shade: str
    _light: str

    def __new__(cls, letter: str, rgb: int = 0, shade: str = ".", light: str = ".") -> Ink:
        index = len(cls.__members__)
        ink = int.__new__(cls, index)
        ink._value_ = index
        ink.letter, ink.rgb, ink._shade, ink._light = letter, rgb, shade, light
        return ink

    CLEAR = ".", 0x000000, ".", "."
    BLACK = "k", 0x211A33, "k", "n"
    NIGHT = "n", 0x312C54, "k", "d"
    DUSK = "d", 0x4A4878, "n", "s"
    SLATE = "s", 0x6D749C, "d", "e"
    STEEL = "e", 0x9AA8C4, "s", "m"
    MIST = "m", 0xCDD9E8, "e", "w"
    WHITE = "w", 0xFFFAF0, "m", "w"
    UMBER = "u", 0x4D2D3A, "k", "b"
    BROWN = "b", 0x7A4742, "u", "c"
    CLAY = "c", 0xA8694A, "b", "t"
    TAN = "t", 0xD69B64, "c", "a"
    SAND = "a", 0xF1D09C, "t", "q"
    WINE = "v", 0x8A2A4C, "u", "r"
    RED = "r", 0xD4404C, "v", "l"
    CORAL = "l", 0xEE7052, "r", "h"
    ORANGE = "o", 0xF79A38, "l", "y"
    GOLD = "y", 0xFFD24D, "o", "q"
    CREAM = "q", 0xFFF1B8, "a", "w"
    PINE = "P", 0x214D52, "k", "M"
    MOSS = "M", 0x2E7856, "P", "G"
    GREEN = "G", 0x55AA50, "M", "L"
    LIME = "L", 0xA5D85E, "G", "q"
    NAVY = "N", 0x2C4088, "n", "B"
    BLUE = "B", 0x3C76CC, "N", "S"
    SKY = "S", 0x68B4F0, "B", "I"
    ICE = "I", 0xA8E0F8, "S", "w"
    TEAL = "T", 0x35949A, "P", "i"
    MINT = "i", 0x74CDB8, "T", "I"
    PLUM = "U", 0x58337F, "n", "V"
    VIOLET = "V", 0x9654B4, "U", "p"
    PINK = "p", 0xF088B6, "V", "h"
    PEACH = "h", 0xFFC4A3, "t", "q"

    @property
    def shade(self) -> Ink:
        return BY_LETTER[self._shade]

    @property
    def light(self) -> Ink:
        return BY_LETTER[self._light]


BY_LETTER = {ink.letter: ink for ink in Ink}
