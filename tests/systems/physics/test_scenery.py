"""One body against scenery."""

import math

import numpy as np
import pytest

from ecs_engine.components import AABB, Body, Capsule, Gravity, Polygon, Response, Sphere, Transform, Velocity
from ecs_engine.events import Collision, Crushed, Side
from ecs_engine.systems import overlapping
from tests.systems.physics.scenes import SHAPES, Level, box, each_shape, each_sign, each_tile, near


@each_shape
@each_tile
@each_sign
def test_walking_over_seams_never_snags(shape, tile, sign):
    world = Level()
    for i in range(100):
        world.block(sign * 16 * i, -16, sign * 16 * (i + 1), 0, tile=tile)
    hero = world.body(shape(12, 16), sign * 8, 8, (sign * 120, 0))
    for _ in range(600):
        world.run(1)
        assert hero.body.grounded
    assert hero.place == near((sign * 1208, 8))
    assert {event.side for event in world.recorded(Collision)} == {Side.TOP}


@each_shape
@each_tile
@each_sign
def test_pressing_down_a_tiled_wall_never_snags(shape, tile, sign):
    world = Level()
    for i in range(30):
        world.block(0, -16 * i, sign * 16, 16 - 16 * i, tile=tile)
    hero = world.body(shape(16, 16), -sign * 8, 8, falls=False)
    for _ in range(200):
        hero.speed.x, hero.speed.y = sign * 120, -120
        world.run(1)
        assert not hero.body.grounded
    assert hero.place == near((-sign * 8, -392))
    assert {event.side for event in world.recorded(Collision)} == {Side.LEFT if sign > 0 else Side.RIGHT}


@each_tile
@pytest.mark.parametrize("speed", [(60, 60), (60, 0), (0, 60), (-60, 0), (0, -60), (60, -60), (0, 0)])
def test_sharing_a_corner_is_no_contact(tile, speed):
    world = Level()
    world.block(-16, -16, 0, 0, tile=tile)
    hero = world.body(box(16, 16), 8, 8, speed, falls=False)
    world.run(10)
    assert world.recorded(Collision) == []
    assert hero.place == near((8 + speed[0] / 6, 8 + speed[1] / 6))


@each_tile
@each_sign
def test_moving_exactly_into_a_corner_lands_on_top(tile, sign):
    world = Level()
    world.block(0, -16, sign * 16, 0, tile=tile)
    hero = world.body(box(16, 16), -sign * 9, 9, (sign * 120, -120), falls=False)
    world.run(1)
    assert [event.side for event in world.recorded(Collision)] == [Side.TOP]
    assert hero.place == near((-sign * 7, 8))


@each_shape
@each_tile
@each_sign
@pytest.mark.parametrize("speed", [30_000, 3e9])
def test_a_fast_body_stops_at_a_thin_wall(shape, tile, sign, speed):
    world = Level()
    wall = world.block(sign * 100, -50, sign * 101, 50, tile=tile)
    bullet = world.body(shape(4, 4), 0, 0, (sign * speed, 0), falls=False)
    world.run(2)
    assert bullet.place == near((sign * 98, 0))
    assert bullet.speed.x == 0
    assert world.recorded(Collision) == [
        Collision(bullet.id, wall, Side.LEFT if sign > 0 else Side.RIGHT, (-sign, 0))
    ]
    assert world.recorded(Collision)[0].speed == near(speed)


@each_shape
@each_tile
@each_sign
def test_half_a_pixel_of_a_one_way_edge_holds(shape, tile, sign):
    world = Level()
    world.block(0, -4, sign * 64, 0, one_way=True)
    hero = world.body(shape(16, 16), -sign * 7.5, 8)
    for jump in range(1000 if shape is tile is box and sign > 0 else 10):
        hero.speed.y = 20 + jump % 23
        world.run_until(lambda: hero.body.grounded, within=1)
        assert hero.place == near((-sign * 7.5, 8))


@each_shape
@each_tile
@pytest.mark.parametrize(("peak", "rest"), [(36, 8), (41, 48)])
def test_only_feet_that_clear_a_one_way_top_land_on_it(shape, tile, peak, rest):
    world = Level()
    world.floor()
    world.block(-32, 32, 32, 40, tile=tile, one_way=True)
    hero = world.body(shape(12, 16), 0, 8, (0, math.sqrt(2 * 980 * peak)))
    world.run(60)
    assert hero.place == near((0, rest))


