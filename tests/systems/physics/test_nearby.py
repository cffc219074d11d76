"""The solver remembers the statics around a body, and spares bodies that cannot meet their pairs."""

import pytest

from ecs_engine.components import AABB, Transform, Velocity
from ecs_engine.physics.pairs import PairFinder
from ecs_engine.physics.solver.nearby import MAX_STATICS
from tests.systems.physics.scenes import Level, box, near


def walking():
    level = Level()
    floor = level.floor()
    walker = level.body(box(10, 10), 0, 5, (30, 0))
    steps(level, 2)
    return level, floor, walker


def steps(level, count):
    for _ in range(count):
        level.step()


def test_a_wall_that_is_spawned_just_ahead_stops_a_walker():
    level, _, walker = walking()
    level.block(7, 0, 9, 20)
    steps(level, 6)
    assert walker.place == near((2, 5))


def test_a_wall_that_is_moved_just_ahead_stops_a_walker():
    level, _, walker = walking()
    wall = level.block(107, 0, 109, 20)
    level.step()
    level.get(wall, Transform).x -= 100
    steps(level, 6)
    assert walker.place == near((2, 5))


@pytest.mark.parametrize("others", [0, 300])
def test_a_walker_falls_as_soon_as_its_floor_is_gone(others):
    level, floor, walker = walking()
    level.despawn(floor)
    level.spawn_many(others, Transform(-900, 900), AABB(1, 1))
    level.step()
    assert walker.at.y < 5 and not walker.body.grounded


def test_a_moving_solid_meets_a_body_that_stands_still():
    level = Level()
    level.floor()
    crate = level.body(box(10, 10), 0, 5)
    level.block(-30, 1, -20, 9, Velocity(60))
    steps(level, 25)
    assert crate.place == near((10, 5))


def test_a_walker_crosses_more_tiles_than_are_remembered():
    level = Level()
    for left in range(-20, 60):
        level.block(left, -1, left + 1, 0)
    level.block(50, 0, 51, 20)
    walker = level.body(box(2 * MAX_STATICS, 10), 0, 5, (60, 0))
    steps(level, 45)
    assert walker.place == near((50 - MAX_STATICS, 5)) and walker.body.grounded


def test_bodies_are_paired_only_once_their_layers_meet():
    level = Level()
    level.floor()
    first, second = (level.body(box(10, 10, layer=2, mask=1), x, 5) for x in (0, 8))
    level.step()
    assert (len(level.resource(PairFinder).pairs), first.at.x, second.at.x) == (0, 0, 8)
    first[AABB].mask = second[AABB].mask = 3
    steps(level, 30)
    assert second.at.x - first.at.x == near(10, 0.11)
