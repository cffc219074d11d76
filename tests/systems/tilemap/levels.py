"""Worlds with one small map in them."""

import numpy as np
import pytest

from ecs_engine.components.tilemap import TileMap
from ecs_engine.loaders.assets import Assets
from ecs_engine.loaders.tilemap import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from ecs_engine.physics.level_shapes import LevelShapes
from ecs_engine.systems import TileMapSystem
from tests.loaders.tiled.maps import props, save_map, tileset

FLIPS = [d | x | y for d in (0, FLIP_DIAGONAL) for x in (0, FLIP_X) for y in (0, FLIP_Y)]


def flipped(picture, flags):
    """Tiled's rule, for an array with its top row first."""
    picture = picture.swapaxes(0, 1) if flags & FLIP_DIAGONAL else picture
    return picture[:: -1 if flags & FLIP_Y else 1, :: -1 if flags & FLIP_X else 1]


def tile(number, *shapes, class_name="", **properties):
    objects = {"objects": list(shapes)}
    return {"id": number, "type": class_name, "properties": props(**properties), "objectgroup": objects}


def box(x=0, y=0, width=16, height=16, **fields):
    return {"x": x, "y": y, "width": width, "height": height} | fields


@pytest.fixture
def level(tmp_path, ecs_sandbox):
    """Makes a world whose entity 1 is a map of these layers, in which gid 1 is a solid block."""

    def make(*layers, tiles=None, systems=None, **fields):
        tiles = [tile(0, box(), class_name="rock")] if tiles is None else tiles
        save_map(tmp_path, *layers, **{"tilesets": [tileset(*tiles)]} | fields)
        world = ecs_sandbox(systems or [TileMapSystem()], assets=Assets(tmp_path))
        world.spawn(TileMap("level.tmj"))
        return world

    return make


def pieces(world):
    return [each for chunk in world.resource(LevelShapes).chunks.values() for each in chunk]


def boxes(world, **settings):
    chosen = [p for p in pieces(world) if all(getattr(p, key) == value for key, value in settings.items())]
    return sorted(tuple(row) for each in chosen if each.boxes is not None for row in each.boxes.tolist())


def polygons(world):
    found = [each.outline + at for each in pieces(world) if each.outline is not None for at in each.origins]
    return found + [np.array([(a, b), (c, b), (c, d), (a, d)]) for a, b, c, d in boxes(world)]


def solid_pixels(world, width, height):
    """Which pixels have their middle in a shape, top row first."""
    y, x = np.mgrid[height - 0.5 : 0 : -1, 0.5:width]
    covered = np.zeros((height, width), bool)
    for points in polygons(world):
        sides = zip(points, np.roll(points, -1, axis=0), strict=True)
        covered |= np.all(
            [(bx - ax) * (y - ay) >= (by - ay) * (x - ax) for (ax, ay), (bx, by) in sides], axis=0
        )
    return covered
