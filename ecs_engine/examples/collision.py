"""Collision events and sensors: an apple bounces off crates, and a sensor catches a miss.

Left and right move the bat.
"""

from dataclasses import dataclass
from itertools import product

from ecs_engine import App, Assets, System, World, assets, component
from ecs_engine.components import AABB, Body, ParticleEffect, Response, ScreenAnchor
from ecs_engine.components import Sphere, Sprite, SpriteSize, Text, Transform, Velocity
from ecs_engine.events import Collision, PlaySound, SensorEntered
from ecs_engine.systems import burst, standard_systems, world_position

INK = (33, 26, 51)
SPLINTERS = ParticleEffect(life=0.5, speed=(30, 110), gravity=(0, -400), size=3, colors=((214, 155, 100),))


@component
class Crate:
    pass


@dataclass
class RulesSystem(System):
    bat: int

    def process(self, dt: float) -> None:
        world, way = self.world, self.world.input.axis("move_x")
        at_the_edge = way * (world.get(self.bat, Transform).x - 240) > 190
        world.get(self.bat, Velocity).x = 0 if at_the_edge else 280 * way
        for touch in world.events(Collision):
            if world.try_get(touch.other, Crate):
                burst(world, SPLINTERS, 14, world_position(world, touch.other))
                world.emit(PlaySound("sounds/hit.wav"))
                world.despawn(touch.other)
        for miss in world.events(SensorEntered):
            world.despawn(miss.entity)
            serve(world)


def serve(world: World) -> None:
    world.spawn(
        Transform(240, 50), Velocity(120, 170), Sphere(5), Body(Response.BOUNCE), Sprite("planet/apple.png")
    )


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 135), Sprite(f"platformer/{name}.png"))
    for x, y, width, height in ((-8, 135, 16, 400), (488, 135, 16, 400), (240, 278, 512, 16)):
        world.spawn(Transform(x, y), AABB(width, height))
    world.spawn(Transform(240, -30), AABB(480, 16, sensor=True))
    for x, y in product(range(64, 417, 16), range(170, 219, 16)):
        world.spawn(Transform(x, y), AABB(16, 16), Sprite("platformer/crate.png"), Crate())
    plank = Sprite("platformer/lift.png"), SpriteSize(96, 8, border=4)
    bat = world.spawn(Transform(240, 20), Velocity(), AABB(96, 8), *plank)
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("← → move the bat", outline=INK))
    world.add_system(RulesSystem(bat))
    serve(world)


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Collision").run()
