"""How much one map may ask for. A few bytes of a damaged file could otherwise claim all memory."""

from dataclasses import dataclass

from ecs_engine.core.errors import AssetError

# Cells of one layer: 4096 x 4096, which is 64 MiB of gids.
MAX_LAYER_CELLS = 2**24
# Cells of all layers, counting the empty ones of a chunk that has any tile: 256 MiB of gids.
MAX_MAP_CELLS = 2**26
# Tiles of all tilesets: four times a 4096 x 4096 image of 16 x 16 tiles.
MAX_TILES = 2**18
# Pixels of all images: 1 GiB once decoded.
MAX_MAP_PIXELS = 2**28
# Points and properties, counted again for each object or layer that inherits them.
MAX_PARTS = 2**22
# Levels of elements, groups or properties inside one another, well within Python's recursion limit.
MAX_DEPTH = 64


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
