"""A camera that follows, zooms, turns and shakes, over layers that scroll at their own rates.

The arrows fly, the wheel zooms, Q and E turn, and Space shakes.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, Screen, System, World, assets
from ecs_engine.components import Animator, Backdrop, Camera, Parallax, Pivot
from ecs_engine.components import ScreenAnchor, Sprite, Text, Transform, Velocity
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)
LENGTH = 14_000


@dataclass
class CameraControlSystem(System):
    camera: int

    def process(self, dt: float) -> None:
        world, keys = self.world, self.world.input
        camera, place = world.get(self.camera, Camera), world.get(self.camera, Transform)
        velocity = world.get(camera.follow, Velocity)
        velocity.x, velocity.y = 90 + 160 * keys.axis("move_x"), 90 * keys.axis("move_y")
        bird = world.get(camera.follow, Transform)
        bird.x, bird.y = min(max(bird.x, 20), LENGTH - 20), min(max(bird.y, 45), 255)
        camera.zoom = min(max(camera.zoom * 1.1**keys.wheel, 1.25), 4)
        place.rotation = 8 * keys.axis("turn")
        if keys.pressed("jump"):
            camera.shake = 8


def build(world: World) -> None:
    world.input.bind_axis("turn", "key:e", "key:q")
    world.resource(Screen).background = (104, 180, 240)
    for name, rate in (("sky", 0), ("clouds", 0.1), ("mountains", 0.2), ("forest", 0.5)):
        world.spawn(Transform(0, 135), Sprite(f"platformer/{name}.png"), Backdrop(), Parallax(x=rate))
    world.spawn(Transform(0, 16), Sprite("flappy/ground.png"), Backdrop())
    for number, name in enumerate(world.random.choice(["tree", "tree_blossom", "pine", "house"], 200)):
        world.spawn(Transform(number * 70, 31), Sprite(f"planet/{name}.png", pivot=Pivot.BOTTOM_MIDDLE))
    bird = world.spawn(Transform(200, 110), Velocity(), Sprite("flappy/bird.sheet.toml"), Animator("flap"))
    lens = Camera(
        1.25, follow=bird, offset=(40, 0), dead_zone=(40, 40), smoothing=0.2, bounds=(0, 0, LENGTH, 270)
    )
    world.spawn(
        Transform(8, -6),
        ScreenAnchor(),
        Text("Arrows fly    Wheel zooms    Q E turn    Space shakes", outline=INK),
    )
    world.add_system(CameraControlSystem(world.spawn(Transform(), lens)))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Camera").run()
