"""Packs rectangles into the pages of an atlas."""

from math import ceil
from typing import NamedTuple

from ecs_engine.graphics.viewport import Size

SMALLEST_PAGE = 512
USUAL_LARGEST_PAGE = 4096
"""Texels a side. Past this area the atlas gains pages, each of 64 MB."""


class Slot(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    page: int
    transposed: bool = False
    """Whether the picture's rows run down the page."""
    stamp: int = 0
    """Of the picture that lies there."""

    @property
    def words(self) -> tuple[int, int, int, int]:
        """As the shaders read it."""
        return self.left | self.top << 16, self.width | self.height << 16, self.page, self.transposed


class Shelves:
    """Hands out rectangles, row by row, from as many pages as it takes."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height, self.pages = width, height, 1
        self.bottom = 0
        self._free: list[Slot] = []

    def take(self, width: int, height: int) -> Slot:
        fitting = [free for free in self._free if width <= free.width and height <= free.height]
        shelf = min(fitting, key=lambda free: free.height, default=None)
        room_below = self.bottom + height <= self.height
        if shelf is None or (shelf.height > 2 * height and room_below):
            if not room_below:
                self.pages, self.bottom = self.pages + 1, 0
            shelf = Slot(0, self.bottom, self.width, height, self.pages - 1)
            self.bottom += height
        else:
            self._free.remove(shelf)
        self._free.append(shelf._replace(left=shelf.left + width, width=shelf.width - width))
        return shelf._replace(width=width, height=height)


def pack(sizes: list[Size], largest: int) -> tuple[Shelves, list[Slot]]:
    """Pages for these sizes, tallest first, with no side above `largest`. Returns a slot for each."""
    # Twice the area in use leaves room, so that one more picture seldom means packing again.
    area = max(2 * sum(width * height for width, height in sizes), SMALLEST_PAGE**2)
    width = max([min(ceil(area**0.5), USUAL_LARGEST_PAGE, largest), *(size[0] for size in sizes)])
    shelves = Shelves(
        width, max([min(USUAL_LARGEST_PAGE**2 // width, largest), *(size[1] for size in sizes)])
    )
    slots = [shelves.take(*size) for size in sizes]
    if shelves.pages == 1:
        shelves.height = min(max(ceil(area / width), shelves.bottom * 5 // 4), shelves.height)
    return shelves, slots
