import math

import pytest

from ecs_engine import EntityError
from ecs_engine.components import (
    AABB,
    Animator,
    Body,
    Capsule,
    Controller,
    Gravity,
    Intent,
    MarkerBox,
    Sprite,
    Transform,
    Velocity,
)
from ecs_engine.systems import ray_cast
from tests.systems.physics.scenes import Level, box, each_shape, each_sign, near, pill


def character(world, shape=box, x=0, feet=0, size=(12, 16), **settings):
    hero = world.body(
        shape(*size, offset=(0, size[1] / 2)), x, feet, (0, 0), Controller(**settings), Intent()
    )
    hero.wants, hero.state = hero[Intent], hero[Controller]
    world.run(1)
    return hero


@pytest.fixture
def world():
    level = Level()
    level.floor()
    return level


def peak(world, hero, steps=60):
    heights = []
    for _ in range(steps):
        world.run(1)
        heights.append(hero.at.y)
    return max(heights)


@each_sign
def test_it_speeds_up_and_stops_at_its_rates(world, sign):
    hero = character(world, speed=100, acceleration=600, deceleration=1200)
    hero.wants.x = sign * 5
    world.run(5)
    assert (hero.speed.x, hero.state.facing) == (near(sign * 50), sign)
    world.run(20)
    assert hero.speed.x == near(sign * 100)
    hero.wants.x = 0
    world.run(6)
    assert (hero.speed.x, hero.state.facing) == (0, sign)


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_a_held_jump_reaches_its_height_once(rate):
    world = Level(dt=1 / rate)
    world.floor()
    hero = character(world, jump_height=80)
    hero.wants.jump = True
    world.run(1)
    assert hero.state.just_jumped
    assert peak(world, hero, rate // 2) == near(80, 0.2)
    world.run_until(lambda: hero.state.just_landed)
    assert peak(world, hero) == near(0)


def test_letting_go_cuts_a_jump_but_not_a_launch(world):
    hero = character(world, jump_height=80)
    hero.wants.jump = True
    world.run(1)
    hero.wants.jump = False
    assert 20 < peak(world, hero) < 26
    hero.speed.y = 280
    assert peak(world, hero) == near(40, 0.1)


@pytest.mark.parametrize(("coyote", "wait", "jumps"), [(0.1, 4, True), (0.1, 6, False), (0, 0, False)])
def test_coyote_time(coyote, wait, jumps):
    world = Level()
    world.block(-50, -16, 0, 0)
    hero = character(world, coyote_time=coyote)
    hero.wants.x = 1
    world.run_until(lambda: not hero.body.grounded)
    world.run(wait)
    hero.wants.jump = True
    world.run(1)
    assert hero.state.just_jumped == jumps


def test_there_is_no_second_jump_in_the_air(world):
    hero = character(world, jump_cut=0, jump_buffer=0)
    for press in (True, False, True):
        hero.wants.jump = press
        world.run(1)
    assert peak(world, hero) == near(48, 0.1)


@pytest.mark.parametrize(("height", "jumps"), [(2, True), (20, False)])
def test_jump_buffer(world, height, jumps):
    hero = character(world, feet=height)
    hero.wants.jump = True
    world.run_until(lambda: hero.body.grounded)
    world.run(1)
    assert hero.state.just_jumped == jumps


@each_shape
@each_sign
@pytest.mark.parametrize("speed", [20, 120, 500])
def test_it_walks_up_and_down_stairs_on_the_ground_and_stops_at_a_higher_ledge(world, shape, sign, speed):
    for i in range(1, 4):
        world.block(sign * 20 * i, 0, sign * 200, 4 * i)
    world.block(sign * 100, 0, sign * 200, 17)
    hero = character(world, shape, size=(12, 12), speed=speed)
    for direction, low, high, feet in ((sign, 93.9, 94.2, 12), (-sign, -math.inf, 5, 0)):
        hero.wants.x = direction
        for _ in range(30 + 6000 // speed):
            world.run(1)
            assert hero.body.grounded
        assert low < sign * hero.at.x < high
        assert hero.at.y == near(feet, 0.5)


@each_shape
@each_sign
@pytest.mark.parametrize(("overlap", "clears"), [(3, True), (5.9, False)])
def test_a_head_that_clips_a_corner_is_nudged_past(world, shape, sign, overlap, clears):
    world.block(sign * (6 - overlap), 30, sign * 60, 200)
    hero = character(world, shape, size=(12, 12))
    hero.wants.jump = True
    assert (peak(world, hero, 25) == near(48, 0.1)) == clears
    assert not clears or hero.at.x == near(-sign * overlap)


@each_shape
def test_it_drops_through_one_platform_and_lands_on_the_next(world, shape):
    for top in (40, 24):
        world.block(-30, top - 4, 30, top, one_way=True)
    hero = character(world, shape, feet=40)
    hero.wants.drop = hero.wants.jump = True
    world.run(1)
    hero.wants.drop = False
    assert peak(world, hero, 40) < 40
    assert (hero.at.y, hero.body.grounded) == (near(24), True)


def test_holding_drop_on_solid_ground_does_not_stop_a_jump(world):
    hero = character(world)
    hero.wants.drop = hero.wants.jump = True
    assert peak(world, hero) == near(48, 0.1)


def test_a_jump_from_a_rising_lift_leaves_it():
    world = Level()
    lift = world.body(box(60, 8), 0, -4, (0, 400), falls=False, kinematic=True)
    hero = character(world)
    hero.wants.jump = True
    world.run(18)
    assert hero.at.y - lift.at.y - 4 == near(48, 0.2)


@each_shape
@each_sign
def test_it_slides_down_a_wall_and_kicks_off_it(world, shape, sign):
    world.block(sign * 10, 0, sign * 20, 500)
    hero = character(world, shape, feet=400, wall_slide_speed=30, wall_jump_speed=150)
    hero.wants.x = sign
    world.run(30)
    height = hero.at.y
    world.run(60)
    assert (hero.state.wall, hero.state.wall_sliding, height - hero.at.y) == (sign, True, near(30))
    hero.wants.jump = True
    world.run(5)
    assert (hero.speed.x, hero.state.facing, hero.state.wall) == (-sign * 150, -sign, 0)
    assert hero.speed.y > 200


@each_shape
def test_it_climbs_a_ladder_through_a_hatch_stands_on_top_and_comes_down(world, shape):
    for bottom in range(0, 64, 16):
        world.block(-8, bottom, 8, bottom + 16, ladder=True)
    for sign in (1, -1):
        world.block(sign * 8, 48, sign * 99, 64)
    hero = character(world, shape, x=6)
    hero.wants.y = 1
    world.run(20)
    hero.wants.y = 0
    world.run(20)
    assert (hero.state.climbing, *hero.place, hero.speed.y) == near((True, 0, 20, 0))
    hero.wants.y = 1
    world.run(70)
    assert (hero.state.climbing, hero.body.grounded, hero.at.y) == (False, True, near(64))
    hero.wants.y = -1
    world.run(70)
    assert (hero.state.climbing, hero.body.grounded, hero.at.y) == (False, True, near(0))


def test_a_fall_down_a_ladder_of_tiles_does_not_stop_between_them(world):
    for bottom in range(0, 64, 16):
        world.block(-8, bottom, 8, bottom + 16, ladder=True)
    hero = character(world, feet=50)
    world.run(40)
    assert hero.at.y == near(0)


def height_of(hero):
    shape = hero.world.try_get(hero.id, AABB) or hero[Capsule]
    height = shape.height if isinstance(shape, AABB) else shape.length + 2 * shape.radius
    assert hero.at.y + shape.offset[1] - height / 2 == near(0)
    return height


@pytest.mark.parametrize("shape", [box, pill])
@pytest.mark.parametrize("gap", [16, 28])
def test_a_crouch_lasts_until_there_is_room_to_stand(world, shape, gap):
    world.block(10, gap, 50, 60)
    hero = character(
        world, shape, size=(12, 28), crouch_height=14, speed=60, crouch_speed=60, acceleration=math.inf
    )
    hero.wants.crouch, hero.wants.x = True, 1
    world.run(30)
    hero.wants.crouch = False
    for _ in range(40):
        clear = gap == 28 or hero.at.x >= 56
        world.run(1)
        assert (height_of(hero), hero.state.crouching) == ((28, False) if clear else (14, True))


def add_ducking_sheet(world):
    clips = {
        name: {
            "frames": [0],
            "fps": 1,
            "markers": [{"name": "body", "frame": 0, "rect": [10, 32 - tall, 12, tall]}],
        }
        for name, tall in (("stand", 28), ("duck", 14))
    }
    world.add_sheet("hero", 1, size=(32, 32), pivot="bottom_middle", clips=clips)


@pytest.mark.parametrize("gap", [16, 28])
def test_a_box_follows_its_marker_and_grows_on_the_first_clear_step(world, gap):
    add_ducking_sheet(world)
    world.block(10, gap, 50, 60)
    hero = world.body(
        AABB(1, 1, offset=(0, 0.5)), 0, 0, (60, 0), Sprite("hero"), Animator("duck"), MarkerBox("body")
    )
    world.run(30)
    hero[Animator].clip = "stand"
    for _ in range(40):
        clear = gap == 28 or hero.at.x >= 56
        world.run(1)
        assert (height_of(hero), hero[MarkerBox].cramped) == ((28, False) if clear else (14, True))
    hero[MarkerBox].marker = "bdoy"
    with pytest.raises(EntityError, match="Did you mean 'body'"):
        world.run(1)


def test_an_oriented_box_that_follows_a_marker_is_scaled_once(world):
    add_ducking_sheet(world)
    parts = AABB(1, 1, oriented=True), Sprite("hero"), Animator("stand"), MarkerBox("body")
    world.spawn(Transform(y=100, scale_y=2), *parts)
    world.run(2)
    assert ray_cast(world, (0, 500), (0, 0)).point == (0, 156)


def test_a_clip_picked_by_crouching_stays_low_under_a_ceiling(world):
    add_ducking_sheet(world)
    world.block(10, 16, 50, 60)
    hero = character(world, size=(12, 28), speed=60, crouch_speed=60, acceleration=math.inf)
    for part in (Sprite("hero"), Animator("stand"), MarkerBox("body")):
        world.add(hero.id, part)
    for step in range(70):
        hero.wants.x, hero.wants.crouch = 1, step < 30
        hero[Animator].clip = "duck" if hero.state.crouching else "stand"
        low = hero.at.x < 56
        world.run(1)
        assert hero.state.crouching == low
    assert height_of(hero) == 28


def test_it_pushes_a_crate_which_stops_when_it_does(world):
    crate, hero = world.body(box(16, 16), 14, 8), character(world, speed=60, acceleration=math.inf)
    hero.wants.x = 1
    world.run(60)
    hero.wants.x = 0
    world.run(30)
    assert crate.at.x == near(44, 0.5)


def test_without_gravity_it_walks_both_ways_and_no_quicker_diagonally():
    world = Level()
    hero = world.body(box(8, 8), 0, 0, (0, 0), Controller(speed=100), Intent(1, -1), falls=False)
    world.run(30)
    assert (hero.speed.x, hero.speed.y) == near((50 * math.sqrt(2), -50 * math.sqrt(2)))


def test_in_3d_it_walks_the_floor_and_jumps_along_z():
    world = Level(dimensions=3)
    world.spawn(Transform(z=-5), AABB(900, 900, 10))
    parts = (
        Transform(z=10),
        Velocity(),
        Gravity(y=0, z=-980),
        Capsule(5, 10),
        Body(),
        Controller(),
        Intent(y=1),
    )
    hero = world.spawn(*parts)
    world.run(20)
    world.get(hero, Intent).jump = True
    world.run(19)
    assert (world.get(hero, Velocity).y, world.get(hero, Transform).z) == near((120, 58), 0.1)
