"""Bodies that lean on each other under gravity."""

import numpy as np
import pytest

from ecs_engine.components import (
    AABB,
    Body,
    Capsule,
    Controller,
    Gravity,
    Intent,
    Polygon,
    Response,
    Sphere,
    Transform,
    Velocity,
)
from ecs_engine.events import Collision, Crushed
from ecs_engine.systems import overlapping
from tests.systems.physics.scenes import Level, box, each_shape, near

MAKERS = {
    "balls": lambda x, y: Sphere(x),
    "boxes": lambda x, y: AABB(2 * x, 2 * y),
    "capsules": lambda x, y: Capsule(0.7 * x, 2),
    "triangles": lambda x, y: Polygon([(-x, -y), (x, -y / 2), (0, y)]),
}


def shaft(width, *extra):
    world = Level()
    world.block(-width / 2, -16, width / 2, 0, *extra)
    for side in (-1, 1):
        world.spawn(Transform(side * (width / 2 + 5)), AABB(10, 1e5))
    return world


def pile(world, across, deep, kinds=("balls",), seed=0, **settings):
    """Bodies of random sizes and masses, in rows that do not touch."""
    random, bodies = np.random.default_rng(seed), []
    for index in range(across * deep):
        shape = MAKERS[random.choice(kinds)](*random.uniform(2.5, 4, 2))
        x, y = (index % across - (across - 1) / 2) * 9 + random.random(), 5 + index // across * 9
        bodies.append(world.body(shape, x, y, mass=random.choice([1, 20]), **settings))
    return bodies


def places(world):
    with world.columns(Transform, Body, read=(Transform, Body)) as (at, _):
        return np.column_stack([at.x, at.y, at.z])


def energy(world):
    with world.columns(Transform, Velocity, Body) as (at, speed, body):
        return (body.mass * ((speed.x**2 + speed.y**2) / 2 + 980 * at.y)).sum()


def deepest(world):
    return max(
        (
            overlap.depth
            for kind in (AABB, Sphere, Capsule, Polygon)
            for _, (at, shape, _) in world.query(Transform, kind, Body)
            for overlap in overlapping(world, shape, (at.x, at.y, at.z)[: world.dimensions])
        ),
        default=0,
    )


def assert_at_rest(world, depth=0.1):
    before = places(world)
    world.run(5)
    assert (places(world) == before).all()
    assert deepest(world) < depth
    with world.columns(Velocity, Body) as (speed, body):
        assert body.grounded.all()
        assert not (speed.x.any() or speed.y.any() or speed.z.any())


@pytest.mark.parametrize("kinds", [*((kind,) for kind in MAKERS), tuple(MAKERS)], ids="+".join)
@pytest.mark.parametrize(("across", "deep", "seed"), [(2, 80, 1), (5, 30, 2), (16, 8, 3)])
def test_a_pile_never_rises_and_comes_to_rest(kinds, across, deep, seed):
    world = shaft(10 * across)
    pile(world, across, deep, kinds, seed)
    heights = places(world)[:, 1]
    for _ in range(90):
        world.step()
        before, heights = heights, places(world)[:, 1]
        assert heights.max() < before.max() + 0.1
        assert heights.mean() < before.mean() + 0.01
    assert_at_rest(world)
    assert world.recorded(Crushed) == []


@pytest.mark.parametrize("rate", [20, 240])
def test_a_pile_rests_at_any_step_rate(rate):
    world = shaft(50)
    pile(world, 5, 20, tuple(MAKERS))
    for _ in range(2 * rate):
        world.step(1 / rate)
    assert_at_rest(world)


def test_a_pile_on_open_ground_does_not_run_away():
    world = Level()
    world.floor()
    pile(world, 4, 20)
    world.run(180)
    assert_at_rest(world)


def test_a_pile_in_3d_comes_to_rest():
    world, random = Level(dimensions=3), np.random.default_rng(4)
    world.spawn(Transform(z=-8), AABB(100, 100, 16))
    for side in (-20, 20):
        world.spawn(Transform(side), AABB(10, 100, 1000))
        world.spawn(Transform(0, side), AABB(100, 10, 1000))
    x, y, z = np.mgrid[-9:10:9, -9:10:9, 5:140:9].reshape(3, -1) + random.random((3, 135))
    world.spawn_many(135, Transform(x, y, z), Velocity(), Gravity(0, 0, -980), Sphere(4), Body())
    world.run(120)
    assert places(world)[:, 2].max() < z.max()
    assert_at_rest(world)


@pytest.mark.parametrize("restitution", [0, 0.5, 0.9])
def test_a_pile_of_dull_balls_comes_to_rest(restitution):
    world = shaft(50)
    pile(world, 5, 12, response=Response.BOUNCE, restitution=restitution)
    world.run(600)
    assert_at_rest(world)


