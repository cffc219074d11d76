"""Top-down movement, and shots that pierce one target and stop at walls.

The arrows or WASD walk, the mouse aims, and its left button fires.
"""

from dataclasses import dataclass

import numpy as np

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import Animator, Body, Camera, Controller, Heading, Health, HitSphere, Intent
from ecs_engine.components import Knockback, Lifetime, ParticleEffect, PlayerInput, ScreenAnchor
from ecs_engine.components import Separation, Sphere, Sprite, Text, TileMap, Transform, Tween, Velocity
from ecs_engine.events import Died, Hit
from ecs_engine.systems import arrive, burst, standard_systems, world_position

INK = (33, 26, 51)
WALLS, BODIES = 1, 2  # collision layers
BONES = ParticleEffect(life=0.4, speed=(30, 90), size=2, colors=((255, 250, 240), (154, 168, 196)), layer=3)


@dataclass
class FightSystem(System):
    witch: int

    def process(self, dt: float) -> None:
        world, place = self.world, self.world.get(self.witch, Transform)
        aim = world.get(self.witch, Heading).angle
        if world.input.held("fire") and world.steps % 8 == 0:
            angles = aim + np.array([-9, 0, 9])
            flight = Velocity(260 * np.cos(np.radians(angles)), 260 * np.sin(np.radians(angles))), Lifetime(1)
            bite = HitSphere(3, owner=self.witch, pierce=1, blocked_by=WALLS, knockback=110)
            looks = Sprite("horde/spark.sheet.toml", layer=2), Animator("fly")
            world.spawn_many(3, Transform(place.x, place.y, rotation=angles), *flight, bite, *looks)
        world.get(self.witch, Sprite).flip_x = np.cos(np.radians(aim)) < 0
        if len(world.entities(Health)) < 30:
            raise_skeleton(world)
        arrive(world, Health, self.witch, speed=28, stop_distance=18)
        for hit in world.events(Hit):
            world.add(hit.target, Tween("Sprite.flash", 0, 0.2, start=1))
        for death in world.events(Died):
            burst(world, BONES, 12, world_position(world, death.entity))
            world.despawn(death.entity)


def raise_skeleton(world: World) -> None:
    turn, far = world.random.uniform((0, 150), (2 * np.pi, 260))
    body = Sphere(6, layer=BODIES, mask=WALLS), Body(), Velocity(), Separation(7), Knockback()
    looks = Sprite("horde/skeleton.sheet.toml", layer=1), Animator("walk")
    world.spawn(Transform(576 + far * np.cos(turn), 432 + far * np.sin(turn)), *body, *looks, Health(3))


def build(world: World) -> None:
    world.input.bind("fire", "mouse:left", "pad:right_trigger")
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    # With no Gravity, a Controller walks any way.
    steering = Controller(speed=90), Intent(), PlayerInput(aims=True), Heading(rotates=False)
    body = Sphere(6, layer=BODIES, mask=WALLS), Body(), Velocity()
    looks = Sprite("horde/witch.sheet.toml", layer=1), Animator("idle")
    witch = world.spawn(Transform(576, 432), *steering, *body, *looks)
    world.spawn(Transform(), Camera(follow=witch, bounds=(0, 0, 1152, 864)))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("WASD walks    The mouse aims and fires", outline=INK))
    world.add_system(FightSystem(witch))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Shots").run()
