"""Reading and changing tiles while the game runs."""

import operator
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ecs_engine.components.tilemap import TileMap
from ecs_engine.core.errors import AssetError
from ecs_engine.core.world import World
from ecs_engine.loaders.tile_grid import Cell, Point
from ecs_engine.loaders.tilemap import CHUNK, Tile, TileLayer, chunk_of
from ecs_engine.tilemap.maps import LiveMap, live_map, map_origin


class Tiles:
    """One tile layer of the map on an entity, indexed by `(column, row)` with rows counted from the top.

    A cell holds a gid, or 0 for no tile. Changes belong to the entity, not to the file, so they are part of
    snapshots and saves. Cells beyond the map's edges start empty, and can be filled.
    """

    def __init__(self, world: World, entity: int, layer: str) -> None:
        self._world, self._entity, self._name = world, entity, layer
        self._find()

    def __repr__(self) -> str:
        return f"<Tiles {self._name!r} of entity {self._entity}>"

    # Without this, a loop would call __getitem__ with 0, 1, 2 and so on.
    __iter__ = None

    def __getitem__(self, cell: Cell) -> int:
        """The gid in a cell, with its flips."""
        live, layer = self._find()
        column, row = cell = _whole(cell)
        chunk = live.chunk(layer, chunk_of(cell))
        gid = 0 if chunk is None else int(chunk[row % CHUNK, column % CHUNK])
        return gid if live.has_tile(gid) else 0

    def __setitem__(self, cell: Cell, tile: int | str) -> None:
        """Put a tile in a cell: a gid, the name of a tile's class, or 0 to empty it."""
        self.paste(cell, [[self._find()[0].file.gid(tile) if isinstance(tile, str) else tile]])

    def tile(self, cell: Cell) -> Tile | None:
        """The tile in a cell, with its class and properties."""
        gid = self[cell]
        return self._find()[0].file.tile(gid) if gid else None

    def paste(self, cell: Cell, gids: ArrayLike) -> None:
        """Write rows of gids, top row first, whose first goes in `cell`."""
        live, layer = self._find()
        block = np.asarray(gids)
        if block.ndim != 2 or block.dtype.kind not in "iu":
            raise ValueError(f"expected rows of whole gids, not {block.dtype} of shape {block.shape}")
        for gid in np.unique(block[block != 0]).tolist():
            live.file.tileset(gid)
        live.paste(layer, _whole(cell), block)
        component = self._world.get(self._entity, TileMap)
        component._edits, component._edits_of = live.edits, component.name

    def cell_at(self, point: Sequence[float]) -> Cell:
        """The cell that holds a world position."""
        left, bottom = self._origin()
        return self._find()[1].grid.cell_at((point[0] - left, point[1] - bottom))

    def center(self, cell: Cell) -> Point:
        """The world position of a cell's middle."""
        left, bottom = self._origin()
        x, y = self._find()[1].grid.center(_whole(cell))
        return x + left, y + bottom

    def _origin(self) -> Point:
        x, y = map_origin(self._world, self._entity)
        right, up = self._find()[1].offset
        return x + right, y + up

    def _find(self) -> tuple[LiveMap, TileLayer]:
        """Look the layer up on every use, to outlive reloads and restores. A held map stays cached."""
        live = self._live = live_map(self._world, self._entity, self._world.get(self._entity, TileMap))
        named = [layer for layer in live.file.tile_layers if layer.path == self._name]
        layer = named[0] if named else live.file.layer(self._name)
        if not isinstance(layer, TileLayer):
            listed = ", ".join(other.path for other in live.file.tile_layers) or "none"
            raise AssetError(f"{live.file.name}: {self._name!r} is not a tile layer; those are: {listed}")
        return live, layer


def _whole(cell: Cell) -> Cell:
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise TypeError(
            f"a cell is a whole (column, row), not {cell!r}. Use cell_at(point) for a position."
        ) from None
