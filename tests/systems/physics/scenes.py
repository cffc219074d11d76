"""Small scenes. Every shape made by `SHAPES` fills the box that it is given, as far as it can."""

import pytest

from ecs_engine.components import AABB, Body, Capsule, Gravity, Polygon, Sphere, Transform, Velocity
from ecs_engine.systems import standard_systems
from ecs_engine.testing import Sandbox


def box(width, height, **settings):
    return AABB(width, height, **settings)


def ball(width, height, **settings):
    return Sphere(height / 2, **settings)


def pill(width, height, **settings):
    return Capsule(min(width, height) / 2, max(height - width, 0), **settings)


def slab(width, height, **settings):
    x, y = width / 2, height / 2
    return Polygon([(-x, -y), (x, -y), (x, y), (-x, y)], **settings)


SHAPES = [box, ball, pill, slab]
each_shape = pytest.mark.parametrize("shape", SHAPES)
each_tile = pytest.mark.parametrize("tile", [box, slab])
each_sign = pytest.mark.parametrize("sign", [1, -1])


def near(value, within=1e-5):
    return pytest.approx(value, abs=within)


class Level(Sandbox):
    def __init__(self, **settings):
        super().__init__(standard_systems(), **settings)

    def block(self, left, bottom, right, top, *extra, tile=box, **settings):
        place = Transform((left + right) / 2, (bottom + top) / 2)
        return self.spawn(place, tile(abs(right - left), top - bottom, **settings), *extra)

    def floor(self):
        return self.block(-5000, -16, 5000, 0)

    def body(self, shape, x, y, speed=(0, 0), *extra, falls=True, **settings):
        parts = [Transform(x, y), Velocity(*speed), shape, Body(**settings), *extra]
        return Actor(self, self.spawn(*parts, *([Gravity()] if falls else [])))


class Actor:
    def __init__(self, world, entity):
        self.world, self.id = world, entity
        self.at, self.speed, self.body = (world.get(entity, kind) for kind in (Transform, Velocity, Body))

    def __getitem__(self, kind):
        return self.world.get(self.id, kind)

    @property
    def place(self):
        return self.at.x, self.at.y
