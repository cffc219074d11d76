"""A heap: hundreds of bodies fall, stack and come to rest.

Hold the left button to pour more, and the right one to clear a hole.
"""

from ecs_engine import App, Assets, System, World, assets
from ecs_engine.components import AABB, Body, Gravity, ScreenAnchor, Sphere
from ecs_engine.components import Sprite, SpriteSize, Text, Transform, Velocity
from ecs_engine.systems import standard_systems, within

INK = (33, 26, 51)


def pour(world: World, count: int, x: float, y: float, spread: float) -> None:
    for name in world.random.choice(["apple", "apple", "crystal", "star"], count):
        dx, dy = world.random.uniform(-spread, spread, 2)
        body = Sphere(6 if name == "star" else 5), Body(max_slope=5), Velocity(), Gravity(y=-500)
        world.spawn(Transform(x + dx, y + dy), *body, Sprite(f"planet/{name}.png"))


class PourSystem(System):
    def process(self, dt: float) -> None:
        world = self.world
        x, y = world.input.mouse
        if world.input.held("mouse:left") and y > 40 and len(world.entities(Body)) < 1000:
            pour(world, 1, x, y, spread=6)
        if world.input.held("mouse:right"):
            world.despawn_many(within(world, (x, y), 20, Body))


def build(world: World) -> None:
    for name in ("sky", "mountains", "forest"):
        world.spawn(Transform(240, 135), Sprite(f"platformer/{name}.png"))
    world.spawn(Transform(240, 16), Sprite("flappy/ground.png"))
    world.spawn(Transform(240, 16), AABB(2000, 32))
    for x in (120, 360):
        world.spawn(
            Transform(x, 80), AABB(16, 96), Sprite("platformer/crate.png"), SpriteSize(16, 96, repeat=True)
        )
    pour(world, 220, 240, 220, spread=90)
    world.spawn(
        Transform(8, -6), ScreenAnchor(), Text("Left button pours    Right button clears", outline=INK)
    )
    world.add_system(PourSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Heap").run()
