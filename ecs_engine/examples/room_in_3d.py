"""A 2.5D scene: upright sprites among floors and blocks, sorted by depth.

The arrows or WASD walk, Space jumps, and Q and E turn the camera.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, NavMesh, Screen, System, World, assets
from ecs_engine.components import AABB, Animator, Block, Body, Camera, Capsule, Controller
from ecs_engine.components import Gravity, Intent, NavBody, Pivot, PlayerInput
from ecs_engine.components import ScreenAnchor, Shadow, Sprite, Text, Transform, Velocity
from ecs_engine.systems import standard_systems

INK = (33, 26, 51)


@dataclass
class ViewSystem(System):
    camera: int

    def process(self, dt: float) -> None:
        world, camera = self.world, self.world.get(self.camera, Camera)
        camera.yaw = min(max(camera.yaw + 60 * world.input.axis("turn") * dt, -40), 40)
        for _, (controller, velocity, sprite, animator) in world.query(
            Controller, Velocity, Sprite, Animator
        ):
            sprite.flip_x = controller.facing < 0
            animator.clip = "jump" if velocity.z else "walk" if velocity.x or velocity.y else "idle"


def block(world: World, side: str, top: str, at: tuple[int, int, int], size: tuple[int, int, int]) -> None:
    world.spawn(Transform(*at), Block(f"brawler/{side}.png", *size, top=f"brawler/{top}.png"), AABB(*size))


def build(world: World) -> None:
    world.input.bind_axis("turn", "key:q", "key:e")
    world.resource(Screen).background = (49, 44, 84)
    world.add_resource(NavMesh.from_polygons([(-160, -80), (160, -80), (160, 80), (-160, 80)]))
    block(world, "panelling", "carpet", (0, 0, -8), (320, 160, 16))
    for number, wall in enumerate(("wall_window", "wall", "wall_chart", "wall_window", "wall_window")):
        block(world, wall, "cabinet_top", (64 * number - 128, 84, 40), (64, 8, 80))
    block(world, "vending_machine", "cabinet_top", (-64, 72, 24), (32, 16, 48))
    for x, y in ((-90, -10), (70, 10)):
        block(world, "desk_side", "desk_top", (x, y, 8), (64, 32, 16))
    for name, *at in (
        ("monitor", -96, -8, 16),
        ("monitor", 80, 12, 16),
        ("plant", 145, 65, 0),
        ("plant", -145, -65, 0),
    ):
        world.spawn(
            Transform(*at), Sprite(f"brawler/{name}.png", pivot=Pivot.BOTTOM_MIDDLE, face_camera=True)
        )
    steering = Controller(speed=90, jump_height=30), Intent(), PlayerInput()
    body = Capsule(7, 20, offset=(0, 0, 17)), Body(), NavBody(), Velocity(), Gravity(y=0, z=-700)
    looks = Sprite("brawler/hero.sheet.toml", face_camera=True), Animator("idle"), Shadow(10)
    world.spawn(Transform(-20, -40), *steering, *body, *looks)
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("Arrows walk\nSpace jumps\nQ E turn", outline=INK))
    world.add_system(ViewSystem(world.spawn(Transform(0, 0, 32), Camera(1.25, yaw=20, pitch=32))))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER), dimensions=3)
    build(world)
    App(world, title="Room in 3D").run()
