"""The graveyard's tileset. A terrain has a tile for each set of corners that it covers."""

from ecs_engine.assets.source.kit.canvas import Canvas, contact_sheet, shifted
from ecs_engine.assets.source.kit.noise import Field, scatter, smooth, white
from ecs_engine.assets.source.kit.palette import Ink

SIZE, COLUMNS = 16, 16
THICKET, EARTH, PAVING, WORN_PAVING, PLANTS, WALL_TOP, WALL_FACE = 0, 16, 32, 48, 64, 72, 73
"""The first id of each kind of tile. To a terrain's, add 1, 2, 4 and 8 for its corners in reading order."""

PLANT_DRAWINGS = (
    "G...G .G.G. .G.G.",
    "..G.. G.G.G .GGG. .PPP.",
    ".G. .GG G.. GP.",
    "L.. G.L .GG .PP",
    ".m. mym .m. .G.",
    ".p...p pqp..G .G.... .G....",
    ".em. esss .PPP",
    ".rwr. rrrrw ..a.. .PaP.",
)


def _cover(corners: int, x: Field | float, y: Field | float) -> Field | float:
    """How much of a point of a tile the terrain covers, from 0 to 1."""
    u, v = x / SIZE, y / SIZE
    weights = (1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v
    return sum(weight * (corners >> bit & 1) for bit, weight in enumerate(weights))


def _patch(corners: int, ink: Ink, speck: Ink) -> Canvas:
    canvas = Canvas(SIZE, SIZE)
    ragged = smooth(canvas.x / SIZE, canvas.y / SIZE, 6, 3) - 0.5
    canvas.fill(_cover(corners, canvas.x, canvas.y) + 0.55 * ragged > 0.5, ink)
    for x, y in scatter(5, SIZE, SIZE, corners):
        canvas.fill(canvas.rect(x, y, *((1, 2) if ink is Ink.PINE else (2, 1))) & canvas.painted, speck)
    return canvas


def _paving(corners: int, seed: int) -> Canvas:
    canvas = Canvas(SIZE, SIZE)
    stones = (
        (0, 0, 9, 5),
        (9, 0, 7, 5),
        (0, 5, 5, 6),
        (5, 5, 7, 6),
        (12, 5, 4, 6),
        (0, 11, 8, 5),
        (8, 11, 8, 5),
    )
    for (left, top, width, height), luck in zip(stones, white(7, seed + corners), strict=True):
        if _cover(corners, left + width / 2, top + height / 2) > 0.3 + 0.4 * luck:
            canvas.box(left, top, width, height, Ink.DUSK)
            stone = canvas.rect(left, top, width - 1, height - 1)
            canvas.fill(stone, Ink.SLATE)
            if luck > 0.55:
                canvas.fill(stone & ~shifted(stone, 0, 1) & shifted(stone, 2, 0), Ink.STEEL)
            elif luck < 0.12:
                canvas.box(left + width - 3, top + height - 2, 3, 2, Ink.MOSS)
    return canvas


def _plant(index: int) -> Canvas:
    canvas = Canvas(SIZE, SIZE)
    for x, y in scatter(2 if index < 4 else 1, 10, 12, index + 4):
        canvas.stamp(PLANT_DRAWINGS[index], x, y)
    return canvas


def _wall(face: bool) -> Canvas:
    canvas = Canvas(SIZE, SIZE, Ink.SLATE)
    for left, top in ((0, 0), (8, 0), (0, 8), (8, 8)):
        canvas.solid(canvas.rect(left, top, 8, 8), Ink.STEEL)
    if face:
        canvas.box(0, 6, SIZE, 10, Ink.DUSK)
        canvas.box(0, 5, SIZE, 1, Ink.MIST)
        joints = (canvas.row % 3 == 0) | ((canvas.column + canvas.row // 3 * 4) % 8 == 0)
        canvas.fill(joints & (canvas.y > 6), Ink.NIGHT)
        canvas.stamp("..M....... M.M.....M. MMMM...MMM", 3, 13)
    return canvas


def tileset() -> Canvas:
    return contact_sheet(
        [
            *(_patch(corners, Ink.PINE, Ink.MOSS) for corners in range(16)),
            *(_patch(corners, Ink.BROWN, Ink.CLAY) for corners in range(16)),
            *(_paving(corners, seed) for seed in (0, 40) for corners in range(16)),
            *(_plant(index) for index in range(len(PLANT_DRAWINGS))),
            _wall(face=False),
            _wall(face=True),
        ],
        COLUMNS,
    )
