"""One map that comes, goes or moves costs the same among many maps as among few."""

import cProfile
import pstats

import numpy as np
import pytest

from ecs_engine.components import Parent, TileMap, Transform
from ecs_engine.systems import register_object, standard_systems
from tests.loaders.tiled.maps import object_layer, tile_layer
from tests.systems.tilemap.levels import box, boxes, tile

CHANGES = {
    "spawn": lambda world, last: world.spawn(TileMap("level.tmj"), Transform(-500)),
    "despawn": lambda world, last: world.despawn(last),
    "move": lambda world, last: setattr(world.get(last, Transform), "y", 40),
    "nothing": lambda world, last: None,
}


def calls_for(world, change):
    with cProfile.Profile() as profile:
        change()
        world.step()
        world.step()
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("change", CHANGES)
def test_one_map_costs_the_same_however_many_there_are(level, change):
    def among(count):
        layers = tile_layer([[1, 2, 1]]), object_layer(box(type="coin"))
        world = level(*layers, tiles=[tile(0, box()), tile(1, sensor=True)], systems=standard_systems())
        register_object(world, "coin", lambda world, item: world.spawn(Transform(item.x, item.y)))
        maps = [world.spawn(TileMap("level.tmj"), Transform(100 * x)) for x in range(count)]
        world.run(3)
        return calls_for(world, lambda: CHANGES[change](world, maps[-1]))

    assert among(40) < 1.1 * among(2)


def test_a_move_costs_far_less_than_working_out_the_shapes(level):
    world = level(tile_layer(np.random.default_rng(1).integers(0, 2, (96, 96))))
    world.add(1, place := Transform())
    building = calls_for(world, lambda: None)
    assert calls_for(world, lambda: setattr(place, "x", 3)) < building / 3


def test_shapes_follow_a_maps_parent(level):
    world = level(tile_layer([[1]]))
    ship = world.spawn(place := Transform(10))
    world.add(1, Transform(1))
    world.add(1, Parent(ship))
    world.step()
    place.x = 20
    world.step()
    assert boxes(world) == [(21, 0, 37, 16)]
