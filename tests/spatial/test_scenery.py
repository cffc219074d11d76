import numpy as np
import pytest

from ecs_engine import EntityError, World
from ecs_engine.components import Block, Transform
from ecs_engine.spatial.scenery import CHUNK, Scenery

TRIANGLES = 12


@pytest.fixture
def world():
    world = World(dimensions=3)
    world.spawn_many(4 * CHUNK, Transform(x=np.arange(4 * CHUNK)), Block("stone", 1, 1, 2))
    world.add_resource(Scenery(world)).refresh()
    return world


def blocks_remade(world):
    scenery = world.resource(Scenery)
    before = scenery.faces
    scenery.refresh()
    assert sum(len(faces.rows) for faces in scenery.faces) == TRIANGLES * len(world.table(Block))
    return sum(len(new.rows) for new in scenery.faces if not any(new is old for old in before)) // TRIANGLES


def test_a_block_that_comes_goes_or_is_edited_costs_its_chunk(world):
    world.spawn(Transform(), Block("stone", 1, 1, 1))
    assert blocks_remade(world) == 1
    world.despawn(5)
    assert blocks_remade(world) == CHUNK - 1
    world.get(6, Block).depth = 8
    assert blocks_remade(world) == CHUNK - 1
    assert world.resource(Scenery).ground[..., 2].max() == 4


def test_a_block_that_keeps_moving_costs_itself_alone(world):
    for height, remade in ((1, CHUNK), (2, 1), (2, 0)):
        world.get(5, Transform).z = height
        assert blocks_remade(world) == remade
        assert world.resource(Scenery).ground[..., 2].max() == height + 1


def test_a_bad_block_is_reported_until_it_is_mended(world):
    world.get(5, Block).width = -1
    for _ in range(2):
        with pytest.raises(EntityError, match=r"entity 5 has Block\.width"):
            blocks_remade(world)
    world.get(5, Block).width = 1
    assert blocks_remade(world) == CHUNK
