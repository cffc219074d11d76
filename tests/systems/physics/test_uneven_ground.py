"""Ground whose facets are shorter than a step's move, and pointed bodies on seams."""

import numpy as np
import pytest

from ecs_engine.components import Polygon, Transform
from ecs_engine.events import Crushed
from tests.systems.physics.scenes import Level, box, each_shape, each_sign, near


def lay_ground(world, xs, ys):
    for x, y, next_x, next_y in zip(xs, ys, xs[1:], ys[1:], strict=False):
        world.spawn(Transform(), Polygon([(x, y), (next_x, next_y), (next_x, -200), (x, -200)]))


@each_shape
@each_sign
@pytest.mark.parametrize(("facet", "speed"), [(0.9, 120), (0.9, 600), (7.3, 600)])
def test_a_body_keeps_to_jagged_ground_at_full_speed(shape, sign, facet, speed):
    world, xs = Level(), np.arange(-10, 140, facet)
    rises = np.random.default_rng(1).choice([-1, -0.5, 0, 0.5, 1], len(xs)) * (xs > 20)
    lay_ground(world, sign * xs, np.cumsum(rises * facet))
    hero = world.body(shape(12, 16), 0, 8, (sign * speed, 0))
    for _ in range(120 * 60 // speed):
        world.run(1)
        assert hero.body.grounded
    assert hero.at.x == near(sign * 120)


@each_shape
def test_a_finely_cut_hollow_does_not_slow_a_body(shape):
    world, xs = Level(), np.arange(-10, 100, 0.5)
    lay_ground(world, xs, np.maximum(xs - 10, 0) ** 2 / 180)
    hero = world.body(shape(12, 16), 0, 8, (600, 0))
    world.run(8)
    assert (hero.at.x, hero.body.grounded) == (near(80), True)


@each_sign
@pytest.mark.parametrize("drop", [1, 4, 10])
def test_a_fast_body_is_not_pulled_down_a_ledge(sign, drop):
    world = Level()
    world.floor()
    world.block(-50, 0, 50, drop)
    hero = world.body(box(12, 16), sign * 50, drop + 8, (sign * 900, 0))
    world.run(1)
    assert not hero.body.grounded
    assert hero.at.y > drop + 7.8


@each_sign
@pytest.mark.parametrize("way", [(1, 0), (-1, 0), (0, 1), (0, -1)])
def test_the_tip_of_a_diamond_does_not_catch_in_a_seam(way, sign):
    world, into, along = Level(), np.array(way), sign * np.array(way[::-1])
    for i in range(-2, 6):
        world.spawn(Transform(*into * 16 + along * (16 * i + 8)), box(16, 16))
    diamond = Polygon([(8, 0), (0, 8), (-8, 0), (0, -8)])
    hero = world.body(diamond, 0, 0, falls=False)
    for _ in range(40):
        hero.speed.x, hero.speed.y = into * 120 + along * 60
        world.run(1)
    assert hero.place == near(tuple(along * 40))


def test_running_into_a_still_and_narrow_wedge_is_not_being_crushed():
    world = Level()
    world.floor()
    world.spawn(Transform(), Polygon([(0, 17), (1000, 12), (1000, 30), (0, 30)]))
    hero = world.body(box(16, 16), 0, 8, (30_000, -1), falls=False)
    world.run(2)
    assert (hero.place, world.recorded(Crushed)) == (near((192, 8), 0.01), [])
