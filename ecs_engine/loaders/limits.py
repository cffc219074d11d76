"""How large an art file or a map may be. Each limit is checked before the memory is spent."""

from dataclasses import dataclass

from ecs_engine.core.errors import AssetError

MAX_FILE_BYTES = 512 * 2**20
"""A file is read whole, and no art or sound for a 2D game comes near this."""

MAX_IMAGE_SIDE = 16_384
"""Pixels. The largest texture that desktop graphics cards commonly take."""

MAX_PIXELS = 8192 * 8192
"""In one image, and in all the pages or frames of one sheet together: 256 MiB as RGBA."""

MAX_FRAMES = 65_536
"""In one sheet or one clip: a 256 by 256 grid, and more than an Aseprite file can hold."""

MAX_ENTRIES = 2**20
"""Markers on all frames, or positions in all clips, of one sheet: a few bytes of file can ask for many."""

MAX_LAYER_PIXELS = 8 * MAX_PIXELS
"""In all the visible cels of an Aseprite file. Linked cels cost a few bytes each but are all painted."""

MAX_DEPTH = 64
"""Groups, elements or properties inside one another, well within Python's recursion limit."""

MAX_REPEAT = 65_535
"""Times that a clip plays, short of for ever. It is Aseprite's limit."""

MIN_DURATION, MAX_DURATION = 0.0001, 100_000
"""Seconds that a frame shows. Outside them a player's sums of time would lose whole frames."""

MAX_LAYER_CELLS = 2**24
"""In one layer of a map: 4096 x 4096, which is 64 MiB of gids."""

MAX_MAP_CELLS = 2**26
"""In all layers, counting the empty cells of a chunk that has any tile: 256 MiB of gids."""

MAX_TILES = 2**18
"""In all tilesets: four times a 4096 x 4096 image of 16 x 16 tiles."""

MAX_MAP_PIXELS = 2**28
"""In all the images of a map: 1 GiB once decoded."""

MAX_PARTS = 2**22
"""Points and properties in a map, counted again for each object or layer that inherits them."""


@dataclass(slots=True)
class Allowance:
    """A limit that the parts of one map share."""

    limit: int
    unit: str
    spent: int = 0

    def spend(self, amount: int, where: str) -> None:
        """Count `amount` before it is allocated."""
        self.spent += amount
        if self.spent > self.limit:
            raise AssetError(f"{where}: over the limit of {self.limit:,} {self.unit}. Split the map.")


def check_image_size(what: str, width: int, height: int) -> None:
    """Refuse a picture that is empty or too large. `what` names it in the error."""
    if width <= 0 or height <= 0:
        raise AssetError(f"{what} is {width}x{height} pixels, so there is nothing to draw")
    if max(width, height) > MAX_IMAGE_SIDE or width * height > MAX_PIXELS:
        raise AssetError(
            f"{what} is {width}x{height} pixels, but the limit is {MAX_IMAGE_SIDE} a side and "
            f"{MAX_PIXELS:,} in all. Split it or scale it down."
        )


def check_layer_size(cells: int, where: str) -> None:
    """Refuse a layer of a map that has too many cells."""
    if cells > MAX_LAYER_CELLS:
        raise AssetError(
            f"{where}: {cells:,} cells is over the limit of {MAX_LAYER_CELLS:,} a layer. Split the map."
        )


def check_count(name: str, count: int, things: str, limit: int) -> None:
    """Refuse the file `name` if it has more than `limit` of something."""
    if count > limit:
        raise AssetError(f"{name} has {count:,} {things}, but the limit is {limit:,}. Split it into several.")
