"""Levels drawn as text."""

from collections.abc import Iterable, Iterator, Mapping
from copy import deepcopy
from textwrap import dedent

from ecs_engine.components.body import Body
from ecs_engine.components.placement import Transform
from ecs_engine.components.shapes import AABB, Capsule, Polygon, Shape, Sphere
from ecs_engine.core.world import World

Legend = Mapping[str, Iterable[object]]

_EMPTY = ". "
_PLATFORM_THICKNESS = 1 / 4
"""Of a tile."""


def spawn_level(world: World, drawing: str, legend: Legend, tile: float) -> dict[str, list[int]]:
    """Spawn an entity for each character, and return them by character, in reading order."""
    if world.dimensions != 2:
        raise ValueError("a level drawn as text is a side view, so it needs a world of 2 dimensions")
    if not tile > 0:
        raise ValueError(f"tile must be a size above zero, not {tile!r}")
    kinds = _terrain(tile) | {symbol: list(components) for symbol, components in legend.items()}
    rows = dedent(drawing).strip("\n").splitlines()
    cells = list(_cells(rows, kinds))
    entities: dict[str, list[int]] = {symbol: [] for symbol in kinds}
    for symbol, column, row in cells:
        components = _placed(deepcopy(kinds[symbol]), column * tile, (len(rows) - 1 - row) * tile, tile)
        entities[symbol].append(world.spawn(*components))
    return entities


def _terrain(tile: float) -> dict[str, list[object]]:
    half, thickness = tile / 2, tile * _PLATFORM_THICKNESS
    floor = (-half, -half), (half, -half)
    return {
        "#": [AABB(tile, tile)],
        "-": [AABB(tile, thickness, offset=(0, half - thickness / 2), one_way=True)],
        "H": [AABB(tile, tile, ladder=True)],
        "/": [Polygon((*floor, (half, half)))],
        "\\": [Polygon((*floor, (-half, half)))],
    }


def _cells(rows: list[str], kinds: Legend) -> Iterator[tuple[str, int, int]]:
    for row, line in enumerate(rows):
        for column, symbol in enumerate(line):
            if symbol in kinds:
                yield symbol, column, row
            elif symbol not in _EMPTY:
                raise ValueError(
                    f"line {row + 1}, column {column + 1} of the level is {symbol!r}, which is none of "
                    f"{' '.join(kinds)}. Give it components, as in add_level(drawing, {{{symbol!r}: [...]}})"
                )


def _placed(components: list[object], left: float, bottom: float, tile: float) -> list[object]:
    """Put a Body's shape on the floor of its cell, so that a tall one does not start inside the ground."""
    transform = next((each for each in components if isinstance(each, Transform)), Transform())
    shape = next((each for each in components if isinstance(each, Shape)), None)
    stands = any(isinstance(each, Body) for each in components)
    transform.x += left + tile / 2
    transform.y += bottom + (_reach_down(shape) - shape.offset[1] if shape and stands else tile / 2)
    return [transform, *(each for each in components if each is not transform)]


def _reach_down(shape: Shape) -> float:
    match shape:
        case AABB():
            return shape.height / 2
        case Capsule():
            return shape.length / 2 + shape.radius
        case Sphere():
            return shape.radius
        case Polygon():
            return -min(y for _, y in shape.points)
    return 0