@each_shape
@each_tile
def test_entering_a_one_way_platform_from_the_side_never_changes_x(shape, tile):
    world = Level()
    world.floor()
    world.block(20, 0, 60, 2, tile=tile, one_way=True)
    world.block(70, 4, 90, 12, tile=tile, one_way=True)
    hero = world.body(shape(12, 16), 0, 8, (120, 0))
    world.run(60)
    assert hero.at.x == near(120)


@each_shape
@pytest.mark.parametrize("lift_first", [True, False])
@pytest.mark.parametrize(("speed", "one_way"), [((0, 180), False), ((0, -180), True), ((900, -2000), False)])
def test_a_rider_keeps_its_feet_on_a_lift(shape, lift_first, speed, one_way):
    world = Level()
    makers = [
        lambda: world.body(box(64, 8, one_way=one_way), 0, -4, speed, falls=False, kinematic=True),
        lambda: world.body(shape(12, 16), 0, 8),
    ]
    lift, rider = [make() for make in makers] if lift_first else [make() for make in makers[::-1]][::-1]
    for step in range(1, 601):
        world.run(1)
        assert rider.body.ground == lift.id
        assert rider.place == near((lift.at.x, lift.at.y + 12))
        if step % 60 == 0:
            lift.speed.x, lift.speed.y = -lift.speed.x, -lift.speed.y


@each_shape
@each_sign
def test_a_rider_on_two_lifts_is_carried_once(shape, sign):
    world = Level()
    for left in (-16, 0):
        world.block(left, -16, left + 16, 0, Velocity(sign * 60))
    rider = world.body(shape(12, 16), 0, 8)
    world.run(60)
    assert rider.place == near((sign * 60, 8))


@each_shape
@pytest.mark.parametrize("rate", [30, 60, 1000])
def test_a_resting_body_is_always_grounded_and_never_moves(shape, rate):
    world = Level(dt=1 / rate)
    world.block(1e6 - 50, -16.1, 1e6 + 50, 0.1)
    hero = world.body(shape(12, 16, offset=(0.3, 8)), 1e6 + 0.7, 0.2)
    world.run(30)
    rest = hero.place
    assert rest == near((1e6 + 0.7, 0.1))
    for _ in range(600):
        world.run(1)
        assert (hero.body.grounded, hero.place, hero.speed.y) == (True, rest, 0)


@each_shape
def test_grounded_ends_on_the_step_that_leaves_a_ledge(shape):
    world = Level()
    world.block(-100, -16, 0, 0)
    hero = world.body(shape(12, 16), -20, 8, (2400, 0))
    world.run(1)
    assert not hero.body.grounded


def hill(world, sign, tiles=12):
    """It rises at 45 degrees from the origin, in tiles, to a flat top."""
    world.floor()
    for i in range(tiles):
        world.spawn(Transform(sign * 16 * i, 16 * i), Polygon([(0, 0), (sign * 16, 0), (sign * 16, 16)]))
        world.block(sign * 16 * (i + 1), 16 * i, sign * 1000, 16 * (i + 1))


@each_shape
@each_sign
def test_an_idle_body_does_not_creep_on_a_slope_and_can_jump_off_it(shape, sign):
    world = Level()
    hill(world, sign)
    hero = world.body(shape(12, 16), sign * 100, 130)
    world.run(30)
    rest = hero.place
    assert rest[0] == sign * 100
    world.run(120)
    assert (hero.place, hero.body.grounded) == (near(rest, 1e-8), True)
    hero.speed.y = 30
    world.run(1)
    assert not hero.body.grounded
    assert hero.at.y > rest[1] + 0.3


@each_shape
@each_sign
@pytest.mark.parametrize("speed", [30, 120, 733])
def test_walking_over_a_hill_and_back_is_grounded_on_every_step(shape, sign, speed):
    world = Level()
    hill(world, sign, 4)
    hero = world.body(shape(12, 16), -sign * 20, 8)
    steps = math.ceil(120 * 60 / speed)
    for direction, end in ((1, (sign * (steps * speed / 60 - 20), 72)), (-1, (-sign * 20, 8))):
        hero.speed.x = direction * sign * speed
        for _ in range(steps):
            world.run(1)
            assert hero.body.grounded
        assert hero.place == near(end)


