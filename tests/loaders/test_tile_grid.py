import itertools
import random

import numpy as np
import pytest

from ecs_engine.loaders.tile_grid import TileGrid

GRIDS = [
    TileGrid("orthogonal", 4, 3, 16, 8),
    TileGrid("isometric", 4, 3, 32, 16),
    *(
        TileGrid(orientation, 4, 3, 28, 24, 12, axis, index)
        for orientation, axis, index in itertools.product(["staggered", "hexagonal"], "xy", ["odd", "even"])
    ),
]


def test_half_a_pixel_left_of_the_map_is_in_column_minus_one():
    grid = TileGrid("orthogonal", 4, 3, 16, 16)
    assert [grid.cell_at((-0.5, 0)), grid.cell_at((0, 47.5)), grid.cell_at((16, -0.5))] == [
        (-1, 2),
        (0, 0),
        (1, 3),
    ]


@pytest.mark.parametrize(
    ("grid", "size", "centres"),
    [
        (TileGrid("orthogonal", 2, 2, 16, 8), (32, 16), [(8, 12), (24, 12), (8, 4)]),
        (TileGrid("isometric", 2, 2, 32, 16), (64, 32), [(32, 24), (48, 16), (16, 16)]),
        (TileGrid("staggered", 2, 2, 32, 16), (80, 24), [(16, 16), (48, 16), (32, 8)]),
        (TileGrid("hexagonal", 2, 2, 14, 12, 6), (35, 21), [(7, 15), (21, 15), (14, 6)]),
        (TileGrid("hexagonal", 2, 2, 12, 14, 6, "x", "even"), (21, 35), [(6, 21), (15, 28), (6, 7)]),
    ],
)
def test_the_first_cell_and_its_neighbours(grid, size, centres):
    assert (grid.size, [grid.center(cell) for cell in [(0, 0), (1, 0), (0, 1)]]) == (size, centres)


@pytest.mark.parametrize("grid", GRIDS)
def test_a_cell_holds_the_points_around_its_centre(grid):
    for cell in itertools.product(range(-2, 3), repeat=2):
        x, y = grid.center(cell)
        across, up = 0.45 * grid.tile_width, 0.45 * grid.tile_height
        assert {grid.cell_at((x + i, y + j)) for i, j in [(across, 0), (-across, 0), (0, up), (0, -up)]} == {
            cell
        }


@pytest.mark.parametrize("grid", GRIDS)
def test_cells_over_a_rectangle_leaves_none_out(grid):
    dice = random.Random(1)
    columns, rows = np.mgrid[-30:30, -30:30].reshape(2, -1)
    x, y = grid.corners(columns, rows)
    for _ in range(50):
        left, bottom = dice.uniform(-50, 50), dice.uniform(-50, 50)
        right, top = left + dice.uniform(0, 60), bottom + dice.uniform(0, 60)
        met = (x < right) & (x + grid.tile_width > left) & (y < top) & (y + grid.tile_height > bottom)
        first, last = grid.cells_over(left, bottom, right, top)
        assert first[0] <= columns[met].min() <= columns[met].max() <= last[0]
        assert first[1] <= rows[met].min() <= rows[met].max() <= last[1]
