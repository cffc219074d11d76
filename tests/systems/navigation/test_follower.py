import math

import numpy as np
import pytest
from pytest import approx

from ecs_engine.components import Body, NavBody, PathFollower, PathStatus, Sphere, Transform, Velocity
from ecs_engine.core.errors import EntityError
from ecs_engine.events import WalkFinished
from ecs_engine.systems import standard_systems, teleport
from tests.geometry.navmesh.floors import (
    Plan,
    bridge,
    drawn,
    length,
    random_triangles,
    rectangle,
    ring,
    square,
)
from tests.systems.navigation.test_bodies import fighter, on, place  # noqa: F401

# ruff: noqa: F811


def arrivals(world):
    return [event.entity for event in world.recorded(WalkFinished) if event.arrived]


def failures(world):
    return [event.entity for event in world.recorded(WalkFinished) if not event.arrived]


def walker(world, x, y, goal, speed=60, radius=5, **settings):
    follower = PathFollower(speed, goal, **settings)
    return world.spawn(Transform(x, y), Velocity(), NavBody(radius), follower)


def test_a_follower_goes_round_a_hole_at_its_speed_and_arrives_once(on):
    world = on(ring(), 2)
    robot = walker(world, 10, 50, (90, 50))
    steps = world.run_until(lambda: arrivals(world))
    assert steps == approx(length(ring().path((10, 50), (90, 50), 5)), abs=1.5)
    world.run(30)
    assert place(world, robot) == approx((90, 50, 0))
    assert arrivals(world) == [robot]
    assert world.get(robot, PathFollower).status is PathStatus.ARRIVED
    assert world.get(robot, Velocity) == Velocity()


@pytest.mark.parametrize("speed", [45, 700, 30_000])
def test_a_maze_one_cell_wide_with_more_corners_than_are_remembered(on, speed):
    world = on(drawn(*[".....", "####.", ".....", ".####"] * 3, "....."), 2)
    robot = walker(world, 5, 125, (45, 5), speed)
    world.run_until(lambda: arrivals(world), within=10)
    assert place(world, robot) == approx((45, 5, 0), abs=0.01)


def test_a_chaser_climbs_to_one_straight_above_it(on):
    world = on(bridge())
    hero, robot = fighter(world, 50, 70, feet=30), fighter(world, 50, 70)
    world.add(robot, PathFollower(200, hero, stop_distance=15))
    world.run_until(lambda: arrivals(world))
    assert place(world, robot)[2] == approx(40)
    assert math.dist(place(world, robot), place(world, hero)) == approx(15, abs=0.02)


def test_a_jump_under_a_bridge_does_not_send_the_chaser_up_it(on):
    world = on(bridge())
    hero = fighter(world, 50, 70, z=400)
    robot = walker(world, 50, 10, hero, stop_distance=15)
    world.run_until(lambda: arrivals(world), within=0.8)
    assert place(world, robot) == approx((50, 55, 0))


def test_a_chaser_keeps_up_and_arrives_again_after_losing_ground(on):
    world = on(ring(), 2)
    hero = world.spawn(Transform(10, 10), Velocity(x=20))
    robot = walker(world, 10, 90, hero, speed=90, stop_distance=12)
    world.run(seconds=3)
    assert math.dist(place(world, robot), place(world, hero)) == approx(12, abs=0.5)
    assert len(arrivals(world)) == 1
    teleport(world, hero, (10, 90))
    world.run(seconds=2)
    assert len(arrivals(world)) == 2


def test_stop_distance_is_along_the_way_and_not_through_a_wall(on):
    world = on(square().without(rectangle(49, 30, 51, 101)), 2)
    robot = walker(world, 42, 80, (58, 80), stop_distance=20)
    world.run_until(lambda: arrivals(world))
    assert place(world, robot)[0] > 55


def test_no_way_is_said_once_and_a_new_mesh_opens_one(on):
    world = on(square().without(rectangle(45, -1, 55, 101)), 2)
    robot = walker(world, 10, 50, (90, 50))
    world.run(60)
    assert failures(world) == [robot] and place(world, robot) == (10, 50, 0)
    world.add_resource(ring())
    world.run_until(lambda: arrivals(world))


def test_each_new_goal_gets_its_own_event(on):
    world = on(ring(), 2)
    follower = world.get(walker(world, 10, 10, None), PathFollower)
    for follower.goal in (50, 50), (-9, 0), (10, 10), (10, 10.5):
        world.run(3)
    assert (len(failures(world)), len(arrivals(world))) == (2, 2)


def test_there_is_no_way_to_one_that_despawned(on):
    world = on(square(), 2)
    hero = world.spawn(Transform(90, 90))
    robot = walker(world, 10, 10, hero)
    world.run(5)
    world.despawn(hero)
    world.run(5)
    assert (
        world.recorded_steps(WalkFinished) == [6]
        and failures(world)
        and world.get(robot, Velocity) == Velocity()
    )