@each_shape
def test_a_steep_slope_is_a_wall_from_below_and_a_slide_from_above(shape):
    world = Level()
    world.floor()
    world.spawn(Transform(20, 0), Polygon([(0, 0), (40, 0), (40, 100)]))
    hero = world.body(shape(12, 16), 45, 120)
    world.run(30)
    assert not hero.body.grounded
    for _ in range(180):
        hero.speed.x = 100
        world.run(1)
    assert (hero.at.y, hero.body.grounded) == (near(8), True)


@each_shape
def test_a_body_wedged_between_steep_slopes_rests(shape):
    world = Level()
    for sign in (1, -1):
        world.spawn(Transform(), Polygon([(0, 0), (sign * 40, 0), (sign * 40, 100)]))
    hero = world.body(shape(12, 16), 3, 90)
    world.run(90)
    rest = hero.place
    world.run(30)
    assert (hero.place, hero.body.grounded, hero.speed.y) == (near(rest), True, near(0))


@each_shape
def test_slide_keeps_the_velocity_along_the_surface(shape):
    world = Level()
    world.spawn(Transform(), Polygon([(-500, -500), (500, -500), (500, 500)]))
    hero = world.body(shape(4, 4), -10, 0, (100, 0), falls=False)
    world.run(20)
    assert (hero.speed.x, hero.speed.y) == near((50, 50))


@each_shape
@pytest.mark.parametrize("restitution", [1, 0.5, 0])
def test_a_bounce_scales_the_speed_into_the_wall(shape, restitution):
    world = Level()
    world.block(12, -100, 20, 100)
    hero = world.body(
        shape(4, 4), 0, 0, (1200, 60), falls=False, response=Response.BOUNCE, restitution=restitution
    )
    world.run(1)
    assert (hero.speed.x, hero.speed.y) == near((-1200 * restitution, 60))
    assert hero.place == near((10 - 10 * restitution, 1))


def test_a_perfect_ball_keeps_its_height_and_a_dull_one_comes_to_rest():
    world = Level()
    world.floor()
    perfect = world.body(Sphere(4), 0, 104, response=Response.BOUNCE)
    dull = world.body(Sphere(4), 50, 104, response=Response.BOUNCE, restitution=0.6)
    world.run(1200)
    assert perfect.at.y + perfect.speed.y**2 / (2 * 980) == near(104, 0.01)
    assert (dull.at.y, dull.speed.y, dull.body.grounded) == (near(4), 0, True)


@each_shape
@pytest.mark.parametrize("falls", [True, False])
def test_reverse_turns_once_at_each_wall(shape, falls):
    world = Level()
    world.floor()
    for x in (-48, 38):
        world.block(x, 0, x + 10, 8)
        world.block(x, 8, x + 10, 30)
    hero = world.body(shape(16, 16), 0, 8, (65, 0), falls=falls, response=Response.REVERSE)
    world.run(150)
    walls = [event.side for event in world.recorded(Collision) if event.side != Side.TOP]
    assert (walls, hero.speed.x) == ([Side.LEFT, Side.RIGHT, Side.LEFT], -65)


@each_shape
@pytest.mark.parametrize("speed", [60, 30_000])
def test_a_moving_wall_pushes_and_then_crushes_once(shape, speed):
    world = Level()
    world.floor()
    world.block(50, 0, 51, 60)
    piston = world.body(box(1000, 40), -520, 20, (speed, 0), falls=False, kinematic=True)
    hero = world.body(shape(16, 16), 0, 8)
    if speed == 60:
        world.run(30)
        assert (hero.at.x, world.recorded(Crushed)) == (near(18), [])
        assert Collision(hero.id, piston.id, Side.RIGHT, (1, 0)) in world.recorded(Collision)
    world.run(30 if speed == 60 else 1)
    assert world.recorded(Crushed) == [Crushed(hero.id, piston.id)]
    assert hero.at.x == near(42)


@each_shape
@pytest.mark.parametrize("depth", [3, 10])
def test_a_body_spawned_in_a_tiled_floor_comes_up(shape, depth):
    world = Level()
    for i in range(-4, 4):
        world.block(16 * i, -32, 16 * i + 16, 0)
    hero = world.body(shape(12, 16), 0, 8 - depth)
    world.run(2)
    assert (hero.at.y, hero.body.grounded, world.recorded(Crushed)) == (near(8), True, [])


