"""Oriented shapes, which turn and scale with their entities.

Left and right tilt the planks. Space shows the shapes.
"""

from ecs_engine import App, Assets, Drawing, DrawPass, System, World, assets, component
from ecs_engine.components import AABB, Body, Gravity, Lifetime, Response, ScreenAnchor
from ecs_engine.components import Sphere, Spin, Sprite, Text, Timer, Transform, Velocity
from ecs_engine.events import TimerFired
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)


@component
class Plank:
    lean: float


class TiltSystem(System):
    def process(self, dt: float) -> None:
        world = self.world
        for _, (place, plank) in world.query(Transform, Plank):
            place.rotation -= plank.lean * world.input.axis("move_x") * dt
        if world.events(TimerFired):
            ball = Sphere(5), Body(Response.BOUNCE, restitution=0.4, max_slope=0), Velocity(), Gravity(y=-400)
            place = Transform(world.random.uniform(90, 150), 280)
            world.spawn(place, *ball, Sprite("planet/apple.png"), Lifetime(7))
        if world.input.pressed("jump"):
            world.resource(Drawing).passes ^= DrawPass.SHAPES


def build(world: World) -> None:
    for name in ("sky", "skyline"):
        world.spawn(Transform(240, 135), Sprite(f"flappy/{name}.png"))
    for x, y, angle, lean in ((130, 200, -18, 60), (290, 135, 20, -60), (150, 70, -14, 60)):
        place = Transform(x, y, rotation=angle, scale_x=3, scale_y=1.5)
        world.spawn(place, Sprite("platformer/lift.png"), AABB(48, 8, oriented=True), Plank(lean))
    mill = Transform(280, 36, scale_x=2.5, scale_y=2.5), Spin(-70)
    world.spawn(*mill, Sprite("platformer/crate.png"), AABB(16, 16, oriented=True))
    world.spawn(Timer(0.15))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("← → tilt    Space shows the shapes", outline=INK))
    world.add_system(TiltSystem())


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Oriented shapes").run()