def test_without_a_goal_it_stops_and_then_leaves_the_velocity_alone(on):
    world = on(square(), 2)
    robot = walker(world, 10, 10, (90, 10))
    world.run(10)
    assert world.get(robot, PathFollower).corners == [(90, 10, 0)]
    world.get(robot, PathFollower).goal = None
    world.step()
    world.get(robot, Velocity).y = 60
    world.run(10)
    assert place(world, robot) == approx((20, 20, 0))


def test_one_that_is_put_elsewhere_plans_again_at_once(on):
    world = on(ring(), 2)
    robot = walker(world, 10, 10, (50, 10), replan_interval=math.inf)
    world.run(5)
    teleport(world, robot, (50, 90))
    world.run_until(lambda: arrivals(world), within=2)


def test_each_size_takes_its_own_way(on):
    world = on(square().without(rectangle(45, -1, 55, 45), rectangle(45, 55, 55, 101)), 2)
    slim, stout = walker(world, 10, 50, (90, 50), radius=4.9), walker(world, 10, 50, (90, 50), radius=6)
    world.run(90)
    assert (arrivals(world), failures(world)) == ([slim], [stout])


def test_a_desk_that_only_paths_avoid_can_be_stood_on_chased_to_and_left(on):
    world = on(square().without(rectangle(40, 20, 60, 80), paths_only=True), 2)
    hero = world.spawn(Transform(10, 50), Velocity(x=60), NavBody(5))
    robot, stranded = walker(world, 10, 40, (90, 40)), walker(world, 55, 30, (90, 30))
    world.run(35)
    assert place(world, hero) == approx((45, 50, 0)) and place(world, robot)[1] < 20
    world.get(hero, Velocity).x = 0
    world.run_until(lambda: arrivals(world) == [stranded, robot])
    world.get(robot, PathFollower).goal = hero
    world.run_until(WalkFinished)
    assert place(world, robot) == approx((35, 50, 0), abs=0.01) and not failures(world)


def test_solid_followers_all_get_through_a_door(on):
    world = on(square().without(rectangle(45, -1, 55, 42), rectangle(45, 58, 55, 101)), 2)
    for y in range(10, 100, 16):
        world.spawn(Transform(10, y), Velocity(), Sphere(4), Body(), NavBody(), PathFollower(60, (90, y)))
    world.run_until(lambda: len(set(arrivals(world))) == 6)


@pytest.mark.parametrize("seed", range(4))
def test_followers_on_a_random_mesh_arrive_exactly_when_there_is_a_way(on, seed):
    plan, rng = Plan(random_triangles(seed)), np.random.default_rng(seed)
    world = on(plan.mesh)
    routes = zip(plan.places(rng, 20, 5), plan.places(rng, 20, 6), strict=False)
    ways = {
        walker(world, *start, tuple(goal), rng.uniform(200, 900)): plan.mesh.path(start, goal, 5)
        for start, goal in routes
    }
    world.run(120)
    assert set(failures(world)) == {robot for robot in ways if not ways[robot]}
    assert all(place(world, robot) == approx(way[-1], abs=0.02) for robot, way in ways.items() if way)


def test_a_chase_goes_on_alike_after_a_restore_and_after_a_load(on, ecs_sandbox, tmp_path):
    world = on(bridge().without(rectangle(60, 10, 70, 50), paths_only=True))
    hero = fighter(world, 20, 70, feet=30, x=10)
    for x in (10, 30, 50):
        world.add(fighter(world, x, 40), PathFollower(90, hero, stop_distance=12))
    world.run(40)
    snapshot = world.snapshot()
    world.save(tmp_path / "chase")
    world.run(60)
    expected = world.state_hash()
    world.add_resource(square())
    world.run(3)
    world.restore(snapshot)
    fresh = ecs_sandbox(standard_systems(), dimensions=3)
    fresh.load(tmp_path / "chase")
    for resumed in (world, fresh):
        resumed.run(60)
        assert resumed.state_hash() == expected


def test_mistakes_name_the_entity(on):
    world = on(square(), 2)
    robot = world.spawn(Transform(), PathFollower(-1))
    with pytest.raises(
        EntityError, match="entity 1 has a PathFollower, so it needs a Transform and a Velocity"
    ):
        world.step()
    world.add(robot, Velocity())
    with pytest.raises(EntityError, match=r"entity 1 has PathFollower\.speed = -1"):
        world.step()
    for goal in "hero", (1,), (0, math.nan), 2.5, -1:
        with pytest.raises(EntityError, match="a goal is an entity"):
            world.get(robot, PathFollower).goal = goal
