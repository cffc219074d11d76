"""Meshes as colour and depth. A camera that pans only slides them, so they are kept in tiles."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from ecs_engine.graphics.batches import DEPTH_TOLERANCE, TIE_BREAK, UNTINTED, Mesh
from ecs_engine.graphics.software.sampling import Box, masked, surface_of, tint_surface
from ecs_engine.graphics.viewport import Size
from ecs_engine.tables import Array

TILE = 128
"""Pixels a side: small enough that painting a new column of them does not drop a frame."""

MOST_TILES = 512

OVERLAP = 1e-4
"""Of a triangle's height. Neighbours overlap by this, so that rounding leaves no pixel to neither."""


class Tile(NamedTuple):
    colors: Array
    depth: Array


class Projection:
    """One mesh as seen from one direction at one zoom, with y down. `pictures` are its textures' colours."""

    def __init__(self, mesh: Mesh, linear: Array, pictures: list[Array]) -> None:
        self.linear = linear
        points = mesh.vertices["point"] @ linear.T * (1, -1, 1) + (TIE_BREAK, -TIE_BREAK, 0)
        flat = np.concatenate([points[..., :2], np.ones((len(points), 3, 1))], axis=2)
        shown = abs(np.linalg.det(flat)) > OVERLAP
        vertices, points = mesh.vertices[shown], points[shown]
        shares = np.linalg.inv(flat[shown])
        values = np.concatenate([points[..., 2:], vertices["texel"]], axis=2)
        # For each triangle, as linear functions of x and y: its three corners' shares, depth, and the texel.
        self._planes = np.concatenate([shares, shares @ values], axis=2).transpose(0, 2, 1)
        self._low, self._high = np.floor(points[..., :2].min(axis=1)), np.ceil(points[..., :2].max(axis=1))
        self._looks = list(
            zip(vertices["texture"][:, 0].tolist(), vertices["tint"][:, 0].tolist(), strict=True)
        )
        self._pictures = {
            (texture, tint): _finish(pictures[texture], tint) for texture, tint in set(self._looks)
        }
        self._tiles: dict[tuple[int, int], Tile | None] = {}

    def parts(self, left: int, top: int, size: Size) -> Iterator[tuple[Box, Tile]]:
        """What lies on a target when the mesh's origin is at (left, top) of it."""
        columns = range(-left // TILE, (size[0] - left - 1) // TILE + 1)
        rows = range(-top // TILE, (size[1] - top - 1) // TILE + 1)
        if len(self._tiles) > MOST_TILES + len(columns) * len(rows):
            self._tiles.clear()
        for column, row in product(columns, rows):
            if (column, row) not in self._tiles:
                self._tiles[column, row] = self._paint(column * TILE, row * TILE)
            if (tile := self._tiles[column, row]) is not None:
                x, y = left + column * TILE, top + row * TILE
                box = Box(max(x, 0), max(y, 0), min(x + TILE, size[0]), min(y + TILE, size[1]))
                inside = Box(box.left - x, box.top - y, box.right - x, box.bottom - y).slices
                yield box, Tile(tile.colors[inside], tile.depth[inside])

    def _paint(self, x: int, y: int) -> Tile | None:
        low, high = np.maximum(self._low, (x, y)), np.minimum(self._high, (x + TILE, y + TILE))
        near = np.flatnonzero((low < high).all(axis=1)).tolist()
        if not near:
            return None
        tile = Tile(np.zeros((TILE, TILE), np.uint32), np.full((TILE, TILE), np.inf, np.float32))
        for triangle in near:
            box = Box(*map(int, (*low[triangle], *high[triangle])))
            first, second, third, depth, across, down = (
                box.plane(*plane) for plane in self._planes[triangle].tolist()
            )
            index = Box(box.left - x, box.top - y, box.right - x, box.bottom - y).slices
            shown = np.minimum(np.minimum(first, second), third) >= -OVERLAP
            shown = shown & (depth <= tile.depth[index] + DEPTH_TOLERANCE)
            if shown.any():
                picture = self._pictures[self._looks[triangle]]
                height, width = picture.shape
                colors = picture[
                    np.floor(down).astype(np.int32) % height, np.floor(across).astype(np.int32) % width
                ]
                shown &= colors != 0
                np.copyto(tile.colors[index], colors, where=shown)
                np.minimum(tile.depth[index], depth, out=tile.depth[index], where=shown)
        return tile


def _finish(picture: Array, tint: int) -> Array:
    picture = masked(picture)
    if tint != UNTINTED:
        tint_surface(surface_of(picture), tint)
    return picture
