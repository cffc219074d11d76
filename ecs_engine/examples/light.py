"""Light in the dark: braziers that flicker, and a lantern whose beam casts shadows.

The arrows or WASD walk, and the mouse aims the lantern.
"""

from dataclasses import dataclass

from ecs_engine import App, Assets, MapObject, System, World, assets
from ecs_engine.components import AABB, Ambient, Animator, Body, Camera, Controller
from ecs_engine.components import Heading, Intent, Light, Parent, PlayerInput, ScreenAnchor
from ecs_engine.components import Sphere, Sprite, Text, TileMap, Transform, Tween, Velocity
from ecs_engine.systems import register_object, standard_systems

INK = (33, 26, 51)


def spawn_brazier(world: World, item: MapObject) -> None:
    brazier = world.spawn(Transform(item.x, item.y), Sprite("horde/brazier.sheet.toml"), Animator("burn"))
    flicker = Tween("Light.radius", 84, world.random.uniform(0.1, 0.3), times=0, yoyo=True)
    world.spawn(Transform(y=14), Parent(brazier), Light(76, (255, 160, 70), intensity=1.3), flicker)


def spawn_grave(world: World, item: MapObject) -> None:
    world.spawn(Transform(item.x, item.y), Sprite("horde/grave.sheet.toml"), AABB(12, 8, offset=(0, 4)))


@dataclass
class LanternSystem(System):
    witch: int

    def process(self, dt: float) -> None:
        self.world.get(self.witch, Light).angle = self.world.get(self.witch, Heading).angle


def build(world: World) -> None:
    world.add_resource(Ambient((44, 40, 84)))
    register_object(world, "Brazier", spawn_brazier)
    register_object(world, "Grave", spawn_grave)
    world.spawn(TileMap("horde/graveyard.ldtk", solid=["Walls"]))
    steering = Controller(speed=90), Intent(), PlayerInput(aims=True), Heading(turn_speed=540, rotates=False)
    looks = Sprite("horde/witch.sheet.toml", layer=1), Animator("idle")
    beam = Light(300, (255, 250, 220), intensity=2.5, spread=60)
    witch = world.spawn(Transform(640, 380), *steering, Sphere(6), Body(), Velocity(), *looks, beam)
    world.spawn(Transform(), Parent(witch), Light(36, (200, 200, 255)))
    world.spawn(Transform(), Camera(follow=witch, bounds=(0, 0, 1152, 864)))
    world.spawn(Transform(8, -6), ScreenAnchor(), Text("WASD walks    The mouse aims", outline=INK))
    world.add_system(LanternSystem(witch))


if __name__ == "__main__":
    world = World(standard_systems(), Assets(assets.FOLDER))
    build(world)
    App(world, title="Light").run()
