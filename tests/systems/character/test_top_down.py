import math

import pytest
from pytest import approx

from ecs_engine.components import (
    AABB,
    Body,
    Camera,
    Capsule,
    Controller,
    Gravity,
    Heading,
    Intent,
    PlayerInput,
    Polygon,
    Sphere,
    Transform,
    Velocity,
)
from ecs_engine.core.errors import EntityError
from ecs_engine.systems import standard_systems, world_to_screen

WAYS = {
    "right": 0,
    "right up": 45,
    "up": 90,
    "up left": 135,
    "left": 180,
    "left down": -135,
    "down": -90,
    "down right": -45,
}
SHAPES = [Sphere(5), AABB(10, 10), Capsule(4, 2)]


@pytest.fixture
def world(ecs_sandbox):
    return ecs_sandbox(standard_systems())


def walker(world, *extras, at=(0, 0), shape=SHAPES[0], aims=False):
    steering = Controller(speed=100, crouch_speed=0), Intent(), PlayerInput(aims=aims)
    return world.spawn(Transform(*at), Velocity(), shape, Body(), *steering, *extras)


def velocity_of(world, entity):
    return world.get(entity, Velocity).x, world.get(entity, Velocity).y


@pytest.mark.parametrize("gravity", [(), (Gravity(y=0),)], ids=["none", "zero"])
@pytest.mark.parametrize(("keys", "angle"), WAYS.items())
def test_it_walks_and_faces_eight_ways_at_one_speed(world, keys, angle, gravity):
    hero = walker(world, Heading(), *gravity)
    world.run(20, holding=keys.split())
    turn = math.radians(angle)
    assert velocity_of(world, hero) == approx((100 * math.cos(turn), 100 * math.sin(turn)))
    assert not world.get(hero, Controller).crouching
    world.run(20)
    assert velocity_of(world, hero) == (0, 0)
    assert world.get(hero, Heading).angle == world.get(hero, Transform).rotation == approx(angle)


@pytest.mark.parametrize(
    ("stick", "velocity"), [((0.6, -0.8), (60, -80)), ((0, -0.5), (0, -50)), ((-1, -1), (-(5000**0.5),) * 2)]
)
def test_a_stick_goes_any_way_and_never_faster(world, stick, velocity):
    hero = walker(world)
    world.input.set_axis("move_x", stick[0])
    world.input.set_axis("move_y", stick[1])
    world.run(20)
    assert velocity_of(world, hero) == approx(velocity)


def test_down_still_crouches_one_who_has_gravity(world):
    floating, falling = walker(world), walker(world, Gravity(), at=(50, 0))
    world.run(1, holding=["down", "jump"])
    assert world.get(floating, Intent) == Intent(y=-1, jump=True)
    assert world.get(falling, Intent) == Intent(y=-1, jump=True, crouch=True, drop=True)


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: type(shape).__name__)
@pytest.mark.parametrize("wall", [(1, 0), (-1, 0), (0, 1), (0, -1)])
@pytest.mark.parametrize("side", [1, -1])
def test_it_slides_alike_along_a_wall_of_tiles_on_any_side(world, shape, wall, side):
    along = wall[1] * side, wall[0] * side
    for tile in range(-1, 12):
        world.spawn(
            Transform(*(14 * w + 16 * tile * a for w, a in zip(wall, along, strict=True))), AABB(16, 16)
        )
    hero = walker(world, shape=shape)
    world.input.set_axis("move_x", wall[0] + along[0])
    world.input.set_axis("move_y", wall[1] + along[1])
    world.run(60)
    place = world.get(hero, Transform)
    x, y = place.x, place.y
    world.run(60)
    assert (place.x - x, place.y - y) == approx((5000**0.5 * along[0], 5000**0.5 * along[1]), abs=0.01)


@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_a_corner_stops_it_alike_on_every_side(world, way):
    x, y = way
    world.spawn(Transform(30 * x + 13 * y, 30 * y + 13 * x), AABB(20, 20))
    hero = world.spawn(Transform(), Velocity(), AABB(10, 10), Body(), Controller(), Intent(x, y))
    world.run(30)
    assert (world.get(hero, Transform).x, world.get(hero, Transform).y) == approx((15 * x, 15 * y))


@pytest.mark.parametrize("up", [1, -1])
def test_it_slides_along_a_slanted_wall_at_the_share_of_its_speed_that_goes_that_way(world, up):
    world.spawn(Transform(10), Polygon([(-50, -50 * up), (400, -50 * up), (400, 400 * up)]))
    hero = walker(world)
    world.run(60, holding=["right"])
    place = world.get(hero, Transform)
    x, y = place.x, place.y
    world.run(60, holding=["right"])
    assert (place.x - x, place.y - y) == approx((50, 50 * up), abs=0.5)


def test_aim_wins_over_movement(world):
    hero = world.spawn(Transform(), Velocity(), Sphere(5), Body(), Controller(), Heading(rotates=False))
    world.add(hero, Intent(x=1, aim_x=-3, aim_y=3))
    world.run(2)
    assert world.get(hero, Heading).angle == approx(135) and world.get(hero, Controller).facing == -1
    assert world.get(hero, Transform).rotation == 0 and world.get(hero, Velocity).x > 0


def test_a_turret_turns_the_short_way_at_its_own_speed(world):
    turret = world.spawn(Transform(), Heading(150, turn_speed=1200), Intent(aim_x=-1, aim_y=-1))
    angles = [world.step() or world.get(turret, Transform).rotation for _ in range(5)]
    assert angles == approx([170, -170, -150, -135, -135])


def test_a_player_aims_with_the_mouse_or_the_stick_whichever_was_used_last(world):
    world.spawn(Transform(300, 200), Camera(zoom=2))
    hero = walker(world, Heading(), at=(320, 210), aims=True)
    heading = world.get(hero, Heading)
    world.run(1, holding=["left"])
    assert heading.angle == 180
    world.run(10)
    world.input.move_mouse(*world_to_screen(world, (world.get(hero, Transform).x, 240)))
    world.step()
    assert heading.angle == approx(90)
    world.run(20, holding=["right"])
    assert 120 < heading.angle < 150
    world.run(1, holding=["pad:right_stick_down"])
    world.run(5)
    assert heading.angle == approx(-90)


def test_only_the_first_player_has_the_mouse_and_a_disabled_one_aims_nowhere(world):
    world.input.players = 2
    steered = [PlayerInput(1, aims=True), PlayerInput(2, aims=True), PlayerInput(enabled=False, aims=True)]
    entities = [world.spawn(Transform(), each, Intent(aim_x=1)) for each in steered]
    world.input.move_mouse(*world_to_screen(world, (30, 40)))
    world.step()
    aims = [(world.get(each, Intent).aim_x, world.get(each, Intent).aim_y) for each in entities]
    assert aims == [approx((0.6, 0.8)), (0, 0), (0, 0)]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((Heading(),), "no Intent"),
        ((Heading(turn_speed=-1), Intent()), "Heading.turn_speed = -1"),
        ((Heading(), Intent(aim_x=math.nan)), "Intent.aim_x = nan"),
    ],
)
def test_a_heading_that_cannot_work_names_its_entity(world, parts, message):
    world.spawn(Transform(), *parts)
    with pytest.raises(EntityError, match=f"entity 1 .*{message}"):
        world.step()
