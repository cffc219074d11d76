"""Separation: a crowd keeps apart with no contacts."""

import math

import numpy as np
import pytest

from ecs_engine import EntityError, NavMesh, World
from ecs_engine.components import (
    AABB,
    Body,
    Gravity,
    NavBody,
    Parent,
    Separation,
    Sphere,
    Transform,
    Velocity,
)
from ecs_engine.events import Collision
from ecs_engine.systems import seek, standard_systems, world_transforms
from ecs_engine.testing import Sandbox


@pytest.fixture
def world():
    with Sandbox(standard_systems()) as sandbox:
        yield sandbox


def places(world):
    poses = world_transforms(world, world.select(Separation))
    return np.column_stack([poses.x, poses.y])


def gaps(world):
    """From each to its nearest."""
    points = places(world)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    np.fill_diagonal(distances, math.inf)
    return distances.min(axis=1)


def run(world, steps, dt=1 / 60):
    for _ in range(steps):
        world.step(dt)


@pytest.mark.parametrize("count", [2, 3, 200])
def test_a_crowd_spreads_from_one_spot_and_comes_to_rest_round_it(world, count):
    world.spawn_many(count, Transform(100, 50), Velocity(), Separation(6))
    for _ in range(240):
        world.step()
        assert not world.events(Collision)
    before = places(world)
    world.step()
    assert gaps(world).min() > 11.9 and np.median(gaps(world)) < 12.5
    assert abs(places(world) - before).max() < 0.01
    assert before.mean(axis=0) == pytest.approx((100, 50))
    assert all(velocity == Velocity() for _, (velocity,) in world.query(Velocity))


@pytest.mark.parametrize("speed", [40, 150])
def test_a_deep_horde_that_is_steered_every_step_is_not_crushed(world, speed):
    x, y = np.random.default_rng(0).uniform(-200, 200, (2, 500))
    world.spawn_many(500, Transform(x, y), Velocity(), Separation(6))
    for _ in range(400):
        seek(world, Separation, (0, 0), speed)
        world.step()
    assert gaps(world).min() > 8 and np.median(gaps(world)) > 10.5
    assert np.linalg.norm(places(world), axis=1).max() < 190


def test_a_velocity_that_is_set_once_lasts_and_is_followed_exactly_when_clear(world):
    world.spawn_many(20, Transform(), Velocity(60, 0), Separation(5))
    run(world, 300)
    before = places(world)
    run(world, 60)
    assert gaps(world).min() > 9.99
    np.testing.assert_allclose(places(world) - before, [(60, 0)] * 20, atol=1e-3)


def test_the_result_does_not_depend_on_rows_or_on_an_earlier_larger_crowd():
    def spread(earlier):
        world = World(standard_systems())
        gone = world.spawn_many(earlier, Transform(), Velocity(), Separation(1))
        world.step()
        crowd = []
        for index, part in enumerate(np.array_split(gone[::-1], 80)):
            world.despawn_many(part)
            world.step(0)
            crowd.append(world.spawn(Transform(), Velocity(index), Separation(4)))
        run(world, 20)
        return world.rows_of(crowd).tolist(), places(world).tolist()

    (rows, fresh), (other_rows, reused) = spread(1), spread(500)
    assert rows == sorted(rows) and other_rows != sorted(other_rows) and fresh == reused


def test_a_restored_crowd_repeats_its_steps(world):
    world.spawn_many(50, Transform(), Velocity(), Separation(4))
    run(world, 3)
    snapshot = world.snapshot()
    run(world, 10)
    expected = world.state_hash()
    world.restore(snapshot)
    run(world, 10)
    assert world.state_hash() == expected


def test_bodies_are_not_pushed_through_thin_walls(world):
    for side in -20, 20:
        world.spawn(Transform(side, 0), AABB(1, 100))
        world.spawn(Transform(0, side), AABB(100, 1))
    world.spawn_many(100, Transform(), Velocity(), Separation(10), Sphere(1, layer=2, mask=1), Body())
    for _ in range(60):
        world.step()
        assert abs(places(world)).max() < 18.501
    assert abs(places(world)).max() > 18


@pytest.mark.parametrize("dimensions", [2, 3])
def test_nav_bodies_are_not_pushed_across_a_gap_in_the_mesh(dimensions):
    world = World(standard_systems(), dimensions=dimensions)
    rooms = ([(x, 0), (x + 30, 0), (x + 30, 30), (x, 30)] for x in (0, 31))
    world.add_resource(NavMesh.from_polygons(*rooms))
    world.spawn_many(60, Transform(27, 15), Velocity(), Separation(10), NavBody(1))
    for _ in range(60):
        world.step()
        assert abs(places(world) - 15).max() < 14.001
    assert places(world)[:, 0].min() < 2


def test_one_without_a_velocity_stands_its_ground(world):
    world.spawn(Transform(), Separation(10))
    world.spawn(Transform(-40), Velocity(60), Separation(5))
    run(world, 120)
    assert places(world).tolist() == [[0, 0], [pytest.approx(-15, abs=1), 0]]


def test_the_larger_gives_way_less(world):
    world.spawn(Transform(), Velocity(), Separation(9))
    world.spawn(Transform(2), Velocity(), Separation(3))
    run(world, 30)
    assert places(world)[:, 0] == pytest.approx([-1, 11], abs=1e-4)


def test_other_layers_and_children_are_left_alone(world):
    parent = world.spawn(Transform(), Velocity(), Separation(5))
    world.spawn(Transform(), Velocity(), Separation(5, layer=2))
    world.spawn(Transform(), Velocity(), Separation(5), Parent(parent))
    run(world, 5)
    assert not places(world).any()


def test_under_gravity_a_crowd_spreads_along_the_ground(world):
    world.spawn(Transform(0, -5), AABB(1000, 10))
    body = Velocity(), Gravity(), AABB(4, 4, layer=2, mask=1), Body()
    world.spawn_many(5, Transform(0, 2), *body, Separation(5))
    for _ in range(120):
        world.step()
        assert places(world)[:, 1] == pytest.approx([2] * 5)
    assert gaps(world).min() > 9.9


def test_no_time_moves_nothing_and_shorter_steps_push_about_as_far():
    def gap(steps, dt):
        world = World(standard_systems())
        world.spawn_many(2, Transform(np.array([0.0, 1.0])), Velocity(), Separation(5))
        run(world, steps, dt)
        return gaps(world)[0]

    assert gap(3, 0) == 1
    assert gap(12, 1 / 240) == pytest.approx(gap(3, 1 / 60), abs=0.3)


@pytest.mark.parametrize(
    ("kind", "field", "value"),
    [
        (Separation, "radius", -1),
        (Separation, "radius", math.nan),
        (Velocity, "x", math.nan),
        (Transform, "y", 1e200),
    ],
)
def test_a_bad_number_names_its_entity_and_spoils_no_other(world, kind, field, value):
    good, bad = world.spawn_many(2, Transform(), Velocity(), Separation(5))
    setattr(world.get(bad, kind), field, value)
    with pytest.raises(EntityError, match=f"entity {bad}.*{kind.__name__}.{field}"):
        world.step()
    assert world.get(good, Transform) == Transform()
