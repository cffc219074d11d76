"""The graveyard: a plaza where two paths cross, plots of graves, and the ruins of walls."""

from collections.abc import Iterator

import numpy as np

from ecs_engine.assets.source.horde import tiles
from ecs_engine.assets.source.horde.ldtk import Thing, Tile, project
from ecs_engine.assets.source.kit.canvas import Mask
from ecs_engine.assets.source.kit.noise import rough, scatter, wave, white
from ecs_engine.assets.source.kit.sheet import Files

WIDTH, HEIGHT = 72, 54
MIDDLE = WIDTH // 2, HEIGHT // 2

# In cells from the top left, as (left, top, width, height). Walls are short, since the dead walk straight.
PLOTS = (19, 14, 10, 6), (44, 34, 10, 6), (46, 11, 12, 6), (13, 35, 12, 6), (5, 5, 8, 6), (60, 44, 8, 6)
RUINS = (
    *((x, y, 1, 2) for x in (27, 44) for y in (22, 30)),
    *((x, y, 3, 1) for x, y in ((12, 21), (57, 32), (30, 8), (39, 45), (61, 20), (7, 45))),
    *((x, y, 1, 3) for x, y in ((12, 18), (59, 33), (41, 6), (30, 43), (65, 8))),
)
BRAZIERS = (
    *((x, y) for x in (31, 41) for y in (23, 32)),
    *((18, 24), (54, 30), (33, 12), (39, 41), (6, 30), (66, 24), (17, 9), (56, 46), (61, 13), (20, 46)),
)


def _walls() -> Mask:
    walls = np.ones((HEIGHT, WIDTH), bool)
    walls[2:-1, 1:-1] = False
    for left, top, width, height in RUINS:
        walls[top : top + height, left : left + width] = True
    return walls


def _terrains() -> tuple[Mask, Mask, Mask]:
    """The thickets, the bare earth and the paving, at the corners of the cells."""
    row, column = np.indices((HEIGHT + 1, WIDTH + 1))
    x, y = column - MIDDLE[0], row - MIDDLE[1]
    paving = (
        (x * x + 1.5 * y * y < 44) | (abs(y - 2 * wave(x / 40)) < 1.3) | (abs(x + 2 * wave(y / 34)) < 1.3)
    )
    paving &= white(paving.size, 2).reshape(paving.shape) > 0.06
    earth = np.zeros_like(paving)
    for left, top, width, height in PLOTS:
        earth[top + 1 : top + height + 1 : 3, left : left + width] = True
    return rough(column / WIDTH, row / HEIGHT, 9, 5) > 0.56, earth, paving


def _ground() -> Iterator[Tile]:
    thicket, earth, paving = _terrains()
    luck = white(WIDTH * HEIGHT, 1).reshape(HEIGHT, WIDTH)
    for row, column in np.argwhere(~_walls()).tolist():
        stones = tiles.PAVING if luck[row, column] < 0.5 else tiles.WORN_PAVING
        stack: list[int] = []
        for first, terrain in ((tiles.THICKET, thicket), (tiles.EARTH, earth), (stones, paving)):
            if corners := int(terrain[row : row + 2, column : column + 2].ravel() @ [1, 2, 4, 8]):
                stack = [first + corners] if corners == 15 else [*stack, first + corners]
        if not stack and luck[row, column] < 0.7:
            stack = [tiles.PLANTS + int(8 * (luck[row, column] / 0.7) ** 2)]
        yield from ((column, row, tile) for tile in stack)


def _things() -> Iterator[Thing]:
    yield "Start", *MIDDLE
    yield from (("Brazier", column, row) for column, row in BRAZIERS)
    for left, top, width, height in PLOTS:
        for row in range(top, top + height, 3):
            yield from (("Grave", column, row) for column in range(left + 1 + row % 2, left + width, 3))
    _, earth, paving = _terrains()
    taken = (earth | paving)[1:, 1:] | _walls()
    for column, row in scatter(110, WIDTH - 6, HEIGHT - 7, 8):
        if not (around := taken[row + 1 : row + 7, column : column + 6]).any():
            around[2:4, 2:4] = True
            yield "Tree" if (column + row) % 3 else "Grave", column + 3, row + 4


def files() -> Files:
    tileset = tiles.tileset()
    return {"tiles.png": tileset, "graveyard.ldtk": project(tileset, _walls(), [*_ground()], [*_things()])}
