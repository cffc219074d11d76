import pytest

from ecs_engine.components import AABB, Parent, Response, Sphere, Transform, Velocity
from ecs_engine.events import SensorEntered, SensorExited
from tests.systems.physics.scenes import Level, box, each_shape, each_sign, near


@each_shape
@each_sign
@pytest.mark.parametrize("response", [Response.SLIDE, Response.BOUNCE])
def test_a_fast_body_trips_the_sensor_before_the_wall_and_not_the_one_behind(shape, sign, response):
    world = Level()
    world.block(sign * 100, -50, sign * 101, 50)
    before, _ = (world.spawn(Transform(sign * x), shape(2, 2, sensor=True)) for x in (50, 200))
    bullet = world.body(shape(4, 4), 0, 0, (sign * 30_000, 0), falls=False, response=response)
    world.run(3)
    assert world.recorded(SensorEntered) == [SensorEntered(before, bullet.id)]
    assert world.recorded(SensorExited) == [SensorExited(before, bullet.id)]


@each_shape
def test_a_sensor_reports_once_each_way_and_never_pushes(shape):
    world = Level()
    world.floor()
    world.block(20, -5, 40, 30, sensor=True)
    hero = world.body(shape(8, 8), 0.5, 4, (60, 0))
    world.run(60)
    assert (world.recorded_steps(SensorEntered), world.recorded_steps(SensorExited)) == ([16], [44])
    assert hero.at.x == near(60.5)


def test_a_teleport_trips_only_the_sensor_where_it_lands():
    world = Level()
    _, there = (world.spawn(Transform(x), AABB(10, 10, sensor=True)) for x in (50, 100))
    hero = world.body(box(4, 4), 0, 0, (6, 0), falls=False)
    world.run(1)
    hero.at.x = 100
    world.run(1)
    assert world.recorded(SensorEntered) == [SensorEntered(there, hero.id)]


def test_a_moving_sensor_is_swept_over_scenery_and_bodies():
    world = Level()
    wall, target = world.block(100, -9, 101, 9), world.body(box(4, 4), 200, 0, falls=False)
    world.spawn(Transform(300), Sphere(3, sensor=True))
    world.spawn(Transform(350), Sphere(3, layer=2))
    shot = world.spawn(Transform(), Velocity(30_000), Sphere(1, sensor=True, mask=1))
    world.run(1)
    assert world.events(SensorEntered) == [SensorEntered(shot, wall), SensorEntered(shot, target.id)]


def test_a_sensor_on_a_child_follows_in_the_same_step_and_ignores_its_owner():
    world = Level()
    hero = world.body(box(30, 30), 0, 0, falls=False)
    arm = world.spawn(Transform(), Parent(hero.id))
    hand = world.spawn(Transform(20, 0), Parent(arm), Sphere(8, sensor=True))
    above, ahead = world.block(-2, 25, 2, 30), world.block(200, 22, 201, 23)
    world.run(1)
    assert world.events(SensorEntered) == []
    world.get(arm, Transform).rotation = 90
    world.run(1)
    assert world.events(SensorEntered) == [SensorEntered(hand, above)]
    hero.speed.x = 30_000
    world.run(1)
    assert world.events(SensorEntered) == [SensorEntered(hand, ahead)]


def test_a_solid_child_of_a_moving_parent_carries_a_rider():
    world = Level()
    ship = world.spawn(Transform(0, -20), Velocity(60, -120))
    world.spawn(Transform(0, 16), Parent(ship), AABB(40, 8))
    hero = world.body(box(8, 8), 0, 4)
    world.run(60)
    assert hero.place == near((60, -116))


def test_no_event_names_a_despawned_visitor_but_a_sensor_turned_off_is_left():
    world = Level()
    zone = world.block(-50, -50, 50, 50, sensor=True)
    gone, stays = (world.body(box(4, 4), x, 0, falls=False) for x in (0, 20))
    world.run(1)
    world.despawn(gone.id)
    world.remove(zone, AABB)
    world.run(2)
    assert world.recorded(SensorExited) == [SensorExited(zone, stays.id)]