@pytest.mark.parametrize("shape", [Sphere(6), AABB(10, 10)], ids=["balls", "boxes"])
@pytest.mark.parametrize("seed", range(2))
def test_elastic_bodies_keep_their_energy(shape, seed):
    world, index = shaft(100), np.arange(30)
    speeds = Velocity(np.random.default_rng(seed).normal(size=30) * 30)
    at = Transform(index % 6 * 14 - 35.0, 10 + index // 6 * 14.0)
    world.spawn_many(30, at, speeds, Gravity(), shape, Body(Response.BOUNCE))
    before = energy(world)
    for _ in range(20):
        world.run(60)
        assert 0.9 < energy(world) / before < 1.01


@pytest.mark.parametrize("kinds", [("balls",), ("boxes",), tuple(MAKERS)], ids="+".join)
def test_bodies_spawned_on_one_spot_become_a_pile(kinds):
    world = shaft(50)
    for body in pile(world, 5, 10, kinds):
        body.at.x, body.at.y = 0, 10
    for _ in range(120):
        world.step()
        assert places(world)[:, 1].max() < 150
    assert_at_rest(world, depth=0.3)


def test_a_pile_falls_when_its_floor_goes():
    world = shaft(50)
    trapdoor = world.block(-25, -8, 25, 0.5)
    bodies = pile(world, 5, 6)
    world.run(60)
    before = places(world)
    world.despawn(trapdoor)
    world.despawn(world.entities(AABB)[0])
    world.run(30)
    assert before[:, 1] - places(world)[:, 1] == near([122.5] * 30, 5)
    assert not any(body.body.grounded for body in bodies)


@pytest.mark.parametrize("speed", [(0, 120), (0, -60), (45, 0)])
def test_a_platform_carries_a_pile(speed):
    world = Level()
    platform = world.block(-200, -16, 200, 0, Velocity())
    pile(world, 5, 5)
    world.run(60)
    before = places(world)[:, :2]
    world.add(platform, Velocity(*speed))
    world.run(60)
    assert places(world)[:, :2] - before == near(np.tile(speed, (25, 1)), 0.5)
    assert world.recorded(Crushed) == []


def test_a_press_crushes_a_pile():
    world = shaft(30)
    bodies = pile(world, 3, 5)
    world.block(-15, 50, 15, 90, Velocity(y=-30))
    world.run(85)
    assert len({event.entity for event in world.recorded(Crushed)}) > len(bodies) / 2
    assert places(world)[:, 1].min() > 0


def test_a_character_shoves_a_pile_along():
    world = Level()
    world.floor()
    pile(world, 3, 3)
    hero = world.body(box(10, 80), -30, 40, (0, 0), Controller(speed=60), Intent(x=1), mass=50)
    for _ in range(120):
        world.step()
        assert deepest(world) < 1
    assert hero.at.x > 0
    assert places(world)[:-1, 0].min() > hero.at.x


@pytest.mark.parametrize("topped", [False, True])
def test_a_long_row_of_crates_pressed_against_a_wall_stays_a_row(topped):
    world = Level()
    world.floor()
    world.block(305, 0, 320, 100)
    crates = [world.body(box(10, 10), 10 * place, 5) for place in range(1, 31)]
    for x, y in ((146, 14), (154, 14), (150, 21)) if topped else ():
        world.body(Sphere(4), x, y)
    hero = world.body(box(10, 10), 0, 5, (0, 0), Controller(speed=120), Intent(x=1))
    world.run(120)
    assert [body.at.y for body in (hero, *crates)] == near([5] * 31)
    assert hero.at.x < 5
    hero[Intent].x = -1
    world.run(120)
    assert [crate.at.y for crate in crates] == near([5] * 30)
    assert deepest(world) < 0.3


def test_each_body_of_a_pile_reports_what_it_rests_on():
    world = shaft(50)
    bodies = pile(world, 5, 6)
    world.run(60)
    pressed = {(event.entity, event.other) for event in world.events(Collision)}
    held = [body for body in bodies if body.body.ground in {other.id for other in bodies}]
    assert len(held) > 20
    assert all({(body.id, body.body.ground), (body.body.ground, body.id)} <= pressed for body in held)


def test_a_falling_pile_plays_on_from_a_snapshot_in_another_world():
    world, other = shaft(50), Level()
    pile(world, 5, 20, tuple(MAKERS))
    world.run(10)
    other.restore(world.snapshot())
    world.run(30)
    other.run(30)
    assert other.state_hash() == world.state_hash()


def test_two_boxes_on_a_slope_under_a_ledge_part_downhill():
    world = Level()
    world.spawn(Transform(88.68, -19.31), AABB(4.26, 9.172))
    world.spawn(Transform(0, -100), Polygon([(40, 0), (100, 0), (100, 68.054)]))
    world.body(AABB(17.48, 6.95), 87.3, -32.96)
    world.body(AABB(9.54, 13.577), 90.35, -30.69)
    world.run(60)
    assert_at_rest(world)
    assert world.recorded(Crushed) == []


@each_shape
@pytest.mark.parametrize("falls", [True, False])
def test_two_bodies_in_a_tight_shaft_part_along_it(shape, falls):
    world = shaft(12)
    for x in (-1, 1):
        world.body(shape(10, 10), x, 5, falls=falls)
    world.run(30)
    assert deepest(world) < 0.1


@each_shape
def test_two_bodies_in_a_low_tunnel_part_along_it(shape):
    world = Level()
    world.floor()
    world.block(-100, 12, 100, 20)
    for y in (5, 7):
        world.body(shape(10, 10), 0, y)
    world.run(30)
    assert deepest(world) < 0.1
