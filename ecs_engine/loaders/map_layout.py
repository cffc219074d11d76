"""Where the levels of a world lie."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ecs_engine.core.errors import AssetError, did_you_mean
from ecs_engine.loaders.tile_grid import Floats

MAX_LEVELS = 2**16
"""In one world or project: a square of 256 by 256 levels."""


class PlacedMap(NamedTuple):
    """A level of a world. +y is up, so what the editor shows at (x, y) is at (x, -y)."""

    name: str
    """The name that `TileMap` takes."""
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top, as `Camera.bounds` takes them."""
    depth: int = 0


@dataclass(frozen=True, eq=False)
class MapLayout:
    """The levels of a Tiled or LDtk world, in the file's order."""

    name: str
    levels: tuple[PlacedMap, ...] = field(repr=False)
    _held: object = field(default=None, repr=False)
    """What the reader wants kept for as long as the levels may be loaded."""

    def level(self, name: str) -> PlacedMap:
        """The first level with this name, with or without its folder or project in front."""
        for level in self.levels:
            if level.name == name or level.name.endswith((f"/{name}", f"#{name}")):
                return level
        known = [level.name.replace("#", "/").rpartition("/")[2] for level in self.levels]
        raise AssetError(f"{self.name} has no level {name!r}.{did_you_mean(name, known)}")

    def level_at(self, point: Sequence[float], depth: int = 0) -> PlacedMap | None:
        """The last level that holds a point. A level includes its left and bottom edges."""
        left, bottom, right, top, depths = self._columns
        x, y = point[0], point[1]
        found = np.flatnonzero((left <= x) & (x < right) & (bottom <= y) & (y < top) & (depths == depth))
        return self.levels[found[-1]] if len(found) else None

    def levels_in(self, area: Sequence[float], depth: int = 0) -> list[PlacedMap]:
        """The levels that overlap a rectangle of left, bottom, right and top."""
        left, bottom, right, top, depths = self._columns
        meets = (left < area[2]) & (right > area[0]) & (bottom < area[3]) & (top > area[1])
        return [self.levels[index] for index in np.flatnonzero(meets & (depths == depth))]

    @cached_property
    def _columns(self) -> Floats:
        rows = [(*level.bounds, level.depth) for level in self.levels]
        return np.array(rows, np.float64).reshape(-1, 5).T.copy()
