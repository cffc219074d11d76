"""Bodies against each other."""

import math

import numpy as np
import pytest

from ecs_engine import World
from ecs_engine.components import AABB, Body, Capsule, Gravity, Response, Sphere, Transform, Velocity
from ecs_engine.events import Collision, Crushed, Side
from ecs_engine.systems import CollisionSystem, overlapping
from tests.systems.physics.scenes import Level, box, each_shape, each_sign, near


@each_shape
@each_sign
@pytest.mark.parametrize("response", list(Response))
def test_fast_bodies_head_on_do_not_swap_places(shape, sign, response):
    world = Level()
    a, b = (
        world.body(shape(4, 4), s * 100, 0, (-s * 30_000, 0), falls=False, response=response)
        for s in (sign, -sign)
    )
    world.run(1)
    assert sign * (a.at.x - b.at.x) >= 4 - 1e-6
    assert a.at.x == near(-b.at.x)
    assert a.speed.x == -b.speed.x == near(0 if response == Response.SLIDE else sign * 30_000)
    sides = {event.entity: event.side for event in world.events(Collision)}
    assert (sides[a.id], sides[b.id])[::sign] == (Side.RIGHT, Side.LEFT)


@pytest.mark.parametrize(("other", "left"), [(-9000, 0), (0, 0), (600, 600)])
def test_a_sliding_body_loses_only_the_speed_that_closes_on_another(other, left):
    world = Level()
    a = world.body(box(4, 40), -100, 0, (30_000, 60), falls=False)
    b = world.body(box(4, 40), 100, 0, (other, 0), falls=False)
    world.run(1)
    assert (a.speed.x, a.speed.y, b.speed.x, b.at.x - a.at.x) == near((left, 60, left, 4))


@each_shape
def test_a_bullet_strikes_only_the_first_body_in_its_way(shape):
    world = Level()
    targets = [world.body(shape(8, 8), x, 0, falls=False) for x in (300, 100, 200)]
    bullet = world.body(shape(4, 4), 0, 0, (30_000, 0), falls=False)
    world.run(1)
    assert [event.other for event in world.events(Collision) if event.entity == bullet.id] == [targets[1].id]
    assert bullet.at.x < targets[1].at.x <= 104.001


@pytest.mark.parametrize("dimensions", [2, 3])
def test_coincident_capsules_part_sideways(dimensions):
    world = World([CollisionSystem()], dimensions=dimensions)
    first = world.spawn(Transform(), Capsule(5, 10), Body())
    (overlap,) = overlapping(world, Capsule(5, 10), (0, 0, 0))
    assert (overlap.depth, math.hypot(*overlap.normal), overlap.normal[-1]) == (10, 1, 0)
    second = world.spawn(Transform(), Capsule(5, 10), Body())
    world.step()
    assert sorted(world.get(entity, Transform).x for entity in (first, second)) == near([-5, 5])


@each_shape
@pytest.mark.parametrize("order", [1, -1])
def test_a_tall_stack_rests_without_jitter_or_sinking(shape, order):
    world = Level()
    world.floor()
    stack = [world.body(shape(12, 16), 0, 10 + 17 * i) for i in range(30)[::order]][::order]
    world.run(120)
    for _ in range(60):
        world.run(1)
        assert [body.at.y for body in stack] == near([8 + 16 * i for i in range(30)])
        assert all(body.body.grounded and body.speed.y == 0 and body.at.x == 0 for body in stack)


@pytest.mark.parametrize("speed", [(60, 180), (-60, -180)])
def test_a_lift_carries_a_whole_stack(speed):
    world = Level()
    stack = [world.body(box(16, 16), 0, 8 + 16 * i) for i in (2, 0, 1)]
    world.block(-30, -8, 30, 0, Velocity(*speed))
    world.run(60)
    for body, i in zip(stack, (2, 0, 1), strict=True):
        assert (body.place, body.body.grounded) == (near((speed[0], speed[1] + 8 + 16 * i)), True)


@each_shape
@each_sign
def test_walking_across_a_row_of_crates_never_snags(shape, sign):
    world = Level()
    world.floor()
    crates = [world.body(box(16, 16), 16 * i, 8) for i in range(-8, 9)]
    hero = world.body(shape(12, 16), 0, 24, (sign * 110, 0))
    for _ in range(60):
        world.run(1)
        assert hero.body.grounded
    assert hero.place == near((sign * 110, 24))
    assert [crate.at.x for crate in crates] == near([16 * i for i in range(-8, 9)])


def test_a_row_of_crates_is_pushed_up_to_a_wall_and_no_further():
    world = Level()
    world.floor()
    world.block(100, 0, 101, 50)
    crates = [world.body(box(16, 16), 20 * i, 8) for i in range(1, 5)]
    hero = world.body(box(16, 16), 0, 8)
    for _ in range(240):
        hero.speed.x = 120
        world.run(1)
    assert [body.at.x for body in (hero, *crates)] == near([28, 44, 60, 76, 92], 0.01)
    assert all(crate.speed.x == 0 for crate in crates)