def test_writing_a_transform_moves_without_collision():
    world = Level()
    world.block(10, -50, 20, 50)
    hero = world.body(box(4, 4), 0, 0, (60, 0), falls=False)
    world.run(1)
    hero.at.x = 100
    world.run(1)
    assert (hero.at.x, world.recorded(Collision)) == (near(101), [])


@pytest.mark.parametrize(
    ("layer", "mask", "stops"), [(1, -1, True), (2, -1, False), (1, 2, False), (3, 5, True)]
)
def test_both_masks_must_hold_the_others_layer(layer, mask, stops):
    world = Level()
    world.block(-50, -16, 50, 0, layer=layer, mask=mask)
    hero = world.body(box(4, 4, mask=1), 0, 10)
    world.run(30)
    assert hero.body.grounded == stops


def test_ground_is_whatever_gravity_points_at():
    world = Level()
    world.block(-50, 20, 50, 30)
    hero = world.body(box(4, 4), 0, 0, (0, 0), Gravity(y=500), falls=False)
    world.run(40)
    assert (hero.at.y, hero.body.grounded, world.events(Collision)[0].side) == (near(18), True, Side.BOTTOM)


@pytest.mark.parametrize("mover", [AABB(4, 4, 4), Sphere(2), Capsule(1, 2)])
@pytest.mark.parametrize("solid", [AABB(20, 20, 20), Sphere(10), Capsule(10, 0)])
@pytest.mark.parametrize(
    ("axis", "sign", "side"),
    [
        (0, 1, Side.FRONT),
        (0, -1, Side.BACK),
        (1, 1, Side.LEFT),
        (1, -1, Side.RIGHT),
        (2, 1, Side.TOP),
        (2, -1, Side.BOTTOM),
    ],
)
def test_each_pair_of_shapes_meets_on_each_side_in_3d(mover, solid, axis, sign, side):
    world, normal = Level(dimensions=3), np.eye(3)[axis] * sign
    world.spawn(Transform(), solid)
    hero = world.spawn(Transform(*normal * 50), Velocity(*normal * -30_000), mover, Body())
    world.run(1)
    (event,) = world.events(Collision)
    reach = 11 if isinstance(mover, Capsule) and axis < 2 else 12
    assert (event.side, event.normal) == (side, near(tuple(normal)))
    assert getattr(world.get(hero, Transform), "xyz"[axis]) == near(sign * reach)
    assert world.get(hero, Body).grounded == (side == Side.TOP)


@pytest.mark.parametrize("seed", range(12))
def test_no_body_ends_inside_or_beyond_scenery_on_a_random_level(seed):
    random, dimensions = np.random.default_rng(seed), 3 if seed % 4 == 3 else 2
    world = Level(dimensions=dimensions)
    for axis in range(dimensions):
        for sign in (1, -1):
            world.spawn(Transform(*np.eye(3)[axis] * sign * 100.5), AABB(*np.where(np.eye(3)[axis], 1, 300)))

    def make(size):
        a, b, c = random.uniform(2, size, 3)
        kinds = [
            AABB(a, b, c),
            Sphere(a / 2),
            Capsule(a / 2, b),
            Polygon(random.uniform(-size, size, (3, 2)).tolist()),
        ]
        return kinds[random.integers(len(SHAPES) + 2 - dimensions)]

    for _ in range(25):
        world.spawn(Transform(*random.uniform(-100, 100, 3)), make(35))
    bodies = {}
    while len(bodies) < 25:
        shape, place = make(10), random.uniform(-85, 85, 3)
        if not overlapping(world, shape, place):
            pull = [Gravity(*np.eye(3)[dimensions - 1] * -980)] if len(bodies) % 3 else []
            bodies[
                world.spawn(Transform(*place), Velocity(), shape, Body(Response(random.integers(3))), *pull)
            ] = shape
    for step in range(90):
        if step % 15 == 0:
            with world.columns(Velocity) as (v,):
                v.x, v.y, v.z = random.normal(size=(3, 25)) * 10 ** random.uniform(1, 4.5, 25)
        world.run(1)
        for entity, shape in bodies.items() if step % 3 == 0 else ():
            at = world.get(entity, Transform)
            place = (at.x, at.y, at.z)[:dimensions]
            assert max(map(abs, place)) < 112
            assert [hit for hit in overlapping(world, shape, place, ignore=bodies) if hit.depth > 1e-4] == []
