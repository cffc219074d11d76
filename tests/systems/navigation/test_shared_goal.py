import math

import numpy as np
import pytest

from ecs_engine import NavMesh
from ecs_engine.components import NavBody, PathFollower, PathStatus, Transform, Velocity
from ecs_engine.geometry.navmesh.mesh import floor_of, space_of
from ecs_engine.geometry.navmesh.shared_search import begin_shared_search, find_shared_path
from ecs_engine.systems.navigation.steering import CROWD
from tests.geometry.navmesh.floors import length
from tests.systems.navigation.test_bodies import on  # noqa: F401

# ruff: noqa: F811

RADIUS = 5.0


def cave(seed):
    """A mesh, and the middles of its free squares."""
    walkable = np.random.default_rng(seed).random((24, 24)) > 0.25
    return NavMesh.from_grid(walkable, 16), np.argwhere(walkable[::-1].T) * 16.0 + 8


def searches(mesh):
    return int(space_of(mesh, RADIUS).visits["search"][-1])


def horde(world, places, goal):
    x, y = np.transpose(places)
    made = world.spawn_many(len(x), Transform(), Velocity(), NavBody(RADIUS), PathFollower(150, goal))
    for entity, own_x, own_y in zip(made, x, y, strict=True):
        world.add(entity, Transform(own_x, own_y))
    return [world.get(entity, PathFollower) for entity in made]


def shared_paths(mesh, starts, goal):
    floor, space = floor_of(mesh), space_of(mesh, RADIUS)
    begin_shared_search(floor, space, RADIUS, goal)
    return [space.corners[: find_shared_path(floor, space, RADIUS, start)].tolist() for start in starts]


def test_two_thousand_chasers_of_a_moving_goal_search_once_a_step_and_all_arrive(on):
    mesh, places = cave(0)
    home = places[len(places) // 2]
    world, places = on(mesh, 2), [place for place in places if mesh.path(place, home, RADIUS)]
    hero = world.spawn(Transform(*home), Velocity(), NavBody(RADIUS), PathFollower(40, tuple(places[9])))
    chasers = horde(world, np.resize(places, (2000, 2)), hero)
    before = searches(mesh)
    world.run(60)
    assert 30 < searches(mesh) - before <= 60 + 2
    world.get(hero, PathFollower).goal = None
    world.run(300)
    assert {chaser.status for chaser in chasers} == {PathStatus.ARRIVED}


@pytest.mark.parametrize(("count", "expected"), [(CROWD - 1, 2 * (CROWD - 1)), (CROWD, 2)])
def test_each_crowd_has_one_search_and_each_of_a_few_has_its_own(on, count, expected):
    mesh = NavMesh.from_grid([[1, 1, 1], [1, 0, 1], [1, 1, 1]], 32)
    world = on(mesh, 2)
    for _ in range(count):
        horde(world, [(16, 16)], (80, 80))
        horde(world, [(16, 16)], (80, 48))
    world.run(5)
    assert searches(mesh) == expected


def test_a_crowd_has_no_way_to_a_goal_that_is_walled_off_or_gone(on):
    world = on(NavMesh.from_grid([[1, 0, 1]], 32), 2)
    hero = world.spawn(Transform(16, 16))
    chasers = horde(world, [(10, 10), (80, 16)] * CROWD, hero)
    world.step()
    assert [chaser.status for chaser in chasers] == [PathStatus.WALKING, PathStatus.NO_WAY] * CROWD
    world.despawn(hero)
    world.step()
    assert {chaser.status for chaser in chasers} == {PathStatus.NO_WAY}


@pytest.mark.parametrize("seed", range(3))
def test_shared_paths_keep_clear_and_are_about_as_short_as_those_searched_alone(seed):
    mesh, places = cave(seed)
    starts, goal = [(x, y, 0.0) for x, y in places[::3].tolist()], (*places[200].tolist(), 0.0)
    ratios = []
    for start, shared in zip(starts, shared_paths(mesh, starts, goal), strict=True):
        alone = mesh.path(start, goal, RADIUS)
        assert bool(shared) == bool(alone)
        if alone:
            ratios.append(length(shared) / length(alone))
            for point in np.linspace(shared[:-1], shared[1:], 5).reshape(-1, 3):
                assert math.dist(mesh.nearest(point, RADIUS), point) < 0.01
    assert np.mean(ratios) < 1.02 and max(ratios) < 1.2
