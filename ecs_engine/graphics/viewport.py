"""Where a game's screen lies in a window."""

import math
from typing import NamedTuple

Size = tuple[int, int]


class Viewport(NamedTuple):
    """A rectangle of the drawable's pixels, from its top left. Around it are black bars."""

    left: int
    top: int
    width: int
    height: int
    scale: float
    """Drawable pixels to a game pixel."""
    game: Size
    density: tuple[float, float]
    """Drawable pixels to a unit of the window, in which the mouse moves: 2 on most HiDPI displays."""

    @staticmethod
    def fit(window: Size, drawable: Size, game: Size, pixel_perfect: bool = False) -> "Viewport":
        """Centre the game at the largest scale that fits: if `pixel_perfect`, a whole one from 1 up."""
        # A minimised window has no size.
        across, down = max(drawable[0], 1), max(drawable[1], 1)
        scale = min(across / game[0], down / game[1])
        if pixel_perfect and scale >= 1:
            scale = math.floor(scale)
        width, height = max(round(game[0] * scale), 1), max(round(game[1] * scale), 1)
        density = across / max(window[0], 1), down / max(window[1], 1)
        return Viewport((across - width) // 2, (down - height) // 2, width, height, scale, game, density)

    def to_screen(self, x: float, y: float) -> tuple[float, float]:
        """Turn a mouse position in the window into game pixels from the lower left."""
        across = (x * self.density[0] - self.left) * self.game[0] / self.width
        down = (y * self.density[1] - self.top) * self.game[1] / self.height
        return across, self.game[1] - down
