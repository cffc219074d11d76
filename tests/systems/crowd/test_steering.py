"""Seek, flee and arrive."""

import math

import numpy as np
import pytest

from ecs_engine import MissingError, World
from ecs_engine.components import Health, Parent, Team, Transform, Velocity
from ecs_engine.systems import arrive, flee, seek, standard_systems


@pytest.fixture
def world():
    world = World(standard_systems())
    world.spawn_many(3, Transform(np.array([-3.0, 0, 60]), np.array([-4.0, 0, 80])), Velocity(z=7), Team())
    return world


def velocities(world):
    return [(round(velocity.x, 9), round(velocity.y, 9)) for _, (velocity,) in world.query(Velocity)]


@pytest.mark.parametrize(
    "group",
    [lambda _: Team, lambda w: w.select(Team), lambda w: w.entities(Team), lambda w: list(w.entities(Team))],
)
def test_seek_heads_for_a_point_and_stops_on_it(world, group):
    seek(world, group(world), (0, 0), 10)
    assert velocities(world) == [(6, 8), (0, 0), (-6, -8)]
    assert all(velocity.z == 7 for _, (velocity,) in world.query(Velocity))


def test_an_entity_is_sought_where_it_is_in_the_world(world):
    child = world.spawn(Transform(-50), Parent(world.spawn(Transform(50))))
    seek(world, int(world.entities(Team)[0]), child, 5)
    assert velocities(world) == [(3, 4), (0, 0), (0, 0)]


def test_each_may_have_its_own_target_and_speed(world):
    seek(world, world.entities(Team)[::-1], [(60, 0), (9, 0), (-9, -4)], [1, 2, 3])
    assert velocities(world) == [(-3, 0), (2, 0), (0, -1)]


def test_flee_runs_even_from_the_spot_and_leaves_those_out_of_reach(world):
    seek(world, Team, (0, 0), 5)
    flee(world, Team, (0, 0), 10, radius=50)
    assert velocities(world) == [(-6, -8), (10, 0), (-3, -4)]


def test_arrive_slows_down_and_stops_short(world):
    arrive(world, Team, (0, 0), 100, slow_distance=10, stop_distance=4)
    assert velocities(world) == [(6, 8), (0, 0), (-60, -80)]
    for _ in range(200):
        arrive(world, Team, (0, 0), 100, slow_distance=10, stop_distance=4)
        world.step()
    far = world.get(world.entities(Team)[2], Transform)
    assert (far.x, far.y) == pytest.approx((2.4, 3.2), abs=1e-4)


def test_max_change_limits_the_turn(world):
    for _ in range(2):
        seek(world, Team, (0, 0), 100, max_change=5)
    assert velocities(world) == [(6, 8), (0, 0), (-6, -8)]


def test_steering_counts_as_a_write_and_an_empty_group_is_fine(world):
    watch = world.watch(Velocity)
    watch.poll()
    seek(world, Health, np.zeros((0, 2)), 1)
    seek(world, [], (0, 0), 1)
    assert not len(watch.poll())
    seek(world, Team, (0, 0), 1)
    assert len(watch.poll()) == 3


@pytest.mark.parametrize(
    ("target", "speed", "settings", "message"),
    [
        ([(0, 0), (1, 1)], 1, {}, "3 points"),
        ((math.nan, 0), 1, {}, "target must be finite"),
        ((0, 0), [1, 2], {}, "speed must be one number or 3"),
        ((0, 0), -1, {}, "speed must be a finite number"),
        ((0, 0), 1, {"max_change": math.nan}, "max_change must be zero or more"),
    ],
)
def test_bad_arguments_are_named_and_change_nothing(world, target, speed, settings, message):
    with pytest.raises(ValueError, match=message):
        seek(world, Team, target, speed, **settings)
    assert velocities(world) == [(0, 0)] * 3


def test_a_member_without_a_velocity_is_named(world):
    still = world.spawn(Transform(), Team())
    with pytest.raises(MissingError, match=f"entity {still}.*Velocity"):
        seek(world, Team, (0, 0), 1)
