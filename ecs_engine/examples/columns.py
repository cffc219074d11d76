"""Columns: a component of your own as numpy arrays, which move 10,000 stars with no loop.

The galaxy's middle follows the mouse. Hold its left button to spin it faster.
"""

from dataclasses import dataclass

import numpy as np

from ecs_engine import App, Assets, System, World, assets, component
from ecs_engine.components import Blend, ScreenAnchor, Sprite, Text, Transform
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
COUNT = 10_000


@component
class Orbit:
    radius: float = 0
    angle: float = 0


@dataclass
class Middle:
    x: float = 240
    y: float = 135


class OrbitSystem(System):
    def process(self, dt: float) -> None:
        world, middle = self.world, self.world.resource(Middle)
        if world.input.mouse_moved:
            middle.x, middle.y = world.input.mouse
        rate = 5 if world.input.held("mouse:left") else 1
        with world.columns(Transform, Orbit) as (place, orbit):
            orbit.angle += rate * dt * (0.2 + 4 / (orbit.radius + 20))
            place.x = middle.x + orbit.radius * np.cos(orbit.angle)
            place.y = middle.y + orbit.radius * np.sin(orbit.angle) * 0.55


def build(world: World) -> None:
    world.spawn(Transform(240, 135), Sprite("planet/sky.png", tint=(110, 110, 140)))
    star = Sprite("ui/particle_round.png", tint=(60, 90, 200), alpha=0.5, blend=Blend.ADD)
    world.spawn_many(COUNT, Transform(), star, Orbit())
    with world.columns(Transform, Sprite, Orbit) as (place, sprite, orbit):
        orbit.radius = 230 * world.random.random(COUNT) ** 1.3
        place.scale_x = place.scale_y = world.random.uniform(0.2, 0.5, COUNT)
        orbit.angle = np.pi * (np.arange(COUNT) % 2) - orbit.radius / 40 + world.random.normal(0, 0.3, COUNT)
        sprite.tint[orbit.radius < 60] = (200, 120, 50)
    world.spawn(
        Transform(8, -6), ScreenAnchor(), Text("Move the mouse    Hold its button to spin", outline=INK)
    )
    world.add_system(OrbitSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Columns").run()
