import math

import pytest

from ecs_engine import EntityError, World
from ecs_engine.components import Gravity, Transform, Velocity
from ecs_engine.systems import MotionSystem
from tests.systems.physics.scenes import Level, each_shape, each_sign, near


@each_sign
def test_small_moves_add_up_on_both_sides_of_zero(sign):
    world = World([MotionSystem()])
    entity = world.spawn(Transform(), Velocity(sign * 6, -sign * 6, 6))
    for _ in range(100):
        world.step()
    at = world.get(entity, Transform)
    assert (at.x, at.y, at.z) == near((sign * 10, -sign * 10, 10))


@each_shape
@pytest.mark.parametrize("rate", [30, 60, 144])
def test_jump_height_does_not_depend_on_the_step(shape, rate):
    world = Level(dt=1 / rate)
    world.floor()
    hero = world.body(shape(12, 16), 0, 8, (0, 400), Gravity(y=-1000), falls=False)
    heights = []
    for _ in range(rate):
        world.run(1)
        heights.append(hero.at.y - 8)
    assert max(heights) == near(80, 0.01)


@pytest.mark.parametrize("steps", [1, 7, 60])
@pytest.mark.parametrize("down", [(0, -1), (0.6, 0.8)])
def test_top_speed_is_reached_at_the_same_place_for_any_step(steps, down):
    world = World([MotionSystem()])
    entity = world.spawn(Transform(), Velocity(), Gravity(1000 * down[0], 1000 * down[1], max_fall=200))
    for _ in range(steps):
        world.step(1 / steps)
    at, speed = world.get(entity, Transform), world.get(entity, Velocity)
    assert (at.x, at.y, speed.x, speed.y) == near(
        (180 * down[0], 180 * down[1], 200 * down[0], 200 * down[1])
    )


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((Transform(), Velocity(y=math.nan)), "Velocity.y = nan"),
        ((Transform(x=math.nan), Velocity()), "Transform.x = nan"),
        ((Transform(), Velocity(), Gravity(x=math.inf)), "Gravity.x = inf"),
        ((Transform(), Velocity(), Gravity(max_fall=-1)), "Gravity.max_fall = -1"),
    ],
)
def test_bad_motion_names_the_entity(parts, message):
    world = World([MotionSystem()])
    world.spawn(Transform(), Velocity(1, 1))
    world.spawn(*parts)
    with pytest.raises(EntityError, match=f"entity 2 has {message}"):
        world.step()
