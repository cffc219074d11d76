"""Where the cells of a tile map lie, in each of Tiled's orientations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Orientation = Literal["orthogonal", "isometric", "staggered", "hexagonal", "oblique"]
RenderOrder = Literal["right-down", "right-up", "left-down", "left-up"]
Cell = tuple[int, int]
Point = tuple[float, float]
Indices = NDArray[np.int64]
Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class TileGrid:
    """The layout of a map's cells.

    A cell is `(column, row)` as Tiled's status bar shows it, so rows count down from the top. Positions are
    pixels, +y up, from the lower left corner of the map's `columns` x `rows` cells.
    """

    orientation: Orientation
    columns: int
    rows: int
    tile_width: int
    tile_height: int
    hex_side: int = 0
    stagger_axis: Literal["x", "y"] = "y"
    stagger_index: Literal["odd", "even"] = "odd"
    render_order: RenderOrder = "right-down"
    skew: tuple[int, int] = (0, 0)
    """On an oblique map, the pixels by which each row is further right, and each column further down."""
    extent: Point | None = None
    """The size in pixels, if the map's right or bottom edge may cut through its cells."""

    @property
    def size(self) -> Point:
        """The map's width and height in pixels."""
        if self.extent:
            return self.extent
        across, down = self._pitch
        if self._is_square:
            skew_x, skew_y = map(abs, self.skew)
            return self.columns * across + self.rows * skew_x, self.rows * down + self.columns * skew_y
        if self.orientation == "isometric":
            return (self.columns + self.rows) * across, (self.columns + self.rows) * down
        width, height = self._box
        if self.stagger_axis == "x":
            return (self.columns - 1) * across + width, (self.rows + (self.columns > 1) / 2) * down
        return (self.columns + (self.rows > 1) / 2) * across, (self.rows - 1) * down + height

    @property
    def inset(self) -> Point:
        """How far right and down Tiled's origin is from the top left of an oblique map that leans back."""
        return max(-self.rows * self.skew[0], 0), max(-self.columns * self.skew[1], 0)

    def skewed(self, x: float, y: float) -> Point:
        """A vector of Tiled's, which has +y down, as an oblique map shows it."""
        return x + y * self.skew[0] / self.tile_height, y + x * self.skew[1] / self.tile_width

    def corners(self, columns: Indices, rows: Indices) -> tuple[Floats, Floats]:
        """The lower left corner of the box around each cell, where its tile is anchored."""
        across, down = self._pitch
        x, y = columns.astype(np.float64), rows.astype(np.float64)
        if self.orientation == "isometric":
            x, y = x - y + self.rows - 1, x + y
        elif self.orientation == "oblique":
            (skew_x, skew_y), (left, top) = self.skew, self.inset
            return left + x * across + (y + 1) * skew_x, self.size[1] - top - (y + 1) * down - x * skew_y
        elif self.orientation != "orthogonal":
            if self.stagger_axis == "x":
                y += self._shifted(columns) / 2
            else:
                x += self._shifted(rows) / 2
        return x * across, self.size[1] - y * down - self._box[1]

    def center(self, cell: Cell) -> Point:
        """The middle of a cell."""
        if self.orientation == "oblique":
            return self.project((cell[0] + 0.5) * self.tile_width, (cell[1] + 0.5) * self.tile_height)
        x, y = self.corners(np.array([cell[0]]), np.array([cell[1]]))
        return float(x[0]) + self._box[0] / 2, float(y[0]) + self._box[1] / 2

    def cell_at(self, point: Sequence[float]) -> Cell:
        """The cell that holds a point. A square cell includes its left and bottom edges."""
        x, y = point[0], point[1]
        if self.orientation == "orthogonal":
            y += self.rows * self.tile_height - self.size[1]
            return math.floor(x / self.tile_width), self.rows - 1 - math.floor(y / self.tile_height)
        column, row = (math.floor(index) for index in self._roughly(x, y))
        if self.orientation in ("isometric", "oblique"):
            return column, row
        near = [(column + i, row + j) for j in (-1, 0, 1) for i in (-1, 0, 1)]
        return min(near, key=lambda cell: self._reach(cell, x, y))

    def cells_over(self, left: float, bottom: float, right: float, top: float) -> tuple[Cell, Cell]:
        """The first and last cell of a block that includes every cell whose box meets a rectangle."""
        if self.orientation == "orthogonal":
            width, height, full = self.tile_width, self.tile_height, self.size[1]
            first = int(left // width), int((full - top) // height)
            return first, (int(right // width), int((full - bottom) // height))
        if self.orientation == "oblique":
            left, bottom = left - self.tile_width, bottom - self.tile_height
        columns, rows = zip(*(self._roughly(x, y) for x in (left, right) for y in (bottom, top)), strict=True)
        return (
            (math.floor(min(columns)) - 1, math.floor(min(rows)) - 1),
            (math.floor(max(columns)) + 1, math.floor(max(rows)) + 1),
        )

    def draw_order(self, columns: Indices, rows: Indices) -> NDArray[np.intp]:
        """The order in which Tiled paints these cells."""
        if self._is_square:
            across = columns if self.render_order.startswith("right") else -columns
            return np.lexsort((across, rows if self.render_order.endswith("down") else -rows))
        x, y = self.corners(columns, rows)
        return np.lexsort((x, -y))

    def project(self, x: float, y: float) -> Point:
        """The position of a point given in the coordinates that Tiled stores for objects."""
        if self.orientation == "isometric":
            x, y = (self.rows + (x - y) / self.tile_height) * self.tile_width / 2, (x + y) / 2
        elif self.orientation == "oblique":
            x, y = self.skewed(x, y)
            x, y = x + self.inset[0], y + self.inset[1]
        return x, self.size[1] - y

    @property
    def _is_square(self) -> bool:
        return self.orientation in ("orthogonal", "oblique")

    @property
    def _box(self) -> tuple[int, int]:
        if self.orientation not in ("staggered", "hexagonal"):
            return self.tile_width, self.tile_height
        # Tiled rounds a cell down, so that the slopes on either side of a hexagon's side are whole pixels.
        side_x, side_y = (self._side, 0) if self.stagger_axis == "x" else (0, self._side)
        width = self.tile_width - (self.tile_width - side_x) % 2
        return max(width, 2), max(self.tile_height - (self.tile_height - side_y) % 2, 2)

    @property
    def _side(self) -> int:
        return self.hex_side if self.orientation == "hexagonal" else 0

    @property
    def _pitch(self) -> Point:
        """The pixels from one column to the next, and from one row to the next."""
        width, height = self._box
        if self._is_square:
            return width, height
        if self.orientation == "isometric":
            return width / 2, height / 2
        if self.stagger_axis == "x":
            return (width + self._side) // 2, height
        return width, (height + self._side) // 2

    def _shifted(self, indices: Indices) -> Indices:
        """1 for the rows or columns that are pushed along by half a cell, and 0 for the others."""
        return (indices + (self.stagger_index == "even")) & 1

    def _roughly(self, x: float, y: float) -> Point:
        """The fractional column and row of a point, ignoring any stagger."""
        across, down = self._pitch
        if self.orientation == "oblique":
            (skew_x, skew_y), x, y = self.skew, x - self.inset[0], self.size[1] - y - self.inset[1]
            area = across * down - skew_x * skew_y
            return (x * down - y * skew_x) / area, (y * across - x * skew_y) / area
        x, y = x / across, (self.size[1] - y) / down
        if self.orientation == "isometric":
            return (y + x - self.rows) / 2, (y - x + self.rows) / 2
        return x, y

    def _reach(self, cell: Cell, x: float, y: float) -> float:
        """How far a point is from the middle of a hexagon or diamond, where its outline is 1."""
        centre_x, centre_y = self.center(cell)
        width, height = self._box
        to_flat, to_tip = abs(x - centre_x) * 2 / width, abs(y - centre_y) * 2 / height
        side = self._side / height
        if self.stagger_axis == "x":
            to_flat, to_tip, side = to_tip, to_flat, self._side / width
        return max(to_flat, to_tip + to_flat * (1 - side))