@pytest.mark.parametrize(("mass", "moved"), [(1, 2), (3, 1), (math.inf, 0)])
def test_mass_shares_out_a_push(mass, moved):
    world = Level()
    light, heavy = (
        world.body(Sphere(5), 0, 0, falls=False),
        world.body(Sphere(5), 6, 0, falls=False, mass=mass),
    )
    world.run(1)
    assert (light.at.x, heavy.at.x) == near((moved - 4, 6 + moved))


def test_falling_side_by_side_is_not_being_grounded():
    world = Level()
    bodies = [world.body(box(16, 16), 0, y) for y in (0, 16)]
    world.run(30)
    assert not any(body.body.grounded for body in bodies)
    assert world.recorded(Collision) == []


def test_bouncing_discs_keep_their_energy_and_stay_in_their_box():
    world, random = Level(), np.random.default_rng(1)
    for corners in ((-9, -9, 0, 309), (300, -9, 309, 309), (0, -9, 300, 0), (0, 300, 300, 309)):
        world.block(*corners)
    x, y = np.mgrid[10:300:15, 10:300:15].reshape(2, -1)
    speeds = random.uniform(-150, 150, (2, len(x)))
    world.spawn_many(len(x), Transform(x, y), Velocity(*speeds), Sphere(4), Body(Response.BOUNCE))
    world.run(300)
    with world.columns(Transform, Velocity) as (t, v):
        assert (v.x**2 + v.y**2).sum() == pytest.approx((speeds**2).sum())
        assert abs(np.array([t.x, t.y]) - 150).max() <= 146 + 1e-6
        gaps = np.hypot(t.x - t.x[:, None], t.y - t.y[:, None]) + 8 * np.eye(len(x))
    assert gaps.min() > 7


@each_shape
def test_a_heap_in_a_pit_comes_to_rest(shape):
    world, random = Level(), np.random.default_rng(2)
    world.floor()
    for left in (-60, 50):
        world.block(left, 0, left + 10, 1000)
    heap = [world.body(shape(10, 14), random.uniform(-40, 40), 10 + 15 * i) for i in range(50)]
    world.run(600)
    rest = np.array([body.place for body in heap])
    world.run(30)
    assert abs(np.array([body.place for body in heap]) - rest).max() < 0.01
    assert max(abs(body.speed.y) for body in heap) < 1
    for body in heap:
        assert all(hit.depth < 0.3 for hit in overlapping(world, shape(10, 14), body.place, ignore=body.id))


def test_thousands_on_one_spot_make_a_bounded_number_of_contacts():
    world = World([CollisionSystem()])
    world.spawn_many(5000, Transform(), Sphere(4), Body())
    world.step()
    assert 0 < len(world.events(Collision)) < 50 * 5000
    with world.columns(Transform) as (t,):
        assert np.isfinite(t.x).all()
        assert t.x.max() > t.x.min()


@each_shape
@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_ball_bouncing_on_a_crate_keeps_its_height(shape, rate):
    world = Level()
    world.floor()
    world.body(box(32, 16), 0, 8)
    ball = world.body(shape(16, 16), 0, 64, response=Response.BOUNCE)
    for _ in range(2 * rate):
        world.step(1 / rate)
        assert ball.at.y + ball.speed.y**2 / (2 * 980) == near(64)


@each_shape
def test_a_body_without_gravity_is_grounded_on_a_supported_one(shape):
    world = Level()
    world.floor()
    stack = [world.body(shape(12, 16), 0, y, (0, -60), falls=False) for y in (8, 24)]
    for _ in range(3):
        world.run(1)
        assert (stack[1].body.ground, stack[1].at.y) == (stack[0].id, near(24))


@each_shape
@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("speed", [(0, 30), (0, 300), (0, -300), (120, 0), (-120, 0)])
def test_each_body_of_a_squeezed_row_is_crushed_once(shape, count, speed):
    world, way = Level(), np.sign(speed)
    press = world.spawn(Transform(*way * -40), box(64, 64), Velocity(*speed))
    world.spawn(Transform(*way * (16 * count + 34)), box(64, 64))
    row = [world.body(shape(16, 16), *way * 16 * i, falls=speed[1] > 0) for i in range(count)]
    steps_to_close = round(10 * 60 / math.hypot(*speed))
    world.run(steps_to_close)
    assert world.recorded(Crushed) == []
    world.run(steps_to_close)
    assert world.recorded(Crushed) == [Crushed(body.id, press) for body in row]


@each_shape
def test_a_heap_on_a_lift_with_room_above_is_not_crushed(shape):
    world, random = Level(), np.random.default_rng(3)
    world.block(-30, -16, 30, 0, Velocity(y=200))
    for left in (-40, 30):
        world.block(left, 0, left + 10, 1000)
    for i in range(20):
        world.body(shape(10, 14), random.uniform(-20, 20), 10 + 15 * i)
    world.run(90)
    assert world.recorded(Crushed) == []


def test_a_capsule_dropped_on_a_box_in_3d_rests_on_its_top():
    world = Level(dimensions=3)
    world.spawn(Transform(50, 50, 6), AABB(20, 20, 12))
    hero = world.spawn(Transform(50, 50, 30), Velocity(), Gravity(y=0, z=-980), Capsule(5, 10), Body())
    world.run(30)
    assert (world.get(hero, Transform).z, world.get(hero, Body).grounded) == (near(22), True)
