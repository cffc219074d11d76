"""Snapshots that rewind time, and a save slot.

Left and right run, and Space jumps. Hold R to rewind. K saves, and L loads.
"""

import math
from collections import deque

from ecs_engine import App, Assets, Drawing, DrawPass, Saves, Snapshot, System, World, assets
from ecs_engine.components import AABB, Animator, Body, Controller, Gravity, Intent, PlayerInput
from ecs_engine.components import ScreenAnchor, Sphere, Sprite, Text, Transform, Velocity
from ecs_engine.events import SensorEntered
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)


class TimeSystem(System):
    """The past is kept on the system, because all that is in the world goes back with it."""

    def setup(self) -> None:
        self.past: deque[Snapshot] = deque(maxlen=600)

    def process(self, dt: float) -> None:
        world, keys, saves = self.world, self.world.input, self.world.resource(Saves)
        if not keys.held("key:r"):
            world.defer(lambda: self.past.append(world.snapshot()))
        elif self.past:
            world.restore(self.past.pop() if len(self.past) > 1 else self.past[0])
        if keys.pressed("key:k"):
            world.defer(lambda: saves.save(world, "Quick save"))
        if keys.pressed("key:l") and "Quick save" in saves:
            saves.load(world, "Quick save")
        share = len(self.past) / 600
        world.resource(Drawing).box(
            (240 * share, 3), (480 * share, 6), (255, 210, 77), filled=True, draw_pass=DrawPass.HUD
        )


class FoxSystem(System):
    def process(self, dt: float) -> None:
        world = self.world
        for _, (controller, velocity, sprite, animator) in world.query(
            Controller, Velocity, Sprite, Animator
        ):
            sprite.flip_x = controller.facing < 0
            animator.clip = "jump" if velocity.y else "walk" if velocity.x else "idle"
        for touch in world.events(SensorEntered):
            world.despawn(touch.sensor)


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 135), Sprite(f"platformer/{name}.png"))
    world.spawn(Transform(240, 16), Sprite("flappy/ground.png"))
    for x, y, width, height in ((240, 16, 480, 32), (-8, 135, 16, 270), (488, 135, 16, 270)):
        world.spawn(Transform(x, y), AABB(width, height))
    for x in range(100, 460, 20):
        coin = Sprite("platformer/coin.sheet.toml"), Animator("spin", 1 + x / 480), Sphere(6, sensor=True)
        world.spawn(Transform(x, 80 + 36 * math.sin(x / 40)), *coin)
    steering = Controller(jump_height=70), Intent(), PlayerInput()
    body = AABB(12, 28, offset=(0, 14)), Body(), Velocity(), Gravity()
    world.spawn(Transform(40, 32), *steering, *body, Sprite("platformer/hero.sheet.toml"), Animator("idle"))
    world.spawn(
        Transform(8, -6),
        ScreenAnchor(),
        Text("Arrows and Space play    Hold R to rewind    K saves    L loads", outline=INK),
    )
    world.add_system(FoxSystem())
    world.add_system(TimeSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Rewind", user_folder="ecs-engine examples").run()
